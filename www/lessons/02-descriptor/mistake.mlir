// mlirplay 1
// arg: iota
// targets: all aarch64
// checked: false
// expect result: [[0, 1, 2], [3, 4, 5]]
// expect result: [[0, 4, 8], [12, 16, 20]]

!in_elements = memref<2x3xi32, strided<[3, 1]>>
!in_bytes = memref<2x3xi32, strided<[12, 4]>>

// reinterpret_cast writes a new descriptor
// for the same memory.
func.func @both(%data: memref<24xi32>)
    -> (!in_elements, !in_bytes) {
  %right = memref.reinterpret_cast %data to
      offset: [0], sizes: [2, 3], strides: [3, 1]
      : memref<24xi32> to !in_elements
  %wrong = memref.reinterpret_cast %data to
      offset: [0], sizes: [2, 3], strides: [12, 4]
      : memref<24xi32> to !in_bytes
  return %right, %wrong : !in_elements, !in_bytes
}
