// mlirplay 1
// targets: all
// arg: [0, 1.5, 3]
// arg: 1
// arg: 2
// expect result: [1, 1.5, 2]

func.func @clamp(%x: vector<3xf32>, %low: vector<3xf32>, %high: vector<3xf32>) -> vector<3xf32> {
  %r = math.clampf %x to [%low, %high] : vector<3xf32>
  return %r : vector<3xf32>
}
