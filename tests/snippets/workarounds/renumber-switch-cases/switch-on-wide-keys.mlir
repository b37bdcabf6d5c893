// mlirplay 1
// targets: x86_64 riscv64
// arg: [3, 4294967299, -4294967293, -1, 8589934592, 0]
// expect result: [30, 0, 0, 10, 0, 0]
// expect result: [0, 0, 0, 0, 1, 2]

// Keys and cases that differ only above their low 32 bits.
func.func @classify(%keys: memref<6xindex>) -> (memref<6xi32>, memref<6xi32>) {
  %near = memref.alloc() : memref<6xi32>
  %far = memref.alloc() : memref<6xi32>
  %0 = arith.constant 0 : i32
  %1 = arith.constant 1 : i32
  %2 = arith.constant 2 : i32
  %10 = arith.constant 10 : i32
  %30 = arith.constant 30 : i32
  affine.for %i = 0 to 6 {
    %key = affine.load %keys[%i] : memref<6xindex>
    %a = scf.index_switch %key -> i32
    case 3 { scf.yield %30 : i32 }
    case -1 { scf.yield %10 : i32 }
    default { scf.yield %0 : i32 }
    %b = scf.index_switch %key -> i32
    case 8589934592 { scf.yield %1 : i32 }
    case 0 { scf.yield %2 : i32 }
    default { scf.yield %0 : i32 }
    affine.store %a, %near[%i] : memref<6xi32>
    affine.store %b, %far[%i] : memref<6xi32>
  }
  return %near, %far : memref<6xi32>, memref<6xi32>
}
