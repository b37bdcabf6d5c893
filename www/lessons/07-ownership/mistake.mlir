// mlirplay 1
// caller: @mistake.c
// targets: all aarch64
// checked: false
// expect status: crashed
// expect prints: allocated is 0xdeadbeef

!three = memref<3xi32>

memref.global "private" constant @table : !three
    = dense<[2, 3, 5]>

func.func @primes() -> !three
    attributes {llvm.emit_c_interface} {
  %m = memref.get_global @table : !three
  return %m : !three
}
