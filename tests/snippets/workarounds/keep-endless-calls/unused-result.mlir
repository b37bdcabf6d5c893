// mlirplay 1
// opt_level: 0
// expect status: crashed
// expect mentions: stack

// Nothing uses the result, and the callee writes nothing. It must still be called, and so overflow the stack.
llvm.func @endless(%x: i32) -> i32 attributes {no_unwind, memory_effects = #llvm.memory_effects<other = none, argMem = none, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>} {
  %again = llvm.call @endless(%x) : (i32) -> i32
  %sum = llvm.add %again, %x : i32
  llvm.return %sum : i32
}

llvm.func @main(%x: i32) -> i32 {
  %unused = llvm.call @endless(%x) : (i32) -> i32
  llvm.return %x : i32
}
