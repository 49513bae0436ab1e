// Sets of the registers of optimised code.
#pragma once

#include "vm/code/code.h"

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

static inline void set_remove_from(RegisterSet *set, uint32_t first) {
  for (uint32_t i = first / SET_WORD_BITS; i < SET_WORD_COUNT; i++)
    set->words[i] &= i == first / SET_WORD_BITS ? set_bit(first) - 1 : 0;
}

static inline uint32_t set_count(const RegisterSet *set) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < SET_WORD_COUNT; i++)
    count += (uint32_t)__builtin_popcountll(set->words[i]);
  return count;
}

// The first member from `reg` on, or MAX_OPTIMIZED_REGISTERS.
static inline uint32_t set_next(const RegisterSet *set, uint32_t reg) {
  for (; reg < MAX_OPTIMIZED_REGISTERS; reg += SET_WORD_BITS - reg % SET_WORD_BITS)
    if (set->words[reg / SET_WORD_BITS] >> reg % SET_WORD_BITS)
      return reg + (uint32_t)__builtin_ctzll(set->words[reg / SET_WORD_BITS] >> reg % SET_WORD_BITS);
  return MAX_OPTIMIZED_REGISTERS;
}

#define FOR_SET(reg, set) \
  for (uint32_t(reg) = set_next(set, 0); (reg) < MAX_OPTIMIZED_REGISTERS; (reg) = set_next(set, (reg) + 1))
