// mlirplay 1
// arg: view([10, 11, 12, 13, 14, 15, 16, 17], offset=1, sizes=[2, 2], strides=[4, 2])
// targets: all aarch64
// views: convention
// expect result: [[11, 13], [15, 17]]

!any_view = memref<?x?xi32, strided<[?, ?], offset: ?>>

// Copies what the view shows into a buffer of its own.
func.func @gather(%view: !any_view) -> memref<?x?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %view, %c0 : !any_view
  %columns = memref.dim %view, %c1 : !any_view
  %copy = memref.alloc(%rows, %columns) : memref<?x?xi32>
  linalg.copy ins(%view : !any_view)
              outs(%copy : memref<?x?xi32>)
  return %copy : memref<?x?xi32>
}
