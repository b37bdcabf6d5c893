//! Two requests side by side.

use mlirplay_api::comparison::{CompareRequest, Comparison};
use mlirplay_api::event::Status;
use mlirplay_targets::Target;
use mlirplay_tests::{programs, request};

use crate::{ask, patient_server};

#[tokio::test]
async fn both_are_verified_and_take_as_many_turns() {
    let (a, b) = (
        request(programs::ADD, Target::X86_64, &["2", "3"]),
        request(programs::ADD, Target::Wasm32, &["2", "4"]),
    );
    let Comparison { a, b } = ask(&patient_server().await, "compare", &CompareRequest { a, b }).await;
    assert_eq!([&a, &b].map(|side| side.outcome.results[0].literal()), ["5", "6"]);
    assert!([&a, &b].iter().all(|side| side.outcome.verification.summary() == Some("verified")));
    assert!(!a.turns_ns.is_empty() && a.turns_ns.len() == b.turns_ns.len());
}

#[tokio::test]
async fn a_side_that_is_wrong_is_not_timed() {
    let (a, b) = (
        request(programs::ADD, Target::X86_64, &["2", "3"]),
        crate::request_in("tests/snippets/miscompiled/negative-base.mlir"),
    );
    let comparison: Comparison = ask(&patient_server().await, "compare", &CompareRequest { a, b }).await;
    assert_eq!((comparison.b.outcome.status, comparison.speed(["A", "B"])), (Status::Miscompiled, None));
}
