// A heap as the leak finder sees it: objects with types, sizes and references, and the roots. The live heap, a heap
// dump and the samples in one of HotSpot's recordings each present themselves as one. Embed the struct in your own.
#pragma once

#include "profiler/text.h"

// Names an object. 0 is null, and all others lie in [first, end) of their graph.
typedef uint32_t HeapRef;
typedef uint32_t HeapTypeId;

typedef enum { HEAP_INSTANCE, HEAP_REFERENCE_ARRAY, HEAP_DATA_ARRAY } HeapForm;

// How an instance holds its referent. HEAP_STRONG is for types that have none.
typedef enum { HEAP_STRONG, HEAP_SOFT, HEAP_WEAK, HEAP_FINAL, HEAP_PHANTOM } HeapStrength;

// Each class object has a type of its own, whose reference fields are the statics of the class and then whatever else
// it holds, such as `java.lang.Class.classLoader`.
typedef struct {
  HeapForm form;
  HeapStrength strength;
  bool is_class;
  uint32_t reference_count;        // Of an instance, with the referent.
  const uint32_t *reference_words; // Where each is in `HeapObject.words`. It lasts until the next type is asked for.
  uint32_t referent_word;          // One of those, unless the type is strong.
} HeapType;

typedef struct {
  const HeapRef *words; // The fields of an instance, or the elements of a reference array, which may be null.
  uint32_t length;      // How many such elements there are. A graph may leave out the null ones.
  HeapTypeId type;
  HeapRef class_object; // Which it keeps alive. May be 0 if that is a root anyway.
  uint32_t sample;      // 1 + the index of the Sample that it is, or 0.
  uint64_t size_bytes;  // In the JVM that it comes from.
} HeapObject;

// In the order of blame: what two kinds of root hold is charged to the first.
typedef enum {
  HEAP_ROOT_CLASS,  // A class that can never unload: one of the boot, platform or application loader.
  HEAP_ROOT_GLOBAL, // A JNI global reference, or a variable of the VM's.
  HEAP_ROOT_THREAD, // The object of a running thread.
  HEAP_ROOT_STACK,  // A local variable or handle, a held lock, or the class of a frame.
} HeapRootKind;

typedef struct {
  HeapRootKind kind;
  // "JNI global reference", "running thread", "local variable in com.example.Main.run". Equal names should be the same
  // pointer, and they last as long as the graph. A class is named by its type instead.
  const char *name;
  HeapRef thread; // The object of the thread that it belongs to, or 0.
} HeapRoot;

typedef struct HeapRootVisitor {
  void (*visit)(struct HeapRootVisitor *self, HeapRef object, const HeapRoot *root);
} HeapRootVisitor;

enum { HEAP_READ_BATCH = 32, HEAP_RECORD_BYTES = 8 };

typedef struct HeapGraph HeapGraph;
struct HeapGraph {
  HeapRef first, end;
  HeapTypeId type_end; // Above every type's id.
  uintptr_t records;   // Reading an object begins at this address plus HEAP_RECORD_BYTES for each HeapRef. Only a hint.

  // Describes up to HEAP_READ_BATCH objects. Nearly all the time of a search goes here, and into its cache misses: a
  // batch lets them overlap. `words` lasts as long as the graph.
  void (*read)(const HeapGraph *graph, const HeapRef *objects, uint32_t count, HeapObject *out);
  HeapType (*type)(const HeapGraph *graph, HeapTypeId type);
  // Visits no null root. Those of one thread come together, the outermost frame's first. The order is always the same.
  void (*visit_roots)(const HeapGraph *graph, HeapRootVisitor *visitor);

  // `java.util.Map$Entry` or `byte[]`, in any form that `text_class_name` takes. For the type of a class object it is
  // the class that the object stands for.
  Text (*type_name)(const HeapGraph *graph, HeapTypeId type);
  // `java.util.HashMap.table`, by the class that declares it. `index` is into `reference_words`.
  Text (*field_name)(const HeapGraph *graph, HeapTypeId type, uint32_t index);

  // The rest may be NULL.

  // The loader that defined the class of that name. 0 if it can never unload.
  HeapRef (*loader)(const HeapGraph *graph, HeapTypeId type);
  // The bytes outside the heap that go when this buffer does: the capacity of a java.nio.DirectByteBuffer that has a
  // cleaner. It is asked of every instance of that class and its subclasses.
  uint64_t (*buffer_bytes)(const HeapGraph *graph, HeapRef buffer);
  // These two are asked of at most some thousands of objects. The first gives a primitive field by its simple name, a
  // float or double as its bits, and returns false if the object has none. The second gives the start of a
  // java.lang.String as UTF-8.
  bool (*number)(const HeapGraph *graph, HeapRef object, const char *field, int64_t *out);
  Text (*string)(const HeapGraph *graph, HeapRef string);
  // The primitive fields of an instance as Java would print them, `id=7, open=true`. It is asked of a few objects.
  Text (*primitives)(const HeapGraph *graph, HeapRef object);

  // Names references that the fields of a parked virtual thread lead to anyway. For the thread it visits its
  // continuation, as "parked in com.example.Main.run", and for that the objects in its frames, outermost first.
  void (*visit_frames)(const HeapGraph *graph, HeapRef object, HeapRootVisitor *visitor);

  // Only a live heap has these: the memory that a class takes outside the heap, by the type of its class object, and a
  // hash of an object's primitive contents, or of the first of them.
  uint64_t (*metadata_bytes)(const HeapGraph *graph, HeapTypeId type);
  uint64_t (*digest)(const HeapGraph *graph, HeapRef object);
};
