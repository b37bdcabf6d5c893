// mlirplay 1
// title: Calling from C
// description: A C program builds a descriptor, calls a kernel and frees its result.
// targets: all
// caller_language: c
// caller:
// | #include <stdint.h>
// | #include <stdio.h>
// | #include <stdlib.h>
// |
// | typedef struct {
// |   float *allocated, *aligned;
// |   intptr_t offset, sizes[1], strides[1];
// | } Vector;
// | typedef struct {
// |   float *allocated, *aligned;
// |   intptr_t offset, sizes[2], strides[2];
// | } Matrix;
// |
// | // The pointer to the result comes first.
// | void _mlir_ciface_row_sums(Vector *result, Matrix *m);
// |
// | int main(void) {
// |   float cells[6] = {1, 2, 3, 4, 5, 6};
// |   Matrix m = {cells, cells, 0, {2, 3}, {3, 1}};
// |   Vector sums;
// |   _mlir_ciface_row_sums(&sums, &m);
// |   for (int i = 0; i < sums.sizes[0]; i++) {
// |     // Try `allocated` here, and run again.
// |     float sum = sums.aligned[sums.offset + i * sums.strides[0]];
// |     printf("row %d: %g\n", i, sum);
// |   }
// |   free(sums.allocated);
// | }
// expect output:
// | row 0: 6
// | row 1: 15

// The attribute asks for a wrapper that takes pointers to descriptors.
func.func @row_sums(%m: tensor<2x3xf32>) -> tensor<2xf32>
    attributes {llvm.emit_c_interface} {
  %zeros = arith.constant dense<0.0> : tensor<2xf32>
  %sums = linalg.reduce { arith.addf }
      ins(%m : tensor<2x3xf32>) outs(%zeros : tensor<2xf32>) dimensions = [1]
  return %sums : tensor<2xf32>
}
