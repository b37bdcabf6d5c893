// mlirplay 1
// arg: [448, -0.001953125, 0.3]
// arg: 1.5
// arg: [0.25, 1024]
// arg: [-6, 0.5]
// targets: all
// expect result: [448, -0.001953125, 0.3125]
// expect result: 3
// expect result: [0.25, 1024]
// expect result: [6, -0.5]
// expect verified: source

func.func @small(%t: tensor<3xf8E4M3FN>, %x: f8E5M2FNUZ, %scales: tensor<2xf8E8M0FNU>, %v: vector<2xf4E2M1FN>)
    -> (tensor<3xf32>, f8E5M2FNUZ, tensor<2xf64>, vector<2xf4E2M1FN>) {
  %wide = arith.extf %t : tensor<3xf8E4M3FN> to tensor<3xf32>
  %twice = arith.addf %x, %x : f8E5M2FNUZ
  %powers = arith.extf %scales : tensor<2xf8E8M0FNU> to tensor<2xf64>
  %negated = arith.negf %v : vector<2xf4E2M1FN>
  return %wide, %twice, %powers, %negated : tensor<3xf32>, f8E5M2FNUZ, tensor<2xf64>, vector<2xf4E2M1FN>
}
