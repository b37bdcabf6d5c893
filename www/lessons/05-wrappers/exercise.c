#include <stdint.h>
#include <stdio.h>

typedef struct {
  int64_t *allocated, *aligned;
  intptr_t offset, sizes[1], strides[1];
} Vector;

void packed(void **slots);

int64_t invoke(Vector m, intptr_t i) {
  int64_t result;
  void *slots[] = {&m, &i, &result};
  packed(slots);
  return result;
}

// The rest checks your answer. Leave it as it is.

int64_t _mlir_ciface_pick(Vector *m, intptr_t i);
static int calls;

// What the ExecutionEngine adds.
void packed(void **slots) {
  Vector *m = *(Vector **)slots[0];
  intptr_t i = *(intptr_t *)slots[1];
  *(int64_t *)slots[2] = _mlir_ciface_pick(m, i);
  calls++;
}

int main(void) {
  int64_t data[] = {10, 20, 30, 40, 50};
  Vector m = {data, data, 0, {5}, {1}};
  for (int i = 2; i <= 4; i += 2) {
    int x = invoke(m, i);
    printf("packed call %d gave %d\n", calls, x);
  }
}
