// Encodes x86-64 instructions into *pieces*: runs of bytes that end in a jump or two. Pieces may be written in any
// order. Only at the end are they laid out, the usual paths straight, and given the shortest jumps that reach.
#pragma once

#include "gc/base/buffer.h"
#include "gc/base/bump.h"
#include "gc/base/list.h"
#include "vm/compiler/x86_64/target.h"

// By their encoding. Each is the opposite of the one that differs in the lowest bit.
typedef enum __attribute__((packed)) {
  IF_OVERFLOW,
  IF_BELOW = 2,
  IF_NOT_BELOW,
  IF_EQUAL,
  IF_NOT_EQUAL,
  IF_NOT_ABOVE,
  IF_ABOVE,
  IF_SIGN,
  IF_NOT_SIGN,
  IF_UNORDERED,
  IF_LESS = 12,
  IF_NOT_LESS,
  IF_NOT_GREATER,
  IF_GREATER,
} Flags;

typedef struct Piece {
  struct Piece *taken, *otherwise; // Where it goes if `flags` say so, and if not. Either may be NULL.
  struct Piece *next;              // In the order of their writing, and in the end of the layout.
  uint32_t start, size_bytes;      // In the assembler's bytes.
  uint32_t offset;                 // In the finished code.
  Flags flags;
  bool is_cold, is_usually_taken, starts_loop;
  bool placed, far_taken, far_otherwise;
} Piece;

// Four bytes that will hold the distance from `base` bytes into their piece, to a piece or an address.
typedef struct {
  const Piece *piece;
  Piece *target;
  const void *address;
  uint32_t at, base;
} Fixup;

typedef struct {
  Bump *memory;
  Buffer bytes;
  Piece *first, *last;
  Piece *piece; // The one being written, or NULL.
  uint32_t piece_count;
  LIST_OF(Fixup) fixups;
} Assembler;

// A register or memory.
typedef struct {
  int8_t base, index; // Either may be NOWHERE.
  uint8_t shift;
  bool is_register;
  int32_t displacement;
  const void *address; // Within reach of the code, in place of all that;
  Piece *piece;        // or this.
} Operand;

static inline Operand in_register(Place reg) { return (Operand){.base = (int8_t)reg, .is_register = true}; }
static inline Operand at_index(Place base, Place index, uint32_t shift, int64_t displacement) {
  return (Operand){(int8_t)base, (int8_t)index, (uint8_t)shift, false, (int32_t)displacement, NULL, NULL};
}
static inline Operand at_offset(Place base, int64_t displacement) { return at_index(base, NOWHERE, 0, displacement); }
static inline Operand at_address(const void *address) { return (Operand){.address = address}; }

// Whether code can name the address by its distance. All of the VM's own code and data is so near.
bool is_within_reach(const void *address);

// An opcode is its last byte, plus any of these.
enum {
  MAP_0F = 1 << 8,
  MAP_0F38 = 2 << 8,
  MAP_0F3A = 3 << 8,
  PREFIX_66 = 1 << 10,
  PREFIX_F3 = 2 << 10,
  PREFIX_F2 = 3 << 10,
  WIDE = 1 << 12,
  BYTE_REGISTER = 1 << 13,
  IMMEDIATE_8 = 1 << 14,
  IMMEDIATE_16 = 2 << 14,
  IMMEDIATE_32 = 3 << 14,
  LOCKED = 1 << 16,
  VEX = 1 << 17,
};

// `reg` is a register or the opcode's extension. Only with VEX is there a `source`; where it has none, that is 0.
void encode_all(Assembler *a, uint32_t opcode, Place reg, Place source, Operand operand, int32_t immediate);
static inline void encode(Assembler *a, uint32_t opcode, Place reg, Operand operand) {
  encode_all(a, opcode, reg, 0, operand, 0);
}
static inline void encode_immediate(Assembler *a, uint32_t opcode, Place reg, Operand operand, int32_t immediate) {
  encode_all(a, opcode, reg, 0, operand, immediate);
}

void encode_bytes(Assembler *a, const void *bytes, size_t size_bytes);

// It leaves the flags alone.
void encode_constant(Assembler *a, Place reg, uint64_t bits);

enum { CALL_BYTES = 5 };
void encode_call(Assembler *a, const void *function);

// An entry of a table that starts the current piece.
void encode_distance(Assembler *a, Piece *target);

// How many bytes the current piece has so far.
static inline uint32_t piece_position(const Assembler *a) { return (uint32_t)a->bytes.size_bytes - a->piece->start; }

Piece *piece_new(Assembler *a, bool is_cold);

// Ends the current piece, if there is one, with a jump to `target`; NULL if control never comes to its end.
void piece_end(Assembler *a, Piece *target);
void piece_begin(Assembler *a, Piece *piece);

// Jumps if the flags say so, and goes on in a new piece.
void piece_jump_if(Assembler *a, Flags flags, Piece *target, bool is_usual);

// A piece of sixteen bytes of data, whose first eight are `bits`.
Piece *piece_of_data(Assembler *a, uint64_t bits);

// Gives each piece its offset, and returns the size of the whole.
uint32_t assembler_lay_out(Assembler *a, Piece *entry);

// Writes the code as it must be to run at `start`.
void assembler_write(const Assembler *a, uint8_t *out, const uint8_t *start);
void assembler_free(Assembler *a);
