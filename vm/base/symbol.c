// Hashing and copying of symbols. The hash takes eight bytes at a step, because every method of every class that is
// loaded has its name and descriptor hashed.
#include "vm/base/symbol.h"

#include "gc/base/utf8.h"

static uint64_t mix(uint64_t hash, uint64_t word) {
  unsigned __int128 product = (unsigned __int128)(hash ^ word) * 0x9e3779b97f4a7c15U;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static uint64_t load(const char *bytes, size_t size_bytes) {
  uint64_t word = 0;
  memcpy(&word, bytes, size_bytes);
  return word;
}

uint32_t symbol_hash(Symbol symbol) {
  const char *bytes = symbol.bytes;
  size_t length = symbol.length;
  uint64_t hash = (uint64_t)length << 40, last = 0;
  if (length >= 8) {
    for (size_t i = 0; i + 8 < length; i += 8)
      hash = mix(hash, load(bytes + i, 8));
    last = load(bytes + length - 8, 8); // It may overlap the word before, as the two halves below may.
  } else if (length >= 4) {
    last = load(bytes, 4) << 32 | load(bytes + length - 4, 4);
  } else {
    for (size_t i = 0; i < length; i++)
      last = last << 8 | (uint8_t)bytes[i];
  }
  return (uint32_t)(mix(hash, last) >> 16);
}

char *symbol_to_text(Symbol symbol) {
  char *text = memory_resize(NULL, symbol.length + 1, 1);
  if (symbol.length)
    memcpy(text, symbol.bytes, symbol.length);
  text[symbol.length] = '\0';
  return text;
}

char *text_replace(char *text, char from, char to) {
  for (char *at = text; *at; at++)
    if (*at == from)
      *at = to;
  return text;
}

char *symbol_to_dotted(Symbol symbol) { return text_replace(symbol_to_text(symbol), '/', '.'); }

char *text_join_surrogates(char *text) {
  enum { PAIR_BYTES = 6 };
  uint8_t *out = (uint8_t *)text;
  for (const uint8_t *at = out, *end = at + strlen(text), *next; at < end; at = next) {
    next = at;
    uint32_t character = utf8_next(&next, end);
    if (next - at == PAIR_BYTES)
      out += utf8_put(character, out);
    else
      out = (uint8_t *)memmove(out, at, (size_t)(next - at)) + (next - at);
  }
  *out = '\0';
  return text;
}
