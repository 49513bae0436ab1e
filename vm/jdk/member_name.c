// The natives of MethodHandleNatives, which resolve MemberNames.
//
// A resolved MemberName holds its Method or Field in an injected field. Its `clazz` is the member's holder or a
// subclass of it, and so keeps the member loaded. Its reference kind says how to call: a method that cannot be
// overridden is REF_invokeSpecial whatever was asked for.
#include "vm/jdk/member_name.h"

#include "vm/classfile/descriptor.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/classes/link.h"
#include "vm/runtime/heap/java_string.h"
#include "vm/runtime/heap/typed_access.h"
#include "vm/runtime/library/boxing.h"
#include "vm/runtime/library/builtins.h"
#include "vm/runtime/library/java_objects.h"
#include "vm/runtime/library/reflection.h"
#include "vm/runtime/throw.h"

#include <stdio.h>

// The bits of MemberName.flags above the modifiers, as in MethodHandleNatives.Constants.
enum {
  IS_METHOD = 0x10000,
  IS_CONSTRUCTOR = 0x20000,
  IS_FIELD = 0x40000,
  CALLER_SENSITIVE = 0x100000,
  TRUSTED_FINAL = 0x200000,
  KIND_SHIFT = 24,
};

enum { LOOKUP_UNCONDITIONAL = 0x20 }; // Of publicLookup(), whose class takes no part in linking.

static int32_t flags_of(Handle self) { return field_get_int(self, JDK_MEMBER_NAME_FLAGS); }
static ReferenceKind kind_of(Handle self) { return (ReferenceKind)(flags_of(self) >> KIND_SHIFT & 0xf); }
static const Field *field_of(Handle self) {
  return *(Field **)jdk_field_address(handle_get(self), JDK_MEMBER_NAME_TARGET);
}

static void set_target(Handle self, const Class *class, intptr_t target, int32_t flags, ReferenceKind kind) {
  field_set_class(self, JDK_MEMBER_NAME_CLASS, class);
  field_set_long(self, JDK_MEMBER_NAME_TARGET, target);
  field_set_int(self, JDK_MEMBER_NAME_FLAGS, flags | (int32_t)kind << KIND_SHIFT);
}

// `referenced` is the class in which the method was looked up.
static void set_method(Handle self, Method *method, const Class *referenced, bool special) {
  int32_t flags = method->flags;
  flags |= method->traits & METHOD_CONSTRUCTOR ? IS_CONSTRUCTOR : IS_METHOD;
  if (method->traits & METHOD_CALLER_SENSITIVE)
    flags |= CALLER_SENSITIVE;
  if (method->traits & METHOD_SIGNATURE_POLYMORPHIC)
    flags &= ~ACC_VARARGS;

  const Class *class = method->holder;
  ReferenceKind kind = REF_INVOKE_VIRTUAL;
  if (method->flags & ACC_STATIC)
    kind = REF_INVOKE_STATIC;
  else if (special || (flags & (IS_CONSTRUCTOR | ACC_PRIVATE | ACC_FINAL)) || (class->flags & ACC_FINAL))
    kind = REF_INVOKE_SPECIAL;
  else if (class_is_interface(class) && class_is_interface(referenced))
    kind = REF_INVOKE_INTERFACE;
  else if (class_is_interface(class))
    class = referenced; // Java expects the class of a virtual call not to be an interface.
  set_target(self, class, (intptr_t)method, flags, kind);
}

void member_name_set_method(GcRef member_name, Method *method) {
  set_method((Handle){&member_name}, method, method->holder, false);
}

static void set_field(Handle self, const Field *field, bool setter) {
  int32_t flags = field->flags | IS_FIELD;
  if (reflection_is_trusted_final(field))
    flags |= TRUSTED_FINAL;
  ReferenceKind on_class = setter ? REF_PUT_STATIC : REF_GET_STATIC, on_object = setter ? REF_PUT_FIELD : REF_GET_FIELD;
  set_target(self, field->holder, (intptr_t)field, flags, field->flags & ACC_STATIC ? on_class : on_object);
}

// init(MemberName self, Object reflected). Java makes the names of signature-polymorphic methods itself.
BUILTIN(init) {
  GcRef reflected = arguments[1].ref;
  TRY(reflection_check(t, reflected));
  if (class_of(reflected) == jdk_loaded_class(JDK_REFLECT_FIELD))
    set_field(builtin_handle(&arguments[0]), reflection_field(reflected), false);
  else if (!(reflection_method(reflected)->traits & METHOD_SIGNATURE_POLYMORPHIC))
    member_name_set_method(arguments[0].ref, reflection_method(reflected));
  return true;
}

// expand(MemberName self). Only the names that a stack walk made lack their name and type.
BUILTIN(expand) {
  Handle self = builtin_handle(&arguments[0]);
  const Method *method = member_name_method(handle_get(self));
  if (!method || (flags_of(self) & IS_FIELD))
    return throw_new(t, JDK_INTERNAL_ERROR, "nothing to expand");
  return field_set_symbol(t, self, JDK_MEMBER_NAME_NAME, method_name(method)) &&
         field_set_symbol(t, self, JDK_MEMBER_NAME_TYPE, method_descriptor(method));
}

static void print_descriptor(FILE *out, GcRef mirror) {
  const Class *class = class_from_mirror(mirror);
  if (class_is_primitive(class))
    fputc(type_letter(class->element_type), out);
  else
    fprintf(out, class_is_array(class) ? "%.*s" : "L%.*s;", SYMBOL_ARGS(class->name));
}

// The descriptor of a String, Class or MethodType, for the caller to free.
static char *descriptor_of(GcRef type) {
  if (class_of(type) == jdk_loaded_class(JDK_STRING))
    return string_to_utf8(type);
  char *text;
  size_t length;
  FILE *out = memory_stream(&text, &length);
  if (class_of(type) == jdk_loaded_class(JDK_METHOD_TYPE)) {
    GcRef parameters = field_get_reference((Handle){&type}, JDK_METHOD_TYPE_PARAMETERS);
    fputc('(', out);
    for (int32_t i = 0; i < gc_array_length(parameters); i++)
      print_descriptor(out, array_references(parameters)[i]);
    fputc(')', out);
    type = field_get_reference((Handle){&type}, JDK_METHOD_TYPE_RESULT);
  }
  print_descriptor(out, type);
  fclose(out);
  return text;
}

static bool resolve_method(Thread *t, Handle self, const LinkRequest *request) {
  static const Opcode opcodes[] = {[REF_INVOKE_VIRTUAL] = OP_INVOKEVIRTUAL,
                                   [REF_INVOKE_STATIC] = OP_INVOKESTATIC,
                                   [REF_INVOKE_SPECIAL] = OP_INVOKESPECIAL,
                                   [REF_NEW_INVOKE_SPECIAL] = OP_INVOKESPECIAL,
                                   [REF_INVOKE_INTERFACE] = OP_INVOKEINTERFACE};
  Opcode opcode = opcodes[kind_of(self)];
  Method *method;
  TRY(link_method(t, request, &method) && link_invocation(t, request, opcode, &method));
  if (opcode == OP_INVOKESPECIAL && (method->flags & ACC_ABSTRACT)) {
    AUTO_FREE char *text = method_to_text(method);
    return throw_new(t, JDK_ABSTRACT_METHOD_ERROR, "'%s'", text);
  }
  if ((method->traits & METHOD_SIGNATURE_POLYMORPHIC) && (method->flags & ACC_PUBLIC)) // Only a call site can link it.
    return throw_new(t, JDK_NO_SUCH_METHOD_ERROR, "method resolution failed");
  set_method(self, method, request->class, opcode == OP_INVOKESPECIAL);
  return true;
}

static bool resolve_member(Thread *t, Handle self, Class *accessor) {
  bool is_field = flags_of(self) & IS_FIELD;
  GcRef type = field_get_reference(self, JDK_MEMBER_NAME_TYPE);
  if (class_of(type) == jdk_loaded_class(JDK_METHOD_TYPE) &&
      field_get_reference((Handle){&type}, JDK_METHOD_TYPE_PARAMETERS) == GC_NULL)
    return throw_null_pointer(t); // Its constructor has not run.
  AUTO_FREE char *name = string_to_utf8(field_get_reference(self, JDK_MEMBER_NAME_NAME));
  AUTO_FREE char *descriptor = descriptor_of(type);
  LinkRequest request = {accessor, field_get_class(self, JDK_MEMBER_NAME_CLASS), symbol_of(name), symbol_of(descriptor),
                         .skip_access_checks = is_field};
  if (class_is_primitive(request.class) || symbol_is(request.name, "<clinit>"))
    return throw_new(t, is_field ? JDK_NO_SUCH_FIELD_ERROR : JDK_NO_SUCH_METHOD_ERROR, "%s", name);
  if (!class_is_array(request.class))
    TRY(class_link(t, request.class));
  if (!is_field)
    return resolve_method(t, self, &request);
  Field *field;
  TRY(link_field(t, &request, &field));
  set_field(self, field, kind_of(self) >= REF_PUT_FIELD);
  return true;
}

// resolve(MemberName self, Class caller, int lookupMode, boolean speculative)
BUILTIN(resolve) {
  Handle self = builtin_handle(&arguments[0]);
  bool has_accessor = arguments[1].ref != GC_NULL && !(arguments[2].i & LOOKUP_UNCONDITIONAL);
  bool resolved = field_get_long(self, JDK_MEMBER_NAME_TARGET) != 0 ||
                  resolve_member(t, self, has_accessor ? class_from_mirror(arguments[1].ref) : NULL);
  if (!resolved && !(arguments[3].i && exception_is(t, JDK_LINKAGE_ERROR)))
    return false;
  exception_clear(t);
  result->ref = resolved ? handle_get(self) : GC_NULL;
  return true;
}

PURE_BUILTIN(field_offset, j, field_of(builtin_handle(&arguments[0]))->offset_bytes)
PURE_BUILTIN(static_field_base, ref, class_mirror(field_of(builtin_handle(&arguments[0]))->holder))

// Gives the JDK's own assertions {field offset, class}, or {dispatch index or -1, self} for a method.
OBJECT_BUILTIN(get_member_info) {
  Handle self = builtin_handle(&arguments[0]), box = handle_new(&scope);
  bool is_field = flags_of(self) & IS_FIELD;
  int64_t index = -1;
  if (is_field)
    index = field_of(self)->offset_bytes;
  else if (kind_of(self) == REF_INVOKE_VIRTUAL || kind_of(self) == REF_INVOKE_INTERFACE)
    index = member_name_method(handle_get(self))->vtable_index;
  TRY(jdk_array_new(t, JDK_OBJECT, 2, out) && box_new(t, (Primitive){TYPE_LONG, {.j = index}}, box));
  array_set_reference(out, 0, box);
  gc_store(array_references(handle_get(out)) + 1,
           is_field ? field_get_reference(self, JDK_MEMBER_NAME_CLASS) : handle_get(self));
  return true;
}

// Translated code reads a site's target at every call, so there is nothing to invalidate.
BUILTIN(set_call_site_target) {
  store_typed(jdk_field_address(arguments[0].ref, JDK_CALL_SITE_TARGET), TYPE_REFERENCE, arguments[1],
              __ATOMIC_SEQ_CST);
  return true;
}

BUILTINS(natives, "java/lang/invoke/MethodHandleNatives", {"registerNatives", NULL, builtin_nothing},
         {"init", NULL, init}, {"expand", NULL, expand}, {"resolve", NULL, resolve},
         {"objectFieldOffset", NULL, field_offset}, {"staticFieldOffset", NULL, field_offset},
         {"staticFieldBase", NULL, static_field_base}, {"getMemberVMInfo", NULL, get_member_info},
         {"setCallSiteTargetNormal", NULL, set_call_site_target},
         {"setCallSiteTargetVolatile", NULL, set_call_site_target}, {"getNamedCon", NULL, builtin_nothing});
BUILTINS_IN(context, RELEASES(17, 17), "java/lang/invoke/MethodHandleNatives",
            {"clearCallSiteContext", NULL, builtin_nothing});
