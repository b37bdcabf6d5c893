// mlirplay 1
// targets: all
// arg: [1e8, 1, -1e8, 1, 1e8, 1, -1e8, 1]
// expect verified: source
// expect diagnostics: none

// The order decides between 0, 1, 2 and 4.
func.func @sum(%v: vector<8xf32>) -> f32 {
  %r = vector.reduction <add>, %v fastmath<reassoc> : vector<8xf32> into f32
  return %r : f32
}
