#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int32_t *allocated, *aligned;
  intptr_t offset, sizes[1], strides[1];
} Vector;

int32_t element(Vector v, int i) {
  return v.aligned[v.offset + i];
}

// The rest checks your answer. Leave it as it is.

void _mlir_ciface_three_from(Vector *, intptr_t);

int main(void) {
  for (int first = 1; first <= 3; first += 2) {
    Vector v;
    _mlir_ciface_three_from(&v, first);
    for (int i = 0; i < 3; i++)
      printf("%3d", element(v, i));
    printf("\n");
    free(v.allocated);
  }
}
