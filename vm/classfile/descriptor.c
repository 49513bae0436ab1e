// Measuring descriptors, and writing them out for people.
#include "vm/classfile/descriptor.h"

MethodShape descriptor_shape(Symbol method_descriptor) {
  MethodShape shape = {0};
  ParameterWalker p = parameter_walker_start(method_descriptor);
  for (; parameter_walker_next(&p); shape.parameter_count++)
    shape.slot_count += type_slot_count(p.type);
  const char *result = p.descriptor.bytes + p.descriptor.length + 1;
  shape.result = symbol_slice(method_descriptor, result - method_descriptor.bytes, method_descriptor.length);
  shape.result_type = type_of_descriptor(*result);
  return shape;
}

const char *type_keyword(BasicType type) {
  static const char keywords[][8] = {"boolean", "char", "float", "double", "byte", "short", "int", "long", "", "void"};
  return keywords[type - TYPE_BOOLEAN];
}

static char *append_type(char *out, Symbol descriptor) {
  uint32_t dimensions = descriptor_dimensions(descriptor);
  Symbol element = symbol_slice(descriptor, dimensions, descriptor.length);
  BasicType type = type_of_descriptor(element.bytes[0]);
  Symbol name = type == TYPE_REFERENCE ? descriptor_class_name(element) : symbol_of(type_keyword(type));
  out = mempcpy(out, name.bytes, name.length);
  while (dimensions--)
    out = stpcpy(out, "[]");
  return out;
}

char *descriptor_to_source(Symbol descriptor) {
  char *text = memory_allocate(descriptor.length, sizeof "boolean, "), *end = text;
  if (descriptor.bytes[0] != '(')
    append_type(text, descriptor);
  else
    for (ParameterWalker p = parameter_walker_start(descriptor); parameter_walker_next(&p);)
      end = append_type(end == text ? end : stpcpy(end, ", "), p.descriptor);
  return text_replace(text, '/', '.');
}
