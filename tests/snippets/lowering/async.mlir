// mlirplay 1
// targets: all
// arg: 20
// expect result: 41

async.func @next(%x: index) -> !async.value<index> {
  %one = arith.constant 1 : index
  %r = arith.addi %x, %one : index
  async.return %r : index
}
func.func @main(%x: index) -> index {
  %token, %later = async.execute -> !async.value<memref<index>> {
    %box = memref.alloc() : memref<index>
    %twice = arith.addi %x, %x : index
    memref.store %twice, %box[] : memref<index>
    async.yield %box : memref<index>
  }
  %box = async.await %later : !async.value<memref<index>>
  %twice = memref.load %box[] : memref<index>
  %pending = async.call @next(%twice) : (index) -> !async.value<index>
  %r = async.await %pending : !async.value<index>
  return %r : index
}
