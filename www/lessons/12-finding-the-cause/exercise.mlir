// mlirplay 1
// entry: caller
// arg: [256, 0, 0, 0]
// arg: [2, 2, 2, -6]
// expect result: 16384
// expect result: 12

func.func @mean_square(%v: vector<4xf16>) -> f16 {
  %quarter = arith.constant dense<0.25> : vector<4xf16>
  %squares = arith.mulf %v, %v : vector<4xf16>
  %parts = arith.mulf %squares, %quarter : vector<4xf16>
  %mean = vector.reduction <add>, %parts : vector<4xf16> into f16
  return %mean : f16
}

// The rest checks your answer. Leave it as it is.

func.func @caller(%a: vector<4xf16>, %b: vector<4xf16>) -> (f16, f16) {
  %first = call @mean_square(%a) : (vector<4xf16>) -> f16
  %second = call @mean_square(%b) : (vector<4xf16>) -> f16
  return %first, %second : f16, f16
}
