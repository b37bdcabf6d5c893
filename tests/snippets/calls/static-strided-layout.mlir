// mlirplay 1
// arg: [[1, 2], [3, 4]]
// targets: all
// expect result: [1, 0, 0, 3, 2]

// A list is laid out as the type demands, with zeros in the gaps.
!spread = memref<2x2xi32, strided<[3, 4], offset: 2>>
!memory = memref<5xi32, strided<[1], offset: 2>>
func.func @memory(%m: !spread) -> !memory {
  %flat = memref.reinterpret_cast %m to offset: [2], sizes: [5], strides: [1] : !spread to !memory
  return %flat : !memory
}
