#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  float *allocated, *aligned;
  intptr_t offset, sizes[1], strides[1];
} Vector;

void _mlir_ciface_filled(Vector *result, float x);

int main(void) {
  Vector r[8];
  int count = 0;
  printf("Gaps in bytes:");
  for (int i = 0; i < 8; i++) {
    _mlir_ciface_filled(&r[i], 1);
    uintptr_t from = (uintptr_t)r[i].allocated;
    uintptr_t to = (uintptr_t)r[i].aligned;
    printf(" %d", (int)(to - from));
    count += to % 64 == 0;
  }
  printf("\n%d of 8 are aligned to 64 bytes\n", count);
  for (int i = 0; i < 8; i++) free(r[i].allocated);
}
