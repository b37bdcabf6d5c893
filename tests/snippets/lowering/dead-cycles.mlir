// mlirplay 1
// targets: all
// expect result: 1

// Blocks and functions that lead only to each other are dropped, with whatever they hold.
func.func @main() -> i32 {
  %one = arith.constant 1 : i32
  return %one : i32
^ping:
  %id = gpu.block_id x
  cf.br ^pong
^pong:
  cf.br ^ping
}
func.func @even() {
  %id = gpu.thread_id y
  call @odd() : () -> ()
  return
}
func.func @odd() {
  call @even() : () -> ()
  return
}
