// Stacks added up into a tree, the outermost frames at its root. Overloads, and copies of a method in several class
// loaders, are one node.
#pragma once

#include "profiler/events.h"

#include <jansson.h>
#include <stdio.h>

typedef struct CallNode {
  struct CallNode *parent, *first_child, *next_sibling;
  const char *name;
  uint64_t own, total; // Of the stacks that end here, and of all that come through.
} CallNode;

// A zeroed one is empty.
typedef struct {
  CallNode root;
  Table children; // By the addresses of the parent and of the name.
  Table known;    // By the addresses that the reader gave: a stack's last node, and a method's name.
  uint64_t era;   // Of those addresses.
  JfrPool pool;
} CallTree;

// `era` is the reader's. The stack may be NULL.
void call_tree_add(CallTree *tree, const RecordedStackTrace *stack, uint64_t era, uint64_t amount);
void call_tree_free(CallTree *tree);

// The few thousand largest nodes as rows of "depth", "name" and "amount", each before those that it calls.
json_t *call_tree_json(const CallTree *tree);

// A line for each distinct stack: its frames, divided by semicolons, and its amount. Returns false if it fails.
bool call_tree_write_folded(const CallTree *tree, FILE *out);
