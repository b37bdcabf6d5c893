#include <stdint.h>
#include <stdio.h>

typedef struct {
  int32_t *allocated, *aligned;
  intptr_t offset, sizes[2], strides[2];
} Matrix;

int32_t _mlir_ciface_at(Matrix *, intptr_t, intptr_t);

static void show(Matrix m) {
  for (int i = 0; i < m.sizes[0]; i++) {
    for (int j = 0; j < m.sizes[1]; j++)
      printf("%3d", _mlir_ciface_at(&m, i, j));
    printf("\n");
  }
}

int main(void) {
  int32_t data[24];
  for (int i = 0; i < 24; i++) data[i] = i;

  puts("In elements:");
  show((Matrix){data, data, 0, {2, 3}, {3, 1}});
  puts("In bytes:");
  show((Matrix){data, data, 0, {2, 3}, {12, 4}});
}
