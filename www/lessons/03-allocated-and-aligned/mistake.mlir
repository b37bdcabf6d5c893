// mlirplay 1
// caller: @mistake.c
// targets: all aarch64
// checked: false
// expect output:
// | aligned allocated
// | 0.5000 0.0000
// | 0.5000 0.0000
// | 0.7311 0.0000
// | 0.2689 0.0000
// | 0.8808 0.5000
// | 0.1192 0.5000

!matrix = memref<3x2xf32>

func.func @softmax(%x: !matrix) -> !matrix
    attributes {llvm.emit_c_interface} {
  // memref.view moves `aligned`, and leaves
  // `allocated` alone.
  %gap = arith.constant 16 : index
  %zero = arith.constant 0 : i8
  %block = memref.alloc() {alignment = 16} : memref<40xi8>
  linalg.fill ins(%zero : i8) outs(%block : memref<40xi8>)
  %y = memref.view %block[%gap][] : memref<40xi8> to !matrix

  linalg.exp ins(%x : !matrix) outs(%y : !matrix)
  affine.for %row = 0 to 3 {
    %a = affine.load %y[%row, 0] : !matrix
    %b = affine.load %y[%row, 1] : !matrix
    %sum = arith.addf %a, %b : f32
    %p = arith.divf %a, %sum : f32
    %q = arith.divf %b, %sum : f32
    affine.store %p, %y[%row, 0] : !matrix
    affine.store %q, %y[%row, 1] : !matrix
  }
  return %y : !matrix
}
