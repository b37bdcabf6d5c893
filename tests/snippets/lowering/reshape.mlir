// mlirplay 1
// targets: all
// arg: iota
// arg: [3, 2]
// expect result: [[0, 1], [2, 3], [4, 5]]
// expect result: [[0, 1], [2, 3], [4, 5]]

func.func @reshape(%m: memref<2x3xf32>, %sizes: memref<2xindex>) -> (memref<?x?xf32>, memref<*xf32>) {
  %any = memref.cast %m : memref<2x3xf32> to memref<*xf32>
  %any_sizes = memref.cast %sizes : memref<2xindex> to memref<?xindex>
  %ranked = memref.reshape %any(%sizes) : (memref<*xf32>, memref<2xindex>) -> memref<?x?xf32>
  %unranked = memref.reshape %any(%any_sizes) : (memref<*xf32>, memref<?xindex>) -> memref<*xf32>
  return %ranked, %unranked : memref<?x?xf32>, memref<*xf32>
}
