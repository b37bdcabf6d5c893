//! The values at a step in the middle of a run.

use mlirplay_targets::Target;
use mlirplay_tests::request;
use mlirplay_values::trace::{Pause, ValueTrace};

use crate::{patient_server, shown, trace, value};

const TABLE: &str = "func.func @f(%m: memref<2x3xindex>) {
    affine.for %i = 0 to 2 {
      affine.for %j = 0 to 3 {
        %sum = arith.addi %i, %j : index
        affine.store %sum, %m[%i, %j] : memref<2x3xindex>
        %twice = arith.addi %sum, %sum : index
      }
    }
    return
  }";

fn iterations(trace: &ValueTrace) -> Vec<(Option<u64>, Vec<u64>)> {
    trace
        .position
        .as_ref()
        .unwrap()
        .frames
        .iter()
        .map(|frame| (frame.iteration, frame.sizes.clone()))
        .collect()
}

#[tokio::test]
async fn a_pause_has_the_memory_and_the_iterations_of_its_moment() {
    let (server, request) = (patient_server().await, request(TABLE, Target::X86_64, &["9"]));
    let before =
        trace(&server, &request, Some(Pause::Iteration { line: 4, since: 0, iterations: vec![1, 1] })).await;
    assert_eq!(iterations(&before), [(Some(1), vec![2]), (Some(1), vec![3])]);
    assert_eq!(
        (shown(&before, "%m"), shown(&before, "%sum")),
        ("[[0, 1, 2], [1, 9, 9]]".to_owned(), "2".to_owned())
    );
    assert_eq!((value(&before, "%sum").stale, value(&before, "%twice").stale), (false, true));

    let position = before.position.clone().unwrap();
    assert_eq!((position.visit, position.visits), (5, 6));
    assert_eq!(trace(&server, &request, Some(Pause::Visit { line: 4, visit: 5 })).await, before);
    let after = trace(&server, &request, Some(Pause::Step(position.step + 1))).await;
    assert_eq!(shown(&after, "%m"), "[[0, 1, 2], [1, 2, 9]]");
    let outside = trace(&server, &request, Some(Pause::Step(position.frames[1].until))).await;
    assert_eq!(
        (iterations(&outside), shown(&outside, "%m")),
        (vec![(Some(1), vec![2])], "[[0, 1, 2], [1, 2, 3]]".to_owned())
    );
}

#[tokio::test]
async fn a_place_that_is_never_reached_stands_for_the_nearest() {
    let (server, request) = (patient_server().await, request(TABLE, Target::X86_64, &["9"]));
    let end = trace(&server, &request, Some(Pause::Step(u64::MAX))).await;
    assert_eq!(end.position.unwrap().step, end.steps);
    let last = trace(&server, &request, Some(Pause::Visit { line: 4, visit: 99 })).await;
    assert_eq!(last.position.unwrap().visit, 6);
    let nearest =
        trace(&server, &request, Some(Pause::Iteration { line: 4, since: 0, iterations: vec![1, 99] })).await;
    assert_eq!(iterations(&nearest)[0].0, Some(1));
}

#[tokio::test]
async fn a_linalg_body_has_a_size_for_each_loop() {
    let source = "func.func @f(%t: tensor<2x3xi32>) -> tensor<2x3xi32> {
        %r = linalg.map ins(%t : tensor<2x3xi32>) outs(%t : tensor<2x3xi32>) (%x: i32, %old: i32) {
          %square = arith.muli %x, %x : i32
          linalg.yield %square : i32
        }
        return %r : tensor<2x3xi32>
      }";
    let pause = Pause::Iteration { line: 3, since: 0, iterations: vec![4] };
    let trace =
        trace(&patient_server().await, &request(source, Target::X86_64, &["iota"]), Some(pause)).await;
    assert_eq!(
        (iterations(&trace), shown(&trace, "%square")),
        (vec![(Some(4), vec![2, 3])], "16".to_owned())
    );
}

#[tokio::test]
async fn after_a_recursive_call_the_names_are_the_callers_again() {
    let source = "func.func @factorial(%n: i32) -> i32 {
        %one = arith.constant 1 : i32
        %is_last = arith.cmpi sle, %n, %one : i32
        %r = scf.if %is_last -> i32 {
          %base = arith.constant 1 : i32
          scf.yield %base : i32
        } else {
          %less = arith.subi %n, %one : i32
          %inner = func.call @factorial(%less) : (i32) -> i32
          %product = arith.muli %n, %inner : i32
          scf.yield %product : i32
        }
        return %r : i32
      }";
    let (server, request) = (patient_server().await, request(source, Target::X86_64, &["4"]));
    let trace = trace(&server, &request, Some(Pause::Visit { line: 10, visit: 2 })).await;
    assert_eq!(["%n", "%less", "%inner", "%product"].map(|name| shown(&trace, name)), ["3", "2", "2", "6"]);
    assert!(value(&trace, "%base").stale && value(&trace, "%r").stale && !value(&trace, "%less").stale);
    assert_eq!(trace.position.unwrap().frames[0].name, "@factorial");
}
