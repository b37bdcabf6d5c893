// mlirplay 1
// targets: all
// arg: [-5, -3, -1, 4]
// arg: [inf, inf, 1, 4]
// arg: [1, 1, 0, 0]
// expect result: -3
// expect result: inf

func.func @extrema(%a: vector<4xf64>, %b: vector<4xf64>, %mask: vector<4xi1>) -> (f64, f64) {
  %most = vector.mask %mask { vector.reduction <maximumf>, %a : vector<4xf64> into f64 } : vector<4xi1> -> f64
  %least = vector.mask %mask { vector.reduction <minimumf>, %b : vector<4xf64> into f64 } : vector<4xi1> -> f64
  return %most, %least : f64, f64
}
