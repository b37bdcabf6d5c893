#include <stdint.h>
#include <stdio.h>

typedef struct {
  int64_t *allocated, *aligned;
  intptr_t offset, sizes[1], strides[1];
} Vector;

int64_t _mlir_ciface_pick(Vector *m, intptr_t i);

// What the ExecutionEngine adds.
void packed(void **slots) {
  Vector *m = *(Vector **)slots[0];
  intptr_t i = *(intptr_t *)slots[1];
  *(int64_t *)slots[2] = _mlir_ciface_pick(m, i);
}

int main(void) {
  int64_t data[] = {10, 20, 30, 40, 50}, result;
  Vector m = {data, data, 0, {5}, {1}};
  intptr_t i = 2;

  void *slots[] = {&m, &i, &result};
  packed(slots);
  printf("%d\n", (int)result);
}
