#include <stdint.h>
#include <stdio.h>

void _mlir_ciface_divide(int64_t *quotient,
                         int64_t *rest);

int main(void) {
  // Each has a spare cell, to show what lands there.
  int64_t q[2] = {-1, -1}, r[2] = {-1, -1};
  _mlir_ciface_divide(&q[0], &r[0]);

  printf("quotient: %2d %2d\n", (int)q[0], (int)q[1]);
  printf("rest:     %2d %2d\n", (int)r[0], (int)r[1]);
}
