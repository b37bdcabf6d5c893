// mlirplay 1
// arg: [[1,2,3],[4,5,6]]
// arg: 1
// arg: 2
// targets: all
// expect result: 6

// One rank-2 memref is seven parameters, and scalars follow them.
func.func @at(%m: memref<?x?xf64>, %i: index, %j: index) -> f64 {
  %v = memref.load %m[%i, %j] : memref<?x?xf64>
  return %v : f64
}
