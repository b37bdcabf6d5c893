// mlirplay 1
// targets: aarch64
// expect output:
// | ( 7, 7 )
// | ( 7, 7 )
// expect verified: source

func.func @show() {
  %tile = arith.constant dense<7> : vector<[2]x[2]xi64>
  vector.print %tile : vector<[2]x[2]xi64>
  return
}
