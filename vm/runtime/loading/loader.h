// Class loaders, and the loading of classes through them (JVMS 5.3). Names are in internal form: `java/lang/String`,
// `[I`. A `Loader *` is good only while its object, or one of its classes, is kept alive.
#pragma once

#include "vm/base/symbol_map.h"
#include "vm/runtime/classes/class.h"

typedef struct Module Module;

struct Loader {
  uint64_t serial;         // 1 for the boot loader; never reused.
  const char *name;        // As ClassLoader.getName() gives it, or NULL.
  const char *description; // As messages give it: `'app'`, `'bootstrap'`, `MyLoader @5ca881b5`.
  bool permanent;          // The boot, platform or application loader.
  Module *unnamed_module;

  // The rest is private to class loading.
  GcRef *object; // A weak root.
  bool is_platform, parallel_capable, unloading;
  bool is_reflection; // Holds one of the accessors that the JDK generates, which may use anything.
  Arena arena;
  SymbolMap classes;  // Those for which it is an initiating loader.
  SymbolMap packages; // Those that it defines.
  SymbolMap constraints;
  Module *modules; // The unnamed one too.
  Loader *next;
};

extern Loader boot_loader;

// With the JDK's image open, loads Object, Class and the primitive and primitive array classes, running no Java code.
// Call it once, when the heap and the first thread exist. `append_path` is that of -Xbootclasspath/a, or NULL.
void loader_start(Thread *t, const char *append_path);

// The loader of a java.lang.ClassLoader, made on first use; the boot loader for null.
Loader *loader_of(Thread *t, Handle object);

// Its java.lang.ClassLoader; null for the boot loader.
GcRef loader_object(const Loader *loader);

// The class if `loader` is already an initiating loader of it, or NULL. Not for arrays.
Class *loader_find_loaded(Loader *loader, Symbol name);

// Loads a class or an array class. Throws NoClassDefFoundError if there is none.
MUST_CHECK bool loader_load(Thread *t, Loader *loader, Symbol name, Class **out);

// The same for any descriptor, those of primitives and `V` included.
MUST_CHECK bool loader_load_descriptor(Thread *t, Loader *loader, Symbol descriptor, Class **out);

// Like `loader_load`, but gives NULL if the boot loader has no such class, and passes on the ClassNotFoundException
// of any other loader.
MUST_CHECK bool loader_try_load(Thread *t, Loader *loader, Symbol name, Class **out);

// Checks and defines a class from a copy of `file`. `name` may be none. define.h has the general form.
MUST_CHECK bool loader_define(Thread *t, Loader *loader, Symbol name, Bytes file, Class **out);

// Defines a hidden class beside `host`, in its nest, that lives as long as that version. The VM made `file`, so it is
// not checked.
MUST_CHECK bool loader_define_hidden(Thread *t, ClassFile *host, Bytes file, Class **out);

// Walks every class, array and primitive classes included, newest first:
// `for (Class *c = loader_first_class(); c; c = c->next)`. The walker must not stop at a safepoint on the way.
Class *loader_first_class(void);

// Array and primitive classes do not count.
typedef struct {
  uint64_t loaded, unloaded;
} ClassCounts;

ClassCounts loader_class_counts(void);
