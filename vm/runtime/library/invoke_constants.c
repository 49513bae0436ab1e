// The VM's calls up into java.lang.invoke. The VM resolves the classes and constants that an entry of the constant pool
// names, and MethodHandleNatives does the rest: access checks, bootstrap methods and the wrapping of their errors.
#include "vm/runtime/library/invoke_constants.h"

#include "vm/classfile/descriptor.h"
#include "vm/runtime/classes/access.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/classes/link.h"
#include "vm/runtime/library/boxing.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/loading/loader.h"
#include "vm/runtime/throw.h"

static Value mirror_value(HandleScope *scope, const Class *class) {
  return (Value){.l = handle_of(scope, class_mirror(class))};
}

static bool resolve_type(Thread *t, Class *from, Symbol descriptor, Handle out) {
  Class *type;
  TRY(loader_load_descriptor(t, from->loader, descriptor, &type) && access_check_class(t, from, type));
  handle_set(out, class_mirror(type));
  return true;
}

static bool make_method_type(Thread *t, Class *from, Symbol descriptor, Handle out) {
  HANDLE_SCOPE(scope, t);
  Handle result = handle_new(&scope), parameters = handle_new(&scope);
  TRY(array_of_parameter_types(t, from->loader, descriptor, parameters));
  for (int32_t i = 0; i < gc_array_length(handle_get(parameters)); i++)
    TRY(access_check_class(t, from, class_from_mirror(array_get_reference(parameters, i))));
  TRY(resolve_type(t, from, descriptor_shape(descriptor).result, result));
  return jdk_call(t, JDK_FIND_METHOD_TYPE, (Value[]){{.l = result}, {.l = parameters}}, &(Value){.l = out});
}

// Resolves the name of a member to a String, and its descriptor to a MethodType or a Class.
static bool resolve_name_and_type(Thread *t, Class *from, MemberRef member, Handle name, Handle type) {
  TRY(string_of_symbol(t, member.name, name));
  return member.descriptor.bytes[0] == '(' ? make_method_type(t, from, member.descriptor, type)
                                           : resolve_type(t, from, member.descriptor, type);
}

// Calls linkMethodHandleConstant or linkMethod, whose arguments are alike.
static bool link_member(Thread *t, JdkMethod linker, ClassFile *from, MethodHandleRef reference, Handle extra,
                        Handle out) {
  HANDLE_SCOPE(scope, t);
  MemberRef member = constant_pool_member(from, reference.member_index);
  Class *holder;
  TRY(constant_pool_resolve_class(t, from, member.class_index, &holder));
  ConstantTag tag = constant_pool_tag(from, reference.member_index);
  if (tag != CONSTANT_FIELDREF && class_is_interface(holder) != (tag == CONSTANT_INTERFACE_METHODREF))
    return throw_new(t, JDK_INCOMPATIBLE_CLASS_CHANGE_ERROR, "Inconsistent constant pool data for method %s.%.*s%.*s",
                     holder->binary_name, SYMBOL_ARGS(member.name), SYMBOL_ARGS(member.descriptor));
  // A member that is missing is reported before a class in its descriptor is (JVMS 5.4.3.5).
  LinkRequest request = {.class = holder, .name = member.name, .descriptor = member.descriptor};
  TRY(tag == CONSTANT_FIELDREF ? link_field(t, &request, &(Field *){NULL})
                               : link_method(t, &request, &(Method *){NULL}));
  Handle name = handle_new(&scope), type = handle_new(&scope);
  TRY(resolve_name_and_type(t, from->class, member, name, type));
  Value arguments[] = {mirror_value(&scope, from->class),
                       {.i = reference.kind},
                       mirror_value(&scope, holder),
                       {.l = name},
                       {.l = type},
                       {.l = extra}};
  return jdk_call(t, linker, arguments, &(Value){.l = out});
}

// The value of any loadable constant, boxed if it is a number.
static bool resolve_to_object(Thread *t, ClassFile *from, uint16_t index, Handle out) {
  static const BasicType number_types[] = {TYPE_INT, TYPE_FLOAT, TYPE_LONG, TYPE_DOUBLE};
  ConstantTag tag = constant_pool_tag(from, index);
  if (tag >= CONSTANT_INTEGER && tag <= CONSTANT_DOUBLE)
    return box_new(t, (Primitive){number_types[tag - CONSTANT_INTEGER], constant_pool_number(from, index)}, out);
  if (tag == CONSTANT_CLASS) {
    Class *class;
    TRY(constant_pool_resolve_class(t, from, index, &class));
    handle_set(out, class_mirror(class));
    return true;
  }
  int32_t constant;
  TRY(constant_pool_resolve_constant(t, from, index, &constant));
  handle_set(out, class_constant(from->class, constant));
  return true;
}

// Calls linkDynamicConstant or linkCallSite, whose arguments are alike.
static bool bootstrap(Thread *t, JdkMethod linker, ClassFile *from, uint16_t index, Handle extra, Handle out) {
  TRY(class_check_depth(t)); // A constant may be its own argument.
  HANDLE_SCOPE(scope, t);
  MemberRef member = constant_pool_member(from, index);
  Bootstrap specifier = constant_pool_bootstrap(from, member.bootstrap_index);
  Handle method = handle_new(&scope), name = handle_new(&scope), type = handle_new(&scope);
  TRY(resolve_to_object(t, from, specifier.method_handle_index, method));
  TRY(resolve_name_and_type(t, from->class, member, name, type));

  Handle constants = handle_new(&scope), constant = handle_new(&scope);
  if (specifier.argument_count > 0)
    TRY(jdk_array_new(t, JDK_OBJECT, specifier.argument_count, constants));
  for (int32_t i = 0; i < specifier.argument_count; i++) {
    TRY(resolve_to_object(t, from, read_u2(specifier.arguments + 2 * i), constant));
    array_set_reference(constants, i, constant);
  }
  Value arguments[] = {mirror_value(&scope, from->class),
                       {.i = index},
                       {.l = method},
                       {.l = name},
                       {.l = type},
                       {.l = constants},
                       {.l = extra}};
  return jdk_call(t, linker, arguments, &(Value){.l = out});
}

bool invoke_make_constant(Thread *t, ClassFile *from, uint16_t index, Handle out) {
  switch (constant_pool_tag(from, index)) {
  case CONSTANT_STRING: return string_of_symbol(t, constant_pool_symbol(from, index), out);
  case CONSTANT_METHOD_TYPE: return make_method_type(t, from->class, constant_pool_symbol(from, index), out);
  case CONSTANT_METHOD_HANDLE:
    return link_member(t, JDK_LINK_METHOD_HANDLE, from, constant_pool_method_handle(from, index), handle_null(), out);
  default: return bootstrap(t, JDK_LINK_DYNAMIC_CONSTANT, from, index, handle_null(), out);
  }
}

bool invoke_link_site(Thread *t, ClassFile *from, uint16_t index, Handle invoker, Handle appendix) {
  HANDLE_SCOPE(scope, t);
  Handle box = handle_new(&scope);
  TRY(jdk_array_new(t, JDK_OBJECT, 1, box));
  if (constant_pool_tag(from, index) == CONSTANT_INVOKE_DYNAMIC)
    TRY(bootstrap(t, JDK_LINK_CALL_SITE, from, index, box, invoker));
  else
    TRY(link_member(t, JDK_LINK_METHOD, from, (MethodHandleRef){REF_INVOKE_VIRTUAL, index}, box, invoker));
  handle_set(appendix, array_get_reference(box, 0));
  return true;
}
