// A library that a waiting QEMU loads and calls, so that it has translated what most programs need.

#include <math.h>
#include <stdio.h>
#include <string.h>

void *__wrap_malloc(size_t size);
void __wrap_free(void *block);

static volatile size_t length = 200;

void exercise(void) {
  float *numbers = memset(__wrap_malloc(2 * length), 0, 2 * length);
  memcpy((char *)numbers + length, numbers, length);
  printf("%g, %d\n", expf(numbers[0] + 1), (int)length);
  fputs("( ", stdout);
  puts(")");
  __wrap_free(numbers);
}
