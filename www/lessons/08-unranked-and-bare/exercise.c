#include <stdint.h>
#include <stdio.h>

typedef struct {
  int32_t *allocated, *aligned;
  intptr_t offset, sizes[1], strides[1];
} Vector;

int32_t sum(Vector *m);

// v shows four adjacent numbers.
int32_t total(Vector v) {
  return sum(&v);
}

// The rest checks your answer. Leave it as it is.

int main(void) {
  int32_t block[] = {0, 0, 1, 2, 3, 4, 700, 800, 900, 1000};
  Vector first = {block, block + 2, 0, {4}, {1}};
  Vector last = {block, block + 2, 4, {4}, {1}};
  printf("%d\n", total(first));
  printf("%d\n", total(last));
}
