// The encodings are those of Intel's manual, volume 2, chapter 2.
#include "vm/compiler/x86_64/assembler.h"

#include <string.h>

enum { SHORT_JUMP_BYTES = 2, FAR_JUMP_BYTES = 5, FAR_BRANCH_BYTES = 6, LOOP_ALIGNMENT_BYTES = 16 };

// ---- Instructions

// The code's space is in the VM's own data.
bool is_within_reach(const void *address) {
  static const char here;
  return (uintptr_t)address - (uintptr_t)&here + (1U << 30) < 1U << 31;
}

void encode_bytes(Assembler *a, const void *bytes, size_t size_bytes) { buffer_append(&a->bytes, bytes, size_bytes); }

static bool fits_byte(int64_t number) { return number == (int8_t)number; }

// `extensions` are the fourth bits of the three register numbers, as REX has them.
static uint8_t *put_prefixes(uint8_t *out, uint32_t opcode, uint32_t extensions, uint32_t source, bool needs_rex) {
  uint32_t map = opcode >> 8 & 3, prefix = opcode >> 10 & 3;
  bool is_wide = opcode & WIDE;
  if (opcode & VEX) {
    bool is_short = map == 1 && !is_wide && (extensions & 3) == 0;
    *out++ = is_short ? 0xc5 : 0xc4;
    if (!is_short)
      *out++ = (uint8_t)((~extensions & 7) << 5 | map);
    *out++ = (uint8_t)((is_short ? !extensions : is_wide) << 7 | (~source & 15) << 3 | prefix);
    return out;
  }
  if (opcode & LOCKED)
    *out++ = 0xf0;
  if (prefix)
    *out++ = (const uint8_t[]){0, 0x66, 0xf3, 0xf2}[prefix];
  if (is_wide || extensions || needs_rex)
    *out++ = (uint8_t)(0x40 | is_wide << 3 | extensions);
  if (map)
    *out++ = 0x0f;
  if (map > 1)
    *out++ = map == 2 ? 0x38 : 0x3a;
  return out;
}

static uint8_t *put_operand(uint8_t *out, uint32_t reg, Operand o) {
  enum { USES_INDEX = 4, NO_BASE = 5 };
  if (o.is_register) {
    *out = (uint8_t)(0xc0 | reg << 3 | (o.base & 7));
    return out + 1;
  }
  bool is_relative = o.address || o.piece, has_base = !is_relative && o.base != NOWHERE;
  uint32_t base = has_base ? o.base & 7 : NO_BASE;
  uint32_t mode = !has_base || (o.displacement == 0 && base != NO_BASE) ? 0 : fits_byte(o.displacement) ? 1 : 2;
  bool has_index = !is_relative && (o.index != NOWHERE || base == USES_INDEX || !has_base);
  *out++ = (uint8_t)(mode << 6 | reg << 3 | (has_index ? USES_INDEX : base));
  if (has_index)
    *out++ = (uint8_t)((uint32_t)o.shift << 6 | (o.index == NOWHERE ? USES_INDEX : o.index & 7U) << 3 | base);
  memcpy(out, &o.displacement, sizeof o.displacement);
  return out + (mode == 1 ? 1 : mode == 2 || !has_base ? 4 : 0);
}

static void add_fixup(Assembler *a, Piece *target, const void *address, uint32_t bytes_after, bool from_start) {
  uint32_t end = piece_position(a);
  LIST_ADD(&a->fixups, (Fixup){a->piece, target, address, end - bytes_after - 4, from_start ? 0 : end});
}

void encode_all(Assembler *a, uint32_t opcode, Place reg, Place source, Operand operand, int32_t immediate) {
  uint8_t bytes[24];
  bool is_relative = operand.address || operand.piece;
  bool high_base = !is_relative && operand.base != NOWHERE && operand.base & 8;
  bool high_index = !is_relative && !operand.is_register && operand.index != NOWHERE && operand.index & 8;
  bool needs_rex = opcode & BYTE_REGISTER && (reg >= RSP || (operand.is_register && operand.base >= RSP));
  uint32_t extensions = (uint32_t)((reg & 8) >> 1 | high_index << 1 | high_base);
  uint8_t *out = put_prefixes(bytes, opcode, extensions, (uint32_t)source, needs_rex);
  *out++ = (uint8_t)opcode;
  out = put_operand(out, reg & 7, operand);
  uint32_t immediate_bytes = (const uint8_t[]){0, 1, 2, 4}[opcode >> 14 & 3];
  memcpy(out, &immediate, sizeof immediate);
  encode_bytes(a, bytes, (size_t)(out - bytes) + immediate_bytes);
  if (is_relative)
    add_fixup(a, operand.piece, operand.address, immediate_bytes, false);
}

void encode_constant(Assembler *a, Place reg, uint64_t bits) {
  if (bits > UINT32_MAX && (int64_t)bits == (int32_t)bits) {
    encode_immediate(a, WIDE | IMMEDIATE_32 | 0xc7, 0, in_register(reg), (int32_t)bits);
  } else if (bits > UINT32_MAX && is_within_reach((const void *)bits)) {
    encode(a, WIDE | 0x8d, reg, at_address((const void *)bits));
  } else {
    bool is_wide = bits > UINT32_MAX, has_rex = is_wide || reg >= R8;
    uint8_t start[] = {(uint8_t)(0x40 | is_wide << 3 | reg >> 3), (uint8_t)(0xb8 | (reg & 7))};
    encode_bytes(a, start + !has_rex, 1U + has_rex);
    encode_bytes(a, &bits, is_wide ? 8 : 4);
  }
}

void encode_call(Assembler *a, const void *function) {
  encode_bytes(a, (const uint8_t[CALL_BYTES]){0xe8}, CALL_BYTES);
  add_fixup(a, NULL, function, 0, false);
}

void encode_distance(Assembler *a, Piece *target) {
  encode_bytes(a, &(int32_t){0}, 4);
  add_fixup(a, target, NULL, 0, true);
}

// ---- Pieces

Piece *piece_new(Assembler *a, bool is_cold) {
  Piece *piece = bump_allocate(a->memory, sizeof *piece);
  piece->is_cold = is_cold;
  a->piece_count++;
  return piece;
}

void piece_end(Assembler *a, Piece *target) {
  if (a->piece) {
    a->piece->size_bytes = piece_position(a);
    a->piece->otherwise = target;
  }
  a->piece = NULL;
}

void piece_begin(Assembler *a, Piece *piece) {
  piece_end(a, piece);
  piece->start = (uint32_t)a->bytes.size_bytes;
  *(a->last ? &a->last->next : &a->first) = piece;
  a->piece = a->last = piece;
}

void piece_jump_if(Assembler *a, Flags flags, Piece *target, bool is_usual) {
  a->piece->flags = flags;
  a->piece->taken = target;
  a->piece->is_usually_taken = is_usual;
  piece_begin(a, piece_new(a, a->piece->is_cold));
}

Piece *piece_of_data(Assembler *a, uint64_t bits) {
  Piece *data = piece_new(a, true), *rest = piece_new(a, a->piece->is_cold);
  piece_end(a, rest);
  piece_begin(a, data);
  encode_bytes(a, (const uint64_t[2]){bits}, 2 * sizeof bits);
  piece_end(a, NULL);
  piece_begin(a, rest);
  return data;
}

// ---- Layout

static bool is_empty(const Piece *piece) {
  return piece->size_bytes == 0 && !piece->taken && piece->otherwise && !piece->starts_loop;
}

// Every cycle has a poll, so this ends.
static Piece *skip_empty(Piece *piece) {
  while (piece && is_empty(piece))
    piece = piece->otherwise;
  return piece;
}

static Piece *follower(const Piece *piece) {
  Piece *ways[] = {piece->is_usually_taken ? piece->taken : piece->otherwise,
                   piece->is_usually_taken ? piece->otherwise : piece->taken};
  for (size_t i = 0; i < 2; i++)
    if (ways[i] && !ways[i]->placed && ways[i]->is_cold == piece->is_cold)
      return ways[i];
  return NULL;
}

// Each piece is followed by its usual successor, if that has no place yet. The cold ones come after all others.
static void order_pieces(Assembler *a, Piece *entry) {
  Piece **made = bump_allocate(a->memory, (a->piece_count + 1) * sizeof(Piece *)), **end = made, **link = &a->first;
  *end++ = entry;
  for (Piece *piece = a->first; piece; piece = piece->next) {
    piece->taken = skip_empty(piece->taken);
    piece->otherwise = skip_empty(piece->otherwise);
    if (!is_empty(piece))
      *end++ = piece;
  }
  for (uint32_t i = 0; i < a->fixups.count; i++)
    a->fixups.items[i].target = skip_empty(a->fixups.items[i].target);
  for (uint32_t cold = 0; cold < 2; cold++)
    for (Piece **each = made; each < end; each++)
      for (Piece *piece = *each; piece && !piece->placed && piece->is_cold == cold; piece = follower(piece)) {
        piece->placed = true;
        *link = piece;
        link = &piece->next;
      }
  *link = NULL;
  for (Piece *piece = a->first; piece; piece = piece->next) {
    if (piece->taken && piece->otherwise != piece->next && (piece->taken == piece->next || !piece->is_usually_taken)) {
      Piece *other = piece->taken;
      piece->taken = piece->otherwise;
      piece->otherwise = other;
      piece->flags ^= 1;
    }
    piece->otherwise = piece->otherwise == piece->next ? NULL : piece->otherwise;
  }
}

static uint32_t end_of_branch(const Piece *piece) {
  return piece->offset + piece->size_bytes +
         (!piece->taken      ? 0
          : piece->far_taken ? FAR_BRANCH_BYTES
                             : SHORT_JUMP_BYTES);
}

static uint32_t end_of(const Piece *piece) {
  return end_of_branch(piece) + (!piece->otherwise ? 0 : piece->far_otherwise ? FAR_JUMP_BYTES : SHORT_JUMP_BYTES);
}

static bool lengthen(bool *is_far, const Piece *target, uint32_t from) {
  bool must = target && !*is_far && !fits_byte((int64_t)target->offset - from);
  *is_far |= must;
  return must;
}

uint32_t assembler_lay_out(Assembler *a, Piece *entry) {
  piece_end(a, NULL);
  order_pieces(a, entry);
  uint32_t offset = 0;
  for (bool grown = true; grown;) {
    offset = 0;
    for (Piece *piece = a->first; piece; piece = piece->next) {
      piece->offset = piece->starts_loop ? (offset + LOOP_ALIGNMENT_BYTES - 1) & -LOOP_ALIGNMENT_BYTES : offset;
      offset = end_of(piece);
    }
    grown = false;
    for (Piece *piece = a->first; piece; piece = piece->next) {
      grown |= lengthen(&piece->far_otherwise, piece->otherwise, end_of(piece));
      grown |= lengthen(&piece->far_taken, piece->taken, end_of_branch(piece));
    }
  }
  return offset;
}

static void write_padding(uint8_t *out, uint32_t size_bytes) {
  static const char no_operations[][9] = {"",
                                          "\x90",
                                          "\x66\x90",
                                          "\x0f\x1f",
                                          "\x0f\x1f\x40",
                                          "\x0f\x1f\x44",
                                          "\x66\x0f\x1f\x44",
                                          "\x0f\x1f\x80",
                                          "\x0f\x1f\x84"};
  for (uint32_t size; (size = size_bytes < 8 ? size_bytes : 8); out += size, size_bytes -= size)
    memcpy(out, no_operations[size], size);
}

// `opcode` has its first byte lowest.
static void write_jump(uint8_t *out, uint32_t from, uint32_t to, uint32_t opcode, const Piece *target) {
  uint32_t distance = target->offset - to, distance_bytes = to - from == SHORT_JUMP_BYTES ? 1 : 4;
  memcpy(out + from, &opcode, to - from - distance_bytes);
  memcpy(out + to - distance_bytes, &distance, distance_bytes);
}

void assembler_write(const Assembler *a, uint8_t *out, const uint8_t *start) {
  uint32_t offset = 0;
  for (const Piece *piece = a->first; piece; offset = end_of(piece), piece = piece->next) {
    write_padding(out + offset, piece->offset - offset);
    memcpy(out + piece->offset, a->bytes.bytes + piece->start, piece->size_bytes);
    if (piece->taken)
      write_jump(out, piece->offset + piece->size_bytes, end_of_branch(piece),
                 piece->far_taken ? 0x800fU | (uint32_t)piece->flags << 8 : 0x70U | piece->flags, piece->taken);
    if (piece->otherwise)
      write_jump(out, end_of_branch(piece), end_of(piece), piece->far_otherwise ? 0xe9 : 0xeb, piece->otherwise);
  }
  for (uint32_t i = 0; i < a->fixups.count; i++) {
    const Fixup *fixup = &a->fixups.items[i];
    uintptr_t target = fixup->target ? fixup->target->offset : (uintptr_t)fixup->address - (uintptr_t)start;
    uint32_t distance = (uint32_t)(target - fixup->piece->offset - fixup->base);
    memcpy(out + fixup->piece->offset + fixup->at, &distance, sizeof distance);
  }
}

void assembler_free(Assembler *a) {
  buffer_free(&a->bytes);
  free(a->fixups.items);
}
