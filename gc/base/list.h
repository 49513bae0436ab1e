// An array that grows. All zeros is an empty one, and its owner frees `items`.
#pragma once

#include "gc/base/memory.h"

#include <stdint.h>

// NOLINTBEGIN(bugprone-macro-parentheses): `Type` is a type.
#define LIST_OF(Type) \
  struct { \
    Type *items; \
    uint32_t count, capacity; \
  }
// NOLINTEND(bugprone-macro-parentheses)

// Appends an item, which may move the others.
#define LIST_ADD(list, ...) \
  do { \
    __auto_type list_ = (list); \
    if (list_->count == list_->capacity) { \
      list_->capacity = 2 * list_->capacity + 4; \
      list_->items = memory_resize(list_->items, list_->capacity, sizeof *list_->items); \
    } \
    list_->items[list_->count] = (__VA_ARGS__); \
    list_->count++; \
  } while (0)
