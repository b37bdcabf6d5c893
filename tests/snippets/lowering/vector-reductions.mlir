// mlirplay 1
// targets: all
// arg: [[1, 2, 3], [4, 5, 6]]
// expect result: [5, 7, 9]
// expect result: [[1, 3, 6], [4, 9, 15]]
// expect result: [[14, 32], [32, 77]]

func.func @reduce(%v: vector<2x3xi32>) -> (vector<3xi32>, vector<2x3xi32>, vector<2x2xi32>) {
  %zeros3 = arith.constant dense<0> : vector<3xi32>
  %zeros2 = arith.constant dense<0> : vector<2xi32>
  %zeros = arith.constant dense<0> : vector<2x2xi32>
  %columns = vector.multi_reduction <add>, %v, %zeros3 [0] : vector<2x3xi32> to vector<3xi32>
  %running, %totals = vector.scan <add>, %v, %zeros2 {inclusive = true, reduction_dim = 1} : vector<2x3xi32>, vector<2xi32>
  %gram = vector.contract {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]
    } %v, %v, %zeros : vector<2x3xi32>, vector<2x3xi32> into vector<2x2xi32>
  return %columns, %running, %gram : vector<3xi32>, vector<2x3xi32>, vector<2x2xi32>
}
