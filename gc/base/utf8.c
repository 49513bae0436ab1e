// Modified UTF-8 (JVMS 4.4.7) differs from UTF-8 (RFC 3629) in writing a character above U+FFFF as two surrogates of
// three bytes each, and U+0000 as two bytes. Decoding joins the first and refuses the second as overlong.
#include "gc/base/utf8.h"

enum { REPLACEMENT = 0xfffd, HIGH_SURROGATE = 0xd800, LOW_SURROGATE = 0xdc00, SURROGATE_COUNT = 0x400 };
enum { FIRST_SUPPLEMENTARY = 0x10000, LAST_CHARACTER = 0x10ffff };

// The least character that needs so many bytes after the first.
static const uint32_t least_with_tail[] = {0, 0x80, 0x800, FIRST_SUPPLEMENTARY};

uint32_t utf8_decode(const uint8_t **at, const uint8_t *end) {
  uint32_t first = *(*at)++;
  if (first < 0x80)
    return first;
  if (first < 0xc0 || first >= 0xf8)
    return UTF8_MALFORMED;
  unsigned tail = first < 0xe0 ? 1 : first < 0xf0 ? 2 : 3;
  uint32_t character = first & (0x3fU >> tail);
  for (unsigned i = 0; i < tail; i++) {
    if (*at == end || (**at & 0xc0) != 0x80)
      return UTF8_MALFORMED;
    character = character << 6 | (*(*at)++ & 0x3f);
  }
  return character > LAST_CHARACTER ? UTF8_MALFORMED : character;
}

static uint32_t next_sequence(const uint8_t **at, const uint8_t *end) {
  const uint8_t *start = *at;
  uint32_t character = utf8_decode(at, end);
  return !character || character == UTF8_MALFORMED || character < least_with_tail[*at - start - 1] ? REPLACEMENT
                                                                                                   : character;
}

uint32_t utf8_next(const uint8_t **at, const uint8_t *end) {
  uint32_t character = next_sequence(at, end);
  if (character < HIGH_SURROGATE || character >= LOW_SURROGATE + SURROGATE_COUNT)
    return character;
  if (character >= LOW_SURROGATE || *at == end)
    return REPLACEMENT;
  const uint8_t *after = *at;
  uint32_t low = next_sequence(&after, end) - LOW_SURROGATE;
  if (low >= SURROGATE_COUNT)
    return REPLACEMENT;
  *at = after;
  return FIRST_SUPPLEMENTARY + (character - HIGH_SURROGATE) * SURROGATE_COUNT + low;
}

size_t utf8_put(uint32_t character, uint8_t bytes[UTF8_MAX_BYTES]) {
  static const uint8_t lead_with_tail[] = {0, 0xc0, 0xe0, 0xf0};
  size_t tail = UTF8_MAX_BYTES - 1;
  while (character < least_with_tail[tail])
    tail--;
  for (size_t i = tail; i > 0; i--, character >>= 6)
    bytes[i] = 0x80 | (character & 0x3f);
  bytes[0] = lead_with_tail[tail] | character;
  return tail + 1;
}

void utf8_append_valid(Buffer *buffer, const uint8_t *bytes, size_t size_bytes) {
  const uint8_t *at = bytes, *end = bytes + size_bytes;
  while (at < end && *at != 0 && *at < 0x80)
    at++;
  buffer_append(buffer, bytes, at - bytes);
  while (at < end) {
    uint8_t encoded[UTF8_MAX_BYTES];
    buffer_append(buffer, encoded, utf8_put(utf8_next(&at, end), encoded));
  }
}
