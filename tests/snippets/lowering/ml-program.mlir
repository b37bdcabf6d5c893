// mlirplay 1
// targets: all
// arg: 5
// expect result: 12

ml_program.global private mutable @count(dense<7> : tensor<i32>) : tensor<i32>
func.func @add(%x: tensor<i32>) -> tensor<i32> {
  %old = ml_program.global_load @count : tensor<i32>
  %new = arith.addi %old, %x : tensor<i32>
  ml_program.global_store @count = %new : tensor<i32>
  %r = ml_program.global_load @count : tensor<i32>
  return %r : tensor<i32>
}
