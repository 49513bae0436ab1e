// Sets of the registers of optimised code.
#pragma once

#include "vm/translator/node.h"

enum { SET_WORD_BITS = 64, SET_WORD_COUNT = MAX_OPTIMIZED_REGISTERS / SET_WORD_BITS };

typedef struct RegisterSet {
  uint64_t words[SET_WORD_COUNT];
} RegisterSet;

static inline uint64_t set_bit(uint32_t reg) { return (uint64_t)1 << reg % SET_WORD_BITS; }
static inline bool set_has(const RegisterSet *set, uint32_t reg) {
  return set->words[reg / SET_WORD_BITS] & set_bit(reg);
}
static inline void set_add(RegisterSet *set, uint32_t reg) { set->words[reg / SET_WORD_BITS] |= set_bit(reg); }
static inline void set_remove(RegisterSet *set, uint32_t reg) { set->words[reg / SET_WORD_BITS] &= ~set_bit(reg); }

static inline void set_add_all(RegisterSet *set, const RegisterSet *more) {
  for (uint32_t i = 0; i < SET_WORD_COUNT; i++)
    set->words[i] |= more->words[i];
}
