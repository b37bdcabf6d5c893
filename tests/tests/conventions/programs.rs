//! Functions whose results are owned in every way.

/// Fresh, a view of that, a view of the argument, a global, and fresh but unranked.
pub const OWNERS: &str = r#"
memref.global "private" constant @primes : memref<3xi32> = dense<[2, 3, 5]>
func.func @owners(%x: memref<4xi32>, %n: index)
    -> (memref<4xi32>, memref<2xi32, strided<[2], offset: 1>>, memref<2xi32, strided<[1], offset: 2>>,
        memref<3xi32>, memref<*xi32>) {
  %fresh = memref.alloc() {alignment = 256} : memref<4xi32>
  memref.copy %x, %fresh : memref<4xi32> to memref<4xi32>
  %odd = memref.subview %fresh[1] [2] [2] : memref<4xi32> to memref<2xi32, strided<[2], offset: 1>>
  %tail = memref.subview %x[2] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: 2>>
  %primes = memref.get_global @primes : memref<3xi32>
  %rows = memref.alloc(%n) : memref<?x2xi32>
  %seven = arith.constant 7 : i32
  linalg.fill ins(%seven : i32) outs(%rows : memref<?x2xi32>)
  %unranked = memref.cast %rows : memref<?x2xi32> to memref<*xi32>
  return %fresh, %odd, %tail, %primes, %unranked
      : memref<4xi32>, memref<2xi32, strided<[2], offset: 1>>, memref<2xi32, strided<[1], offset: 2>>,
        memref<3xi32>, memref<*xi32>
}"#;

/// Reads its first argument, writes its second and frees its third.
pub const CONSUMER: &str = "
func.func @consume(%from: memref<?xf32, strided<[?], offset: ?>>, %to: memref<?xf32>, %spent: memref<2xi8>) {
  memref.copy %from, %to : memref<?xf32, strided<[?], offset: ?>> to memref<?xf32>
  memref.dealloc %spent : memref<2xi8>
  return
}";
pub const CONSUMER_ARGS: [&str; 3] =
    ["view([1, 2, 3, 4, 5], offset=4, sizes=[3], strides=[-2])", "[0, 0, 0]", "[1, 2]"];

pub const DANGLING: &str = "
func.func @dangling(%v: i32) -> (memref<2xi32>, i32) {
  %stack = memref.alloca() : memref<2xi32>
  linalg.fill ins(%v : i32) outs(%stack : memref<2xi32>)
  return %stack, %v : memref<2xi32>, i32
}";

pub const TWICE: &str = "
func.func @twice(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
  %empty = tensor.empty() : tensor<2x2xf32>
  %sum = linalg.add ins(%x, %x : tensor<2x2xf32>, tensor<2x2xf32>) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %sum : tensor<2x2xf32>
}";
