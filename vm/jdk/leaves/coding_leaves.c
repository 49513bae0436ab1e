// Leaves that move text between bytes and chars.
//
// The JDK holds UTF-16 both in a char[] and in a byte[] of twice the length. Positions count characters in either.
#include "vm/jdk/leaves/text.h"

// The `count` wide characters from `start` in a char[] or a byte[], or NULL if they are not all there.
static uint16_t *wide_range(GcRef array, int64_t start, int64_t count) {
  int64_t scale = array != GC_NULL && class_of(array)->element_type == TYPE_BYTE ? 2 : 1;
  return array_has_range(array, start * scale, count * scale) ? (uint16_t *)array_bytes(array) + start : NULL;
}

static uint8_t *narrow_range(GcRef array, int64_t start, int64_t count) {
  return array_has_range(array, start, count) ? array_bytes(array) + start : NULL;
}

static int32_t count_ascii(const uint8_t *bytes, int32_t length) {
  int32_t count = 0;
  for (uint64_t word; length - count >= 8; count += 8) {
    memcpy(&word, bytes + count, sizeof word);
    if (word & 0x8080808080808080)
      break;
  }
  while (count < length && bytes[count] < 0x80)
    count++;
  return count;
}

// hasNegatives(byte[] bytes, int start, int length)
LEAF(has_negatives) {
  const uint8_t *bytes = narrow_range(arguments[0].ref, arguments[1].i, arguments[2].i);
  if (bytes)
    result->i = count_ascii(bytes, arguments[2].i) < arguments[2].i;
  return bytes != NULL;
}

// countPositives(byte[] bytes, int start, int length)
LEAF(count_positives) {
  const uint8_t *bytes = narrow_range(arguments[0].ref, arguments[1].i, arguments[2].i);
  if (bytes)
    result->i = count_ascii(bytes, arguments[2].i);
  return bytes != NULL;
}

// The rest take (source, source start, target, target start, length), and copy until a character does not fit.

static bool widen(const Slot *arguments, bool ascii_only, int32_t *count) {
  const uint8_t *from = narrow_range(arguments[0].ref, arguments[1].i, arguments[4].i);
  uint16_t *to = wide_range(arguments[2].ref, arguments[3].i, arguments[4].i);
  TRY(from && to);
  *count = ascii_only ? count_ascii(from, arguments[4].i) : arguments[4].i;
  text_copy((uint8_t *)to, 0, false, (StringView){from, *count, true});
  return true;
}

static bool narrow(const Slot *arguments, uint16_t highest, int32_t *count) {
  int32_t length = arguments[4].i, i = 0;
  const uint16_t *from = wide_range(arguments[0].ref, arguments[1].i, length);
  uint8_t *to = narrow_range(arguments[2].ref, arguments[3].i, length);
  TRY(from && to);
  for (uint16_t character; i < length && (character = from[i]) <= highest; i++)
    to[i] = (uint8_t)character;
  *count = i;
  return true;
}

LEAF(inflate) { return widen(arguments, false, &(int32_t){0}); }
LEAF(decode_ascii) { return widen(arguments, true, &result->i); }
LEAF(encode_latin1) { return narrow(arguments, 0xff, &result->i); }
LEAF(encode_ascii) { return narrow(arguments, 0x7f, &result->i); }

// getChar(byte[] value, int index)
LEAF(get_char) {
  TRY(array_has_range(arguments[0].ref, 2 * (int64_t)arguments[1].i, 2));
  result->i = ((uint16_t *)array_bytes(arguments[0].ref))[arguments[1].i];
  return true;
}

// putChar(byte[] value, int index, int character)
LEAF(put_char) {
  TRY(array_has_range(arguments[0].ref, 2 * (int64_t)arguments[1].i, 2));
  ((uint16_t *)array_bytes(arguments[0].ref))[arguments[1].i] = (uint16_t)arguments[2].i;
  return true;
}

// getChars(byte[] value, int start, int end, char[] target, int targetStart)
LEAF(get_chars) {
  int64_t count = (int64_t)arguments[2].i - arguments[1].i;
  const uint16_t *from = wide_range(arguments[0].ref, arguments[1].i, count);
  uint16_t *to = wide_range(arguments[3].ref, arguments[4].i, count);
  return from && to && memcpy(to, from, count * sizeof *to);
}

LEAVES(coding, RELEASES(17, 25), "java/lang/StringCoding", {"hasNegatives", "([BII)Z", has_negatives},
       {"implEncodeISOArray", "([BI[BII)I", encode_latin1}, {"implEncodeAsciiArray", "([CI[BII)I", encode_ascii});
LEAVES(counting, RELEASES(21, 25), "java/lang/StringCoding", {"countPositives", "([BII)I", count_positives});
LEAVES(string, RELEASES(17, 25), "java/lang/String", {"decodeASCII", "([BI[CII)I", decode_ascii});
LEAVES(latin1, RELEASES(17, 25), "java/lang/StringLatin1", {"inflate", "([BI[CII)V", inflate},
       {"inflate", "([BI[BII)V", inflate});
// Where a character does not fit, `compress` gives its index in the later updates and 0 in the earlier ones, whose
// callers only compare that with the length.
LEAVES(utf16, RELEASES(17, 25), "java/lang/StringUTF16", {"compress", "([CI[BII)I", encode_latin1},
       {"compress", "([BI[BII)I", encode_latin1}, {"getChar", "([BI)C", get_char}, {"putChar", "([BII)V", put_char},
       {"getChars", "([BII[CI)V", get_chars});
LEAVES(iso, RELEASES(17, 25), "sun/nio/cs/ISO_8859_1$Encoder", {"implEncodeISOArray", "([CI[BII)I", encode_latin1});
