// The functions that `vector.print` lowers to.

#include <inttypes.h>
#include <stdio.h>

#include "library.h"

static void print_i64(int64_t number) { printf("%" PRId64, number); }
static void print_u64(uint64_t number) { printf("%" PRIu64, number); }
static void print_f64(double number) { printf("%g", number); }
static void print_f32(float number) { print_f64(mlirplay_widen(number)); }

// These take the bits as an `i16`, whose register is undefined above bit 15.
static void print_f16(uint32_t bits) { print_f32(mlirplay_f16_to_float((uint16_t)bits)); }
static void print_bf16(uint32_t bits) { print_f32(mlirplay_bf16_to_float((uint16_t)bits)); }

static void print_string(const char *text) { fputs(text, stdout); }
static void print_open(void) { print_string("( "); }
static void print_close(void) { print_string(" )"); }
static void print_comma(void) { print_string(", "); }
static void print_newline(void) { print_string("\n"); }
static void print_flops(double flops) { fprintf(stderr, "%f GFLOPS\n", flops / 1e9); }

EXPORT_BOTH(printI64, print_i64);
EXPORT_BOTH(printU64, print_u64);
EXPORT_BOTH(printF64, print_f64);
EXPORT_BOTH(printF32, print_f32);
EXPORT_BOTH(printF16, print_f16);
EXPORT_BOTH(printBF16, print_bf16);
EXPORT_BOTH(printString, print_string);
EXPORT_BOTH(printOpen, print_open);
EXPORT_BOTH(printClose, print_close);
EXPORT_BOTH(printComma, print_comma);
EXPORT_BOTH(printNewline, print_newline);
EXPORT_BOTH(printFlops, print_flops);
