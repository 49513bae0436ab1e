// The rules of JVMS 5.4.4, with HotSpot's one exception: the accessors that core reflection generates may use anything.
#include "vm/runtime/classes/access.h"

#include "vm/runtime/classes/attributes.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/loading/module.h"
#include "vm/runtime/throw.h"

typedef enum { ALLOWED, NOT_PUBLIC, NOT_READ, NOT_EXPORTED } ClassAccess;

// An array class has the flags and the package of its element class, so it needs no rule of its own.
static ClassAccess class_access(const Class *accessor, const Class *class) {
  if (accessor->package == class->package || accessor->loader->is_reflection)
    return ALLOWED;
  if (!(class->flags & ACC_PUBLIC))
    return NOT_PUBLIC;
  const Module *from = class_module(accessor), *to = class_module(class);
  if (from == to)
    return ALLOWED;
  return !module_reads(from, to) ? NOT_READ : !module_exports(class->package, from) ? NOT_EXPORTED : ALLOWED;
}

static bool throw_module_error(Thread *t, const char *prefix, const Class *accessor, const Class *class,
                               ClassAccess access) {
  AUTO_FREE char *from = module_describe(t, class_module(accessor));
  AUTO_FREE char *to = module_describe(t, class_module(class));
  AUTO_FREE char *package = symbol_to_dotted(class->package->name);
  AUTO_FREE char *reason = access == NOT_READ ? memory_format("%s does not read %s", from, to)
                                              : memory_format("%s does not export %s to %s", to, package, from);
  return throw_new(t, JDK_ILLEGAL_ACCESS_ERROR, "%sclass %s (in %s) cannot access class %s (in %s) because %s", prefix,
                   accessor->binary_name, from, class->binary_name, to, reason);
}

bool access_check_class(Thread *t, const Class *accessor, Class *class) {
  class = class_element(class);
  ClassAccess access = class_is_primitive(class) ? ALLOWED : class_access(accessor, class);
  if (access != NOT_PUBLIC)
    return access == ALLOWED || throw_module_error(t, "", accessor, class, access);
  AUTO_FREE char *origins = module_describe_classes(class, accessor);
  return throw_new(t, JDK_ILLEGAL_ACCESS_ERROR, "failed to access class %s from class %s (%s)", class->binary_name,
                   accessor->binary_name, origins);
}

bool access_check_supertype(Thread *t, const Class *class, const Class *super) {
  ClassAccess access = class_access(class, super);
  bool interface = class_is_interface(super);
  const char *prefix = interface ? "superinterface check failed: " : "superclass access check failed: ";
  if (access != NOT_PUBLIC)
    return access == ALLOWED || throw_module_error(t, prefix, class, super, access);
  AUTO_FREE char *origins = module_describe_classes(class, super);
  const char *role = interface ? "superinterface" : super->flags & ACC_ABSTRACT ? "abstract superclass" : "superclass";
  return throw_new(t, JDK_ILLEGAL_ACCESS_ERROR, "class %s cannot access its %s %s (%s)", class->binary_name, role,
                   super->binary_name, origins);
}

static bool allows_protected(const Class *accessor, const Class *referenced, const Class *holder, uint16_t flags) {
  if (class_is_interface(accessor) || !class_is_subtype(accessor, holder))
    return false;
  return flags & ACC_STATIC || class_is_subtype(accessor, referenced) || class_is_subtype(referenced, accessor);
}

bool access_allows_member(Thread *t, Class *accessor, const Class *referenced, Class *holder, uint16_t flags,
                          bool *allowed) {
  *allowed = flags & ACC_PUBLIC || accessor == holder || accessor->loader->is_reflection;
  if (*allowed)
    return true;
  if (!(flags & ACC_PRIVATE)) {
    *allowed = accessor->package == holder->package ||
               (flags & ACC_PROTECTED && allows_protected(accessor, referenced, holder, flags));
  } else if (accessor->package == holder->package) {
    Class *accessor_host, *holder_host;
    TRY(access_nest_host(t, accessor, &accessor_host) && access_nest_host(t, holder, &holder_host));
    *allowed = accessor_host == holder_host;
  }
  return true;
}

bool access_nest_host(Thread *t, Class *class, Class **out) {
  *out = class->nest_host;
  if (*out)
    return true;
  Bytes claim = class_attribute(class, "NestHost");
  Class *host = class;
  if (claim.start && !constant_pool_resolve_class(t, class->file, read_u2(claim.start), &host)) {
    if (exception_is(t, JDK_VIRTUAL_MACHINE_ERROR))
      return false;
    exception_clear(t);
    host = class;
  }
  bool confirmed = host->package == class->package &&
                   attribute_lists_class(host->file, class_attribute(host, "NestMembers"), class->name);
  class->nest_host = *out = confirmed ? host : class;
  return true;
}
