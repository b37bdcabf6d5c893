// mlirplay 1
// targets: all
// expect output: 0 2 -1

// Upstream's plain symbol takes one rank for both memrefs, which no lowering passes. Here it works.
memref.global "private" constant @a : memref<3xf32> = dense<[1.0, 2.0, 3.0]>
memref.global "private" constant @b : memref<3xf32> = dense<[1.0000001, 2.5, 4.0]>
memref.global "private" constant @c : memref<2xf32> = dense<[1.0, 2.0]>
func.func private @verifyMemRefF32(memref<*xf32>, memref<*xf32>) -> i64

func.func @main() {
  %a = memref.get_global @a : memref<3xf32>
  %any_a = memref.cast %a : memref<3xf32> to memref<*xf32>
  %b = memref.get_global @b : memref<3xf32>
  %any_b = memref.cast %b : memref<3xf32> to memref<*xf32>
  %c = memref.get_global @c : memref<2xf32>
  %any_c = memref.cast %c : memref<2xf32> to memref<*xf32>
  %same = call @verifyMemRefF32(%any_a, %any_a) : (memref<*xf32>, memref<*xf32>) -> i64
  vector.print %same : i64
  %differing = call @verifyMemRefF32(%any_a, %any_b) : (memref<*xf32>, memref<*xf32>) -> i64
  vector.print %differing : i64
  %misshapen = call @verifyMemRefF32(%any_a, %any_c) : (memref<*xf32>, memref<*xf32>) -> i64
  vector.print %misshapen : i64
  return
}
