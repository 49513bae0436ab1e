// The paths from the roots to the samples, as two trees. It knows only names, so it serves a live heap and a recording
// from HotSpot alike.
//
// A *link* is one object on a path. A *shape* is a way to get there: the same fields and types from the same kind of
// root, whatever the objects and array indices. All the entries of a map have one shape.
//
// A step that goes round a loop, such as a list's `next`, *folds*: it leads back to an earlier shape, and its link
// becomes a sibling of the one it came from. So both trees stay shallow, however long the paths are.
#pragma once

#include "profiler/leaks/findings.h"
#include "profiler/text.h"

enum { CHAIN_MAX_DEPTH = 100 };

// What is under a link or a shape. It belongs to piles.c.
typedef struct {
  uint64_t weight_bytes;
  uint64_t accumulating_bytes; // The part of a shape's weight that is under links that gained all through the run.
  uint32_t periods;            // A bit for each part of the run in which a sample under a link was born.
  uint32_t links;              // Of a shape.
  struct Pile *pile;
} Tallies;

typedef struct Shape {
  struct Shape *parent, *first_child, *next_sibling; // A root has no parent.
  StepKind kind;
  const char *name, *type;
  uint32_t depth;         // 0 for a root.
  struct Shape *folds_to; // The ancestor that this step leads back to, or NULL. A folding shape has no links.
  struct Shape *loop;     // The folding step that ends the longest run of this shape, or NULL.
  uint32_t longest_run;   // How often that path went round.
  // A hash of who is responsible for it: the last static or the root's type, and the fields outside the JDK since. It
  // is the same from one search to the next, however a collection rearranges its insides.
  uint64_t custody;
  Tallies tallies;
} Shape;

typedef struct Link {
  struct Link *parent; // Its shape is the parent of `shape`.
  struct Link *next;   // For the user's own queue.
  Shape *shape;
  uint64_t object;
  uint64_t run_head; // The object at which its path first had this shape.
  uint32_t repeats;  // How often its path has folded since.
  uint32_t hops;     // The true length of its path.
  uint32_t index;    // Where it is in its parent, if that is an array.
  uint32_t uses;     // Its children, and the references that the user has not released.
  Tallies tallies;
} Link;

// Set `scratch` and zero the rest. Each call below takes at most a few kilobytes.
typedef struct {
  Scratch *scratch;
  Shape *first_root;
  Link *free_links;
} ChainTree;

// The shape one step below `from`, which is NULL for a root. `type` is a binary name, or `byte[]`. Strings are copied.
Shape *chain_tree_step(ChainTree *tree, Shape *from, StepKind kind, const char *name, const char *type);

// A new link to `object`, by a step from the shape of `from`. The caller holds one reference to it.
Link *chain_tree_link(ChainTree *tree, Link *from, Shape *step, uint64_t object);

// Gives up a reference. Links that lead to nothing any more are used again.
void chain_tree_release(ChainTree *tree, Link *link);

// The name of a type or a field as steps have it. Lambda classes lose their numbers, which would keep like chains
// apart.
Text chain_name_of(const char *name);

// These read the name of a type, or of a field.
bool chain_name_is_array(const char *type);
bool chain_name_is_mirror(const char *type);
bool chain_name_is_library(const char *name);
