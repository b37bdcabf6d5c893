#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int32_t *allocated, *aligned;
  intptr_t offset, sizes[2], strides[2];
} Matrix;

// data holds the first column, then the second,
// and so on.
Matrix as_matrix(int32_t *data, int rows, int columns) {
  return (Matrix){
      .allocated = data,
      .aligned = data,
      .offset = 0,
      .sizes = {rows, columns},
      .strides = {1, rows},
  };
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
  int32_t data[] = {11, 21, 12, 22, 13, 23};
  Matrix wide = as_matrix(data, 2, 3);
  Matrix tall = as_matrix(data, 3, 2);

  // A view shows this later store, and a copy does not.
  data[5] = 0;
  show(wide);
  puts("and");
  show(tall);
}
