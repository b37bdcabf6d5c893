// mlirplay 1
// targets: all
// expect status: crashed
// expect line: 2

func.func @twice(%m: memref<2xi32>) {
  %a, %b = memref.distinct_objects %m, %m : memref<2xi32>, memref<2xi32>
  return
}
