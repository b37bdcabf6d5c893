//! How fast the default code runs: against one thread of OpenBLAS, and on the other targets against plain loops.

use std::process::Command;

use mlirplay_api::request::RunRequest;
use mlirplay_targets::Target;
use mlirplay_tests::models::resnet18;
use mlirplay_tests::programs::structured;
use mlirplay_tests::{Server, request};

use crate::client::after_a_pause;
use crate::median;

const TURNS: usize = 5;
const CALLS: u32 = 9;
const TRANSPOSED: &str = r#"linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k)>,
    affine_map<(i, j, k) -> (j, k)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]}
    OPERANDS { ^bb0(%x: f32, %y: f32, %sum: f32):
      %product = arith.mulf %x, %y : f32
      %next = arith.addf %sum, %product : f32
      linalg.yield %next : f32 }"#;

/// `shapes` end in their element type, and a `?` before one leaves its sizes open.
fn one_op(op: &str, shapes: [&str; 3]) -> RunRequest {
    let ty = |shape: &str| match shape.strip_prefix('?') {
        Some(shape) => {
            format!("tensor<{}{}>", "?x".repeat(shape.matches('x').count()), &shape[shape.len() - 3..])
        }
        None => format!("tensor<{shape}>"),
    };
    let args = shapes.map(|shape| format!("{}=random(1)", shape.trim_start_matches('?')));
    let source = structured(op, shapes.map(ty).each_ref().map(String::as_str));
    request(&source, Target::HOST, &args.each_ref().map(String::as_str))
        .with_options(|options| options.repeat = CALLS)
}

pub async fn measure() {
    let server = Server::start().await;
    let (matmul, model) =
        ("linalg.matmul", request(&resnet18(), Target::HOST, &[]).with_options(|it| it.repeat = 5));
    println!("| Kernel | ms | GFLOP/s | OpenBLAS | Share |\n| --- | --- | --- | --- | --- |");
    // Each with the sizes of a matrix product that has as many multiply-adds.
    for (name, request, sizes) in [
        ("matmul 256", one_op(matmul, ["256x256xf32"; 3]), [256; 3]),
        ("matmul 1024", one_op(matmul, ["1024x1024xf32"; 3]), [1024; 3]),
        ("matmul 512, f64", one_op(matmul, ["512x512xf64"; 3]), [512; 3]),
        ("odd sizes", one_op(matmul, ["301x211xf32", "211x403xf32", "301x403xf32"]), [301, 403, 211]),
        (
            "the same, dynamic",
            one_op(matmul, ["?301x211xf32", "?211x403xf32", "?301x403xf32"]),
            [301, 403, 211],
        ),
        (
            "transposed generic",
            one_op(TRANSPOSED, ["300x600xf32", "400x600xf32", "300x400xf32"]),
            [300, 400, 600],
        ),
        ("matvec", one_op("linalg.matvec", ["1000x1000xf32", "1000xf32", "1000xf32"]), [1000, 1, 1000]),
        (
            "convolution, NHWC",
            one_op("linalg.conv_2d_nhwc_hwcf", ["1x30x30x128xf32", "3x3x128x128xf32", "1x28x28x128xf32"]),
            [784, 128, 1152],
        ),
        (
            "convolution, NCHW",
            one_op("linalg.conv_2d_nchw_fchw", ["1x128x30x30xf32", "128x128x3x3xf32", "1x128x28x28xf32"]),
            [784, 128, 1152],
        ),
        ("ResNet-18", model, [1220; 3]),
    ] {
        let mut turns = Vec::new();
        for _ in 0..TURNS {
            let timings = after_a_pause(&server, &request).await.timings;
            let blas = 2.0 * sizes.iter().product::<u64>() as f64
                / openblas_ns(sizes, request.source.contains("f64"));
            turns.push([timings.run_ns as f64 / 1e6, timings.float_ops as f64 / timings.run_ns as f64, blas]);
        }
        let [ms, ours, blas] = [0, 1, 2].map(|at| median(turns.iter().map(|turn| turn[at])));
        println!(
            "| {name} | {ms:.2} | {ours:.0} | {blas:.0} | {:.2} |",
            median(turns.iter().map(|[_, ours, blas]| ours / blas))
        );
    }
    println!();
    for target in Target::ALL.into_iter().filter(|&target| target != Target::HOST) {
        against_plain_loops(
            &server,
            RunRequest { targets: vec![target], ..one_op(matmul, ["256x256xf32"; 3]) },
        )
        .await;
    }
}

/// Under a pipeline of the user's, the rest is lowered without a schedule.
async fn against_plain_loops(server: &Server, scheduled: RunRequest) {
    let scheduled = scheduled.with_options(|options| options.repeat = 3);
    let plain =
        scheduled.clone().with_options(|it| (it.pipeline, it.finish) = (Some("--cse".to_owned()), true));
    let mut turns = [Vec::new(), Vec::new()];
    for _ in 0..TURNS {
        for (request, times) in [&scheduled, &plain].into_iter().zip(&mut turns) {
            times.push(after_a_pause(server, request).await.timings.run_ns as f64 / 1e6);
        }
    }
    let ([ours, plain], target) = (turns.map(median), scheduled.targets[0]);
    println!("matmul 256 on {}: {ours:.1} ms, plain loops {plain:.1} ms: {:.1}x", target.label, plain / ours);
}

fn openblas_ns(sizes: [u64; 3], is_double: bool) -> f64 {
    let mut python = Command::new("/usr/bin/python3");
    // Another variable could hold OpenBLAS to older instructions than the processor has.
    python.env_clear().args([
        "-c",
        include_str!("openblas.py"),
        if is_double { "float64" } else { "float32" },
    ]);
    let printed = python
        .args(sizes.into_iter().chain([CALLS.into()]).map(|it| it.to_string()))
        .env("OPENBLAS_NUM_THREADS", "1")
        .output()
        .unwrap();
    assert!(printed.status.success(), "{}", String::from_utf8_lossy(&printed.stderr));
    median(String::from_utf8_lossy(&printed.stdout).lines().map(|ns| ns.parse().unwrap()))
}
