// mlirplay 1
// targets: all
// arg: [[[1, -2, 3], [4, 5, -6]]]
// arg: [[[7, 8], [-9, 10], [11, 12]]]
// expect result: [[[7, -66], [-20, -72]]]
// expect result: [[[58, -83], [24, 10]]]

// A batched product with a transposed result, from i8 to i32.
#maps = [affine_map<(b, i, j, k) -> (b, i, k)>, affine_map<(b, i, j, k) -> (b, k, j)>, affine_map<(b, i, j, k) -> (b, j, i)>]
func.func @both(%a: vector<1x2x3xi8>, %b: vector<1x3x2xi8>) -> (vector<1x2x2xi32>, vector<1x2x2xi32>) {
  %high = arith.constant dense<1000> : vector<1x2x2xi32>
  %zero = arith.constant dense<0> : vector<1x2x2xi32>
  %least = vector.contract {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "parallel", "reduction"],
    kind = #vector.kind<minsi>} %a, %b, %high : vector<1x2x3xi8>, vector<1x3x2xi8> into vector<1x2x2xi32>
  %sum = vector.contract {indexing_maps = #maps, iterator_types = ["parallel", "parallel", "parallel", "reduction"]}
    %a, %b, %zero : vector<1x2x3xi8>, vector<1x3x2xi8> into vector<1x2x2xi32>
  return %least, %sum : vector<1x2x2xi32>, vector<1x2x2xi32>
}
