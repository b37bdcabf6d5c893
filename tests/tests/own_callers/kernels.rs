//! The sources that the callers call.

pub const TWICE: &str = "
func.func @twice(%x: tensor<3xf32>) -> tensor<3xf32> attributes {llvm.emit_c_interface} {
  %new = tensor.empty() : tensor<3xf32>
  %y = linalg.add ins(%x, %x : tensor<3xf32>, tensor<3xf32>) outs(%new : tensor<3xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}";

pub const SUM: &str = "
func.func @sum(%x: memref<?xf32>, %start: f32) -> f32 attributes {llvm.emit_c_interface} {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  %total = affine.for %i = 0 to %n iter_args(%so_far = %start) -> f32 {
    %element = affine.load %x[%i] : memref<?xf32>
    %next = arith.addf %so_far, %element : f32
    affine.yield %next : f32
  }
  return %total : f32
}";

pub const PICK: &str = "
func.func @pick(%m: memref<2x3xf32>, %i: index, %j: index) -> f32 attributes {llvm.emit_c_interface} {
  %element = memref.load %m[%i, %j] : memref<2x3xf32>
  return %element : f32
}
func.func @pick_view(%m: memref<?x?xf32, strided<[?, ?], offset: ?>>, %i: index, %j: index) -> f32 attributes {llvm.emit_c_interface} {
  %element = memref.load %m[%i, %j] : memref<?x?xf32, strided<[?, ?], offset: ?>>
  return %element : f32
}";

pub const SCALARS: &str = "
func.func @divide(%a: i32, %b: i32) -> (i32, i32) attributes {llvm.emit_c_interface} {
  %quotient = arith.divsi %a, %b : i32
  %remainder = arith.remsi %a, %b : i32
  return %quotient, %remainder : i32, i32
}
func.func @is_odd(%a: i64) -> i1 {
  %bit = arith.trunci %a : i64 to i1
  return %bit : i1
}
func.func @mix(%n: i32, %x: f32) -> f32 {
  %count = arith.sitofp %n : i32 to f32
  %product = arith.mulf %count, %x : f32
  return %product : f32
}";

/// Results of every kind of ownership.
pub const OWNERS: &str = "
memref.global @table : memref<3xf32> = dense<[2.0, 3.0, 5.0]>
func.func @fresh() -> memref<3xf32> attributes {llvm.emit_c_interface} {
  %new = memref.alloc() : memref<3xf32>
  %table = memref.get_global @table : memref<3xf32>
  memref.copy %table, %new : memref<3xf32> to memref<3xf32>
  return %new : memref<3xf32>
}
func.func @global() -> memref<3xf32> attributes {llvm.emit_c_interface} {
  %table = memref.get_global @table : memref<3xf32>
  return %table : memref<3xf32>
}
func.func @same(%x: memref<3xf32>) -> memref<3xf32> attributes {llvm.emit_c_interface} {
  return %x : memref<3xf32>
}
func.func @pair() -> (memref<3xf32>, memref<3xf32>) attributes {llvm.emit_c_interface} {
  %new = call @fresh() : () -> memref<3xf32>
  return %new, %new : memref<3xf32>, memref<3xf32>
}
func.func @unranked() -> memref<*xf32> attributes {llvm.emit_c_interface} {
  %new = call @fresh() : () -> memref<3xf32>
  %any = memref.cast %new : memref<3xf32> to memref<*xf32>
  return %any : memref<*xf32>
}
func.func @release(%x: memref<3xf32>) attributes {llvm.emit_c_interface} {
  memref.dealloc %x : memref<3xf32>
  return
}";

pub const DANGLING: &str = "
memref.global @table : memref<3xf32> = dense<[2.0, 3.0, 5.0]>
func.func @dangling() -> memref<3xf32> attributes {llvm.emit_c_interface} {
  %local = memref.alloca() : memref<3xf32>
  %table = memref.get_global @table : memref<3xf32>
  memref.copy %table, %local : memref<3xf32> to memref<3xf32>
  return %local : memref<3xf32>
}";

pub const CALLS_BACK: &str = "
func.func private @visit(memref<3xf32>, f32) -> f32 attributes {llvm.emit_c_interface}
func.func @walk(%x: memref<3xf32>) -> f32 attributes {llvm.emit_c_interface} {
  %half = arith.constant 0.5 : f32
  %y = call @visit(%x, %half) : (memref<3xf32>, f32) -> f32
  return %y : f32
}";

/// A row of 1, 2 and 3 in `x`.
pub const X: &str = "float data[] = {1, 2, 3}; Row x = {data, data, 0, {3}, {1}};";
