#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  int32_t *allocated, *aligned;
  intptr_t offset, sizes[1], strides[1];
} Vector;

typedef struct {
  Vector square, cube;
} Results;

void _mlir_ciface_powers(Results *results, Vector *x);

// Fills square and cube, each of two numbers.
void compute(Vector x, int32_t *square, int32_t *cube) {
  Results r;
  _mlir_ciface_powers(&r, &x);
  memcpy(square, r.square.aligned, 2 * sizeof *square);
  memcpy(cube, r.cube.aligned, 2 * sizeof *cube);
  free(r.square.allocated);
  free(r.cube.allocated);
}

// The rest checks your answer. Leave it as it is.

int main(void) {
  int32_t x[] = {2, 5}, square[2] = {0}, cube[2] = {0};
  compute((Vector){x, x, 0, {2}, {1}}, square, cube);
  for (int i = 0; i < 2; i++)
    printf("%d: %d %d\n", x[i], square[i], cube[i]);
}
