// mlirplay 1
// targets: all
// arg: [-1, 2, -3]
// expect result: [1, 2, 3]

func.func @magnitudes(%x: tensor<?xf16>) -> tensor<?xf16> {
  %r = math.absf %x : tensor<?xf16>
  return %r : tensor<?xf16>
}
