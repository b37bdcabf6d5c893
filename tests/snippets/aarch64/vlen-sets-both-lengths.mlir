// mlirplay 1
// targets: aarch64
// vlen: 512
// expect result: 4
// expect result: 64

func.func @lengths() -> (index, index) {
  %vscale = vector.vscale
  %streaming_bytes = arm_sme.streaming_vl <byte>
  return %vscale, %streaming_bytes : index, index
}
