// mlirplay 1
// entry: caller
// arg: 9
// arg: 2
// targets: all aarch64
// expect result: 7

llvm.func @subtract(%a: i64, %b: i64) -> i64 {
  %difference = llvm.sub %a, %b : i64
  llvm.return %difference : i64
}

func.func @caller(%a: i64, %b: i64) -> i64 {
  %pointer = llvm.mlir.addressof @subtract : !llvm.ptr
  %integer = llvm.ptrtoint %pointer : !llvm.ptr to i64
  vector.print %integer : i64

  %f = llvm.inttoptr %integer : i64 to !llvm.ptr
  %r = llvm.call %f(%a, %b) : !llvm.ptr, (i64, i64) -> i64
  return %r : i64
}
