// All that the leak finder knows of the JDK's names. It reads heaps of any release, and goes by what has stayed the
// same since Java 8. Types are as `text_class_name` gives them, and fields are `package.Class.field`.
#pragma once

#include "profiler/text.h"

#define JAVA_CLASS "java.lang.Class"
#define JAVA_CLASS_LOADER_FIELD "java.lang.Class.classLoader"

// The name of a type or a field as chains have it. Lambdas and hidden classes lose their numbers, which would keep like
// chains apart.
Text java_chain_name(const char *name);

// Without its package: `Map$Entry`, `Thread.target`.
const char *java_simple_name(const char *name);

// These take a type or a field.
bool java_is_library(const char *name);
bool java_is_in_collection(const char *name); // It belongs to one of the library's collections.

bool java_is_array(const char *type);
bool java_is_class(const char *type);
bool java_is_node(const char *type); // An entry of one of those collections, or an array of them.
bool java_is_string(const char *type);
bool java_is_box(const char *type);
bool java_is_direct_buffer(const char *type);
bool java_is_file_descriptor(const char *type);
bool java_may_have_frames(const char *type);     // A virtual thread, or its continuation.
bool java_is_no_queue(const char *type);         // Stands in for the queue of a reference that has none.
bool java_drops_when_cleared(const char *type);  // A reference that its owner lets go of at its next use.
bool java_is_transient_loader(const char *type); // One that the JDK makes for reflection or for a source file.

bool java_is_ended_state(const char *name);     // The name of an enum constant that says that a loader has stopped.
bool java_is_cleaning_thread(const char *name); // By the kernel's name for it: it runs cleaners or finalizers.

// Whether a thread that waits under a frame of this method waits for its next task. `method` need not be terminated.
bool java_takes_task(const char *type, const char *method, size_t method_length);

// Whether native memory that was acquired from here belongs to a direct or mapped buffer.
bool java_makes_buffer(const RecordedStackTrace *stack);

// Whether this is under a class's initializer; under a test method of JUnit or TestNG, which a fixture is not.
bool java_is_in_initializer(const RecordedStackTrace *stack);
bool java_is_in_test(const RecordedStackTrace *stack);

// Whether the innermost frame outside the JDK is in a library's jar, or there is none.
bool java_is_made_by_dependency(const RecordedStackTrace *stack);

// Whether a class that is defined under a frame of this method is one of a bounded set: it has a file of its own, or a
// call site. `method` need not be terminated.
bool java_loads_class(const char *type, const char *method, size_t method_length, bool has_source);

// What a field is to the finder.
typedef enum {
  JAVA_PLAIN_FIELD,
  JAVA_KEY,      // Of a node: its key, or its element.
  JAVA_VALUE,    // Of a node.
  JAVA_WRAPPED,  // The collection that a set or a view is made of.
  JAVA_PAIRS,    // An array in which keys and values take turns.
  JAVA_CLASSES,  // A loader's list of its classes.
  JAVA_IMAGE,    // The JDK's mapping and index of its own classes, which the image bounds.
  JAVA_OF_CLASS, // A field of a class object that is none of its statics.
  JAVA_QUEUE,    // Of a reference.
  JAVA_ENQUEUED, // Of a reference: not null once the collector has dealt with it.
} JavaField;

JavaField java_field(const char *field);

// Whether the field is the map in which a loader keeps a lock for each name that it was ever asked for.
bool java_is_lock_map(const char *field);

// Whether it is the map with the directory of each zip file that is open.
bool java_is_jar_index(const char *field);
