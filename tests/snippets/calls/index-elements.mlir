// mlirplay 1
// arg: [2, 0, -1]
// targets: all
// expect result: 1
// expect argument 0: [2, 0, -1]

// The elements have the target's width, in vector loads too.
func.func @sum(%m: memref<3xindex>) -> index {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<3xindex>, vector<3xindex>
  %sum = vector.reduction <add>, %v : vector<3xindex> into index
  return %sum : index
}
