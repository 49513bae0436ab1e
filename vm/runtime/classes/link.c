// Resolution finds the member, checks access and imposes loading constraints. Its result is the same for every
// instruction that names the member; what each kind of invoke demands besides is checked apart.
#include "vm/runtime/classes/link.h"

#include "vm/runtime/classes/access.h"
#include "vm/runtime/classes/dispatch.h"
#include "vm/runtime/classes/members.h"
#include "vm/runtime/loading/constraints.h"
#include "vm/runtime/loading/module.h"
#include "vm/runtime/throw.h"

static const char *visibility_text(uint16_t flags) {
  return flags & ACC_PROTECTED ? "protected " : flags & ACC_PRIVATE ? "private " : "";
}

static char *member_text(const LinkRequest *request, const Class *holder) {
  if (request->descriptor.bytes[0] != '(')
    return memory_format("field %s.%.*s", holder->binary_name, SYMBOL_ARGS(request->name));
  AUTO_FREE char *method = members_method_text(holder, request->name, request->descriptor);
  return memory_format("method '%s'", method);
}

static bool check_access(Thread *t, const LinkRequest *request, Class *holder, uint16_t flags) {
  bool allowed = request->skip_access_checks;
  TRY(allowed || access_allows_member(t, request->accessor, request->class, holder, flags, &allowed));
  if (allowed)
    return true;
  AUTO_FREE char *member = member_text(request, holder);
  AUTO_FREE char *origins = module_describe_classes(request->accessor, holder);
  return throw_new(t, JDK_ILLEGAL_ACCESS_ERROR, "class %s tried to access %s%s%s (%s)", request->accessor->binary_name,
                   flags & ACC_ABSTRACT ? "abstract " : "", visibility_text(flags), member, origins);
}

static bool impose_constraints(Thread *t, const LinkRequest *request, const Class *holder) {
  const Class *accessor = request->accessor;
  Symbol type = constraints_impose(accessor->loader, holder->loader, request->descriptor);
  if (!type.bytes)
    return true;
  AUTO_FREE char *member = member_text(request, holder);
  AUTO_FREE char *accessor_origin = module_describe_class_and_parent(accessor);
  AUTO_FREE char *holder_origin = module_describe_class_and_parent(holder);
  return throw_new(
      t, JDK_LINKAGE_ERROR,
      "loader constraint violation: when resolving %s the class loader %s of the current class, %.*s, and the "
      "class loader %s for the %s's defining class, %.*s, have different Class objects for the type %.*s used "
      "in the signature (%s; %s)",
      member, accessor->loader->description, SYMBOL_ARGS(accessor->name), holder->loader->description,
      request->descriptor.bytes[0] == '(' ? "method" : "field", SYMBOL_ARGS(holder->name), SYMBOL_ARGS(type),
      accessor_origin, holder_origin);
}

bool link_field(Thread *t, const LinkRequest *request, Field **out) {
  Field *field = *out = class_find_field(request->class, request->name, request->descriptor);
  if (!field)
    return throw_new(t, JDK_NO_SUCH_FIELD_ERROR, "%.*s", SYMBOL_ARGS(request->name));
  return !request->accessor ||
         (check_access(t, request, field->holder, field->flags) && impose_constraints(t, request, field->holder));
}

static bool throw_about_method(Thread *t, JdkClass error, const char *before, const LinkRequest *request,
                               const char *after) {
  AUTO_FREE char *method = members_method_text(request->class, request->name, request->descriptor);
  return throw_new(t, error, "%s'%s'%s", before, method, after);
}

bool link_method(Thread *t, const LinkRequest *request, Method **out) {
  Method *method = *out = class_find_method(request->class, request->name, request->descriptor);
  if (!method)
    return throw_about_method(t, JDK_NO_SUCH_METHOD_ERROR, "", request, "");
  bool clones_array = class_is_array(request->class) && symbol_is(request->name, "clone"); // Public there (JLS 10.7).
  if (!request->accessor || clones_array ||
      (method->traits & METHOD_SIGNATURE_POLYMORPHIC && method->flags & ACC_PUBLIC))
    return true;
  return check_access(t, request, method->holder, method->flags) && impose_constraints(t, request, method->holder);
}

// ---- Invocation

typedef enum {
  FITS,
  WRONG_KIND_OF_CLASS,
  WRONG_STATICNESS,
  INHERITED_CONSTRUCTOR,
  INDIRECT_SUPERINTERFACE,
  CONFLICTING_DEFAULTS,
  VIOLATED_CONSTRAINT,
} Fit;

static bool is_self_or_direct_interface(const Class *class, const Class *interface) {
  for (uint32_t i = 0; i < class->interface_count; i++)
    if (class->interfaces[i] == interface)
      return true;
  return class == interface || class->loader->is_reflection;
}

// The method that invokespecial runs is `found->any`.
static Fit select_special(const Class *accessor, const Class *class, SpecificMethods *found) {
  const Method *resolved = found->any;
  if (resolved->traits & METHOD_CONSTRUCTOR)
    return resolved->holder == class ? FITS : INHERITED_CONSTRUCTOR;
  if (accessor && class_is_interface(class) && !is_self_or_direct_interface(accessor, class))
    return INDIRECT_SUPERINTERFACE;
  if (accessor && accessor != class && !class_is_interface(class) && class_is_subtype(accessor, class)) {
    // A call to `super` starts from the direct superclass, whichever class it names.
    for (const Class *super = accessor->super; super != class; super = super->super) {
      Method *method = members_matching_method(super, resolved);
      if (method && !(method->flags & ACC_STATIC)) {
        found->any = method; // If it overrides nothing, no constraint ties it to the resolved method yet.
        return constraints_impose(accessor->loader, super->loader, method_descriptor(method)).bytes
                   ? VIOLATED_CONSTRAINT
                   : FITS;
      }
    }
    class = accessor->super;
  }
  if (class_is_interface(resolved->holder) && resolved->holder != class) {
    *found = members_maximally_specific(class, method_name(resolved), method_descriptor(resolved));
    found->any = found->concrete ? found->concrete : found->any;
  }
  return found->rival ? CONFLICTING_DEFAULTS : FITS;
}

static Fit fit_invocation(const Class *accessor, const Class *class, Opcode opcode, SpecificMethods *found) {
  if (opcode == (class_is_interface(class) ? OP_INVOKEVIRTUAL : OP_INVOKEINTERFACE))
    return WRONG_KIND_OF_CLASS;
  if ((opcode == OP_INVOKESTATIC) != ((found->any->flags & ACC_STATIC) != 0))
    return WRONG_STATICNESS;
  return opcode == OP_INVOKESPECIAL ? select_special(accessor, class, found) : FITS;
}

Method *link_try_invocation(const Class *accessor, const Class *class, Opcode opcode, Method *method) {
  SpecificMethods found = {.any = method};
  return fit_invocation(accessor, class, opcode, &found) == FITS ? found.any : NULL;
}

bool link_throw_wrong_kind(Thread *t, const LinkRequest *request, Opcode opcode) {
  const JdkClass error = JDK_INCOMPATIBLE_CLASS_CHANGE_ERROR;
  bool interface = class_is_interface(request->class);
  if (opcode == OP_INVOKESTATIC || opcode == OP_INVOKESPECIAL)
    return throw_about_method(t, error, "Method ", request,
                              interface ? " must be InterfaceMethodref constant" : " must be Methodref constant");
  return throw_new(t, error, "Found %s %s, but %s was expected", interface ? "interface" : "class",
                   request->class->binary_name, interface ? "class" : "interface");
}

bool link_invocation(Thread *t, const LinkRequest *request, Opcode opcode, Method **method) {
  const JdkClass error = JDK_INCOMPATIBLE_CLASS_CHANGE_ERROR;
  SpecificMethods found = {.any = *method};
  switch (fit_invocation(request->accessor, request->class, opcode, &found)) {
  case WRONG_KIND_OF_CLASS: return link_throw_wrong_kind(t, request, opcode);
  case WRONG_STATICNESS:
    return throw_about_method(t, error,
                              opcode == OP_INVOKESTATIC    ? "Expected static method "
                              : opcode == OP_INVOKEVIRTUAL ? "Expecting non-static method "
                                                           : "Expected instance not static method ",
                              request, "");
  case INHERITED_CONSTRUCTOR: {
    AUTO_FREE char *text = members_method_text(NULL, request->name, request->descriptor);
    return throw_new(t, JDK_NO_SUCH_METHOD_ERROR, "%s: method '%s' not found", request->class->binary_name, text);
  }
  case INDIRECT_SUPERINTERFACE: {
    AUTO_FREE char *after = memory_format(", is in an indirect superinterface of %s", request->accessor->binary_name);
    return throw_about_method(t, error, "Interface method reference: ", request, after);
  }
  case CONFLICTING_DEFAULTS: return dispatch_throw_conflict(t, found.concrete, found.rival);
  case VIOLATED_CONSTRAINT: TRY(impose_constraints(t, request, found.any->holder)); break;
  case FITS: break;
  }
  *method = found.any;
  return true;
}
