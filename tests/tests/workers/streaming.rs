//! Output arrives whole, in order and while the program runs, and a client that leaves stops its run.

use mlirplay_api::event::{EventBody, Status};
use mlirplay_api::request::RunRequest;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, programs, request};

use crate::processes::until_workers;
use crate::programs::Argument::{Bytes, Int, Long};
use crate::programs::{calling, text};

#[tokio::test]
async fn targets_run_at_once_and_print_while_they_run_until_the_client_leaves() {
    let server = Server::with_flags(&["--spares", "0", "--run-timeout", "1000s"]).await;
    let everywhere = RunRequest { targets: Target::ALL.into(), ..RunRequest::new(programs::ENDLESS) };
    let mut events = server.stream(&everywhere).await;
    let mut silent = Target::ALL.to_vec();
    while !silent.is_empty() {
        let event = events.next().await.unwrap();
        if event.body == (EventBody::Stdout { text: "started\n".to_owned() }) {
            silent.retain(|&target| target != event.target);
        }
    }
    drop(events);
    until_workers(&server, 0).await;
}

#[tokio::test]
async fn every_way_to_print_keeps_its_order() {
    let server = Server::start().await;
    let source = r#"llvm.mlir.global internal constant @format("%d %.1f %s|\00")
    llvm.mlir.global internal constant @word("word\00")
    llvm.func @printf(!llvm.ptr, ...) -> i32
    llvm.func @puts(!llvm.ptr) -> i32
    llvm.func @putchar(i32) -> i32
    func.func @main(%n: i32, %x: f64) {
      %format = llvm.mlir.addressof @format : !llvm.ptr
      %word = llvm.mlir.addressof @word : !llvm.ptr
      vector.print %n : i32
      llvm.call @printf(%format, %n, %x, %word) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32, f64, !llvm.ptr) -> i32
      vector.print %x : f64
      llvm.call @putchar(%n) : (i32) -> i32
      llvm.call @puts(%word) : (!llvm.ptr) -> i32
      return
    }"#;
    for target in Target::ALL {
        let outcome = server.outcome(&request(source, target, &["65", "2.5"])).await;
        assert_eq!(outcome.stdout, "65\n65 2.5 word|2.5\nAword\n", "{outcome:?}");
    }
}

#[tokio::test]
async fn a_character_written_in_two_parts_stays_whole() {
    let server = Server::start().await;
    let source = calling(&[
        ("write", &[Int(1), Bytes(b"a\xe2"), Long(2)]),
        ("usleep", &[Int(200_000)]),
        ("write", &[Int(1), Bytes(b"\x82\xac\xff"), Long(3)]),
    ]);
    assert_eq!(server.outcome(&request(&source, Target::X86_64, &[])).await.stdout, "a€\u{fffd}");
}

#[tokio::test]
async fn standard_error_is_kept_apart() {
    let server = Server::start().await;
    let source = calling(&[("write", &[Int(2), text("aside"), Long(5)])]);
    for target in Target::ALL {
        let events = server.run(&request(&source, target, &[])).await;
        let bodies: Vec<_> = events.into_iter().map(|event| event.body).collect();
        assert!(bodies.contains(&EventBody::Stderr { text: "aside".to_owned() }), "{bodies:?}");
        assert!(matches!(bodies.last(), Some(EventBody::Done { status: Status::Ok, .. })));
    }
}
