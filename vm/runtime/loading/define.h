// Deriving a class from a class file (JVMS 5.3.5).
#pragma once

#include "vm/runtime/loading/loader.h"

typedef struct Definition {
  Loader *loader;
  Symbol name; // That which the class must have, or none. A hidden class takes it in place of its own.
  Bytes file;
  const char *source; // May be NULL.
  bool file_stays;    // `file` and `source` last as long as the VM, so they need no copy.
  bool yields;        // If another thread has defined the class by the end, that is no error, and its class stands.
  bool trusted;
  bool written_here; // By the VM, with no stack maps, so that not even -Xverify:all verifies it.
  bool privileged;
  bool hidden;
  bool unloads_alone;                   // A hidden class that its loader does not keep alive.
  Class *nest_host;                     // The nest that a hidden class joins, or NULL.
  Handle protection_domain, class_data; // These may be left zero.
  bool is_seen, is_transformed;         // By agents.
  Bytes original;                       // As in a Revision, unless it is `file`.
} Definition;

// Defines the class, loading its supertypes. Only its mirror keeps one that unloads alone from doing so.
MUST_CHECK bool define_class(Thread *t, const Definition *definition, Class **out);

// Gives mirrors to the classes that came before java.lang.Class, and to that one.
MUST_CHECK bool define_first_mirrors(Thread *t);
