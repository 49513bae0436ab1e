// Shapes form a trie of steps. Whether a step folds is decided once, when its shape is made, from the names above it.
#include "profiler/leaks/chain_tree.h"

#include <string.h>

// Nested collections take the same steps a few times without being a loop.
enum { STEPS_BEFORE_LOOP = 3 };

Text chain_name_of(const char *name) {
  static const char lambda[] = "$$Lambda";
  Text text = text_class_name(name);
  const char *found = strstr(text.chars, lambda); // As in Main$$Lambda$14/0x0000000801001a20.arg$1
  if (!found)
    return text;
  const char *field = strstr(found, ".arg$");
  return text_format("%.*s%s%s", (int)(found - text.chars), text.chars, lambda, field ? field : "");
}

bool chain_name_is_array(const char *type) { return strchr(type, '[') != NULL; }
bool chain_name_is_mirror(const char *type) { return strcmp(type, "java.lang.Class") == 0; }
bool chain_name_is_library(const char *name) { return text_is_library_class(&(RecordedClass){.name = name}); }

static bool is_step(const Shape *shape, StepKind kind, const char *name, const char *type) {
  return shape->kind == kind && strcmp(shape->name, name) == 0 && strcmp(shape->type, type) == 0;
}

static bool is_users_step(const Shape *shape) {
  return shape->kind == STEP_FIELD && !chain_name_is_library(shape->name);
}

// An object of its holder's own type is a loop at once. A longer loop shows by taking one step again and again: a step
// in the user's code, or a library's step with none of the user's in between.
static Shape *fold_target(const Shape *step) {
  Shape *from = step->parent;
  bool plain = !chain_name_is_array(step->type) && !chain_name_is_mirror(step->type);
  if ((plain && strcmp(step->type, from->type) == 0) || step->depth == CHAIN_MAX_DEPTH)
    return from;
  Shape *nearest = NULL;
  uint32_t count = 0;
  for (Shape *above = from; above && (is_users_step(step) || !is_users_step(above)); above = above->parent) {
    if (!is_step(above, step->kind, step->name, step->type))
      continue;
    nearest = nearest ? nearest : above;
    if (++count == STEPS_BEFORE_LOOP)
      return nearest;
  }
  return NULL;
}

static uint64_t custody_of(const Shape *step) {
  if (!step->parent || step->kind == STEP_STATIC)
    return text_hash(step->kind + 1, step->parent ? step->name : step->type);
  return is_users_step(step) ? text_hash(step->parent->custody, step->name) : step->parent->custody;
}

Shape *chain_tree_step(ChainTree *tree, Shape *from, StepKind kind, const char *name, const char *type) {
  Shape **place = from ? &from->first_child : &tree->first_root;
  for (; *place; place = &(*place)->next_sibling)
    if (is_step(*place, kind, name, type))
      return *place;
  Shape *shape = *place = SCRATCH_NEW(tree->scratch, Shape, 1);
  *shape = (Shape){.parent = from,
                   .kind = kind,
                   .name = scratch_copy(tree->scratch, name),
                   .type = scratch_copy(tree->scratch, type),
                   .depth = from ? from->depth + 1 : 0};
  shape->custody = custody_of(shape);
  shape->folds_to = from ? fold_target(shape) : NULL;
  return shape;
}

Link *chain_tree_link(ChainTree *tree, Link *from, Shape *step, uint64_t object) {
  Link *link = tree->free_links ? tree->free_links : SCRATCH_NEW(tree->scratch, Link, 1);
  tree->free_links = link->next;
  *link = (Link){.parent = from,
                 .shape = step,
                 .object = object,
                 .run_head = object,
                 .hops = from ? from->hops + 1 : 0,
                 .uses = 1};
  if (from && step->folds_to) {
    const Link *sibling = from;
    while (sibling->shape != step->folds_to)
      sibling = sibling->parent;
    link->parent = sibling->parent;
    link->shape = sibling->shape;
    link->run_head = sibling->run_head;
    link->repeats = sibling->repeats + 1;
    if (link->repeats > link->shape->longest_run) {
      link->shape->longest_run = link->repeats;
      link->shape->loop = step;
    }
  }
  if (link->parent)
    link->parent->uses++;
  return link;
}

void chain_tree_release(ChainTree *tree, Link *link) {
  for (; link && --link->uses == 0; link = link->parent) {
    link->next = tree->free_links;
    tree->free_links = link;
  }
}
