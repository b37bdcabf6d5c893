// mlirplay 1
// arg: [[1, 1], [0, 1000]]
// arg: 2x2xf32=0
// targets: all
// expect argument 1: [[0.5, 0.5], [0, 1]]

func.func @softmax(%x: memref<2x?xf32>, %y: memref<2x?xf32>) {
  linalg.softmax dimension(1) ins(%x : memref<2x?xf32>) outs(%y : memref<2x?xf32>)
  return
}
