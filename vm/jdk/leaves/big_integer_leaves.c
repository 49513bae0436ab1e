// The inner loops of BigInteger. A magnitude is an int[] of unsigned 32-bit digits, the most significant first.
#include "vm/jdk/leaves/leaf_support.h"

typedef uint32_t Digit;

static Digit *digits(GcRef array) { return gc_array_elements(array); }

// Adds `factor` times the `count` digits of `from` to those of `to`, and returns the carry.
static Digit multiply_add(Digit *to, const Digit *from, int32_t count, Digit factor) {
  uint64_t carry = 0;
  for (int32_t i = count - 1; i >= 0; i--) {
    carry += (uint64_t)from[i] * factor + to[i];
    to[i] = (Digit)carry;
    carry >>= 32;
  }
  return (Digit)carry;
}

// `product` is used if it is long enough, as the JDK does.
static bool multiply(GcRef x, int32_t x_count, GcRef y, int32_t y_count, GcRef product, Slot *result) {
  TRY(array_has_range(x, 0, x_count) && array_has_range(y, 0, y_count) && product != x && product != y);
  if (!array_has_range(product, x_count, y_count))
    product = leaf_try_new_array(class_of(x), x_count + y_count);
  TRY(product != GC_NULL);
  Digit *z = digits(product);
  memset(z + x_count, 0, y_count * sizeof *z);
  for (int32_t i = x_count - 1; i >= 0; i--)
    z[i] = multiply_add(z + i + 1, digits(y), y_count, digits(x)[i]);
  return leaf_return_new(result, product);
}

// implMultiplyToLen(int[] x, int xCount, int[] y, int yCount, int[] product)
LEAF(multiply_to_length) {
  return multiply(arguments[0].ref, arguments[1].i, arguments[2].ref, arguments[3].i, arguments[4].ref, result);
}

// implSquareToLen(int[] x, int count, int[] product, int productCount)
LEAF(square_to_length) {
  return multiply(arguments[0].ref, arguments[1].i, arguments[0].ref, arguments[1].i, arguments[2].ref, result);
}

// mulAdd(int[] to, int[] from, int offset, int count, int factor), where `offset` counts from the end of `to`.
LEAF(multiply_add_leaf) {
  GcRef to = arguments[0].ref, from = arguments[1].ref;
  int32_t offset = arguments[2].i, count = arguments[3].i;
  TRY(array_has_range(to, offset, count) && array_has_range(from, 0, count));
  result->i =
      (int32_t)multiply_add(digits(to) + gc_array_length(to) - offset - count, digits(from), count, arguments[4].i);
  return true;
}

// multiplyByInt(int[] x, int factor, int sign) makes the BigInteger too. Neither number is zero, and the product is far
// from BigInteger's limit, since it fits in an allocation buffer.
LEAF(multiply_by_digit) {
  GcRef x = arguments[0].ref;
  int32_t count = gc_array_length(x);
  GcRef product = leaf_try_new_array(class_of(x), count + 1);
  TRY(product != GC_NULL);
  digits(product)[0] = multiply_add(digits(product) + 1, digits(x), count, arguments[1].i);
  if (digits(product)[0] == 0) {
    GcRef shorter = leaf_try_new_array(class_of(x), count);
    TRY(shorter != GC_NULL);
    memcpy(digits(shorter), digits(product) + 1, count * sizeof(Digit));
    product = shorter;
  }
  GcRef number = leaf_try_new(jdk_loaded_class(JDK_BIG_INTEGER));
  if (number != GC_NULL) {
    field_set_int((Handle){&number}, JDK_BIG_INTEGER_SIGN, arguments[2].i);
    field_set_reference((Handle){&number}, JDK_BIG_INTEGER_MAGNITUDE, (Handle){&product});
    atomic_thread_fence(memory_order_release);
  }
  return leaf_return_new(result, number);
}

// Stores `longer` plus or minus `shorter` in `out`, which is as long as `longer`. Returns the carry or the borrow.
static bool combine(Digit *out, GcRef longer, int64_t sign, GcRef shorter) {
  int64_t carry = 0;
  for (int32_t i = gc_array_length(longer) - 1, j = gc_array_length(shorter) - 1; i >= 0; i--, j--) {
    carry += digits(longer)[i] + (j >= 0 ? sign * digits(shorter)[j] : 0);
    out[i] = (Digit)carry;
    carry >>= 32;
  }
  return carry != 0;
}

// add(int[] x, int[] y)
LEAF(add) {
  bool in_order = gc_array_length(arguments[0].ref) >= gc_array_length(arguments[1].ref);
  GcRef longer = arguments[!in_order].ref, shorter = arguments[in_order].ref;
  int32_t count = gc_array_length(longer);
  GcRef sum = leaf_try_new_array(class_of(longer), count);
  if (sum == GC_NULL || !combine(digits(sum), longer, 1, shorter))
    return leaf_return_new(result, sum);
  GcRef extended = leaf_try_new_array(class_of(longer), count + 1);
  if (extended != GC_NULL) {
    digits(extended)[0] = 1;
    memcpy(digits(extended) + 1, digits(sum), count * sizeof(Digit));
  }
  return leaf_return_new(result, extended);
}

// subtract(int[] big, int[] little)
LEAF(subtract) {
  GcRef big = arguments[0].ref, difference = leaf_try_new_array(class_of(big), gc_array_length(big));
  if (difference != GC_NULL)
    combine(digits(difference), big, -1, arguments[1].ref);
  return leaf_return_new(result, difference);
}

// ---- Montgomery's multiplication, on words of two digits, the least significant first

typedef unsigned __int128 DoubleWord;

enum { MAX_WORDS = 256 }; // The JDK does not ask for more.

static bool read_words(GcRef array, int32_t count, uint64_t *words) {
  TRY(array_has_range(array, 0, 2 * (int64_t)count));
  for (const Digit *from = digits(array); count-- > 0; from += 2)
    words[count] = (uint64_t)from[0] << 32 | from[1];
  return true;
}

// Gives a * b / 2^(64 * count) modulo `modulus`. Each round adds a word's product, and the multiple of the modulus that
// clears the lowest word, which it then drops. `inverse` times the modulus is -1 in that word.
static bool montgomery(GcRef x, GcRef y, const Slot *rest, Slot *result) {
  int32_t count = rest[1].i / 2;
  uint64_t inverse = rest[2].bits, a[MAX_WORDS], b[MAX_WORDS], modulus[MAX_WORDS], sum[MAX_WORDS], top = 0;
  TRY(count > 0 && count <= MAX_WORDS && rest[1].i % 2 == 0 && read_words(x, count, a) && read_words(y, count, b) &&
      read_words(rest[0].ref, count, modulus) && array_has_range(rest[4].ref, 0, rest[1].i));
  memset(sum, 0, count * sizeof *sum);
  for (int32_t i = 0; i < count; i++) {
    DoubleWord product = (DoubleWord)a[0] * b[i] + sum[0];
    uint64_t factor = (uint64_t)product * inverse;
    DoubleWord reduced = (DoubleWord)modulus[0] * factor + (uint64_t)product;
    for (int32_t j = 1; j < count; j++) {
      product = (DoubleWord)a[j] * b[i] + sum[j] + (uint64_t)(product >> 64);
      reduced = (DoubleWord)modulus[j] * factor + (uint64_t)product + (uint64_t)(reduced >> 64);
      sum[j - 1] = (uint64_t)reduced;
    }
    DoubleWord last = (product >> 64) + (reduced >> 64) + top;
    sum[count - 1] = (uint64_t)last;
    top = (uint64_t)(last >> 64);
  }
  uint64_t borrow = 0; // The sum is less than twice the modulus.
  for (int32_t j = 0; j < count; j++) {
    DoubleWord difference = (DoubleWord)sum[j] - modulus[j] - borrow;
    a[j] = (uint64_t)difference;
    borrow = (uint64_t)(difference >> 64) & 1;
  }
  const uint64_t *words = top >= borrow ? a : sum;
  for (Digit *to = digits(rest[4].ref); count-- > 0; to += 2) {
    to[0] = (Digit)(words[count] >> 32);
    to[1] = (Digit)words[count];
  }
  result->ref = rest[4].ref;
  return true;
}

// The factors are followed by (int[] modulus, int length, long inverse, int[] product).
LEAF(montgomery_multiply) { return montgomery(arguments[0].ref, arguments[1].ref, arguments + 2, result); }
LEAF(montgomery_square) { return montgomery(arguments[0].ref, arguments[0].ref, arguments + 1, result); }

LEAVES(big_integer, RELEASES(17, 25), "java/math/BigInteger", {"implMultiplyToLen", "([II[II[I)[I", multiply_to_length},
       {"implSquareToLen", "([II[II)[I", square_to_length}, {"mulAdd", "([I[IIII)I", multiply_add_leaf},
       {"multiplyByInt", "([III)Ljava/math/BigInteger;", multiply_by_digit}, {"add", "([I[I)[I", add},
       {"subtract", "([I[I)[I", subtract}, {"implMontgomeryMultiply", "([I[I[IIJ[I)[I", montgomery_multiply},
       {"implMontgomerySquare", "([I[IIJ[I)[I", montgomery_square});

// The step of long division: mulsub(int[] to, int[] from, int factor, int count, int offset) subtracts `factor` times
// `from` from the digits of `to` that follow `offset`, and gives the borrow. Slot 0 holds the receiver.
LEAF(multiply_subtract) {
  int32_t count = arguments[4].i;
  int64_t start = (int64_t)arguments[5].i + 1;
  TRY(array_has_range(arguments[1].ref, start, count) && array_has_range(arguments[2].ref, 0, count));
  Digit *to = digits(arguments[1].ref) + start;
  uint64_t borrow = 0;
  for (int32_t i = count - 1; i >= 0; i--) {
    uint64_t product = (uint64_t)digits(arguments[2].ref)[i] * (Digit)arguments[3].i + borrow;
    borrow = (product >> 32) + (to[i] < (Digit)product);
    to[i] -= (Digit)product;
  }
  result->i = (int32_t)borrow;
  return true;
}

LEAVES(mutable, RELEASES(17, 25), "java/math/MutableBigInteger", {"mulsub", "([I[IIII)I", multiply_subtract});
