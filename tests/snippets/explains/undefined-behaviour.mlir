// mlirplay 1
// targets: all
// expect status: crashed

llvm.func @main() -> i32 {
  llvm.unreachable
}
