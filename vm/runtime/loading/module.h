// Run-time packages and modules (JVMS 5.3.6). Two classes are in the same run-time package when their `package`
// pointers are equal.
#pragma once

#include "gc/base/list.h"
#include "vm/runtime/loading/loader.h"

typedef LIST_OF(Module *) ModuleSet;

struct Module {
  const char *name;    // NULL if unnamed.
  const char *version; // These two may be NULL.
  const char *location;
  Loader *loader;

  // The rest is private to class loading.
  GcRef *_Atomic object; // A weak root. It is set last, when the module is defined.
  bool open, reads_all_unnamed;
  _Atomic bool is_transformed; // An agent has changed one of its classes.
  bool in_a_set;               // Some other module reads it or exports to it.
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

// ---- For class loading

// The end of a duplicate-definition or constraint message: `module_describe_class`, and the loader's parent.
char *module_describe_class_and_parent(const Class *class);

// `module java.base` or `unnamed module @0x1b6d3586`. The caller frees it.
char *module_describe(Thread *t, const Module *module);

// Gives a new loader its unnamed module. For the boot loader it makes java.base too.
void module_start_loader(Loader *loader);

// The package of a class of this name, made in the loader's unnamed module if no named one has claimed it.
Package *module_package_for(Loader *loader, Symbol class_name);

// `java/lang` for `java/lang/String`.
Symbol module_package_name(Symbol class_name);

// The package of this name, or NULL.
Package *module_find_package(Loader *loader, Symbol name);

// Its java.lang.Module, which for the boot loader's modules is null early in the boot.
GcRef module_object(const Module *module);

// The module of a java.lang.Module that is not null, or NULL if it is named and has not been defined.
Module *module_of(Thread *t, Handle object);

bool module_reads(const Module *reader, const Module *module);
bool module_exports(const Package *package, const Module *to);

// What Module's native methods say. `packages` is a String[] of dotted names. Throws IllegalArgumentException or
// IllegalStateException.
MUST_CHECK bool module_define(Thread *t, Handle object, bool open, Handle version, Handle location, Handle packages);
void module_set_boot_unnamed(Handle object);
void module_add_reads(Module *reader, Module *module); // NULL stands for all unnamed modules.
void module_add_exports(Package *package, Module *to); // NULL stands for everybody.
void module_add_exports_to_unnamed(Package *package);

// Makes the modules of live loaders forget those of unloading ones, and frees the latter. The world is stopped.
void module_unload(Loader *dead_loaders);
