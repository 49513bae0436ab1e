// What a search knows of each type and each name, worked out once and kept for the searches that follow.
#pragma once

#include "gc/base/list.h"
#include "profiler/leaks/findings.h"
#include "profiler/leaks/graph.h"
#include "profiler/leaks/java_names.h"

// The name of a type, a field or a root. Equal ones are the same Name.
typedef struct {
  const char *text;
  uint64_t hash;
  uint32_t number; // Its index among all names.
  StepKind step;   // STEP_CLASS for the name of a type too.
  JavaField field;
  bool library;
} Name;

enum { NO_WORD = UINT32_MAX, KINDS_MAX_NAMES = 1 << 21 };

typedef struct {
  uint32_t word, index; // In `HeapObject.words`, and among the type's references.
  const Name *name;     // NULL until `kinds_field` is asked.
} KindField;

typedef struct {
  HeapTypeId type;
  const Name *name; // For a class object, the class that it stands for.
  HeapForm form;
  HeapStrength strength;
  bool is_class, is_unloadable; // The second is of a class object whose loader could go.
  bool is_node, is_buffer, has_frames;
  bool is_descriptor, is_no_queue, drops_when_cleared; // As in java_names.h.
  uint64_t metadata_bytes;
  uint32_t key_word, value_word;      // Of a node, or NO_WORD.
  uint32_t queue_word, enqueued_word; // Of a reference, or NO_WORD.
  KindField referent;                 // The same.
  uint32_t field_count;
  KindField fields[]; // The strong references.
} Kind;

// A zeroed one is empty. Names last until `kinds_free`.
typedef struct {
  Bump name_memory, kind_memory;
  Table by_hash;
  LIST_OF(Name *) names;
  Kind **by_type;
  HeapTypeId type_end;
  size_t forgotten_names; // At most so many belong to types that are gone.
} Kinds;

// Call it before each use with a graph. If that may number its types otherwise than the last did, `kinds_forget` too.
void kinds_prepare(Kinds *kinds, const HeapGraph *graph);
void kinds_forget(Kinds *kinds);
void kinds_free(Kinds *kinds);

// Its id will be another type's. Nothing is freed singly, so now and then this is `kinds_free`.
void kinds_forget_type(Kinds *kinds, HeapTypeId type);

const Name *kinds_name(Kinds *kinds, StepKind step, const char *text);

Kind *kinds_describe(Kinds *kinds, const HeapGraph *graph, HeapTypeId type);
static inline Kind *kinds_of(Kinds *kinds, const HeapGraph *graph, HeapTypeId type) {
  return kinds->by_type[type] ? kinds->by_type[type] : kinds_describe(kinds, graph, type);
}

const Name *kinds_name_field(Kinds *kinds, const HeapGraph *graph, const Kind *kind, KindField *field);
static inline const Name *kinds_field(Kinds *kinds, const HeapGraph *graph, const Kind *kind, KindField *field) {
  return field->name ? field->name : kinds_name_field(kinds, graph, kind, field);
}

// The type of its objects, which for class objects is not `name`.
static inline const char *kind_type(const Kind *kind) { return kind->is_class ? JAVA_CLASS : kind->name->text; }

// One object, for the few that are looked at outside a search.
typedef struct {
  HeapObject object;
  Kind *kind;
} Examined;

Examined kinds_examine(Kinds *kinds, const HeapGraph *graph, HeapRef object);

// What the reference field of that simple name holds. 0 if `object` is, or has no such field.
HeapRef kinds_follow(Kinds *kinds, const HeapGraph *graph, HeapRef object, const char *field);
