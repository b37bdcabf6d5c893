//! How fast the compiled code runs, against the same loops in C.

use std::fs;
use std::process::Command;

use mlirplay_targets::Target;
use mlirplay_tests::{Server, request};

use crate::client::after_a_pause;
use crate::median;
use crate::stock::with_llvm;

const TURNS: usize = 7;
const CALLS: u32 = 21;

pub async fn measure() {
    let server = Server::start().await;
    let (source, program) = (server.folder().join("matmul.c"), server.folder().join("matmul"));
    fs::write(&source, include_str!("matmul.c")).unwrap();
    assert!(with_llvm("clang").arg("-O2").arg(source).arg("-o").arg(&program).status().unwrap().success());
    let request = request(include_str!("matmul.mlir"), Target::X86_64, &["0.5"; 3])
        .with_options(|options| options.repeat = CALLS);
    let (mut in_c, mut ours) = (Vec::new(), Vec::new());
    for _ in 0..TURNS {
        ours.push(after_a_pause(&server, &request).await.timings.run_ns as f64 / 1e6);
        tokio::time::sleep(crate::client::PAUSE).await;
        let printed = Command::new(&program).arg(CALLS.to_string()).output().unwrap().stdout;
        in_c.push(median(
            String::from_utf8_lossy(&printed).lines().map(|ns| ns.parse::<f64>().unwrap() / 1e6),
        ));
    }
    let (in_c, ours) = (median(in_c), median(ours));
    println!(
        "256x256 f32 linalg.matmul: {ours:.2} ms, C under clang -O2: {in_c:.2} ms: {:.2} of its time",
        ours / in_c
    );
}
