// One hidden class implements the JDK's three interfaces of accessors. It serves only the uses that it can see to be
// right, and hands all others to the accessor that the JDK would have made, so every error is the JDK's own.
//
// Fields are reached by natives. A call must leave no frame of C below the callee, which would pin a virtual thread, so
// it goes through an *invoker*, which all methods of one shape share:
//
//   Object invoke(Object receiver, Object[] arguments) {
//     Object[] checked = prepare(receiver, arguments);
//     if (checked == null) return theirs().invoke(receiver, arguments);
//     try { return linkToStatic(checked, target, invoker); }
//     catch (Throwable e) { throw new InvocationTargetException(e); }
//   }
//   static Object call(Object[] checked, MemberName target) {
//     return linkToVirtual(checked[0], (int) checked[1], target);
//   }
#include "vm/jdk/sites/accessors.h"

#include "vm/base/options.h"
#include "vm/classfile/descriptor.h"
#include "vm/jdk/leaves/leaf_support.h"
#include "vm/jdk/member_name.h"
#include "vm/jdk/sites/class_writer.h"
#include "vm/jdk/sites/common_sites.h"
#include "vm/jni/entry.h"
#include "vm/runtime/library/boxing.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/library/reflection.h"

#define CLASS_NAME "java/lang/invoke/MemberName$$Accessor"
#define OBJECT "Ljava/lang/Object;"
#define MEMBER_NAME "Ljava/lang/invoke/MemberName;"
#define INVOKER_TYPE "([" OBJECT MEMBER_NAME ")" OBJECT

enum { MAX_SLOTS = 200 };

// The fields of an accessor. MEMBER is the Method, Constructor or Field; the other references are filled in on demand.
typedef enum { MEMBER, THEIRS, TARGET, INVOKER, OVERRIDES, PART_COUNT } Part;

static const char *const PARTS[PART_COUNT][2] = {
    {"member", OBJECT}, {"theirs", OBJECT}, {"target", MEMBER_NAME}, {"invoker", MEMBER_NAME}, {"overrides", "Z"}};

static void *part_address(GcRef accessor, Part part) {
  return object_at(accessor, class_of(accessor)->fields[part].offset_bytes);
}

static GcRef part_get(GcRef accessor, Part part) {
  return (GcRef)load_typed(part_address(accessor, part), TYPE_REFERENCE, __ATOMIC_ACQUIRE);
}

static void part_set(Handle accessor, Part part, Handle value) {
  store_typed(part_address(handle_get(accessor), part), TYPE_REFERENCE, (Slot){.ref = handle_get(value)},
              __ATOMIC_RELEASE);
}

// Whether it serves a Field after setAccessible.
static bool *overrides(GcRef accessor) { return part_address(accessor, OVERRIDES); }

BUILTIN(find_theirs) {
  if (part_get(arguments[0].ref, THEIRS) == GC_NULL) {
    HANDLE_SCOPE(scope, t);
    Class *factory;
    TRY(jdk_initialized_class(t, JDK_REFLECTION_FACTORY, &factory));
    Handle statics = handle_of(&scope, class_mirror(factory)), made = handle_new(&scope);
    Handle member = handle_of(&scope, part_get(arguments[0].ref, MEMBER));
    JdkClass kind = class_of(handle_get(member))->well_known;
    Value values[] = {{.l = handle_of(&scope, field_get_reference(statics, JDK_REFLECTION_FACTORY_INSTANCE))},
                      {.l = member},
                      {.i = *overrides(arguments[0].ref)}};
    TRY(jdk_call(t,
                 kind == JDK_METHOD        ? JDK_NEW_METHOD_ACCESSOR
                 : kind == JDK_CONSTRUCTOR ? JDK_NEW_CONSTRUCTOR_ACCESSOR
                                           : JDK_NEW_FIELD_ACCESSOR,
                 values, &(Value){.l = made}));
    part_set(builtin_handle(arguments), THEIRS, made);
  }
  result->ref = part_get(arguments[0].ref, THEIRS);
  return true;
}

// ---- Fields

// The place of the field in `object`; NULL if there is none, or the class has yet to be initialized.
static void *field_place(const Field *field, GcRef object) {
  if (field->flags & ACC_STATIC)
    return class_is_initialized(field->holder) ? object_at(class_mirror(field->holder), field->offset_bytes) : NULL;
  return object_is_instance(object, field->holder) ? object_at(object, field->offset_bytes) : NULL;
}

static int order_of(const Field *field) { return field->flags & ACC_VOLATILE ? __ATOMIC_SEQ_CST : __ATOMIC_RELAXED; }

// Has the JDK's accessor do what the running native was asked to.
static bool leave_to_theirs(Thread *t, Slot *arguments, BasicType type, Slot *result) {
  const Method *own = jni_running_method(t);
  HANDLE_SCOPE(scope, t);
  Slot theirs;
  TRY(find_theirs(t, arguments, &theirs));
  Value answer = {.l = handle_new(&scope)};
  Value values[3] = {{.l = handle_of(&scope, theirs.ref)}, {.l = builtin_handle(&arguments[1])}};
  if (own->result_type == TYPE_VOID)
    values[2] = type == TYPE_REFERENCE ? (Value){.l = builtin_handle(&arguments[2])} : (Value){.j = arguments[2].j};
  TRY(call_method(t, class_find_method(class_of(theirs.ref), method_name(own), method_descriptor(own)), values,
                  &answer));
  *result = type == TYPE_REFERENCE ? (Slot){.ref = handle_get(answer.l)} : (Slot){.j = answer.j};
  return true;
}

static const Field *field_of(const Slot *arguments) { return reflection_field(part_get(arguments[0].ref, MEMBER)); }

// Gives a primitive unboxed, even where `type` asks for a reference.
static bool try_get(const Slot *arguments, BasicType type, Primitive *out) {
  const Field *field = field_of(arguments);
  const void *place = field_place(field, arguments[1].ref);
  TRY(place);
  *out = (Primitive){field->type, {.bits = load_typed(place, field->type, order_of(field))}};
  return type == TYPE_REFERENCE || primitive_widen(out, type);
}

static bool try_set(const Slot *arguments, BasicType type) {
  const Field *field = field_of(arguments);
  GcRef member = part_get(arguments[0].ref, MEMBER);
  Primitive value = {type, arguments[2]};
  if (type == TYPE_REFERENCE && field->type != TYPE_REFERENCE)
    value = box_open(arguments[2].ref);
  bool fits = primitive_widen(&value, field->type) &&
              (field->type != TYPE_REFERENCE || value.value.ref == GC_NULL ||
               object_is_instance(value.value.ref, field_get_class((Handle){&member}, JDK_FIELD_TYPE)));
  bool writable = !(field->flags & ACC_FINAL) || (*overrides(arguments[0].ref) && !reflection_is_trusted_final(field));
  void *place = field_place(field, arguments[1].ref);
  TRY(place && fits && writable);
  store_typed(place, field->type, value.value, order_of(field));
  return true;
}

static bool get_unless_boxed(const Slot *arguments, BasicType type, Slot *result) {
  Primitive found;
  TRY(try_get(arguments, type, &found) && found.type == type);
  *result = found.value;
  return true;
}

// These two serve what the leaves have declined.
static bool get(Thread *t, Slot *arguments, BasicType type, Slot *result) {
  Primitive found;
  TRY(class_initialize(t, field_of(arguments)->holder));
  if (!try_get(arguments, type, &found))
    return leave_to_theirs(t, arguments, type, result);
  if (found.type != type) {
    HANDLE_SCOPE(scope, t);
    Value box = {.l = handle_new(&scope)};
    TRY(jdk_call(t, (JdkMethod)(JDK_BOOLEAN_VALUE_OF + (found.type - TYPE_BOOLEAN)), &(Value){.j = found.value.j},
                 &box));
    found.value.ref = handle_get(box.l);
  }
  *result = found.value;
  return true;
}

static bool set(Thread *t, Slot *arguments, BasicType type, Slot *result) {
  TRY(class_initialize(t, field_of(arguments)->holder));
  return try_set(arguments, type) || leave_to_theirs(t, arguments, type, result);
}

// clang-format off
#define FIELD_TYPES(X) \
  X(, REFERENCE, OBJECT) X(Boolean, BOOLEAN, "Z") X(Byte, BYTE, "B") X(Char, CHAR, "C") X(Short, SHORT, "S") \
  X(Int, INT, "I") X(Long, LONG, "J") X(Float, FLOAT, "F") X(Double, DOUBLE, "D")
#define FIELD_NATIVES(Name, type, descriptor) \
  LEAF(get_##type##_leaf) { return get_unless_boxed(arguments, TYPE_##type, result); } \
  LEAF(set_##type##_leaf) { return try_set(arguments, TYPE_##type); } \
  BUILTIN(get_##type) { return get(t, arguments, TYPE_##type, result); } \
  BUILTIN(set_##type) { return set(t, arguments, TYPE_##type, result); }
#define FIELD_ROWS(Name, type, descriptor) \
  {"get" #Name, "(" OBJECT ")" descriptor, get_##type}, {"set" #Name, "(" OBJECT descriptor ")V", set_##type},
#define FIELD_LEAF_ROWS(Name, type, ...) {"get" #Name, NULL, get_##type##_leaf}, {"set" #Name, NULL, set_##type##_leaf},
// clang-format on

FIELD_TYPES(FIELD_NATIVES)

// ---- Methods and constructors

// A shape is `s`, `v` or `n` for a static call, a virtual one or a new object, the letters of the parameters, and that
// of the result.
static bool define_invoker(Thread *t, const char *shape, Method **out) {
  AUTO_FREE char *descriptor = memory_allocate(strlen(shape) + 2, sizeof MEMBER_NAME);
  char *end = stpcpy(descriptor, "(");
  CLASS_WRITER(w, CLASS_NAME "$Invoker");
  size_t last = strlen(shape) - 1;
  for (size_t i = *shape == 's'; i < last; i++) {
    BasicType type = i == 0 ? TYPE_REFERENCE : type_of_descriptor(shape[i]);
    emit(&w, OP_ALOAD_0);
    emit_with_u2(&w, OP_SIPUSH, i);
    emit(&w, OP_AALOAD);
    if (i == 0 && *shape == 'n')
      emit(&w, OP_DUP);
    if (type != TYPE_REFERENCE)
      emit_unbox(&w, box_class(type), type);
    end = type == TYPE_REFERENCE ? stpcpy(end, OBJECT) : mempcpy(end, &shape[i], 1);
  }
  stpcpy(stpcpy(end, MEMBER_NAME ")"), shape[last] == 'L' ? OBJECT : &shape[last]);
  emit(&w, OP_ALOAD_1);
  const char *link = *shape == 's' ? "linkToStatic" : *shape == 'v' ? "linkToVirtual" : "linkToSpecial";
  emit_call(&w, OP_INVOKESTATIC, "java/lang/invoke/MethodHandle", link, descriptor);
  if (shape[last] != 'V')
    emit_box(&w, type_of_descriptor(shape[last]));
  else if (*shape != 'n')
    emit(&w, OP_ACONST_NULL);
  emit(&w, OP_ARETURN);
  writer_end_method(&w, ACC_STATIC, symbol_of("call"), symbol_of(INVOKER_TYPE), 2 * last + 4);
  return writer_define(t, &w, jdk_loaded_class(JDK_MEMBER_NAME)->file, out);
}

static bool name_method(Thread *t, Handle accessor, Part part, Method *method) {
  HANDLE_SCOPE(scope, t);
  Handle name = handle_new(&scope);
  TRY(jdk_object_new(t, JDK_MEMBER_NAME, name));
  member_name_set_method(handle_get(name), method);
  part_set(accessor, part, name);
  return true;
}

static bool find_invoker(Thread *t, Handle accessor, Method *method) {
  char shape[MAX_SLOTS + 3] = {method->flags & ACC_STATIC ? 's' : method->traits & METHOD_CONSTRUCTOR ? 'n' : 'v'};
  size_t length = 1;
  for (ParameterWalker p = parameter_walker_start(method_descriptor(method)); parameter_walker_next(&p);)
    shape[length++] = type_letter(p.type);
  shape[length] = type_letter(method->result_type);
  Method *invoker;
  return site_shared_invoker(t, shape, define_invoker, &invoker) && name_method(t, accessor, TARGET, method) &&
         name_method(t, accessor, INVOKER, invoker);
}

// prepare(Object receiver, Object[] arguments) gives the receiver or the new object, and then the arguments in boxes of
// exactly their types; or null if anything is amiss.
BUILTIN(prepare) {
  HANDLE_SCOPE(scope, t);
  Handle member = handle_of(&scope, part_get(arguments[0].ref, MEMBER));
  Method *method = reflection_method(handle_get(member));
  TRY(class_is_initialized(method->holder) || class_initialize(t, method->holder));
  TRY(part_get(arguments[0].ref, INVOKER) != GC_NULL || find_invoker(t, builtin_handle(arguments), method));
  Handle types = handle_of(&scope, reflection_parameter_types(handle_get(member)));
  Handle checked = handle_new(&scope), value = handle_of(&scope, arguments[1].ref);
  int32_t count = gc_array_length(handle_get(types));
  bool is_constructor = method->traits & METHOD_CONSTRUCTOR;
  bool fits = (arguments[2].ref == GC_NULL ? 0 : gc_array_length(arguments[2].ref)) == count &&
              (is_constructor || (method->flags & ACC_STATIC) || object_is_instance(arguments[1].ref, method->holder));
  TRY(jdk_array_new(t, JDK_OBJECT, 1 + count, checked) && (!is_constructor || object_new(t, method->holder, value)));
  array_set_reference(checked, 0, value);
  for (int32_t i = 0; fits && i < count; i++) {
    Class *type = class_from_mirror(array_get_reference(types, i));
    handle_set(value, array_get_reference(builtin_handle(&arguments[2]), i));
    if (class_is_primitive(type)) {
      Primitive given = box_open(handle_get(value));
      bool is_exact = given.type == type->element_type;
      fits = primitive_widen(&given, type->element_type);
      TRY(!fits || is_exact || box_new(t, given, value));
    } else {
      fits = handle_is_null(value) || object_is_instance(handle_get(value), type);
    }
    array_set_reference(checked, 1 + i, value);
  }
  result->ref = fits ? handle_get(checked) : GC_NULL;
  return true;
}

// The same for arguments that need no widening.
LEAF(prepare_exact) {
  TRY(part_get(arguments[0].ref, INVOKER) != GC_NULL);
  const Method *method = member_name_method(part_get(arguments[0].ref, TARGET));
  GcRef types = reflection_parameter_types(part_get(arguments[0].ref, MEMBER)), given = arguments[2].ref;
  int32_t count = gc_array_length(types);
  TRY(class_is_initialized(method->holder) && (given == GC_NULL ? 0 : gc_array_length(given)) == count);
  GcRef first = method->traits & METHOD_CONSTRUCTOR ? leaf_try_new(method->holder) : arguments[1].ref;
  TRY((method->flags & ACC_STATIC) || object_is_instance(first, method->holder));
  TRY(leaf_return_new(result, leaf_try_new_array(jdk_loaded_class(JDK_OBJECT)->array_class, 1 + count)));
  GcRef *checked = array_references(result->ref);
  checked[0] = first;
  for (int32_t i = 0; i < count; i++) {
    Class *type = class_from_mirror(array_references(types)[i]);
    GcRef value = checked[1 + i] = LOAD(GcRef, array_references(given) + i, __ATOMIC_RELAXED);
    TRY(class_is_primitive(type) ? object_is_a(value, box_class(type->element_type))
                                 : value == GC_NULL || object_is_instance(value, type));
  }
  return true;
}

LEAVES(accessor, RELEASES(21, 25), CLASS_NAME, FIELD_TYPES(FIELD_LEAF_ROWS){"prepare", NULL, prepare_exact});
BUILTINS_IN(accessor, SINCE(21), CLASS_NAME, FIELD_TYPES(FIELD_ROWS){"theirs", "()" OBJECT, find_theirs},
            {"prepare", "(" OBJECT "[" OBJECT ")[" OBJECT, prepare});

// ---- The class

static void emit_own(ClassWriter *w, Opcode opcode, const char *name, const char *descriptor) {
  ConstantTag tag = opcode == OP_GETFIELD ? CONSTANT_FIELDREF : CONSTANT_METHODREF;
  emit_member(w, opcode, tag, THIS_CLASS, symbol_of(name), symbol_of(descriptor));
}

static void write_call(ClassWriter *w, JdkClass interface, const char *name, const char *descriptor) {
  uint32_t count = descriptor_shape(symbol_of(descriptor)).parameter_count;
  writer_add_interface(w, jdk_class_name(interface));
  emit(w, OP_ALOAD_0);
  emit(w, count == 2 ? OP_ALOAD_1 : OP_ACONST_NULL);
  emit_load(w, TYPE_REFERENCE, count);
  emit_own(w, OP_INVOKEVIRTUAL, "prepare", "(" OBJECT "[" OBJECT ")[" OBJECT);
  emit(w, OP_DUP);
  Branch amiss = emit_branch(w, OP_IFNULL);
  for (Part part = TARGET; part <= INVOKER; part++) {
    emit(w, OP_ALOAD_0);
    emit_own(w, OP_GETFIELD, PARTS[part][0], PARTS[part][1]);
  }
  emit_call(w, OP_INVOKESTATIC, "java/lang/invoke/MethodHandle", "linkToStatic",
            "([" OBJECT MEMBER_NAME MEMBER_NAME ")" OBJECT);
  emit(w, OP_ARETURN);

  writer_catch_all_since(w, amiss);
  ConstantIndex wrapper = writer_class(w, jdk_class_name(JDK_INVOCATION_TARGET_EXCEPTION));
  emit_with_u2(w, OP_NEW, wrapper);
  emit(w, OP_DUP_X1);
  emit(w, OP_SWAP);
  emit_member(w, OP_INVOKESPECIAL, CONSTANT_METHODREF, wrapper, symbol_of("<init>"),
              symbol_of("(Ljava/lang/Throwable;)V"));
  emit(w, OP_ATHROW);

  emit_target(w, amiss);
  emit(w, OP_ALOAD_0);
  emit_own(w, OP_INVOKEVIRTUAL, "theirs", "()" OBJECT);
  for (uint32_t slot = 1; slot <= count; slot++)
    emit_load(w, TYPE_REFERENCE, slot);
  emit_member(w, OP_INVOKEINTERFACE, CONSTANT_INTERFACE_METHODREF, writer_class(w, jdk_class_name(interface)),
              symbol_of(name), symbol_of(descriptor));
  emit(w, OP_ARETURN);
  writer_end_method(w, ACC_PUBLIC, symbol_of(name), symbol_of(descriptor), 4);
}

static bool define_accessor(Thread *t, const char *name, Method **out) {
  CLASS_WRITER(w, name);
  for (Part part = 0; part < PART_COUNT; part++)
    writer_add_field(&w, ACC_PRIVATE, symbol_of(PARTS[part][0]), symbol_of(PARTS[part][1]));
  write_call(&w, JDK_METHOD_ACCESS, "invoke", "(" OBJECT "[" OBJECT ")" OBJECT);
  write_call(&w, JDK_CONSTRUCTOR_ACCESS, "newInstance", "([" OBJECT ")" OBJECT);
  writer_add_interface(&w, jdk_class_name(JDK_FIELD_ACCESS));
  for (size_t i = 0; i < accessor_builtin_class.count; i++)
    writer_end_method(&w, ACC_PUBLIC | ACC_NATIVE, symbol_of(accessor_builtin_methods[i].name),
                      symbol_of(accessor_builtin_methods[i].descriptor), 0);
  Class *host;
  return jdk_class(t, JDK_MEMBER_NAME, &host) && writer_define(t, &w, host->file, out);
}

static bool install(Thread *t, Handle member, JdkField field, bool overriding) {
  HANDLE_SCOPE(scope, t);
  Handle accessor = handle_new(&scope);
  Method *any;
  TRY(site_shared_invoker(t, CLASS_NAME, define_accessor, &any) && object_new(t, any->holder, accessor));
  part_set(accessor, MEMBER, member);
  *overrides(handle_get(accessor)) = overriding;
  field_set_reference(member, field, accessor);
  return true;
}

bool accessor_install(Thread *t, Handle member) {
  if (!jdk_has_field(JDK_ACCESSOR_OF_METHOD) || !options.link_common_sites)
    return true;
  if (object_is_a(handle_get(member), JDK_REFLECT_FIELD))
    return install(t, member, JDK_ACCESSOR_OF_FIELD, false) && install(t, member, JDK_OVERRIDING_ACCESSOR, true);
  const Method *method = reflection_method(handle_get(member));
  if (method->traits & (METHOD_CALLER_SENSITIVE | METHOD_SIGNATURE_POLYMORPHIC) || method->argument_slots > MAX_SLOTS)
    return true;
  if (!(method->traits & METHOD_CONSTRUCTOR))
    return install(t, member, JDK_ACCESSOR_OF_METHOD, false);
  bool is_refused = (method->holder->flags & (ACC_ABSTRACT | ACC_ENUM)) || method->holder->well_known == JDK_CLASS;
  return is_refused || install(t, member, JDK_ACCESSOR_OF_CONSTRUCTOR, false);
}
