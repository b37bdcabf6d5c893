#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  float *allocated, *aligned;
  intptr_t offset, sizes[2], strides[2];
} Matrix;

// The first parameter receives the result.
void _mlir_ciface_softmax(Matrix *result, Matrix *x);

int main(void) {
  float data[] = {1, 1, 2, 1, 3, 1};
  Matrix x = {data, data, 0, {3, 2}, {2, 1}}, r;
  _mlir_ciface_softmax(&r, &x);

  puts("aligned  allocated");
  for (int i = 0; i < 6; i++) {
    float right = r.aligned[r.offset + i];
    float wrong = r.allocated[i];
    printf("%7.4f  %9.4f\n", right, wrong);
  }
  free(r.allocated);
}
