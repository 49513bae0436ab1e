// Leaves of CRC32 and CRC32C, which differ only in their polynomial.
//
// The bytes are the coefficients of one long polynomial, and the checksum is its remainder. Tables take eight bytes at
// a step. Where the processor multiplies polynomials, long input is first *folded*: a block, times the remainder of a
// power of x, is added to the next block, which leaves the remainder of the whole as it was.
#include "vm/jdk/leaves/leaf_support.h"

#include <endian.h>

enum { BLOCK_BYTES = 128 };

// Polynomials have their bits reversed: bit 31 is the constant term.
typedef struct {
  uint32_t tables[8][256]; // Table k holds what each byte adds to the remainder when k more bytes follow it.
  uint32_t factors[2];     // What moves each half of 16 bytes on by a block.
} Crc;

static Crc crc32, crc32c;

static uint32_t times_power_of_x(uint32_t remainder, uint32_t power, uint32_t polynomial) {
  for (; power > 0; power--)
    remainder = remainder >> 1 ^ (remainder & 1 ? polynomial : 0);
  return remainder;
}

static void prepare(Crc *crc, uint32_t polynomial) {
  for (uint32_t byte = 0; byte < 256; byte++)
    for (uint32_t k = 0; k < 8; k++)
      crc->tables[k][byte] = times_power_of_x(k ? crc->tables[k - 1][byte] : byte, 8, polynomial);
  // A product of 64 and 32 bits starts 33 bits early in its 128.
  crc->factors[1] = times_power_of_x(1U << 31, 8 * BLOCK_BYTES - 33, polynomial);
  crc->factors[0] = times_power_of_x(crc->factors[1], 64, polynomial);
}

static void prepare_both(void) {
  prepare(&crc32, 0xedb88320);
  prepare(&crc32c, 0x82f63b78);
}

static uint32_t update_by_tables(const Crc *crc, uint32_t remainder, const uint8_t *bytes, size_t count) {
  for (uint64_t word; count >= 8; bytes += 8, count -= 8) {
    memcpy(&word, bytes, 8);
    word = le64toh(word) ^ remainder;
    remainder = 0;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < 8; i++)
      remainder ^= crc->tables[7 - i][(uint8_t)(word >> 8 * i)];
  }
  for (; count > 0; count--)
    remainder = remainder >> 8 ^ crc->tables[0][(uint8_t)(remainder ^ *bytes++)];
  return remainder;
}

// The same for a whole number of blocks.
typedef uint32_t Fold(const Crc *crc, uint32_t remainder, const uint8_t *bytes, size_t count);

#ifdef __x86_64__
#include <immintrin.h>
#include <sys/platform/x86.h>

#define DEFINE_FOLD(name, features, Vector, multiply) \
  __attribute__((target(features))) static uint32_t name(const Crc *crc, uint32_t remainder, const uint8_t *bytes, \
                                                         size_t count) { \
    Vector block[BLOCK_BYTES / sizeof(Vector)], factors, next; \
    for (size_t i = 0; i < sizeof factors / sizeof factors[0]; i++) \
      factors[i] = crc->factors[i % 2]; \
    memcpy(block, bytes, BLOCK_BYTES); \
    block[0] ^= (Vector){remainder}; \
    for (size_t at = BLOCK_BYTES; at < count;) { \
      _Pragma("GCC unroll 16") for (size_t i = 0; i < BLOCK_BYTES / sizeof next; i++, at += sizeof next) { \
        memcpy(&next, bytes + at, sizeof next); \
        block[i] = multiply(block[i], factors, 0x00) ^ multiply(block[i], factors, 0x11) ^ next; \
      } \
    } \
    return update_by_tables(crc, 0, (const uint8_t *)block, BLOCK_BYTES); \
  }

DEFINE_FOLD(fold_narrow, "pclmul", __m128i, _mm_clmulepi64_si128)
DEFINE_FOLD(fold_wide, "avx512f,vpclmulqdq", __m512i, _mm512_clmulepi64_epi128)
#endif

static Fold *best_fold(void) {
#ifdef __x86_64__
  if (CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(VPCLMULQDQ))
    return fold_wide;
  if (CPU_FEATURE_ACTIVE(PCLMULQDQ))
    return fold_narrow;
#endif
  return update_by_tables;
}

static uint32_t update(const Crc *crc, uint32_t remainder, const uint8_t *bytes, size_t count) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, prepare_both);
  size_t folded = count - count % BLOCK_BYTES;
  if (folded > 0)
    remainder = best_fold()(crc, remainder, bytes, folded);
  return update_by_tables(crc, remainder, bytes + folded, count - folded);
}

// CRC32 keeps the remainder inverted, and takes a count. CRC32C does not, and takes the end.
PURE_LEAF(crc32_byte, i, (int32_t)~update(&crc32, ~arguments[0].i, &(uint8_t){arguments[1].i}, 1))
PURE_LEAF(crc32_direct, i,
          (int32_t)~update(&crc32, ~arguments[0].i, (uint8_t *)arguments[1].j + arguments[3].i, arguments[4].i))
PURE_LEAF(crc32c_direct, i,
          (int32_t)update(&crc32c, arguments[0].i, (uint8_t *)arguments[1].j + arguments[3].i,
                          arguments[4].i - arguments[3].i))

LEAF(crc32_bytes) {
  int32_t start = arguments[2].i, count = arguments[3].i;
  TRY(array_has_range(arguments[1].ref, start, count));
  result->i = (int32_t)~update(&crc32, ~arguments[0].i, array_bytes(arguments[1].ref) + start, count);
  return true;
}

LEAF(crc32c_bytes) {
  int64_t start = arguments[2].i, count = arguments[3].i - start;
  TRY(array_has_range(arguments[1].ref, start, count));
  result->i = (int32_t)update(&crc32c, arguments[0].i, array_bytes(arguments[1].ref) + start, count);
  return true;
}

LEAVES(crc32, RELEASES(17, 25), "java/util/zip/CRC32", {"update", "(II)I", crc32_byte},
       {"updateBytes", "(I[BII)I", crc32_bytes}, {"updateByteBuffer0", NULL, crc32_direct});
LEAVES(crc32c, RELEASES(17, 25), "java/util/zip/CRC32C", {"updateBytes", "(I[BII)I", crc32c_bytes},
       {"updateDirectByteBuffer", NULL, crc32c_direct});
