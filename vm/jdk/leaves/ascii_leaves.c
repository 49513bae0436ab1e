// Leaves for the classes and the case of characters. They take ASCII only, and leave the rest of Unicode to Java.
#include "vm/jdk/leaves/text.h"

enum { ASCII_LIMIT = 0x80, CASE_BIT = 'a' - 'A' };

static bool within(uint32_t c, uint32_t first, uint32_t last) { return c - first <= last - first; }
static bool is_upper(uint32_t c) { return within(c, 'A', 'Z'); }
static bool is_lower(uint32_t c) { return within(c, 'a', 'z'); }
static bool is_digit(uint32_t c) { return within(c, '0', '9'); }
static uint8_t to_lower(uint32_t c) { return is_upper(c) ? c + CASE_BIT : c; }
static uint8_t to_upper(uint32_t c) { return is_lower(c) ? c - CASE_BIT : c; }

// ---- Character. Each leaf serves both the method for a char and that for a code point.

#define CHARACTER_LEAF(name, answer) \
  LEAF(name) { \
    uint32_t c = arguments[0].i; \
    TRY(c < ASCII_LIMIT); \
    result->i = answer; \
    return true; \
  }

CHARACTER_LEAF(letter, is_lower(c | CASE_BIT))
CHARACTER_LEAF(digit, is_digit(c))
CHARACTER_LEAF(letter_or_digit, is_lower(c | CASE_BIT) || is_digit(c))
CHARACTER_LEAF(whitespace, within(c, '\t', '\r') || within(c, 0x1c, ' '))
CHARACTER_LEAF(upper, is_upper(c))
CHARACTER_LEAF(lower, is_lower(c))
CHARACTER_LEAF(make_upper, to_upper(c))
CHARACTER_LEAF(make_lower, to_lower(c))

LEAVES(character, RELEASES(17, 25), "java/lang/Character", {"isLetter", NULL, letter}, {"isDigit", NULL, digit},
       {"isLetterOrDigit", NULL, letter_or_digit}, {"isWhitespace", NULL, whitespace}, {"isUpperCase", NULL, upper},
       {"isLowerCase", NULL, lower}, {"toUpperCase", NULL, make_upper}, {"toLowerCase", NULL, make_lower});

// ---- Strings

// Turkish, Azerbaijani and Lithuanian have their own rules for the letter I.
static bool has_usual_case(GcRef locale) {
  GcRef base = field_get_reference((Handle){&locale}, JDK_LOCALE_BASE);
  TRY(base != GC_NULL);
  StringView language = text_of_string(field_get_reference((Handle){&base}, JDK_BASE_LOCALE_LANGUAGE));
  return language.length != 2 || (memcmp(language.bytes, "tr", 2) != 0 && memcmp(language.bytes, "az", 2) != 0 &&
                                  memcmp(language.bytes, "lt", 2) != 0);
}

// Takes (String string, byte[] value, Locale locale), and gives the string itself if nothing changes.
static inline bool change_case(const Slot *arguments, Slot *result, uint8_t change(uint32_t c)) {
  TRY(arguments[1].ref != GC_NULL);
  StringView text = text_of_array(arguments[1].ref, true);
  uint8_t all = 0, changed = 0;
  for (int32_t i = 0; i < text.length; i++) {
    all |= text.bytes[i];
    changed |= text.bytes[i] ^ change(text.bytes[i]);
  }
  if (all >= ASCII_LIMIT || arguments[2].ref == GC_NULL || (changed && !has_usual_case(arguments[2].ref)))
    return false;
  if (!changed)
    return leaf_return_new(result, arguments[0].ref);
  GcRef value = text_try_new_value(text);
  for (int32_t i = 0; value != GC_NULL && i < text.length; i++)
    array_bytes(value)[i] = change(text.bytes[i]);
  return leaf_return_string(result, value);
}

LEAF(to_lower_case) { return change_case(arguments, result, to_lower); }
LEAF(to_upper_case) { return change_case(arguments, result, to_upper); }

// regionMatchesCI(byte[] a, int aStart, byte[] b, int bStart, int length)
LEAF(matches_ignoring_case) {
  int32_t length = arguments[4].i, i = 0;
  TRY(array_has_range(arguments[0].ref, arguments[1].i, length) &&
      array_has_range(arguments[2].ref, arguments[3].i, length));
  const uint8_t *a = array_bytes(arguments[0].ref) + arguments[1].i,
                *b = array_bytes(arguments[2].ref) + arguments[3].i;
  while (i < length && to_lower(a[i]) == to_lower(b[i]))
    i++;
  TRY(i == length || (a[i] | b[i]) < ASCII_LIMIT);
  result->i = i == length;
  return true;
}

LEAVES(latin1, RELEASES(17, 25), "java/lang/StringLatin1",
       {"toLowerCase", "(Ljava/lang/String;[BLjava/util/Locale;)Ljava/lang/String;", to_lower_case},
       {"toUpperCase", "(Ljava/lang/String;[BLjava/util/Locale;)Ljava/lang/String;", to_upper_case},
       {"regionMatchesCI", "([BI[BII)Z", matches_ignoring_case});

// Formatter makes a DecimalFormatSymbols for every number, which calls findNonFormatChar(String symbol, char fallback)
// three times, and that runs a stream to skip any invisible marks before the symbol. Most locales have none.
LEAF(first_visible_char) {
  enum { PER_MILLE_SIGN = 0x2030 };
  TRY(has_text(arguments[1].ref) && text_of_string(arguments[1].ref).length != 0);
  uint16_t first = string_view_at(text_of_string(arguments[1].ref), 0);
  TRY(first < ASCII_LIMIT || first == PER_MILLE_SIGN);
  result->i = first;
  return true;
}

LEAVES(symbols, RELEASES(17, 25), "java/text/DecimalFormatSymbols",
       {"findNonFormatChar", "(Ljava/lang/String;C)C", first_visible_char});
