// The f16 and bf16 conversions that LLVM calls on machines without instructions for them.

#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "library.h"

// LLVM passes these types in float registers where the machine has a convention for that.
#ifdef __wasm__
typedef uint16_t Float16;
typedef uint16_t BFloat16;
#else
typedef _Float16 Float16;
typedef __bf16 BFloat16;
#endif

#ifdef __x86_64__
typedef __float128 Float128;
#else
typedef long double Float128;
#endif

enum { F16_FRACTION = 10, BF16_FRACTION = 7, F64_FRACTION = 52, F64_BIAS = 1023 };

double mlirplay_widen(float number) { return copysign(number, signbit(number) ? -1.0 : 1.0); }

float mlirplay_bf16_to_float(uint16_t bits) { return BIT_CAST(float, (uint32_t)bits << 16); }

float mlirplay_f16_to_float(uint16_t bits) {
  uint32_t sign = (uint32_t)(bits & 0x8000) << 16;
  uint32_t shifted = (uint32_t)(bits & 0x7fff) << 13;
  if ((bits & 0x7c00) == 0x7c00)
    return BIT_CAST(float, sign | 0x7f800000 | shifted);
  // Scaling by the difference of the biases also normalises a subnormal.
  return BIT_CAST(float, sign | shifted) * 0x1p112f;
}

// Rounds to the nearest 16-bit float with that many fraction bits, ties to even.
static uint16_t narrow(double number, int fraction_bits) {
  uint64_t bits = BIT_CAST(uint64_t, number);
  uint16_t sign = (bits >> 48) & 0x8000;
  uint16_t infinity = 0x7fff >> fraction_bits << fraction_bits;
  uint64_t fraction = bits & ((1ull << F64_FRACTION) - 1);
  int dropped = F64_FRACTION - fraction_bits;
  if (isnan(number))
    return sign | infinity | 1 << (fraction_bits - 1) | fraction >> dropped;

  int bias = (1 << (14 - fraction_bits)) - 1;
  int exponent = (int)(bits >> F64_FRACTION & 0x7ff) - F64_BIAS + bias;
  if (exponent < 1) {
    dropped += 1 - exponent;
    exponent = 1;
  }
  if (dropped > F64_FRACTION + 1)
    return sign;
  uint64_t significand = fraction | 1ull << F64_FRACTION;
  uint64_t rounded = (significand + (1ull << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped;
  // The significand's leading one, and any carry out of it, add to the exponent.
  uint64_t magnitude = ((uint64_t)(exponent - 1) << fraction_bits) + rounded;
  return sign | (magnitude < infinity ? magnitude : infinity);
}

// Rounds to odd, after which a second rounding gives what a single one would have.
static double narrow_to_odd(Float128 number) {
  double nearest = (double)number;
  if (!isfinite(nearest) || (Float128)nearest == number)
    return nearest;
  bool away_from_zero = number < 0 ? nearest < number : nearest > number;
  return BIT_CAST(double, (BIT_CAST(uint64_t, nearest) - away_from_zero) | 1);
}

static float from_f16(Float16 number) { return mlirplay_f16_to_float(BIT_CAST(uint16_t, number)); }
static Float16 to_f16(double number) { return BIT_CAST(Float16, narrow(number, F16_FRACTION)); }
static BFloat16 to_bf16(double number) { return BIT_CAST(BFloat16, narrow(number, BF16_FRACTION)); }

LIBRARY float __extendhfsf2(Float16 number) { return from_f16(number); }
LIBRARY double __extendhfdf2(Float16 number) { return mlirplay_widen(from_f16(number)); }
LIBRARY Float128 __extendhftf2(Float16 number) { return mlirplay_widen(from_f16(number)); }
LIBRARY float __extendbfsf2(BFloat16 number) { return mlirplay_bf16_to_float(BIT_CAST(uint16_t, number)); }
LIBRARY Float16 __truncsfhf2(float number) { return to_f16(mlirplay_widen(number)); }
LIBRARY Float16 __truncdfhf2(double number) { return to_f16(number); }
LIBRARY Float16 __trunctfhf2(Float128 number) { return to_f16(narrow_to_odd(number)); }
LIBRARY BFloat16 __truncsfbf2(float number) { return to_bf16(mlirplay_widen(number)); }
LIBRARY BFloat16 __truncdfbf2(double number) { return to_bf16(number); }
LIBRARY BFloat16 __trunctfbf2(Float128 number) { return to_bf16(narrow_to_odd(number)); }

// An integer that a double cannot hold exactly overflows an f16 anyway.
LIBRARY Float16 __floattihf(__int128 number) { return to_f16((double)number); }
LIBRARY Float16 __floatuntihf(unsigned __int128 number) { return to_f16((double)number); }
LIBRARY __int128 __fixhfti(Float16 number) { return (int32_t)from_f16(number); }
LIBRARY unsigned __int128 __fixunshfti(Float16 number) { return (uint32_t)from_f16(number); }
