// A redefinition may change bodies, constants and most attributes. It must keep all that layouts, dispatch tables and
// access checks were built from. The checks come in HotSpot's order, so the same fault gets the same error.
#include "vm/agents/environment.h"
#include "vm/runtime/classes/attributes.h"
#include "vm/runtime/classes/constant_pool.h"
#include "vm/runtime/classes/members.h"
#include "vm/runtime/library/reflection.h"

static bool same_supertypes(const Class *class, const Class *draft) {
  TRY(!class->super == !draft->file->super_index && class->interface_count == draft->interface_count);
  TRY(!class->super || symbol_equals(class->super->name, constant_pool_symbol(draft->file, draft->file->super_index)));
  for (uint32_t i = 0; i < class->interface_count; i++)
    TRY(symbol_equals(class->interfaces[i]->name, parser_interface_name(draft, i)));
  return true;
}

static bool includes_classes(const Class *whole, const Class *part, const char *attribute) {
  Bytes list = class_attribute(part, attribute), all = class_attribute(whole, attribute);
  for (uint32_t at = 2; at < list.length; at += 2)
    TRY(attribute_lists_class(whole->file, all, constant_pool_symbol(part->file, read_u2(list.start + at))));
  return list.length == all.length;
}

static bool same_classes(const Class *a, const Class *b, const char *attribute) {
  return includes_classes(a, b, attribute) && includes_classes(b, a, attribute);
}

static Symbol nest_host_name(const Class *class) {
  Bytes host = class_attribute(class, "NestHost");
  return host.start ? constant_pool_symbol(class->file, read_u2(host.start)) : symbol_of("");
}

enum { COMPONENT_DESCRIPTOR = 2, COMPONENT_ATTRIBUTES = 4 }; // Offsets in a record's component, after its name.

static bool same_component(const ClassFile *a, const uint8_t *in_a, const ClassFile *b, const uint8_t *in_b) {
  for (size_t at = 0; at <= COMPONENT_DESCRIPTOR; at += 2)
    TRY(symbol_equals(constant_pool_utf8(a, read_u2(in_a + at)), constant_pool_utf8(b, read_u2(in_b + at))));
  return symbol_equals(reflection_signature(a, attribute_find(a, in_a + COMPONENT_ATTRIBUTES, "Signature")),
                       reflection_signature(b, attribute_find(b, in_b + COMPONENT_ATTRIBUTES, "Signature")));
}

static bool same_components(const Class *a, const Class *b) {
  const uint8_t *in_a = class_attribute(a, "Record").start, *in_b = class_attribute(b, "Record").start;
  if (!in_a || !in_b)
    return in_a == in_b;
  uint32_t count = read_u2(in_a);
  TRY(count == read_u2(in_b));
  for (in_a += 2, in_b += 2; count > 0; count--) {
    TRY(same_component(a->file, in_a, b->file, in_b));
    in_a = attribute_list_end(a->file, in_a + COMPONENT_ATTRIBUTES);
    in_b = attribute_list_end(b->file, in_b + COMPONENT_ATTRIBUTES);
  }
  return true;
}

static bool same_fields(const Class *class, const Class *draft) {
  TRY(class->field_count == draft->field_count);
  for (const Field *a = class->fields, *b = draft->fields; a < class->fields + class->field_count; a++, b++)
    TRY(a->flags == b->flags && symbol_equals(field_name(a), field_name(b)) &&
        symbol_equals(field_descriptor(a), field_descriptor(b)));
  return true;
}

static jvmtiError compare_methods(const Class *class, const Class *draft) {
  for (const Method *method = draft->methods; method < draft->methods + draft->method_count; method++) {
    const Method *old = members_matching_method(class, method);
    if (!old)
      return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_ADDED;
    if ((old->flags ^ method->flags) & ~ACC_NATIVE)
      return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED;
  }
  return class->method_count == draft->method_count ? JVMTI_ERROR_NONE
                                                    : JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_DELETED;
}

jvmtiError shape_compare(const Class *class, const Class *draft) {
  if (!symbol_equals(class->name, draft->name))
    return JVMTI_ERROR_NAMES_DONT_MATCH;
  if (!same_supertypes(class, draft))
    return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED;
  if (class->flags != draft->flags)
    return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED;
  if (!symbol_equals(nest_host_name(class), nest_host_name(draft)) || !same_classes(class, draft, "NestMembers") ||
      !same_components(class, draft) || !same_classes(class, draft, "PermittedSubclasses"))
    return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED;
  return same_fields(class, draft) ? compare_methods(class, draft)
                                   : JVMTI_ERROR_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED;
}
