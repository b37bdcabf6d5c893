//! What the interpreter's budget costs, for programs that use it up in different ways.

use std::time::Instant;

use mlirplay_api::event::EventBody;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, request};

use crate::client::PAUSE;
use crate::median;

const TURNS: usize = 5;
/// The body of a loop without an end. `%x` is carried, and has the type that comes first.
const BODIES: [(&str, &str, &str); 9] = [
    ("integers", "i64", "%y = arith.muli %x, %x : i64\n%next = arith.addi %y, %x : i64"),
    ("wide integers", "i128", "%y = arith.muli %x, %x : i128\n%next = arith.addi %y, %x : i128"),
    ("floats", "f32", "%y = arith.mulf %x, %x : f32\n%next = arith.subf %y, %x : f32"),
    ("bf16", "bf16", "%y = arith.mulf %x, %x : bf16\n%next = arith.subf %y, %x : bf16"),
    ("functions", "f64", "%next = math.cos %x : f64"),
    (
        "memory",
        "memref<8xi32>",
        "%v = affine.load %x[3] : memref<8xi32>\nmemref.store %v, %x[%c1] : memref<8xi32>\n%next = memref.cast %x : memref<8xi32> to memref<8xi32>",
    ),
    ("vectors", "vector<4xf32>", "%next = vector.fma %x, %x, %x : vector<4xf32>"),
    (
        "matmul",
        "tensor<16x16xf32>",
        "%next = linalg.matmul ins(%x, %x : tensor<16x16xf32>, tensor<16x16xf32>) outs(%x : tensor<16x16xf32>) -> tensor<16x16xf32>",
    ),
    ("large tensors", "tensor<256x256xi32>", "%next = arith.addi %x, %x : tensor<256x256xi32>"),
];

/// `call` is sent once the interpreter has given up, and the code, which is cached after the first turn, is there.
pub async fn measure() {
    let server = Server::start().await;
    for (name, ty, body) in BODIES {
        let source = format!(
            "func.func @f(%first: {ty}, %n: index) -> {ty} {{
              %c1 = arith.constant 1 : index
              %r = scf.for %i = %c1 to %n step %c1 iter_args(%x = %first) -> {ty} {{
                {body}
                scf.yield %next : {ty}
              }}
              return %r : {ty}
            }}"
        );
        let request =
            request(&source, Target::X86_64, &[if ty.contains("f3") { "0.03" } else { "1" }, "100000000000"]);
        let mut times = Vec::new();
        for _ in 0..=TURNS {
            tokio::time::sleep(PAUSE).await;
            let (started, mut events) = (Instant::now(), server.stream(&request).await);
            while !matches!(events.next().await.expect("the call is made").body, EventBody::Call(_)) {}
            times.push(started.elapsed().as_secs_f64() * 1e3);
        }
        println!("{name}: {:.0} ms", median(times.into_iter().skip(1)));
    }
}
