// mlirplay 1
// arg: 1xi32=1
// targets: x86_64 riscv64 aarch64
// expect argument 0: [36]

func.func @count(%p: !llvm.ptr) {
  %two = arith.constant 2 : i32
  omp.parallel num_threads(%two : i32) {
    omp.atomic.update %p : !llvm.ptr {
    ^bb0(%x: i32):
      %y = arith.addi %x, %two : i32
      omp.yield(%y : i32)
    }
    omp.barrier
    omp.critical {
      %x = llvm.load %p : !llvm.ptr -> i32
      %y = arith.muli %x, %two : i32
      llvm.store %y, %p : i32, !llvm.ptr
      omp.terminator
    }
    omp.single {
      omp.task {
        %x = llvm.load %p : !llvm.ptr -> i32
        %y = arith.muli %x, %x : i32
        llvm.store %y, %p : i32, !llvm.ptr
        omp.terminator
      }
      omp.taskwait
      omp.terminator
    }
    omp.terminator
  }
  return
}
