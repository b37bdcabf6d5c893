//! Programs whose callers need more than a plain build: other names, the processor's features, or the runtime.

use mlirplay_api::request::RunRequest;
use mlirplay_targets::Target;
use mlirplay_tests::request;

/// LLVM calls `exp` for `math.exp`, and would get the entry itself.
pub const EXP: &str = "
func.func @exp(%x: f64) -> f64 {
  %y = math.exp %x : f64
  return %y : f64
}";

/// Unless it is fused, 0.1 × 10 rounds to 1, and the result is 0.
pub const FMA: &str = "
func.func @fused(%a: vector<1xf32>, %b: vector<1xf32>, %c: vector<1xf32>) -> vector<1xf32> {
  %y = vector.fma %a, %b, %c : vector<1xf32>
  return %y : vector<1xf32>
}";

/// Names of libc, of the start-up files, of the runtime, of the callers' own functions, and keywords.
const NAMESAKES: &str = r#"
memref.global @stdout : memref<i32> = dense<7>
memref.global @main : memref<i32> = dense<8>
func.func @printf(%x: i32) -> i32 { return %x : i32 }
func.func @putchar(%x: i32) -> i32 { return %x : i32 }
func.func @_start(%x: i32) -> i32 { return %x : i32 }
func.func @printF32(%x: i32) -> i32 { return %x : i32 }
func.func @memcpy_(%x: i32) -> i32 { return %x : i32 }
func.func @int(%x: i32) -> i32 { return %x : i32 }
func.func @_mlir_int(%x: i32) -> i32 { return %x : i32 }
func.func @call_through_pointers(%x: i32) -> i32 { return %x : i32 }
func.func @memcpy(%fn: memref<?xi32>, %Z: complex<f32>, %Z_re: i32, %lambda: vector<8xi32>) -> (memref<?xi32>, i32) {
  %c0 = arith.constant 0 : index
  %size = memref.dim %fn, %c0 : memref<?xi32>
  %copy = memref.alloc(%size) : memref<?xi32>
  memref.copy %fn, %copy : memref<?xi32> to memref<?xi32>
  vector.print %Z_re : i32
  %global = memref.get_global @stdout : memref<i32>
  %seven = memref.load %global[] : memref<i32>
  return %copy, %seven : memref<?xi32>, i32
}"#;

/// It has no wrapper, so C names the plain symbol, and has a function of that name itself.
const PLAIN_NAMESAKE: &str = "
llvm.func @print_i32(%x: i32) -> i32 {
  %y = llvm.add %x, %x : i32
  llvm.return %y : i32
}";

const PARTS: &str = "func.func @f(%z: complex<f32>, %z_re: f32) -> f32 { return %z_re : f32 }";

const SHRINKING: &str = "
func.func @shrink(%x: f32) -> memref<2xf32> {
  %large = memref.alloc() : memref<4xf32>
  linalg.fill ins(%x : f32) outs(%large : memref<4xf32>)
  %small = memref.realloc %large : memref<4xf32> to memref<2xf32>
  return %small : memref<2xf32>
}";

const X86VECTOR: &str = "
func.func @dot(%x: vector<8xf32>) -> vector<8xf32> {
  %y = x86vector.avx.intr.dot %x, %x : vector<8xf32>
  return %y : vector<8xf32>
}";

/// QEMU 7.2 aborts on the instruction for this.
const TRUNCATING: &str = "
func.func @whole(%x: memref<vector<4xf32>>) -> vector<4xi32> {
  %loaded = memref.load %x[] : memref<vector<4xf32>>
  %y = arith.fptosi %loaded : vector<4xf32> to vector<4xi32>
  return %y : vector<4xi32>
}";

/// Calls into every file of the runtime, by names that MLIR's own libraries partly lack, and leaves a task behind.
const RUNTIME: &str = r#"
func.func private @printMemrefI16(memref<*xi16>)
func.func private @printMemrefShapeI16(memref<*xi16>) attributes {llvm.emit_c_interface}
func.func private @rtclock() -> f64
func.func private @rtsrand(index) -> !llvm.ptr
func.func private @rtrand(!llvm.ptr, index) -> index
func.func @everything(%x: memref<*xi16>, %most: index) -> index {
  call @printMemrefI16(%x) : (memref<*xi16>) -> ()
  call @printMemrefShapeI16(%x) : (memref<*xi16>) -> ()
  %now = call @rtclock() : () -> f64
  %generator = call @rtsrand(%most) : (index) -> !llvm.ptr
  %number = call @rtrand(%generator, %most) : (!llvm.ptr, index) -> index
  %unawaited = async.execute {
    vector.print str "late\n"
    async.yield
  }
  return %number : index
}"#;

/// More than the 8 MiB that a shell gives by default.
const DEEP_STACK: &str = "
func.func @deep(%at: index) -> i8 {
  %one = arith.constant 1 : i8
  %large = memref.alloca() : memref<12000000xi8>
  memref.store %one, %large[%at] : memref<12000000xi8>
  %read = memref.load %large[%at] : memref<12000000xi8>
  return %read : i8
}";

/// A global that is per thread and set by a constructor, and a matrix intrinsic.
const LLVM_FEATURES: &str = "
llvm.mlir.global internal thread_local @factors(dense<0.0> : vector<4xf32>) : vector<4xf32>
llvm.mlir.global_ctors ctors = [@fill], priorities = [0 : i32], data = [#llvm.zero]
llvm.func @fill() {
  %global = llvm.mlir.addressof @factors : !llvm.ptr
  %numbers = llvm.mlir.constant(dense<[1.0, 2.0, 3.0, 4.0]> : vector<4xf32>) : vector<4xf32>
  llvm.store %numbers, %global : vector<4xf32>, !llvm.ptr
  llvm.return
}
llvm.func @transposed() -> vector<4xf32> {
  %global = llvm.mlir.addressof @factors : !llvm.ptr
  %x = llvm.load %global : !llvm.ptr -> vector<4xf32>
  %y = llvm.intr.matrix.transpose %x {rows = 2 : i32, columns = 2 : i32} : vector<4xf32> into vector<4xf32>
  llvm.return %y : vector<4xf32>
}";

/// Its pipeline has a pass that only `mlir-opt` has.
const SCAN: &str = "
func.func @sums(%x: vector<4xi32>, %start: vector<i32>) -> vector<4xi32> {
  %y, %last = vector.scan <add>, %x, %start {inclusive = true, reduction_dim = 0} : vector<4xi32>, vector<i32>
  return %y : vector<4xi32>
}";

/// LLVM's default data layout aligns an `i128` less than the targets' do.
const LAYOUT: &str = "
func.func @size() -> i64 {
  %null = llvm.mlir.zero : !llvm.ptr
  %second = llvm.getelementptr %null[1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8, i128)>
  %size = llvm.ptrtoint %second : !llvm.ptr to i64
  return %size : i64
}";

pub fn requests(target: Target) -> Vec<RunRequest> {
    let mut requests = vec![
        request(EXP, target, &["1.5"]),
        request(FMA, target, &["0.1", "10", "-1"]),
        // An own pipeline keeps the functions that nothing calls.
        RunRequest {
            entry: Some("memcpy".to_owned()),
            ..request(NAMESAKES, target, &["[1, 2, 3]", "(1,2)", "5", "iota"])
        }
        .with_options(|options| {
            options.pipeline =
                Some("--convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts".to_owned())
        }),
        request(PLAIN_NAMESAKE, target, &["21"]),
        request(PARTS, target, &["(1,2)", "3"]),
        request(SHRINKING, target, &["1.5"]),
        request(TRUNCATING, target, &["[1.9, -1.9, 2.5, 3.5]"]),
        request(RUNTIME, target, &["[[1, 2], [3, 4]]", "1000"]),
        request(DEEP_STACK, target, &["0"]).with_options(|options| options.opt_level = 0),
        RunRequest { entry: Some("transposed".to_owned()), ..request(LLVM_FEATURES, target, &[]) },
        request(SCAN, target, &["[1, 2, 3, 4]", "0"]),
        request(LAYOUT, target, &[]),
    ];
    if target == Target::X86_64 {
        requests.push(request(X86VECTOR, target, &["iota"]));
    }
    requests
}
