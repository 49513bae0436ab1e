// Leaves of CRC32 and CRC32C, which differ only in their polynomial. Both take eight bytes at a step: table k holds
// what each byte adds to the remainder when k more bytes follow it.

#include "vm/jdk/leaves/leaf_support.h"

#include <endian.h>

typedef uint32_t CrcTables[8][256];

static CrcTables crc32, crc32c;

// `polynomial` has its bits reversed.
static void fill(CrcTables tables, uint32_t polynomial) {
  for (uint32_t byte = 0; byte < 256; byte++) {
    uint32_t remainder = byte;
    for (uint32_t bit = 0; bit < 64; bit++) {
      remainder = remainder >> 1 ^ (remainder & 1 ? polynomial : 0);
      tables[bit / 8][byte] = remainder;
    }
  }
}

static void fill_tables(void) {
  fill(crc32, 0xedb88320);
  fill(crc32c, 0x82f63b78);
}

static uint32_t update(CrcTables tables, uint32_t remainder, const uint8_t *bytes, size_t count) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, fill_tables);
  for (uint64_t word; count >= 8; bytes += 8, count -= 8) {
    memcpy(&word, bytes, 8);
    word = le64toh(word) ^ remainder;
    remainder = 0;
#pragma GCC unroll 8
    for (uint32_t i = 0; i < 8; i++)
      remainder ^= tables[7 - i][(uint8_t)(word >> 8 * i)];
  }
  for (; count > 0; count--)
    remainder = remainder >> 8 ^ tables[0][(uint8_t)(remainder ^ *bytes++)];
  return remainder;
}

// CRC32 keeps the remainder inverted, and CRC32C does not.
PURE_LEAF(crc32_byte, i, (int32_t)~update(crc32, ~arguments[0].i, &(uint8_t){arguments[1].i}, 1))

LEAF(crc32_bytes) {
  enum { MOST_BYTES = 1024 }; // Beyond this, zlib is worth the JNI call.
  int32_t start = arguments[2].i, count = arguments[3].i;
  TRY(count <= MOST_BYTES && array_has_range(arguments[1].ref, start, count));
  result->i = (int32_t)~update(crc32, ~arguments[0].i, array_bytes(arguments[1].ref) + start, count);
  return true;
}

LEAF(crc32c_bytes) {
  int64_t start = arguments[2].i, count = arguments[3].i - start;
  TRY(array_has_range(arguments[1].ref, start, count));
  result->i = (int32_t)update(crc32c, arguments[0].i, array_bytes(arguments[1].ref) + start, count);
  return true;
}

LEAVES(crc32, "java/util/zip/CRC32", {"update", "(II)I", crc32_byte}, {"updateBytes", "(I[BII)I", crc32_bytes});
LEAVES(crc32c, "java/util/zip/CRC32C", {"updateBytes", "(I[BII)I", crc32c_bytes});
