// mlirplay 1
// entry: caller
// arg: view([10, 11, 12, 13, 14, 15, 16, 17], offset=1, sizes=[2, 2], strides=[4, 2])
// targets: all aarch64
// checked: false
// expect result: 17
// expect result: 13
// expect result: 15

!any_view = memref<2x2xi32, strided<[?, ?], offset: ?>>
!plain = memref<2x2xi32>
!dynamic = memref<?x?xi32>

func.func @careful(%m: !any_view) -> i32 {
  %x = affine.load %m[1, 1] : !any_view
  return %x : i32
}

// Compiles to aligned[3].
func.func @trusting(%m: !plain) -> i32 {
  %x = affine.load %m[1, 1] : !plain
  return %x : i32
}

// Compiles to aligned[strides[0] + 1].
func.func @half_trusting(%m: !dynamic) -> i32 {
  %x = affine.load %m[1, 1] : !dynamic
  return %x : i32
}

func.func @caller(%view: !any_view) -> (i32, i32, i32) {
  %right = call @careful(%view) : (!any_view) -> i32
  %promised = memref.cast %view : !any_view to !plain
  %wrong = call @trusting(%promised) : (!plain) -> i32
  %unsized = memref.cast %view : !any_view to !dynamic
  %other = call @half_trusting(%unsized) : (!dynamic) -> i32
  return %right, %wrong, %other : i32, i32, i32
}
