// mlirplay 1
// arg: [10, 20, 30, 40, 50]
// arg: 2
// targets: all aarch64
// views: convention callers
// expect result: 30

// The Convention tab shows this signature at every level,
// and has a caller to copy in C, Rust and Python.
func.func @pick(%m: memref<?xi64>, %i: index) -> i64
    attributes {llvm.emit_c_interface} {
  %x = memref.load %m[%i] : memref<?xi64>
  return %x : i64
}
