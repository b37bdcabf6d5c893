// mlirplay 1
// targets: all
// arg: 1
// arg: 40
// expect result: 1099511627776
// expect status on wasm32: crashed
// expect line on wasm32: "index.shl"

func.func @shift(%x: index, %by: index) -> index {
  %r = index.shl %x, %by
  return %r : index
}
