// mlirplay 1
// entry: quot_rem
// arg: 17
// arg: 5
// targets: all
// expect result: 3
// expect result: 2

// Two scalars come back in one struct.
func.func @quot_rem(%a: i32, %b: i32) -> (i32, i32) attributes {llvm.emit_c_interface} {
  %q = arith.divsi %a, %b : i32
  %r = arith.remsi %a, %b : i32
  return %q, %r : i32, i32
}
