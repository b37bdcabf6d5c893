// mlirplay 1
// caller: @exercise.c
// targets: all aarch64
// expect output:
// | 20 30 40
// | 40 50 60

!three = memref<3xi32, strided<[1], offset: ?>>

memref.global "private" constant @all : memref<6xi32>
    = dense<[10, 20, 30, 40, 50, 60]>

// Three of those numbers, in fresh memory.
func.func @three_from(%first: index) -> !three
    attributes {llvm.emit_c_interface} {
  %all = memref.get_global @all : memref<6xi32>
  %copy = memref.alloc() {alignment = 64} : memref<6xi32>
  memref.copy %all, %copy : memref<6xi32> to memref<6xi32>
  %view = memref.subview %copy[%first] [3] [1]
      : memref<6xi32> to !three
  return %view : !three
}
