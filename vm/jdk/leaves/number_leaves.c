// Leaves of Integer, Long, Float, Double and Math.
#include "vm/jdk/leaves/text.h"

#include <math.h>

// ---- Bits

PURE_LEAF(int_reverse_bytes, i, (int32_t)__builtin_bswap32(arguments[0].i))
PURE_LEAF(long_reverse_bytes, bits, __builtin_bswap64(arguments[0].j))
PURE_LEAF(same_32_bits, i, arguments[0].i)
PURE_LEAF(same_64_bits, j, arguments[0].j)

// ---- Decimal text

static bool to_string(int64_t value, Slot *result) {
  uint8_t digits[MAX_DECIMAL_LENGTH];
  return leaf_return_string(result, text_try_new_value(text_of_decimal(value, digits)));
}

LEAF(int_to_string) { return to_string(arguments[0].i, result); }
LEAF(long_to_string) { return to_string(arguments[0].j, result); }

// Takes (String text, int radix), if that is an optional minus and so few decimal digits that they cannot overflow.
static bool parse(const Slot *arguments, int32_t max_digits, int64_t *out) {
  TRY(has_text(arguments[0].ref) && arguments[1].i == 10);
  StringView text = text_of_string(arguments[0].ref);
  bool negative = text.length > 0 && text.bytes[0] == '-';
  TRY(text.latin1 && text.length > negative && text.length - negative <= max_digits);
  int64_t value = 0;
  for (int32_t i = negative; i < text.length; i++) {
    TRY(text.bytes[i] >= '0' && text.bytes[i] <= '9');
    value = 10 * value + (text.bytes[i] - '0');
  }
  *out = negative ? -value : value;
  return true;
}

LEAF(parse_int) {
  int64_t value;
  TRY(parse(arguments, 9, &value));
  result->i = (int32_t)value;
  return true;
}

LEAF(parse_long) { return parse(arguments, 18, &result->j); }

LEAVES(integer, RELEASES(17, 25), "java/lang/Integer", {"reverseBytes", NULL, int_reverse_bytes},
       {"toString", "(I)Ljava/lang/String;", int_to_string}, {"parseInt", "(Ljava/lang/String;I)I", parse_int});
LEAVES(long, RELEASES(17, 25), "java/lang/Long", {"reverseBytes", NULL, long_reverse_bytes},
       {"toString", "(J)Ljava/lang/String;", long_to_string}, {"parseLong", "(Ljava/lang/String;I)J", parse_long});
LEAVES(float, RELEASES(17, 25), "java/lang/Float", {"floatToRawIntBits", NULL, same_32_bits},
       {"intBitsToFloat", NULL, same_32_bits});
LEAVES(double, RELEASES(17, 25), "java/lang/Double", {"doubleToRawLongBits", NULL, same_64_bits},
       {"longBitsToDouble", NULL, same_64_bits});

// ---- Math. These have one right answer, in C as in Java.

PURE_LEAF(square_root, d, sqrt(arguments[0].d))
PURE_LEAF(round_down, d, floor(arguments[0].d))
PURE_LEAF(round_up, d, ceil(arguments[0].d))
PURE_LEAF(round_to_even, d, rint(arguments[0].d))
PURE_LEAF(fused_double, d, fma(arguments[0].d, arguments[2].d, arguments[4].d))
PURE_LEAF(fused_float, f, fmaf(arguments[0].f, arguments[1].f, arguments[2].f))

// These may be off by up to an ulp, and need not agree with StrictMath; HotSpot replaces the same ones. The C
// library's results are nearly always the correctly rounded ones, and so nearly always HotSpot's.
PURE_LEAF(exponential, d, exp(arguments[0].d))
PURE_LEAF(logarithm, d, log(arguments[0].d))
PURE_LEAF(decimal_logarithm, d, (double)log10l(arguments[0].d)) // Plain log10 is less exact than the others.

// The C library reduces larger angles by a method that is off by many ulps near the multiples of pi/2.
static bool of_angle(double function(double), double radians, Slot *result) {
  TRY(fabs(radians) <= 1e8);
  result->d = function(radians);
  return true;
}

LEAF(sine) { return of_angle(sin, arguments[0].d, result); }
LEAF(cosine) { return of_angle(cos, arguments[0].d, result); }
LEAF(tangent) { return of_angle(tan, arguments[0].d, result); }

// C makes 1 of pow(1, NaN) and pow(1, infinity), where Java wants NaN, and NaN of a signalling NaN to the power 0,
// where Java wants 1. Squares and square roots are exact on HotSpot.
LEAF(power) {
  double base = arguments[0].d, exponent = arguments[2].d;
  TRY(isfinite(exponent));
  result->d = exponent == 0                 ? 1
              : exponent == 2               ? base * base
              : exponent == 0.5 && base > 0 ? sqrt(base)
                                            : pow(base, exponent);
  return true;
}

LEAVES(math, RELEASES(17, 25), "java/lang/Math", {"sqrt", NULL, square_root}, {"floor", NULL, round_down},
       {"ceil", NULL, round_up}, {"rint", NULL, round_to_even}, {"fma", "(DDD)D", fused_double},
       {"fma", "(FFF)F", fused_float}, {"sin", NULL, sine}, {"cos", NULL, cosine}, {"tan", NULL, tangent},
       {"exp", NULL, exponential}, {"log", NULL, logarithm}, {"log10", NULL, decimal_logarithm}, {"pow", NULL, power});
LEAVES(strict_math, RELEASES(17, 25), "java/lang/StrictMath", {"sqrt", NULL, square_root});
