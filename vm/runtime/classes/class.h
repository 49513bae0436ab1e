// Classes, methods and fields as the VM holds them.
//
// A class keeps its class file, and these structures point into it: names, bytecode and attributes are read from there
// when somebody asks. An agent can give it another version of the file, with the same members (see ClassFile).
// Layout and dispatch tables are complete as soon as a class is loaded. Nothing here that lacks a
// `Thread *` collects, throws or waits for Java code.
#pragma once

#include "vm/base/arena.h"
#include "vm/base/symbol.h"
#include "vm/classfile/bytecode.h"
#include "vm/runtime/library/well_known.h"

#include <stdatomic.h>

typedef struct Package Package;

// JVMS 4.1, 4.5 and 4.6.
enum {
  ACC_PUBLIC = 0x0001,
  ACC_PRIVATE = 0x0002,
  ACC_PROTECTED = 0x0004,
  ACC_STATIC = 0x0008,
  ACC_FINAL = 0x0010,
  ACC_SUPER = 0x0020,
  ACC_SYNCHRONIZED = 0x0020,
  ACC_VOLATILE = 0x0040,
  ACC_BRIDGE = 0x0040,
  ACC_TRANSIENT = 0x0080,
  ACC_VARARGS = 0x0080,
  ACC_NATIVE = 0x0100,
  ACC_INTERFACE = 0x0200,
  ACC_ABSTRACT = 0x0400,
  ACC_STRICT = 0x0800,
  ACC_SYNTHETIC = 0x1000,
  ACC_ANNOTATION = 0x2000,
  ACC_ENUM = 0x4000,
  ACC_MODULE = 0x8000,
};

// A part of a class file. `start` is NULL for an attribute that is absent.
typedef struct {
  const uint8_t *start;
  uint32_t length;
} Bytes;

// One version of a class's file, which never changes, and what has been resolved from it. The first lasts as long as
// the class, so the names of members are read from that. A later one is freed once it is replaced and no frame runs it.
struct ClassFile {
  Bytes bytes;
  // For each constant, the offset of its tag in the file, or 0 where there is no constant. In a file of under 64 KB the
  // offset is only the low half, and the high half numbers the constants that can be resolved.
  const uint32_t *constant_offsets;
  uint32_t offset_mask;
  uint16_t minor_version, major_version;
  uint16_t constant_count, this_index, super_index;
  bool trusted;               // As the JDK has it: neither format-checked nor verified.
  bool running;               // The last sweep of the code cache found it on a stack.
  uint32_t attributes_offset; // Of the class's own attributes_count.
  uint32_t interfaces_offset; // Of the first direct superinterface.
  Class *class;
  Arena *arena;
  // The class's own array while this version is current. Afterwards *obsolete* copies, which only its frames name.
  Method *methods;
  struct CallSiteTable *_Atomic call_sites;
  _Atomic uintptr_t *_Atomic resolved;
  const uint32_t *bootstrap_offsets;
  uint32_t resolvable_count;
  struct Revision *revision; // NULL unless an agent has had a hand in it. See revision.h.
};

struct Field {
  Class *holder;
  uint32_t offset_bytes; // From the start of the instance, or of the holder's mirror if the field is static.
  uint32_t file_offset;  // Of its field_info in the first file; the JdkField of one that is injected.
  uint16_t flags;        // ACC_*.
  BasicType type;
  bool stable;   // The JDK's @Stable.
  bool injected; // Added by the VM. Java code cannot see it.
};

// What the VM knows of a method beyond its access flags. The annotations count only in the JDK's own classes.
enum {
  METHOD_CALLER_SENSITIVE = 1 << 0,
  METHOD_HIDDEN = 1 << 1, // @Hidden, or a method of a hidden class.
  METHOD_FORCE_INLINE = 1 << 2,
  METHOD_DONT_INLINE = 1 << 3,
  METHOD_LAMBDA_FORM = 1 << 4, // @LambdaForm.Compiled.
  METHOD_SIGNATURE_POLYMORPHIC = 1 << 5,
  METHOD_CONSTRUCTOR = 1 << 6,       // <init>
  METHOD_CLASS_INITIALIZER = 1 << 7, // <clinit>
  // The VM reads the arguments of these two in their frames.
  METHOD_RUNS_PRIVILEGED = 1 << 8,
  METHOD_BINDS_SCOPED_VALUES = 1 << 9,
  METHOD_BEING_REPLACED = 1 << 14,
  METHOD_CHANGED = 1 << 15, // By an agent, so nothing may stand in for its bytecode.
};

#define NO_VTABLE_INDEX (-1)

struct Method {
  Code *_Atomic code;
  void (*entry)(void); // What machine code calls: its own, or `compiler_bridge`.
  Class *holder;
  ClassFile *file;         // The version that its bytecode is in.
  const uint8_t *bytecode; // NULL if native or abstract.
  struct MethodProfile *profile;
  _Atomic(Leaf *) leaf;
  struct NativeBinding *_Atomic native; // Allocated in the holder's arena.
  int32_t vtable_index;                 // An itable index if the holder is an interface; none if never overridden.
  uint32_t key;                         // A hash of the name and the descriptor.
  uint32_t file_offset;                 // Of its method_info in the first file.
  uint16_t flags;                       // ACC_*.
  uint16_t bytecode_length, max_stack, max_locals;
  _Atomic(uint16_t) traits; // METHOD_*. A redefinition adds to them while other threads read.
  uint8_t argument_slots;   // With the receiver.
  BasicType result_type;
};

typedef enum __attribute__((packed)) {
  CLASS_LOADED,
  CLASS_LINKED,
  CLASS_INITIALIZING,
  CLASS_ERRONEOUS,
  CLASS_INITIALIZED,
} ClassState;

typedef enum __attribute__((packed)) { KIND_INSTANCE, KIND_ARRAY, KIND_PRIMITIVE } ClassKind;

// Whether code outside <clinit> writes a class's static finals. The optimiser finds out.
typedef enum __attribute__((packed)) { FINALS_UNKNOWN, FINALS_FIXED, FINALS_WRITTEN } FinalsState;

// Whose code a class is. A recording works it out when it first needs to know.
typedef enum __attribute__((packed)) { OWNER_UNKNOWN, OWNER_JDK, OWNER_DEPENDENCY, OWNER_PROGRAM } CodeOwner;

// One interface that a class implements, with the methods selected so far, by itable index.
typedef struct {
  Class *interface;
  Method *_Atomic *methods;
} ItableEntry;

// Finds members by name and descriptor. See members.c.
typedef struct {
  uint32_t *slots;
  uint32_t mask;
} MemberTable;

enum { DISPLAY_SIZE = 8 };

struct Class {
  GcTypeId id;
  uint32_t instance_size_bytes; // With the header; a multiple of 8.
  _Atomic ClassState state;
  ClassKind kind;
  BasicType element_type; // Of an array's components; of a primitive class, the type itself.
  uint8_t display_index;  // Where subtypes have this class in their display. DISPLAY_SIZE if they do not.
  uint16_t flags;         // ACC_*, as at the head of the class file.
  bool has_finalizer, has_leaves;
  bool permanent; // Can never unload.
  bool unloading;
  bool hidden;
  bool trusted;    // One of the JDK's own.
  bool privileged; // The JDK's internal annotations count.
  uint32_t itable_mask;
  ItableEntry *itable; // Every superinterface, hashed by id. At least one entry is empty.
  Class *display[DISPLAY_SIZE];

  Class *super; // Object for interfaces and arrays; NULL for Object and primitives.
  Class *component;
  Class *_Atomic array_class; // NULL until somebody needs it.
  Symbol name;                // `java/lang/String`, `[I` or `int`.
  const char *binary_name;    // As Class.getName() gives it.
  Loader *loader;             // Never NULL.
  Package *package;           // Of the element type in an array class. Never NULL.
  Arena *arena;               // Freed when this class unloads.

  Class **interfaces; // The direct ones.
  Field *fields;      // Those declared, in the order of the file, then those injected.
  Method *methods;    // In the order of the file.
  uint16_t interface_count, field_count, injected_field_count, method_count;

  ClassFile *file; // The current version.
  ClassFile first_file;

  const char *source; // Where its loader found it, such as a URL; NULL if the loader did not say.
  _Atomic FinalsState finals;
  _Atomic CodeOwner owner;
  _Atomic uint16_t modifiers; // Its flags as InnerClasses has them, with ACC_SUPER; 0 until Java asks.

  // The rest is private to class loading and linking.
  MemberTable method_table, field_table;
  uint32_t fields_end_bytes; // Where a subclass's fields may start.
  Class *_Atomic nest_host;
  _Atomic(Thread *) initializing_thread;
  Class *next;         // In the list of all classes.
  uint32_t load_order; // Unlike its id, this does not depend on when collections ran.
  JdkClass well_known; // JDK_CLASSES_LISTED unless it has a row in well_known.def.
  GcTypeId mirror_id;
  int32_t constants_used, failure_constant;
  bool listed;            // It got as far as the list of all classes.
  bool has_defaults;      // It declares a method that is neither abstract nor static.
  uint32_t vtable_length; // In an interface, the length of its itables.
  Method *vtable[];
};

// Classes by gc type id.
extern Class *class_table[GC_MAX_TYPES];

static inline Class *class_of(GcRef object) { return class_table[gc_type_id(object)]; }
static inline GcRef class_mirror(const Class *class) { return gc_type_owner(class->id); }

static inline Class *class_from_mirror(GcRef mirror) {
  return *(Class **)jdk_field_address(mirror, JDK_CLASS_METADATA);
}

static inline bool class_is_interface(const Class *class) { return class->flags & ACC_INTERFACE; }
static inline bool class_is_array(const Class *class) { return class->kind == KIND_ARRAY; }
static inline bool class_is_primitive(const Class *class) { return class->kind == KIND_PRIMITIVE; }

// Makes the primitive classes and their array classes, once Object and Class have mirrors.
MUST_CHECK bool array_class_start(Thread *t);

// The class of a primitive type or of void, and of an array of a primitive type.
Class *class_of_primitive(BasicType type);
Class *class_of_primitive_array(BasicType type);

// The class of arrays of `component`. Throws IllegalArgumentException for void, or past 255 dimensions.
MUST_CHECK bool class_array_of(Thread *t, Class *component, Class **out);

// The element type of an array class of any dimension; any other class itself.
static inline Class *class_element(Class *class) {
  while (class->component)
    class = class->component;
  return class;
}

// Whether the class is of that package of the JDK, or of one below it. Only the JDK can define classes in java/.
static inline bool class_is_in(const Class *class, JdkPackage package) {
  return symbol_starts_with(class->name, jdk_package_name(package));
}

// Whether `name` is that of a class that declares signature-polymorphic methods (JVMS 2.9.3).
static inline bool class_name_is_polymorphic(Symbol name) {
  return symbol_equals(name, jdk_class_name(JDK_METHOD_HANDLE)) || symbol_equals(name, jdk_class_name(JDK_VAR_HANDLE));
}

// ---- Subtypes and dispatch

// NULL unless `interface` is a proper superinterface of `class`.
static inline const ItableEntry *class_find_interface(const Class *class, const Class *interface) {
  for (uint32_t i = interface->id;; i++) {
    const ItableEntry *entry = &class->itable[i & class->itable_mask];
    if (entry->interface == interface)
      return entry;
    if (!entry->interface)
      return NULL;
  }
}

bool class_is_subtype_slow(const Class *sub, const Class *super);

// Whether a `sub` may be stored where a `super` is wanted (JVMS 6.5, checkcast). A primitive class is related only to
// itself.
static inline bool class_is_subtype(const Class *sub, const Class *super) {
  if (super->display_index < DISPLAY_SIZE)
    return sub->display[super->display_index] == super;
  if (class_is_interface(super))
    return class_find_interface(sub, super) || sub == super;
  return class_is_subtype_slow(sub, super);
}

Method *class_select_interface_method(const Class *receiver, const Method *resolved);

// The method that invokevirtual or invokeinterface runs for `resolved` (JVMS 5.4.6). Unless an interface declares
// `resolved`, the receiver must be a subtype of its holder. If the result is NULL or abstract the call fails, and
// `class_select_method_or_throw` says how.
static inline Method *class_select_method(const Class *receiver, Method *resolved) {
  if (resolved->vtable_index == NO_VTABLE_INDEX)
    return resolved;
  if (!class_is_interface(resolved->holder))
    return receiver->vtable[resolved->vtable_index];
  const ItableEntry *entry = class_find_interface(receiver, resolved->holder);
  if (!entry)
    return NULL;
  Method *selected = atomic_load_explicit(&entry->methods[resolved->vtable_index], memory_order_relaxed);
  return selected ? selected : class_select_interface_method(receiver, resolved);
}

// Also checks that the receiver implements `referenced`, the class or interface that the call names. Throws
// IncompatibleClassChangeError, AbstractMethodError or IllegalAccessError.
MUST_CHECK bool class_select_method_or_throw(Thread *t, const Class *receiver, const Class *referenced,
                                             Method *resolved, Method **out);

// ---- Linking and initialization

// Loading, linking and initialization recurse over the supertypes, and a hierarchy may be of any depth. Throws
// StackOverflowError if the C stack is nearly spent.
MUST_CHECK bool class_check_depth(Thread *t);

// Verifies and prepares `class` and its supertypes (JVMS 5.4), once.
MUST_CHECK bool class_link(Thread *t, Class *class);

static inline bool class_is_initialized(const Class *class) {
  return atomic_load_explicit(&class->state, memory_order_acquire) == CLASS_INITIALIZED;
}

// Links `class` and runs its static initializer once (JVMS 5.5), waiting if another thread is running it. Returns at
// once, with the class not yet initialized, if this thread is. Throws NoClassDefFoundError if an earlier attempt
// failed.
MUST_CHECK bool class_initialize(Thread *t, Class *class);

// ---- Members

// The text of the CONSTANT_Utf8 at `index`.
static inline Symbol constant_pool_utf8(const ClassFile *file, uint32_t index) {
  const uint8_t *entry = file->bytes.start + (file->constant_offsets[index] & file->offset_mask);
  return (Symbol){(const char *)entry + 3, read_u2(entry + 1)};
}

// The text whose index stands at `offset` in the class's first file.
static inline Symbol class_symbol_at(const Class *class, uint32_t offset) {
  return constant_pool_utf8(&class->first_file, read_u2(class->first_file.bytes.start + offset));
}

static inline Symbol method_name(const Method *method) {
  return class_symbol_at(method->holder, method->file_offset + 2);
}

static inline Symbol method_descriptor(const Method *method) {
  return class_symbol_at(method->holder, method->file_offset + 4);
}

static inline uint32_t method_index(const Method *method) { return (uint32_t)(method - method->file->methods); }
static inline bool method_is_obsolete(const Method *method) { return method->file != method->holder->file; }

Symbol field_name(const Field *field);
Symbol field_descriptor(const Field *field);

// These look only at what `class` itself declares, and return NULL if there is none.
Method *class_declared_method(const Class *class, Symbol name, Symbol descriptor);
Field *class_declared_field(const Class *class, Symbol name, Symbol descriptor);

// These look in the supertypes too, as resolution does (JVMS 5.4.3.2 to 5.4.3.4), and check no access.
Method *class_find_method(const Class *class, Symbol name, Symbol descriptor);
Field *class_find_field(const Class *class, Symbol name, Symbol descriptor);
Field *class_find_field_of_kind(const Class *class, Symbol name, Symbol descriptor, bool is_static); // As JNI does.

// As HotSpot's messages name a method: `void java.lang.Thread.sleep(long, int)`. The caller frees it.
char *method_to_text(const Method *method);

// A row of the exception table. `catch_type` is a constant pool index, or 0 for any exception.
typedef struct {
  uint16_t start_bci, end_bci, handler_bci, catch_type;
} ExceptionHandler;

static inline uint32_t method_handler_count(const Method *method) {
  return method->bytecode ? read_u2(method->bytecode + method->bytecode_length) : 0;
}

static inline ExceptionHandler method_handler(const Method *method, size_t index) {
  const uint8_t *row = method->bytecode + method->bytecode_length + 2 + 8 * index;
  return (ExceptionHandler){read_u2(row), read_u2(row + 2), read_u2(row + 4), read_u2(row + 6)};
}

// ---- Attributes. Each call searches the current file, or a method's own, and gives the body of the first attribute of
// that name. The format checks have made sure of the lengths and indices in all that JVMS 4.7 defines, except within
// annotations and MethodParameters.

Bytes class_attribute(const Class *class, const char *name);
Bytes field_attribute(const Field *field, const char *name);
Bytes method_attribute(const Method *method, const char *name);
Bytes method_code_attribute(const Method *method, const char *name);

// Searches any list of attributes, such as a record component's. `list` points at its attributes_count.
Bytes attribute_find(const ClassFile *file, const uint8_t *list, const char *name);

// The name in its SourceFile, or none.
Symbol class_file_source(const ClassFile *file);

// The source line of the instruction at `bci`: -1 if unknown, -2 in a native method.
int32_t method_line_number(const Method *method, uint32_t bci);

// The name of local variable `slot` at `bci`, or none.
Symbol method_local_name(const Method *method, uint32_t slot, uint32_t bci);

// ---- Objects that a class keeps alive: resolved constants and the appendices of call sites.

static inline GcRef class_constant(const Class *class, int32_t index) {
  GcRef constants =
      __atomic_load_n((GcRef *)jdk_field_address(class_mirror(class), JDK_CLASS_CONSTANTS), __ATOMIC_ACQUIRE);
  return ((GcRef *)((uint8_t *)gc_address(constants) + 16))[index];
}

// Adds `value`, which may be null, and gives its index. Publish the index with a release store or under a lock.
MUST_CHECK bool class_add_constant(Thread *t, Class *class, Handle value, int32_t *index);

// The same for a value that is needed only for as long as this version of the class is.
MUST_CHECK bool class_file_add_constant(Thread *t, ClassFile *file, Handle value, int32_t *index);
