#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int32_t *allocated, *aligned;
  intptr_t offset, sizes[2], strides[2];
} Matrix;

Matrix corners(Matrix m) {
  Matrix view = m;
  view.sizes[0] = 2;
  view.sizes[1] = 2;
  return view;
}

// The rest checks your answer. Leave it as it is.

int32_t _mlir_ciface_at(Matrix *, intptr_t, intptr_t);

static void show(Matrix m) {
  for (int i = 0; i < m.sizes[0]; i++) {
    for (int j = 0; j < m.sizes[1]; j++)
      printf("%3d", _mlir_ciface_at(&m, i, j));
    printf("\n");
  }
}

int main(void) {
  int32_t data[] = {11, 12, 13, 14,
                    21, 22, 23, 24,
                    31, 32, 33, 34};
  Matrix whole = {data, data, 0, {3, 4}, {4, 1}};
  // The last three columns, transposed.
  Matrix part = {data, data, 1, {3, 3}, {1, 4}};
  Matrix a = corners(whole), b = corners(part);

  // A view shows this later store, and a copy does not.
  data[11] = 0;
  show(a);
  puts("and");
  show(b);
}
