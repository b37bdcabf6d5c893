// mlirplay 1
// caller: @mistake.c
// targets: x86_64 riscv64 aarch64
// checked: false
// expect status: crashed

func.func @pick(%m: memref<?xi64>, %i: index) -> i64
    attributes {llvm.emit_c_interface} {
  %x = memref.load %m[%i] : memref<?xi64>
  return %x : i64
}
