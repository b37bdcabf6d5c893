#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// Lets the checker see what you free.
void *noted(void *block);
#define free(block) free(noted(block))

typedef struct {
  int32_t *allocated, *aligned;
  intptr_t offset, sizes[1], strides[1];
} Vector;

typedef struct {
  Vector a, b, c, d, e;
} Results;

void release(Results r) {
  free(r.a.allocated);
  free(r.b.allocated);
  free(r.c.allocated);
  free(r.d.allocated);
  free(r.e.allocated);
}

// The rest checks your answer. Leave it as it is.

void _mlir_ciface_five(Results *, Vector *);

static int freed;

void *noted(void *block) {
  freed += block != NULL;
  return block;
}

int main(void) {
  int32_t data[] = {1, 2, 3};
  Vector m = {data, data, 0, {3}, {1}};
  Results r;
  _mlir_ciface_five(&r, &m);
  release(r);
  printf("freed %d blocks, leaked %d\n", freed, 2 - freed);
}
