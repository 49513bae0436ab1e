// The collector's heap as a HeapGraph. The world is stopped while it is in use.
#pragma once

#include "gc/base/bump.h"
#include "gc/base/list.h"
#include "gc/gc.h"
#include "profiler/leaks/graph.h"

// What only the embedder knows. Any member may be left zero.
typedef struct {
  // A class object is the owner of its class's type. It has `class_type`, or else a type that it owns too.
  GcTypeId class_type;
  GcTypeId (*class_of_object)(GcRef class_object); // 0 if it stands for none.

  // What tells a root from others of its kind and name, or NULL, and the phrase for one that has such a detail.
  const void *(*root_detail)(const GcRoot *root, const GcRef *slot);
  Text (*name_root)(const GcRoot *root, const void *detail);
  GcRef (*thread_object)(const GcMutator *mutator);

  // What a thread waits on for its next task, if it has had one before. It is given as in the ledger.
  GcRef (*idle_on)(const GcRef *thread);

  HeapGraph queries; // Only the members that may be NULL.
} LiveHost;

// Call it before any search, or never. `host` must last.
void live_graph_set_host(const LiveHost *host);
const LiveHost *live_graph_host(void);

typedef struct {
  HeapGraph graph;
  Table root_names;
  Bump memory;
  LIST_OF(uint32_t) words;
  GcRef *copies; // Of the objects that have more than references in their slots, by address. Mapped on first use.
} LiveGraph;

void live_graph_open(LiveGraph *live);
void live_graph_close(LiveGraph *live);

// The host's phrase for a root with this detail, which is made once and lasts as long as the graph.
const char *live_graph_name_root(LiveGraph *live, const GcRoot *root, const void *detail);

// The collector's type for one of the graph's. For that of a class object it is the class's.
static inline GcTypeId live_graph_type_id(HeapTypeId type) { return type / 2; }
static inline HeapTypeId live_graph_instances(GcTypeId id) { return 2 * id; }
static inline HeapTypeId live_graph_class(GcTypeId id) { return 2 * id + 1; }
