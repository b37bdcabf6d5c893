// mlirplay 1
// targets: all aarch64
// vlen: 512
// expect result on riscv64: 32
// expect result on aarch64: 16
// expect status on x86_64 wasm32: unsupported
// expect mentions on x86_64 wasm32: scalable

// The answer depends on the machine's vector length.
func.func @lanes() -> i32 {
  %ones = arith.constant dense<1> : vector<[4]xi32>
  %n = vector.reduction <add>, %ones : vector<[4]xi32> into i32
  return %n : i32
}
