// Output and unreadable memory on wasm32, where the host catches crashes.

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core.h"
#include "library.h"

#define HOST(name) __attribute__((import_module("mlirplay"), import_name(name)))

enum { PAGE_BYTES = 1 << 16, NULL_BYTES = 1024 };

HOST("flush") void host_flush(void);
HOST("mute") void host_mute(bool muted);

static bool failed;

// The host buffers instead, where a trap or a timeout cannot lose anything.
void mlirplay_prepare(void) { setvbuf(stdout, NULL, _IONBF, 0); }

void mlirplay_flush(void) {
  fflush(stdout);
  host_flush();
}

void mlirplay_mute(bool muted) { host_mute(muted); }

bool mlirplay_try(void (*action)(void *context), void *context) {
  failed = false;
  action(context);
  return !failed;
}

void mlirplay_copy(void *to, uintptr_t from, size_t length) {
  failed |= from < NULL_BYTES || (Word)from + length > (Word)__builtin_wasm_memory_size(0) * PAGE_BYTES;
  if (failed)
    memset(to, 0, length);
  else
    memcpy(to, (const void *)from, length);
}

// Room for a program's globals, which the host places.
void *mlirplay_allocate_globals(size_t size, size_t alignment) {
  return (void *)(((uintptr_t)mlirplay_scratch((Word)size + alignment) + alignment - 1) & -alignment);
}

// wasi-libc's own give a number, and not NaN, for some arguments below -2.
LIBRARY double acosh(double x) {
  if (x < 1)
    return NAN;
  return x < 0x1p26 ? log1p(x - 1 + sqrt((x - 1) * (x + 1))) : log(x) + M_LN2;
}

LIBRARY float acoshf(float x) { return (float)acosh(x); }

// wasi-libc's own rounds twice. Here an inexact sum becomes its odd neighbour, which is never a tie between floats.
LIBRARY float fmaf(float x, float y, float z) {
  double product = (double)x * y, sum = product + z, part = sum - product;
  double error = (product - (sum - part)) + (z - part);
  if (islessgreater(error, 0))
    sum = BIT_CAST(double, (BIT_CAST(uint64_t, sum) - ((error < 0) != (sum < 0))) | 1);
  return (float)sum;
}

// wasi-libc lacks it. The rounding mode is always to nearest.
LIBRARY long double roundevenl(long double x) { return rintl(x); }

// Debian builds compiler-rt with a stack protector, which its wasi-libc does not support.
LIBRARY uintptr_t __stack_chk_guard;
LIBRARY void __stack_chk_fail(void) { __builtin_trap(); }
