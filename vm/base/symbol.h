// Names and descriptors. A symbol is a view of modified UTF-8 (JVMS 4.4.7) that lies elsewhere, most often in a class
// file, so it lives as long as that class. Symbols are never copied or interned, and do not end in a zero byte.
#pragma once

#include "gc/base/memory.h"
#include "vm/base/types.h"

#include <string.h>

struct Symbol {
  const char *bytes; // NULL in the symbol that stands for "none".
  uint32_t length;
};

// For printf: `printf("%.*s", SYMBOL_ARGS(name))`.
#define SYMBOL_ARGS(symbol) (int)(symbol).length, (symbol).bytes

static inline Symbol symbol_of(const char *text) { return (Symbol){text, (uint32_t)strlen(text)}; }

static inline Symbol symbol_slice(Symbol symbol, uint32_t start, uint32_t end) {
  return (Symbol){symbol.bytes + start, end - start};
}

static inline bool symbol_equals(Symbol a, Symbol b) {
  return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static inline bool symbol_is(Symbol symbol, const char *text) { return symbol_equals(symbol, symbol_of(text)); }

static inline bool symbol_starts_with(Symbol symbol, const char *prefix) {
  size_t length = strlen(prefix);
  return symbol.length >= length && memcmp(symbol.bytes, prefix, length) == 0;
}

// The same in every run.
uint32_t symbol_hash(Symbol symbol);

// Returns a C string for the caller to free.
char *symbol_to_text(Symbol symbol);

// The same with dots for slashes, which makes a binary name of an internal one.
char *symbol_to_dotted(Symbol symbol);

// Changes `text` in place, and returns it.
char *text_replace(char *text, char from, char to);

// Makes such a text fit for a file's name or a terminal, by writing its surrogate pairs as standard UTF-8. Returns it.
char *text_join_surrogates(char *text);
