// mlirplay 1
// targets: all
// arg: [300]
// expect result: 44
// expect result: 6

// TOSA, shapes and async are lowered without the patterns of `canonicalize`, which get both results wrong.
func.func @main(%t: tensor<1xi32>) -> (index, i32) {
  %c0 = arith.constant 0 : index
  %abs = tosa.abs %t : (tensor<1xi32>) -> tensor<1xi32>
  %shape = shape.shape_of %abs : tensor<1xi32> -> tensor<1xindex>
  %token = async.execute { async.yield }
  async.await %token : !async.token
  %x = tensor.extract %abs[%c0] : tensor<1xi32>
  %wide = arith.index_cast %x : i32 to index
  %byte = arith.index_cast %wide : index to i8
  %wrapped = arith.index_cast %byte : i8 to index

  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %r:3 = scf.while (%i = %zero, %sum = %zero) : (i32, i32) -> (i32, i32, i32) {
    %goes_on = arith.cmpi slt, %i, %three : i32
    %next = scf.if %goes_on -> i32 {
      %more = arith.addi %i, %one : i32
      scf.yield %more : i32
    } else {
      scf.yield %x : i32
    }
    scf.condition(%goes_on) %next, %next, %sum : i32, i32, i32
  } do {
  ^bb0(%i: i32, %again: i32, %sum: i32):
    %added = arith.addi %sum, %again : i32
    scf.yield %i, %added : i32, i32
  }
  return %wrapped, %r#2 : index, i32
}
