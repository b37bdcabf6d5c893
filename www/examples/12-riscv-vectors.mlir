// mlirplay 1
// title: RISC-V vectors
// description: One loop for every vector length: scalable vectors, and a mask for the tail.
// arg: 18xi32=iota
// targets: riscv64
// vlen: 256
// expect argument 0: [0, 1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121, 144, 169, 196, 225, 256, 289]
// expect result: 8
// expect result: 3

// vector<[2]xi32> has 2 × vscale lanes, and vscale is VLEN / 64.
// Change the length of scalable vectors in Options: the squares stay the same,
// but the loop takes fewer trips.
// The results are the number of lanes and the number of trips.
!lanes = vector<[2]xi32>
!mask = vector<[2]xi1>

func.func @square(%numbers: memref<?xi32>) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %zeros = arith.constant dense<0> : !lanes
  %length = memref.dim %numbers, %c0 : memref<?xi32>
  %vscale = vector.vscale
  %lanes = arith.muli %vscale, %c2 : index

  scf.for %i = %c0 to %length step %lanes {
    %left = arith.subi %length, %i : index
    %mask = vector.create_mask %left : !mask
    %x = vector.maskedload %numbers[%i], %mask, %zeros
        : memref<?xi32>, !mask, !lanes into !lanes
    %squares = arith.muli %x, %x : !lanes
    vector.maskedstore %numbers[%i], %mask, %squares : memref<?xi32>, !mask, !lanes
  }
  %trips = arith.ceildivui %length, %lanes : index
  return %lanes, %trips : index, index
}
