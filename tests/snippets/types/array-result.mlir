// mlirplay 1
// arg: [{1, 2.5}, {3, 4.5}]
// arg: [[1, 2, 3], [4, 5, 6]]
// targets: all
// expect result: [{3, 4.5}, {3, 4.5}]
// expect result: [[1, 2, 3], [4, 5, 6]]

!pairs = !llvm.array<2 x struct<(i8, f64)>>
!grid = !llvm.array<2 x array<3 x i16>>
func.func @repeat(%a: !pairs, %g: !grid) -> (!pairs, !grid) {
  %last = llvm.extractvalue %a[1] : !pairs
  %r = llvm.insertvalue %last, %a[0] : !pairs
  return %r, %g : !pairs, !grid
}
