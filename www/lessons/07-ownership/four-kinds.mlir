// mlirplay 1
// arg: [1, 2, 3]
// targets: all aarch64
// views: convention
// expect result: [1, 2, 3]
// expect result: [1, 2, 3]
// expect result: [2, 3]
// expect result: [2, 3, 5]

!three = memref<3xi32>
!two = memref<2xi32, strided<[1], offset: 1>>

memref.global "private" constant @primes : !three = dense<[2, 3, 5]>

func.func @kinds(%given: !three) -> (!three, !three, !two, !three) {
  %fresh = memref.alloc() : !three
  memref.copy %given, %fresh : !three to !three
  %tail = memref.subview %fresh[1] [2] [1] : !three to !two
  %global = memref.get_global @primes : !three
  return %fresh, %given, %tail, %global
      : !three, !three, !two, !three
}
