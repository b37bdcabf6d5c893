// mlirplay 1
// entry: caller
// arg: [10, 20, 30, 40, 50]
// arg: 2
// targets: x86_64 riscv64 aarch64
// opt_level: 0
// checked: false
// expect status: crashed

!ptr = !llvm.ptr
!descriptor = !llvm.struct<(
    ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>

func.func @caller(%m: memref<?xi64>, %i: i64) -> i64 {
  %one = arith.constant 1 : i32
  %fields = builtin.unrealized_conversion_cast %m
      : memref<?xi64> to !descriptor
  %descriptor = llvm.alloca %one x !descriptor : (i32) -> !ptr
  llvm.store %fields, %descriptor : !descriptor, !ptr
  %index = llvm.alloca %one x i64 : (i32) -> !ptr
  llvm.store %i, %index : i64, !ptr
  %result = llvm.alloca %one x i64 : (i32) -> !ptr

  call @packed(%descriptor, %index, %result)
      : (!ptr, !ptr, !ptr) -> ()
  %x = llvm.load %result : !ptr -> i64
  return %x : i64
}

// What the ExecutionEngine adds. Its slots come in an array.
func.func @packed(%slot0: !ptr, %slot1: !ptr, %slot2: !ptr) {
  %descriptor = llvm.load %slot0 : !ptr -> !ptr
  %i = llvm.load %slot1 : !ptr -> i64
  %x = call @wrapper(%descriptor, %i) : (!ptr, i64) -> i64
  llvm.store %x, %slot2 : i64, !ptr
  return
}

// What llvm.emit_c_interface adds, with @pick's body in it.
func.func @wrapper(%descriptor: !ptr, %i: i64) -> i64 {
  %fields = llvm.load %descriptor : !ptr -> !descriptor
  %m = builtin.unrealized_conversion_cast %fields
      : !descriptor to memref<?xi64>
  %at = arith.index_cast %i : i64 to index
  %x = memref.load %m[%at] : memref<?xi64>
  return %x : i64
}
