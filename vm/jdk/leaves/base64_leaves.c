// The inner loops of java.util.Base64 (RFC 4648), which take whole groups of three bytes and four letters.
#include "vm/jdk/leaves/leaf_support.h"

static const char ALPHABETS[2][65] = {"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
                                      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"};

// By alphabet: the two letters of each 12 bits, and the value of each letter or -1.
static char pairs[2][1 << 12][2];
static int8_t values[2][256];

static void fill_tables(void) {
  memset(values, -1, sizeof values);
  for (int alphabet = 0; alphabet < 2; alphabet++)
    for (int bits = 0; bits < 1 << 12; bits++) {
      pairs[alphabet][bits][0] = ALPHABETS[alphabet][bits >> 6];
      pairs[alphabet][bits][1] = ALPHABETS[alphabet][bits & 63];
      values[alphabet][(uint8_t)pairs[alphabet][bits][1]] = (int8_t)(bits & 63);
    }
}

// Both methods take (byte[] from, int start, int end, byte[] to, int start, boolean forUrls).
static bool has_groups(const Slot *arguments, int64_t count, int64_t from_bytes, int64_t to_bytes) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, fill_tables);
  return array_has_range(arguments[1].ref, arguments[2].i, count * from_bytes) &&
         array_has_range(arguments[4].ref, arguments[5].i, count * to_bytes);
}

LEAF(encode) {
  int64_t count = ((int64_t)arguments[3].i - arguments[2].i + 2) / 3;
  TRY(has_groups(arguments, count, 3, 4));
  const uint8_t *from = array_bytes(arguments[1].ref) + arguments[2].i;
  const char(*letters)[2] = pairs[arguments[6].i != 0];
  for (uint8_t *to = array_bytes(arguments[4].ref) + arguments[5].i; count > 0; count--, from += 3, to += 4) {
    uint32_t bits = (uint32_t)from[0] << 16 | (uint32_t)from[1] << 8 | from[2];
    memcpy(to, letters[bits >> 12], 2);
    memcpy(to + 2, letters[bits & 0xfff], 2);
  }
  return true;
}

// Stops before the first group with a byte that is no letter, and gives how much it has written.
LEAF(decode) {
  int64_t count = ((int64_t)arguments[3].i - arguments[2].i) / 4;
  if (arguments[4].ref != GC_NULL && count * 3 > gc_array_length(arguments[4].ref) - (int64_t)arguments[5].i)
    count = (gc_array_length(arguments[4].ref) - (int64_t)arguments[5].i) / 3; // Padding and line ends take no room.
  TRY(has_groups(arguments, count, 4, 3));
  const uint8_t *from = array_bytes(arguments[1].ref) + arguments[2].i;
  const int8_t *value = values[arguments[6].i != 0];
  uint8_t *start = array_bytes(arguments[4].ref) + arguments[5].i, *to = start;
  for (; count > 0; count--, from += 4, to += 3) {
    int32_t bits = value[from[0]] * (1 << 18) | value[from[1]] * (1 << 12) | value[from[2]] * (1 << 6) | value[from[3]];
    if (bits < 0)
      break;
    to[0] = (uint8_t)(bits >> 16);
    to[1] = (uint8_t)(bits >> 8);
    to[2] = (uint8_t)bits;
  }
  result->i = (int32_t)(to - start);
  return true;
}

LEAVES(encoder, RELEASES(17, 25), "java/util/Base64$Encoder", {"encodeBlock", "([BII[BIZ)V", encode});
LEAVES(decoder, RELEASES(17, 25), "java/util/Base64$Decoder", {"decodeBlock", "([BII[BIZZ)I", decode});
