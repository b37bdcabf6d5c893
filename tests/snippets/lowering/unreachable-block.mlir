// mlirplay 1
// targets: all
// arg: 2
// expect result: 2

func.func @early(%x: i32) -> i32 {
  return %x : i32
^never:
  %twice = arith.addi %x, %x : i32
  return %twice : i32
}
