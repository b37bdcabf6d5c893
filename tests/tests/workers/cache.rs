//! Compiled code is reused exactly when nothing that affects it has changed, and workers never are.

use std::fs;

use mlirplay_api::event::{Event, EventBody};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Outcome;
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, programs, request};
use tempfile::TempDir;

use crate::programs::adding;
use crate::{result, timings};

async fn is_cached(server: &Server, request: &RunRequest) -> bool {
    timings(&server.run(request).await).cached
}

#[tokio::test]
async fn new_arguments_reuse_the_code_and_its_views() {
    let server = Server::start().await;
    let views = |events: &[Event]| -> Vec<Event> {
        let is_view = |event: &&Event| matches!(event.body, EventBody::Stage(_) | EventBody::Assembly(_));
        events.iter().filter(is_view).cloned().collect()
    };
    for target in Target::ALL {
        let with = |args| RunRequest {
            views: vec![View::Stages, View::Assembly],
            ..request(programs::ADD, target, args)
        };
        let (first, second) = (server.run(&with(&["1", "2"])).await, server.run(&with(&["30", "12"])).await);
        assert_eq!((timings(&first).cached, timings(&second).cached), (false, true));
        assert_eq!(result(&Outcome::of(0, &second).unwrap()), "42");
        assert!(!views(&first).is_empty());
        assert_eq!(views(&first), views(&second));
    }
}

#[tokio::test]
async fn whatever_affects_the_code_is_in_its_key() {
    let server = Server::start().await;
    let base = RunRequest::new(programs::ADD.to_owned() + "func.func @other() { return }");
    let changed = [
        base.clone(),
        RunRequest { source: base.source.replace("addi", "subi"), ..base.clone() },
        RunRequest { entry: Some("other".to_owned()), ..base.clone() },
        RunRequest { targets: vec![Target::Riscv64], ..base.clone() },
        base.clone().with_options(|options| options.pipeline = Some("--convert-to-llvm".to_owned())),
        base.clone().with_options(|options| options.opt_level = 0),
        base.clone().with_options(|options| options.bare_pointers = true),
    ];
    for expected in [false, true] {
        for request in &changed {
            assert_eq!(is_cached(&server, request).await, expected, "{request:?}");
        }
    }
}

#[tokio::test]
async fn the_same_code_runs_at_every_vector_length() {
    let server = Server::start().await;
    let source = "func.func @main() -> index { %scale = vector.vscale  return %scale : index }";
    for vlen in [128, 256, 512, 1024] {
        let outcome = server
            .outcome(&request(source, Target::Riscv64, &[]).with_options(|options| options.vlen = vlen))
            .await;
        assert_eq!(result(&outcome), (vlen / 64).to_string());
    }
}

#[tokio::test]
async fn no_run_sees_what_an_earlier_one_stored() {
    let server = Server::start().await;
    let source = "memref.global \"private\" @slot : memref<i32> = dense<1>
    func.func @main(%new: i32) -> i32 {
      %slot = memref.get_global @slot : memref<i32>
      %old = memref.load %slot[] : memref<i32>
      memref.store %new, %slot[] : memref<i32>
      return %old : i32
    }";
    for target in Target::ALL {
        for new in ["2", "3"] {
            assert_eq!(result(&server.outcome(&request(source, target, &[new])).await), "1");
        }
    }
}

#[tokio::test]
async fn the_cache_is_bounded_and_drops_the_oldest() {
    let server = Server::with_flags(&["--max-cache", "100KiB"]).await;
    let numbered = |number| RunRequest::new(format!("{}\n// {}", adding(number), "x".repeat(30 << 10)));
    for number in 0..6 {
        assert!(!is_cached(&server, &numbered(number)).await);
        assert!(server.metric("mlirplay_cache_bytes").await <= 102_400.0);
    }
    assert!(is_cached(&server, &numbered(5)).await);
    assert!(!is_cached(&server, &numbered(0)).await);
}

#[tokio::test]
async fn a_damaged_copy_of_the_wasm32_runtime_is_replaced() {
    let folder = TempDir::new().unwrap();
    let environment = [("XDG_CACHE_HOME", folder.path().to_str().unwrap())];
    let add = request(programs::ADD, Target::Wasm32, &["1", "2"]);
    let mut server = Server::launch(&[], &environment).await;
    assert_eq!(result(&server.outcome(&add).await), "3");

    let file = folder.path().join("mlirplay/wasm32-runtime");
    let sound = fs::read(&file).unwrap();
    let mut damaged = sound.clone();
    damaged[4096..100_000].fill(0xcc);
    fs::write(&file, damaged).unwrap();
    server.restart().await;
    assert_eq!(result(&server.outcome(&add).await), "3");
    assert!(fs::read(&file).unwrap() == sound);
}
