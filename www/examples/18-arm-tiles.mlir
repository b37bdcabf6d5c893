// mlirplay 1
// title: Arm matrix tiles
// description: A times table in one instruction: SME's outer product, on a tile of any size.
// arg: [1, 2, 3, 4]
// arg: [1, 10, 100]
// targets: aarch64
// expect result: [[1, 10, 100], [2, 20, 200], [3, 30, 300], [4, 40, 400]]

// A vector with two scalable dimensions is a tile of SME's ZA register: 4 × 4 floats at
// 128 bits, and 32 × 32 at 1024. Lanes past the ends of the tensors are masked off.
// Look for smstart and fmopa in the assembly, in the Lowering tab.
!lanes = vector<[4]xf32>
!tile = vector<[4]x[4]xf32>

func.func @table(%rows: tensor<4xf32>, %columns: tensor<3xf32>) -> tensor<4x3xf32> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  %x = vector.transfer_read %rows[%c0], %zero : tensor<4xf32>, !lanes
  %y = vector.transfer_read %columns[%c0], %zero : tensor<3xf32>, !lanes
  %products = vector.outerproduct %x, %y : !lanes, !lanes

  %mask = vector.create_mask %c4, %c3 : vector<[4]x[4]xi1>
  %empty = tensor.empty() : tensor<4x3xf32>
  %table = vector.transfer_write %products, %empty[%c0, %c0], %mask {in_bounds = [true, true]}
      : !tile, tensor<4x3xf32>
  return %table : tensor<4x3xf32>
}
