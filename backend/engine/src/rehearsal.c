// A waiting clang translates this, to take the page faults that most callers would.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  float *allocated, *aligned;
  intptr_t offset, sizes[1], strides[1];
} Vector;

void _mlir_ciface_f(Vector *result, Vector *x, float by);

int main(void) {
  float data[] = {1, 2, 3};
  Vector x = {data, data, 0, {3}, {1}}, result;
  _mlir_ciface_f(&result, &x, 2);
  for (intptr_t at = 0; at < result.sizes[0]; at++)
    printf("%g\n", result.aligned[result.offset + at]);
  free(result.allocated);
}
