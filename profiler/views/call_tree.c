// A file may have stacks of any depth, so the tree is walked by its links and not by recursion.
#include "profiler/views/call_tree.h"

#include "profiler/views/json_fields.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_ROWS = 4000, MAX_DEPTH = 256 };

static CallNode *child_of(CallTree *tree, CallNode *parent, const char *name) {
  uint64_t key = hash_mix(hash_mix(0, (uintptr_t)parent), (uintptr_t)name);
  CallNode *child;
  while ((child = table_get(&tree->children, key)) && (child->parent != parent || child->name != name))
    key++;
  if (!child) {
    child = bump_allocate(&tree->pool.arena, sizeof *child);
    *child = (CallNode){parent, .next_sibling = parent->first_child, .name = name};
    table_put(&tree->children, key, parent->first_child = child);
  }
  return child;
}

static const char *name_of(CallTree *tree, const RecordedMethod *method) {
  const char *name = table_get(&tree->known, (uintptr_t)method);
  if (!name) {
    name = jfr_pool_keep_string(&tree->pool, text_method(method).chars);
    table_put(&tree->known, (uintptr_t)method, (void *)name);
  }
  return name;
}

static CallNode *last_node(CallTree *tree, const RecordedStackTrace *stack) {
  if (!stack || stack->frames.count == 0)
    return child_of(tree, &tree->root, "(no stack)");
  CallNode *node = table_get(&tree->known, (uintptr_t)stack);
  if (node)
    return node;
  node = stack->truncated ? child_of(tree, &tree->root, "(outer frames not recorded)") : &tree->root;
  for (size_t i = stack->frames.count; i-- > 0;)
    node = child_of(tree, node, name_of(tree, stack->frames.items[i].method));
  table_put(&tree->known, (uintptr_t)stack, node);
  return node;
}

void call_tree_add(CallTree *tree, const RecordedStackTrace *stack, uint64_t era, uint64_t amount) {
  if (era != tree->era)
    table_clear(&tree->known);
  tree->era = era;
  CallNode *node = last_node(tree, stack);
  for (node->own += amount; node; node = node->parent)
    node->total += amount;
}

void call_tree_free(CallTree *tree) {
  table_clear(&tree->children);
  table_clear(&tree->known);
  jfr_pool_clear(&tree->pool);
}

// The node after `node`, or NULL, among those of at least that total and at most that depth. Keeps `depth` up to date.
static const CallNode *next_node(const CallNode *node, uint32_t *depth, uint64_t least, uint32_t max_depth) {
  const CallNode *next = (*depth)++ < max_depth ? node->first_child : NULL;
  for (;; next = node->next_sibling, node = node->parent, --*depth) {
    while (next && next->total < least)
      next = next->next_sibling;
    if (next || !node->parent)
      return next;
  }
}

static bool has_room(const CallTree *tree, uint64_t least) {
  uint32_t count = 0, depth = 0;
  for (const CallNode *node = &tree->root; node && count <= MAX_ROWS; node = next_node(node, &depth, least, MAX_DEPTH))
    count++;
  return count <= MAX_ROWS;
}

json_t *call_tree_json(const CallTree *tree) {
  uint64_t least = 1;
  while (!has_room(tree, least) && least < UINT64_MAX / 2)
    least += least / 4 + 1;
  json_t *rows = json_array();
  uint32_t depth = 0;
  for (const CallNode *node = &tree->root; node; node = next_node(node, &depth, least, MAX_DEPTH)) {
    json_t *row = append_object(rows);
    put_number(row, "depth", depth);
    put_string(row, "name", node->parent ? node->name : "all");
    put_number(row, "amount", node->total);
    put_number(row, "own", node->own);
  }
  return rows;
}

bool call_tree_write_folded(const CallTree *tree, FILE *out) {
  AUTO_FREE const char **path = memory_allocate(tree->children.count + 1, sizeof *path);
  uint32_t depth = 0;
  for (const CallNode *node = &tree->root; (node = next_node(node, &depth, 1, UINT32_MAX));) {
    path[depth] = node->name;
    for (uint32_t i = 1; node->own > 0 && i <= depth; i++) {
      Text name = text_safe(path[i]);
      for (char *at = name.chars; (at = strchr(at, ';'));)
        *at = '_';
      fprintf(out, "%s%c", name.chars, i < depth ? ';' : ' ');
    }
    if (node->own > 0)
      fprintf(out, "%" PRIu64 "\n", node->own);
  }
  return !ferror(out);
}
