#include <stdint.h>
#include <stdio.h>

typedef struct {
  int32_t *allocated, *aligned;
  intptr_t offset, sizes[2], strides[2];
} Matrix;

intptr_t _mlir_ciface_rank_of(Matrix *m);

int main(void) {
  int32_t data[] = {1, 2, 3, 4, 5, 6};
  // There is nothing to free, so allocated is NULL.
  Matrix m = {NULL, data, 0, {2, 3}, {3, 1}};
  printf("rank %d\n", (int)_mlir_ciface_rank_of(&m));
}
