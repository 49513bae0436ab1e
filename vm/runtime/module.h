// Run-time packages and modules (JVMS 5.3.6). Two classes are in the same run-time package when their `package`
// pointers are equal.
#pragma once

#include "vm/runtime/loader.h"

typedef struct {
  Module **items;
  uint32_t count, capacity;
} ModuleSet;

struct Module {
  const char *name;    // NULL if unnamed.
  const char *version; // These two may be NULL.
  const char *location;
  Loader *loader;

  // The rest is private to class loading.
  GcRef *object; // A weak root.
  bool open, reads_all_unnamed;
  ModuleSet reads;
  Module *next; // In its loader.
};

struct Package {
  Symbol name; // `java/lang`; empty for the unnamed package.
  Module *module;

  // The rest is private to class loading.
  bool exported_to_all, exported_to_unnamed, has_classes;
  ModuleSet exported_to;
};

static inline Module *class_module(const Class *class) { return class->package->module; }

// Whether java.base has its java.lang.Module yet.
bool module_system_started(void);

// Where `class` comes from, in HotSpot's words: `java.lang.String is in module java.base of loader 'bootstrap'`.
// The caller frees it.
char *module_describe_class(const Class *class);

// The same for two classes, as in a ClassCastException: `A and B are in ...`, or `A is in ...; B is in ...`.
char *module_describe_classes(const Class *a, const Class *b);
