// mlirplay 1
// arg: 10
// targets: x86_64 riscv64 aarch64
// expect result: 145
// expect mentions: a team of one thread

omp.declare_reduction @sum : i32 init {
^bb0(%unused: i32):
  %zero = arith.constant 0 : i32
  omp.yield(%zero : i32)
} combiner {
^bb0(%a: i32, %b: i32):
  %sum = arith.addi %a, %b : i32
  omp.yield(%sum : i32)
}

func.func @triangle(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %start = arith.constant 100 : i32
  %total = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
  llvm.store %start, %total : i32, !llvm.ptr
  omp.parallel {
    omp.wsloop schedule(dynamic = %three : i32) reduction(@sum %total -> %own : !llvm.ptr) {
      omp.loop_nest (%i) : i32 = (%zero) to (%n) step (%one) {
        %before = llvm.load %own : !llvm.ptr -> i32
        %after = arith.addi %before, %i : i32
        llvm.store %after, %own : i32, !llvm.ptr
        omp.yield
      }
    }
    omp.terminator
  }
  %result = llvm.load %total : !llvm.ptr -> i32
  return %result : i32
}
