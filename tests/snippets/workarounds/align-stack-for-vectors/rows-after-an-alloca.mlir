// mlirplay 1
// targets: all
// opt_level: 0
// arg: 4
// expect result: 14

// Of two calls with 16 more bytes on the stack between them, one finds it misaligned.
func.func private @last(%rows: vector<10x4xi64>) -> i64 {
  %x = vector.extract %rows[9, 3] : i64 from vector<10x4xi64>
  return %x : i64
}
func.func @twice(%n: index) -> i64 {
  %rows = arith.constant dense<7> : vector<10x4xi64>
  %a = memref.alloca(%n) : memref<?xi32>
  %first = call @last(%rows) : (vector<10x4xi64>) -> i64
  %b = memref.alloca(%n) : memref<?xi32>
  %second = call @last(%rows) : (vector<10x4xi64>) -> i64
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  memref.store %one, %a[%c0] : memref<?xi32>
  memref.store %one, %b[%c0] : memref<?xi32>
  %sum = arith.addi %first, %second : i64
  return %sum : i64
}
