// mlirplay 1
// targets: all
// arg: 7
// expect result on x86_64 riscv64: 7
// expect status on wasm32: unsupported

func.func @read(%m: memref<i32, 1>) -> i32 {
  %v = memref.load %m[] : memref<i32, 1>
  return %v : i32
}
