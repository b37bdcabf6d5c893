// The program that a waiting QEMU calls, so that it has translated what most programs need.

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
  float *allocated, *aligned;
  long offset, size, stride;
} Vector;

void *__wrap_malloc(size_t size);
void __wrap_free(void *block);
void printMemrefF32(long rank, const Vector *descriptor);

void mlirplay_init(void) {}
void mlirplay_fini(void) {}

void mlirplay_call(const Vector *argument, Vector *result) {
  size_t bytes = argument->size * sizeof(float);
  __wrap_free(memset(__wrap_malloc(20 * bytes), 0, 20 * bytes));
  *result = *argument;
  result->allocated = result->aligned = memcpy(__wrap_malloc(bytes), argument->aligned, bytes);
  printf("%g, %zu\n", expf(result->aligned[0]), bytes);
  printMemrefF32(1, result);
}
