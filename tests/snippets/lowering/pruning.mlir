// mlirplay 1
// targets: all
// entry: wanted
// expect result: 3

func.func @wanted() -> index {
  %three = index.constant 3
  return %three : index
}
// Nothing calls it, so that it cannot run does not matter.
func.func @on_a_gpu() -> index {
  %id = gpu.thread_id x
  return %id : index
}
