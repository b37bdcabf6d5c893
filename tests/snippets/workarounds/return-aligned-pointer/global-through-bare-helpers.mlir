// mlirplay 1
// targets: all
// bare_pointers: true
// expect result: 50

memref.global "private" constant @tens : memref<2xi32> = dense<[10, 20]>
memref.global "private" constant @more : memref<2xi32> = dense<[30, 40]>
func.func private @both() -> (memref<2xi32>, memref<2xi32>) {
  %a = memref.get_global @tens : memref<2xi32>
  %b = memref.get_global @more : memref<2xi32>
  return %a, %b : memref<2xi32>, memref<2xi32>
}
func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a, %b = call @both() : () -> (memref<2xi32>, memref<2xi32>)
  %x = memref.load %a[%c1] : memref<2xi32>
  %y = memref.load %b[%c0] : memref<2xi32>
  %r = arith.addi %x, %y : i32
  return %r : i32
}
