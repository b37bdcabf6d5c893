// mlirplay 1
// targets: all
// arg: 2139062143
// expect result: 2139062143
// expect diagnostics: none

// The argument has the bytes that compiled checks fill new memory with.
func.func @through_memory(%x: i32) -> i32 {
  %m = memref.alloc() : memref<i32>
  memref.store %x, %m[] : memref<i32>
  %r = memref.load %m[] : memref<i32>
  return %r : i32
}
