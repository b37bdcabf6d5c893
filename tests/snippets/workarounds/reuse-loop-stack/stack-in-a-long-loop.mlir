// mlirplay 1
// targets: all
// opt_level: 0
// arg: 1000000
// arg: 64
// expect result: 2000000

// Each iteration has a buffer of a fixed size, one of a size that is not known, and a descriptor.
func.func @count(%times: index, %size: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %total = scf.for %i = %c0 to %times step %c1 iter_args(%so_far = %c0) -> index {
    %fixed = memref.alloca() : memref<64xindex>
    %sized = memref.alloca(%size) : memref<?xindex>
    %unranked = memref.cast %fixed : memref<64xindex> to memref<*xindex>
    %rank = memref.rank %unranked : memref<*xindex>
    memref.store %rank, %sized[%c1] : memref<?xindex>
    memref.store %c1, %fixed[%c1] : memref<64xindex>
    %a = memref.load %sized[%c1] : memref<?xindex>
    %b = memref.load %fixed[%c1] : memref<64xindex>
    %both = arith.addi %a, %b : index
    %next = arith.addi %so_far, %both : index
    scf.yield %next : index
  }
  return %total : index
}
