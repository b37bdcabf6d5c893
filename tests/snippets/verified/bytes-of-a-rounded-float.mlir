// mlirplay 1
// targets: all
// arg: 1.0000001
// arg: -1.0000002
// expect verified: source

func.func @bits(%x: f32, %c: f32) -> i32 {
  %c0 = arith.constant 0 : index
  %square = arith.mulf %x, %x fastmath<contract> : f32
  %residue = arith.addf %square, %c fastmath<contract> : f32
  %bytes = memref.alloca() {alignment = 4} : memref<4xi8>
  %float = memref.view %bytes[%c0][] : memref<4xi8> to memref<1xf32>
  %integer = memref.view %bytes[%c0][] : memref<4xi8> to memref<1xi32>
  memref.store %residue, %float[%c0] : memref<1xf32>
  %r = memref.load %integer[%c0] : memref<1xi32>
  return %r : i32
}
