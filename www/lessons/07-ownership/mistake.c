#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int32_t *allocated, *aligned;
  intptr_t offset, sizes[1], strides[1];
} Vector;

void _mlir_ciface_primes(Vector *result);

int main(void) {
  Vector r;
  _mlir_ciface_primes(&r);
  printf("the third prime is %d\n", r.aligned[2]);
  printf("allocated is %p\n", (void *)r.allocated);
  fflush(stdout);
  free(r.allocated);
}
