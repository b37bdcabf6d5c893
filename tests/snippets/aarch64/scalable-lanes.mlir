// mlirplay 1
// targets: aarch64
// vlen: 256
// arg: [2, 3, 7]
// expect result: 12
// expect result: 42
// expect result: 12
// expect result: 7

func.func @reduce(%m: memref<?xf32>) -> (f32, i32, bf16, bf16) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %one = arith.constant 1.0 : f32
  %fives = arith.constant dense<5.0> : vector<[4]xf32>
  %on = vector.create_mask %c3 : vector<[4]xi1>
  %x = vector.transfer_read %m[%c0], %one : memref<?xf32>, vector<[4]xf32>
  %rests = arith.remf %x, %fives : vector<[4]xf32>
  %product = vector.reduction <mul>, %rests : vector<[4]xf32> into f32
  %integers = arith.fptosi %x : vector<[4]xf32> to vector<[4]xi32>
  %masked = vector.mask %on { vector.reduction <mul>, %integers : vector<[4]xi32> into i32 } : vector<[4]xi1> -> i32
  %halves = arith.truncf %x : vector<[4]xf32> to vector<[4]xbf16>
  %sum = vector.mask %on { vector.reduction <add>, %halves : vector<[4]xbf16> into bf16 } : vector<[4]xi1> -> bf16
  %most = vector.reduction <maximumf>, %halves : vector<[4]xbf16> into bf16
  return %product, %masked, %sum, %most : f32, i32, bf16, bf16
}
