// Lambdas and method references: what LambdaMetafactory does, for the sites that need nothing special.
//
// The class written here is the one that the JDK would write: a field for each captured value, a constructor, and the
// interface's method, which converts its arguments and calls the implementation. A site that captures values calls a
// factory method of that class, whose name keeps it from reflection. A site that captures none has its one instance
// as its appendix, and calls a method that returns its argument.
#include "gc/base/memory.h"
#include "vm/base/java_home.h"
#include "vm/base/options.h"
#include "vm/classfile/descriptor.h"
#include "vm/jdk/sites/class_writer.h"
#include "vm/jdk/sites/common_sites.h"
#include "vm/runtime/classes/link.h"
#include "vm/runtime/heap/object.h"
#include "vm/runtime/library/boxing.h"
#include "vm/runtime/library/reflection.h"

#include <stdio.h>

enum { MAX_PARAMETERS = 32, FLAG_SERIALIZABLE = 1, FLAG_BRIDGES = 4 };

// A method descriptor with its classes loaded.
typedef struct {
  Symbol descriptor;
  uint32_t count;
  Class *parameters[MAX_PARAMETERS + 1], *result; // One more, for a receiver.
} Signature;

typedef struct {
  const Site *site;
  bool serializable;
  Signature factory;        // From the captured values to the interface.
  Signature erased;         // The interface's method, as it is declared.
  Signature specific;       // The same with its type arguments filled in.
  Signature implementation; // With the receiver as a parameter, and the class as a constructor's result.
  MethodHandleRef handle;
  Class *referenced; // The class through which the implementation is named.
  Method *method;
} Lambda;

static BasicType type_of(const Class *class) {
  return class_is_primitive(class) ? class->element_type : TYPE_REFERENCE;
}

// The primitive type that `class` boxes, or TYPE_REFERENCE.
static BasicType unboxed(const Class *class) {
  BasicType type = TYPE_BOOLEAN;
  while (type < TYPE_REFERENCE && class != jdk_loaded_class(box_class(type)))
    type++;
  return type;
}

// ---- Resolving and checking

static bool resolve_signature(Thread *t, const Site *site, Symbol descriptor, Signature *out) {
  out->descriptor = descriptor;
  for (ParameterWalker p = parameter_walker_start(descriptor); parameter_walker_next(&p);)
    TRY(site_resolve_type(t, site, p.descriptor, &out->parameters[out->count++]));
  return site_resolve_type(t, site, descriptor_shape(descriptor).result, &out->result);
}

static Opcode opcode_of(const Lambda *lambda) {
  if (lambda->handle.kind == REF_INVOKE_STATIC)
    return OP_INVOKESTATIC;
  if (lambda->handle.kind == REF_NEW_INVOKE_SPECIAL)
    return OP_INVOKESPECIAL;
  return class_is_interface(lambda->referenced) ? OP_INVOKEINTERFACE : OP_INVOKEVIRTUAL;
}

static bool resolve_implementation(Thread *t, Lambda *lambda, MemberRef member) {
  Class *caller = lambda->site->caller;
  Signature *signature = &lambda->implementation;
  TRY(constant_pool_resolve_class(t, lambda->site->file, member.class_index, &lambda->referenced));
  if (lambda->handle.kind != REF_INVOKE_STATIC && lambda->handle.kind != REF_NEW_INVOKE_SPECIAL)
    signature->parameters[signature->count++] = lambda->referenced;
  TRY(resolve_signature(t, lambda->site, member.descriptor, signature));
  if (lambda->handle.kind == REF_NEW_INVOKE_SPECIAL)
    signature->result = lambda->referenced;
  LinkRequest request = {caller, lambda->referenced, member.name, member.descriptor, false};
  return link_method(t, &request, &lambda->method) && link_invocation(t, &request, opcode_of(lambda), &lambda->method);
}

// Whether a nestmate's plain invoke does just what the method handle would.
static bool can_call_directly(const Lambda *lambda) {
  const Class *caller = lambda->site->caller;
  const Method *method = lambda->method;
  bool named_as_interface =
      constant_pool_tag(lambda->site->file, lambda->handle.member_index) == CONSTANT_INTERFACE_METHODREF;
  return named_as_interface == class_is_interface(lambda->referenced) && !class_is_array(lambda->referenced) &&
         !(method->traits & (METHOD_CALLER_SENSITIVE | METHOD_SIGNATURE_POLYMORPHIC)) &&
         (!(method->flags & ACC_PROTECTED) || method->holder->package == caller->package) &&
         (lambda->handle.kind != REF_INVOKE_SPECIAL || (method->holder == caller && (method->flags & ACC_PRIVATE))) &&
         (!lambda->serializable || method->holder == lambda->referenced);
}

// Whether a `from` converts to a `to` by widening, boxing or unboxing, or by a cast too if `may_cast`.
static bool is_convertible(const Class *from, const Class *to, bool may_cast) {
  if (type_of(from) == TYPE_VOID)
    return false;
  if (class_is_primitive(to)) {
    BasicType source = class_is_primitive(from) ? type_of(from) : unboxed(from);
    return source == TYPE_REFERENCE ? may_cast : primitive_widens(source, type_of(to));
  }
  if (!class_is_primitive(from))
    return may_cast || class_is_subtype(from, to);
  return class_is_subtype(jdk_loaded_class(box_class(type_of(from))), to);
}

static bool types_agree(const Lambda *lambda) {
  const Signature *factory = &lambda->factory, *erased = &lambda->erased, *specific = &lambda->specific;
  const Signature *implementation = &lambda->implementation;
  if (erased->count != specific->count || implementation->count != factory->count + erased->count)
    return false;
  bool has_receiver = opcode_of(lambda) == OP_INVOKEVIRTUAL || opcode_of(lambda) == OP_INVOKEINTERFACE;
  const Class *first = factory->count > 0 ? factory->parameters[0] : specific->parameters[0];
  bool agree = !has_receiver || class_is_subtype(first, lambda->referenced);
  for (uint32_t i = has_receiver; i < factory->count; i++)
    agree &= factory->parameters[i] == implementation->parameters[i];
  for (uint32_t i = 0; i < erased->count; i++)
    agree &= class_is_subtype(specific->parameters[i], erased->parameters[i]) &&
             is_convertible(specific->parameters[i], implementation->parameters[factory->count + i], false);
  return agree && class_is_subtype(specific->result, erased->result) &&
         (type_of(specific->result) == TYPE_VOID || is_convertible(implementation->result, specific->result, true));
}

// Loads the boxes that `is_convertible` may look at.
static bool load_boxes(Thread *t, const Signature *signature) {
  for (uint32_t i = 0; i <= signature->count; i++) {
    BasicType type = type_of(i < signature->count ? signature->parameters[i] : signature->result);
    Class *box;
    TRY(type >= TYPE_REFERENCE || jdk_class(t, box_class(type), &box));
  }
  return true;
}

// ---- Writing the class

static void emit_cast(ClassWriter *w, const Class *from, const Class *to) {
  if (!class_is_subtype(from, to))
    emit_with_u2(w, OP_CHECKCAST, writer_class(w, to->name));
}

static void emit_widening(ClassWriter *w, BasicType from, BasicType to) {
  if (from != to && to == TYPE_DOUBLE)
    emit(w, from == TYPE_LONG ? OP_L2D : from == TYPE_FLOAT ? OP_F2D : OP_I2D);
  else if (from != to && to == TYPE_FLOAT)
    emit(w, from == TYPE_LONG ? OP_L2F : OP_I2F);
  else if (from != to && to == TYPE_LONG)
    emit(w, OP_I2L);
}

// Returns the primitive type that it leaves on the stack.
static BasicType emit_unboxing(ClassWriter *w, const Class *from, BasicType wanted) {
  bool is_box = unboxed(from) != TYPE_REFERENCE;
  BasicType type = is_box ? unboxed(from) : wanted;
  emit_unbox(w, is_box || type == TYPE_BOOLEAN || type == TYPE_CHAR ? box_class(type) : JDK_NUMBER, type);
  return type;
}

static void emit_conversion(ClassWriter *w, const Class *from, const Class *to) {
  if (class_is_primitive(to))
    emit_widening(w, class_is_primitive(from) ? type_of(from) : emit_unboxing(w, from, type_of(to)), type_of(to));
  else if (class_is_primitive(from))
    emit_box(w, type_of(from));
  else
    emit_cast(w, from, to);
}

// Visits the captured values, with the names of their fields.
typedef struct {
  ParameterWalker value;
  uint32_t count;
  char name[16];
} CaptureWalker;

static CaptureWalker captures_of(const Lambda *lambda) {
  return (CaptureWalker){.value = parameter_walker_start(lambda->site->descriptor)};
}

static bool next_capture(CaptureWalker *walker) {
  TRY(parameter_walker_next(&walker->value));
  snprintf(walker->name, sizeof walker->name, "arg$%u", ++walker->count);
  return true;
}

static void emit_capture(ClassWriter *w, Opcode opcode, const CaptureWalker *capture) {
  emit_member(w, opcode, CONSTANT_FIELDREF, THIS_CLASS, symbol_of(capture->name), capture->value.descriptor);
}

static void write_constructor_and_factory(ClassWriter *w, const Lambda *lambda) {
  Symbol factory = lambda->site->descriptor;
  MethodShape shape = descriptor_shape(factory);
  AUTO_FREE char *constructor = memory_format("%.*sV", (int)(factory.length - shape.result.length), factory.bytes);
  emit(w, OP_ALOAD_0);
  emit_call(w, OP_INVOKESPECIAL, "java/lang/Object", "<init>", "()V");
  uint32_t slot = 1;
  for (CaptureWalker capture = captures_of(lambda); next_capture(&capture);) {
    writer_add_field(w, ACC_PRIVATE | ACC_FINAL, symbol_of(capture.name), capture.value.descriptor);
    emit(w, OP_ALOAD_0);
    slot = emit_load(w, capture.value.type, slot);
    emit_capture(w, OP_PUTFIELD, &capture);
  }
  emit(w, OP_RETURN);
  writer_end_method(w, ACC_PRIVATE, symbol_of("<init>"), symbol_of(constructor), 3);
  if (shape.parameter_count == 0)
    return;

  emit_with_u2(w, OP_NEW, THIS_CLASS);
  emit(w, OP_DUP);
  slot = 0;
  for (uint32_t i = 0; i < lambda->factory.count; i++)
    slot = emit_load(w, type_of(lambda->factory.parameters[i]), slot);
  emit_member(w, OP_INVOKESPECIAL, CONSTANT_METHODREF, THIS_CLASS, symbol_of("<init>"), symbol_of(constructor));
  emit(w, OP_ARETURN);
  writer_end_method(w, ACC_PRIVATE | ACC_STATIC, symbol_of(UNLISTED_METHOD_NAME), factory, 2 + slot);
}

static void write_interface_method(ClassWriter *w, const Lambda *lambda) {
  ConstantIndex referenced = writer_class(w, lambda->referenced->name);
  if (lambda->handle.kind == REF_NEW_INVOKE_SPECIAL) {
    emit_with_u2(w, OP_NEW, referenced);
    emit(w, OP_DUP);
  }
  for (CaptureWalker capture = captures_of(lambda); next_capture(&capture);) {
    emit(w, OP_ALOAD_0);
    emit_capture(w, OP_GETFIELD, &capture);
  }
  for (uint32_t i = 0, slot = 1; i < lambda->erased.count; i++) {
    const Class *erased = lambda->erased.parameters[i], *specific = lambda->specific.parameters[i];
    slot = emit_load(w, type_of(erased), slot);
    emit_cast(w, erased, specific);
    emit_conversion(w, specific, lambda->implementation.parameters[lambda->factory.count + i]);
  }
  emit_member(w, opcode_of(lambda), constant_pool_tag(lambda->site->file, lambda->handle.member_index), referenced,
              method_name(lambda->method), lambda->implementation.descriptor);
  if (type_of(lambda->erased.result) != TYPE_VOID)
    emit_conversion(w, lambda->implementation.result, lambda->erased.result);
  emit_return(w, type_of(lambda->erased.result));
  writer_end_method(w, ACC_PUBLIC, lambda->site->name, lambda->erased.descriptor, 2 + 2 * lambda->implementation.count);
}

static void write_serialization(ClassWriter *w, const Lambda *lambda) {
  emit_with_u2(w, OP_NEW, writer_class(w, symbol_of("java/lang/invoke/SerializedLambda")));
  emit(w, OP_DUP);
  emit_with_u2(w, OP_LDC_W, writer_class(w, lambda->site->caller->name));
  emit_string(w, lambda->factory.result->name);
  emit_string(w, lambda->site->name);
  emit_string(w, lambda->erased.descriptor);
  emit_with_u2(w, OP_SIPUSH, lambda->handle.kind);
  emit_string(w, lambda->referenced->name);
  emit_string(w, method_name(lambda->method));
  emit_string(w, lambda->implementation.descriptor);
  emit_string(w, lambda->specific.descriptor);
  emit_with_u2(w, OP_SIPUSH, lambda->factory.count);
  emit_with_u2(w, OP_ANEWARRAY, writer_class(w, symbol_of("java/lang/Object")));
  for (CaptureWalker capture = captures_of(lambda); next_capture(&capture);) {
    emit(w, OP_DUP);
    emit_with_u2(w, OP_SIPUSH, capture.count - 1);
    emit(w, OP_ALOAD_0);
    emit_capture(w, OP_GETFIELD, &capture);
    emit_box(w, capture.value.type);
    emit(w, OP_AASTORE);
  }
  emit_call(w, OP_INVOKESPECIAL, "java/lang/invoke/SerializedLambda", "<init>",
            "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;ILjava/lang/String;"
            "Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V");
  emit(w, OP_ARETURN);
  writer_end_method(w, ACC_PRIVATE | ACC_FINAL, symbol_of("writeReplace"), symbol_of("()Ljava/lang/Object;"), 16);
}

static bool is_serializable(const Class *class) { return class_is_subtype(class, jdk_loaded_class(JDK_SERIALIZABLE)); }

static bool define(Thread *t, const Lambda *lambda, CallSite *out) {
  static _Atomic uint32_t lambda_count;
  const Class *caller = lambda->site->caller;
  AUTO_FREE char *name = jdk_release.numbers_lambdas
                             ? memory_format("%.*s$$Lambda$%u", SYMBOL_ARGS(caller->name), ++lambda_count)
                             : memory_format("%.*s$$Lambda", SYMBOL_ARGS(caller->name));
  CLASS_WRITER(w, name);
  writer_add_interface(&w, lambda->factory.result->name);
  if (lambda->serializable && !is_serializable(lambda->factory.result))
    writer_add_interface(&w, symbol_of("java/io/Serializable"));
  write_constructor_and_factory(&w, lambda);
  write_interface_method(&w, lambda);
  if (lambda->serializable)
    write_serialization(&w, lambda);
  Method *constructor;
  TRY(writer_define(t, &w, lambda->site->file, &constructor));
  Class *class = constructor->holder;
  if (lambda->factory.count > 0) {
    out->invoker = class_declared_method(class, symbol_of(UNLISTED_METHOD_NAME), lambda->site->descriptor);
    return true;
  }
  HANDLE_SCOPE(scope, t);
  Handle instance = handle_new(&scope);
  return object_new(t, class, instance) && class_file_add_constant(t, lambda->site->file, instance, &out->appendix) &&
         jdk_method(t, JDK_REQUIRE_NON_NULL, &out->invoker);
}

static bool is_short(Symbol descriptor) { return descriptor_shape(descriptor).parameter_count <= MAX_PARAMETERS; }

static bool link_lambda(Thread *t, const Site *site, bool serializable, CallSite *out) {
  const Class *caller = site->caller;
  uint16_t erased_index = site_argument(site, 0, CONSTANT_METHOD_TYPE);
  uint16_t handle_index = site_argument(site, 1, CONSTANT_METHOD_HANDLE);
  uint16_t specific_index = site_argument(site, 2, CONSTANT_METHOD_TYPE);
  if (!erased_index || !handle_index || !specific_index || caller->hidden || site->name.bytes[0] == '<' ||
      options_property(jdk_release.lambda_dump_property))
    return true;
  Lambda lambda = {site, serializable, .handle = constant_pool_method_handle(site->file, handle_index)};
  MemberRef member = constant_pool_member(site->file, lambda.handle.member_index);
  Symbol erased = constant_pool_symbol(site->file, erased_index),
         specific = constant_pool_symbol(site->file, specific_index);
  if (lambda.handle.kind < REF_INVOKE_VIRTUAL || !is_short(site->descriptor) || !is_short(erased) ||
      !is_short(specific) || !is_short(member.descriptor))
    return true;
  TRY(resolve_signature(t, site, site->descriptor, &lambda.factory) &&
      resolve_signature(t, site, erased, &lambda.erased) && resolve_implementation(t, &lambda, member) &&
      resolve_signature(t, site, specific, &lambda.specific) && load_boxes(t, &lambda.specific) &&
      load_boxes(t, &lambda.implementation));
  bool is_plain = class_is_interface(lambda.factory.result) && can_call_directly(&lambda) && types_agree(&lambda) &&
                  (serializable || !is_serializable(lambda.factory.result));
  return !is_plain || define(t, &lambda, out);
}

bool lambda_site_link(Thread *t, const Site *site, CallSite *out) {
  return site->bootstrap.argument_count != 3 || link_lambda(t, site, false, out);
}

static bool argument_is(const Site *site, size_t position, int32_t value) {
  uint16_t index = site_argument(site, position, CONSTANT_INTEGER);
  return index && constant_pool_number(site->file, index).i == value;
}

// javac asks for a list of bridges even when it is empty.
bool serializable_lambda_site_link(Thread *t, const Site *site, CallSite *out) {
  bool is_plain = site->bootstrap.argument_count == 5 && argument_is(site, 3, FLAG_SERIALIZABLE | FLAG_BRIDGES) &&
                  argument_is(site, 4, 0);
  return !is_plain || link_lambda(t, site, true, out);
}
