// mlirplay 1
// targets: all
// expect status: crashed
// expect mentions: deadlock

// Upstream would wait for ever.
func.func @main() {
  %token = async.runtime.create : !async.token
  async.runtime.await %token : !async.token
  return
}
