// mlirplay 1
// entry: hidden
// arg: 0x10
// targets: all
// expect result: 16

// A private function can be the entry.
func.func private @hidden(%a: i32) -> i32 attributes {llvm.emit_c_interface} {
  return %a : i32
}
