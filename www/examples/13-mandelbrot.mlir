// mlirplay 1
// title: Mandelbrot set
// description: Complex arithmetic in a loop for each cell. Best seen as a heat map.
// arg: (-2,-1)
// arg: 0.125
// arg: 30
// targets: all
// expect result:
// | [[1, 1, 1, 2, 2, 3, 3, 3, 3, 3, 3, 4, 4, 5, 6, 13, 30, 4, 4, 3, 2],
// |  [1, 1, 2, 3, 3, 3, 3, 3, 3, 3, 4, 4, 4, 5, 13, 30, 9, 5, 4, 4, 3],
// |  [1, 1, 2, 3, 3, 3, 3, 3, 3, 4, 4, 5, 6, 7, 22, 30, 30, 7, 5, 4, 3],
// |  [1, 2, 3, 3, 3, 3, 3, 4, 4, 5, 5, 9, 20, 30, 30, 30, 30, 30, 17, 11, 4],
// |  [1, 3, 3, 3, 3, 3, 4, 5, 5, 5, 6, 12, 30, 30, 30, 30, 30, 30, 30, 9, 5],
// |  [1, 3, 3, 4, 4, 5, 14, 7, 8, 7, 8, 30, 30, 30, 30, 30, 30, 30, 30, 17, 5],
// |  [1, 4, 4, 4, 5, 6, 9, 30, 30, 24, 13, 30, 30, 30, 30, 30, 30, 30, 30, 30, 5],
// |  [1, 4, 4, 6, 7, 11, 19, 30, 30, 30, 26, 30, 30, 30, 30, 30, 30, 30, 30, 17, 5],
// |  [30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 30, 7, 5],
// |  [1, 4, 4, 6, 7, 11, 19, 30, 30, 30, 26, 30, 30, 30, 30, 30, 30, 30, 30, 17, 5],
// |  [1, 4, 4, 4, 5, 6, 9, 30, 30, 24, 13, 30, 30, 30, 30, 30, 30, 30, 30, 30, 5],
// |  [1, 3, 3, 4, 4, 5, 14, 7, 8, 7, 8, 30, 30, 30, 30, 30, 30, 30, 30, 17, 5],
// |  [1, 3, 3, 3, 3, 3, 4, 5, 5, 5, 6, 12, 30, 30, 30, 30, 30, 30, 30, 9, 5],
// |  [1, 2, 3, 3, 3, 3, 3, 4, 4, 5, 5, 9, 20, 30, 30, 30, 30, 30, 17, 11, 4],
// |  [1, 1, 2, 3, 3, 3, 3, 3, 3, 4, 4, 5, 6, 7, 22, 30, 30, 7, 5, 4, 3],
// |  [1, 1, 2, 3, 3, 3, 3, 3, 3, 3, 4, 4, 4, 5, 13, 30, 9, 5, 4, 4, 3],
// |  [1, 1, 1, 2, 2, 3, 3, 3, 3, 3, 3, 4, 4, 5, 6, 13, 30, 4, 4, 3, 2]]

// Each cell counts the steps of z = z² + c before z escapes.
// To zoom in, try the corner (-0.9,0.1) with a spacing of 0.01.
!complex = complex<f64>
!picture = tensor<17x21xi32>

func.func @mandelbrot(%corner: !complex, %spacing: f64, %limit: i32) -> !picture {
  %picture = tensor.generate {
  ^bb0(%row: index, %column: index):
    %re = func.call @distance(%column, %spacing) : (index, f64) -> f64
    %im = func.call @distance(%row, %spacing) : (index, f64) -> f64
    %shift = complex.create %re, %im : !complex
    %c = complex.add %corner, %shift : !complex
    %steps = func.call @escape(%c, %limit) : (!complex, i32) -> i32
    tensor.yield %steps : i32
  } : !picture
  return %picture : !picture
}

func.func private @distance(%cells: index, %spacing: f64) -> f64 {
  %integer = arith.index_cast %cells : index to i32
  %float = arith.sitofp %integer : i32 to f64
  %distance = arith.mulf %float, %spacing : f64
  return %distance : f64
}

func.func private @escape(%c: !complex, %limit: i32) -> i32 {
  %origin = complex.constant [0.0, 0.0] : !complex
  %radius = arith.constant 2.0 : f64
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %end:2 = scf.while (%z = %origin, %n = %zero) : (!complex, i32) -> (!complex, i32) {
    %size = complex.abs %z : !complex
    %near = arith.cmpf ole, %size, %radius : f64
    %early = arith.cmpi slt, %n, %limit : i32
    %more = arith.andi %near, %early : i1
    scf.condition(%more) %z, %n : !complex, i32
  } do {
  ^bb0(%z: !complex, %n: i32):
    %square = complex.mul %z, %z : !complex
    %next = complex.add %square, %c : !complex
    %count = arith.addi %n, %one : i32
    scf.yield %next, %count : !complex, i32
  }
  return %end#1 : i32
}
