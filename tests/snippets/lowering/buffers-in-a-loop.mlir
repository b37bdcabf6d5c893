// mlirplay 1
// targets: x86_64 wasm32
// opt_level: 0
// expect result: 600

// Without deallocation the 600 buffers of 4 MiB would exceed the memory limit.
func.func @count() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c600 = arith.constant 600 : index
  %one = arith.constant 1 : i32
  %zero = arith.constant 0 : i32
  %total = scf.for %i = %c0 to %c600 step %c1 iter_args(%so_far = %zero) -> i32 {
    %empty = tensor.empty() : tensor<1048576xi32>
    %marked = tensor.insert %one into %empty[%i] : tensor<1048576xi32>
    %at = arith.minui %i, %c600 : index
    %read = tensor.extract %marked[%at] : tensor<1048576xi32>
    %next = arith.addi %so_far, %read : i32
    scf.yield %next : i32
  }
  return %total : i32
}
