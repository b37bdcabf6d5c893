func.func @mean_square(%v: vector<4xf16>) -> f16 {
  %quarter = arith.constant dense<0.25> : vector<4xf16>
  %scaled = arith.mulf %v, %quarter : vector<4xf16>
  %parts = arith.mulf %scaled, %v : vector<4xf16>
  %mean = vector.reduction <add>, %parts : vector<4xf16> into f16
  return %mean : f16
}

// The rest checks your answer. Leave it as it is.

func.func @caller(%a: vector<4xf16>, %b: vector<4xf16>) -> (f16, f16) {
  %first = call @mean_square(%a) : (vector<4xf16>) -> f16
  %second = call @mean_square(%b) : (vector<4xf16>) -> f16
  return %first, %second : f16, f16
}
