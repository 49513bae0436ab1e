// What the VM keeps for each JVMTI environment, and what the files of this folder share.
#pragma once

#include "vm/base/options.h"
#include "vm/runtime/loading/define.h"

#include <jvmti.h>
#include <pthread.h>

typedef struct Environment {
  jvmtiEnv functions; // First, since the agent has its address.
  struct Environment *_Atomic next;
  jvmtiCapabilities capabilities;
  jvmtiEventVMInit on_start;
  jvmtiEventClassFileLoadHook _Atomic on_class_file;
  _Atomic bool wants_start, wants_class_files;
  const StringList *_Atomic native_prefixes;
  const void *storage;
  pthread_key_t thread_storage;
} Environment;

// In the order of their making. None is ever freed, so the list needs no lock.
extern Environment *_Atomic environments;
extern _Atomic jvmtiPhase agents_phase;

// ---- transform.c

// A class file on its way through the agents.
typedef struct {
  Bytes bytes;
  Bytes original;      // As it was before the first agent that can retransform.
  uint8_t *buffers[2]; // What those two lie in, if agents made them.
} Transformed;

void transformed_free(Transformed *file);

// Shows `file->bytes` to the agents. `class` is NULL for a first load. Never throws.
void transform(Thread *t, const Definition *definition, const Class *class, bool is_retransformation,
               Transformed *file);

// Lets the class's module read those that an agent's code may be in. Never throws.
void transform_open_module(Thread *t, const Class *class);

// ---- redefine.c

// The caller keeps the classes alive. A definition without bytes asks for a retransformation. Never throws.
jvmtiError redefine_classes(Thread *t, const jvmtiClassDefinition *definitions, uint32_t count);

bool class_is_modifiable(const Class *class);

// ---- shape.c

// Whether `draft`, a class that has only been parsed, differs from `class` in no more than a redefinition may.
jvmtiError shape_compare(const Class *class, const Class *draft);

// ---- annotations.c

// Rewrites the annotations in a later version so that they name constants as Revision.added_pool says. Returns false if
// the pool has no room for them.
bool annotations_renumber(const ClassFile *file);

// ---- stand_ins.c

// Sets METHOD_CHANGED in each method of `draft`, a parsed file, unless it surely does what it does in `before`.
void stand_ins_mark_changes(const Class *before, Class *draft);

// Stops leaves and common call sites from standing in for the methods of `class` that have changed. May collect.
void stand_ins_dismiss(Thread *t, const Class *class);

// A leaf that always leaves the call to the bytecode.
Leaf leaf_declining;
