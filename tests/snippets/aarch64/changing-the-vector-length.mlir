// mlirplay 1
// targets: aarch64
// expect result: 1
// expect result: 8
// expect mentions: not optimised

func.func private @setArmVLBits(i32)

func.func private @vscale() -> index {
  %vscale = vector.vscale
  return %vscale : index
}

func.func @main() -> (index, index) {
  %before = call @vscale() : () -> index
  %bits = arith.constant 1024 : i32
  call @setArmVLBits(%bits) : (i32) -> ()
  %after = call @vscale() : () -> index
  return %before, %after : index, index
}
