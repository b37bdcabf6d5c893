#include <stdint.h>
#include <stdio.h>

typedef struct {
  int32_t *allocated, *aligned;
  intptr_t offset, sizes[2], strides[2];
} Matrix;

int32_t _mlir_ciface_careful(Matrix *);
int32_t _mlir_ciface_trusting(Matrix *);
int32_t _mlir_ciface_half_trusting(Matrix *);

int main(void) {
  int32_t data[] = {10, 11, 12, 13, 14, 15, 16, 17};
  Matrix view = {data, data, 1, {2, 2}, {4, 2}};

  int x = _mlir_ciface_careful(&view);
  printf("careful:       %d\n", x);
  x = _mlir_ciface_trusting(&view);
  printf("trusting:      %d\n", x);
  x = _mlir_ciface_half_trusting(&view);
  printf("half_trusting: %d\n", x);
}
