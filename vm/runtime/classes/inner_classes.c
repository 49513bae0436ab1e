// The attribute is searched at the moment of asking; only a class's own flags are remembered.
#include "vm/runtime/classes/inner_classes.h"

#include "vm/runtime/classes/constant_pool.h"

enum { ACC_VISIBILITY = ACC_PUBLIC | ACC_PRIVATE | ACC_PROTECTED };

InnerClass inner_class_at(const uint8_t *list, size_t index) {
  const uint8_t *row = list + 2 + 8 * index;
  return (InnerClass){read_u2(row), read_u2(row + 2), read_u2(row + 4), read_u2(row + 6)};
}

bool constant_names_class(const Class *holder, uint16_t index, const Class *class) {
  return index != 0 && ((holder == class && index == class->file->this_index) ||
                        symbol_equals(constant_pool_symbol(holder->file, index), class->name));
}

InnerClass inner_class_find(const Class *holder, const Class *inner) {
  const uint8_t *list = class_attribute(holder, "InnerClasses").start;
  for (uint32_t i = 0; i < attribute_list_length(list); i++)
    if (constant_names_class(holder, inner_class_at(list, i).inner_index, inner))
      return inner_class_at(list, i);
  return (InnerClass){0};
}

int32_t class_modifiers(Class *class) {
  if (class_is_primitive(class))
    return ACC_PUBLIC | ACC_ABSTRACT | ACC_FINAL;
  if (class_is_array(class))
    return (class_modifiers(class_element(class)) & ACC_VISIBILITY) | ACC_ABSTRACT | ACC_FINAL;
  uint16_t meaningful = ACC_VISIBILITY | ACC_STATIC | ACC_FINAL | ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC |
                        ACC_ANNOTATION | ACC_ENUM;
  if (!class->modifiers) {
    InnerClass row = inner_class_find(class, class);
    class->modifiers = (row.inner_index ? row.flags : class->flags) | ACC_SUPER;
  }
  return class->modifiers & meaningful;
}
