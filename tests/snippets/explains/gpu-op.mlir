// mlirplay 1
// targets: all
// expect status: unsupported
// expect line: 2
// expect mentions: GPU

func.func @id() -> index {
  %id = gpu.thread_id x
  return %id : index
}
