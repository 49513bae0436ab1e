// The InnerClasses attribute (JVMS 4.7.6), which has a nested class's flags as its source code gave them.
#pragma once

#include "vm/runtime/classes/class.h"

typedef struct {
  uint16_t inner_index, outer_index, name_index, flags;
} InnerClass;

// The length of a list that starts with its count, or 0 if its attribute is absent.
static inline uint32_t attribute_list_length(const uint8_t *list) { return list ? read_u2(list) : 0; }

InnerClass inner_class_at(const uint8_t *list, size_t index);

// The row that `holder` has for `inner`; all zeros if there is none.
InnerClass inner_class_find(const Class *holder, const Class *inner);

// Whether the constant at `index` of `holder`, which may be 0, names `class`.
bool constant_names_class(const Class *holder, uint16_t index, const Class *class);

// As Class.getModifiers gives them.
int32_t class_modifiers(Class *class);
