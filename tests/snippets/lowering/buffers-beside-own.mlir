// mlirplay 1
// targets: x86_64 wasm32
// opt_level: 0
// arg: [0, 0]
// expect result: [600, 1200]
// expect result: 600
// expect argument 0: [600, 1200]

// Without deallocation, the 1800 buffers of 4 MiB would exceed the memory limit. Yet a returned view must stay a view,
// and the program's own buffer its own.
!big = tensor<1048576xi32>
func.func @cell(%m: memref<2xi32>, %i: index) -> memref<i32, strided<[], offset: ?>> {
  %view = memref.subview %m[%i] [1] [1] : memref<2xi32> to memref<i32, strided<[], offset: ?>>
  return %view : memref<i32, strided<[], offset: ?>>
}
func.func @fresh(%x: i32) -> (!big, !big) {
  %c0 = arith.constant 0 : index
  %empty = tensor.empty() : !big
  %t = tensor.insert %x into %empty[%c0] : !big
  return %t, %t : !big, !big
}
func.func @main(%m: memref<2xi32>) -> (memref<2xi32>, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c600 = arith.constant 600 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %own = memref.alloc() : memref<i32>
  %start:2 = call @fresh(%zero) : (i32) -> (!big, !big)
  %last = scf.for %i = %c0 to %c600 step %c1 iter_args(%carried = %start#0) -> !big {
    %before = tensor.extract %carried[%c0] : !big
    %count = arith.addi %before, %one : i32
    %next:2 = func.call @fresh(%count) : (i32) -> (!big, !big)
    %again = tensor.extract %next#1[%c0] : !big
    %twice = arith.addi %again, %count : i32
    %first = func.call @cell(%m, %c0) : (memref<2xi32>, index) -> memref<i32, strided<[], offset: ?>>
    %second = func.call @cell(%m, %c1) : (memref<2xi32>, index) -> memref<i32, strided<[], offset: ?>>
    memref.store %count, %first[] : memref<i32, strided<[], offset: ?>>
    memref.store %twice, %second[] : memref<i32, strided<[], offset: ?>>
    memref.store %count, %own[] : memref<i32>
    scf.yield %next#0 : !big
  }
  %r = tensor.extract %last[%c0] : !big
  memref.dealloc %own : memref<i32>
  return %m, %r : memref<2xi32>, i32
}
