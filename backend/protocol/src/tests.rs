//! Frames read back as they were sent, and no bytes at all make a decoder panic.

use std::borrow::Cow;

use mlirplay_api::diagnostic::{Diagnostic, Position};
use mlirplay_api::event::Status;
use mlirplay_api::request::{InspectRequest, RunRequest};
use mlirplay_api::variant::Phase;
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use strum::VariantArray;

use crate::compile::{CompileJob, CompileNote};
use crate::compiling::CompileReport;
use crate::frame::{Encoded, FrameError, FrameKind, Header};
use crate::order::Order;
use crate::process::WorkerRole;
use crate::running::{Fault, RunReport, Summary};

fn split(frame: &Encoded) -> (FrameKind, Vec<u8>) {
    let bytes = [&frame.head, frame.tail].concat();
    let (header, payload) = bytes.split_first_chunk().unwrap();
    let header = Header::decode(*header).unwrap();
    assert_eq!(header.length, payload.len());
    (header.kind, payload.to_vec())
}

fn words(words: &[u64]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn compile_reports() -> Vec<CompileReport<'static>> {
    let diagnostic = Diagnostic::error("no").at(Position { line: 3, column: 4 });
    vec![
        CompileReport::Note(CompileNote::Diagnostic(diagnostic).into()),
        CompileReport::Code(b"\x7fELF".into()),
        CompileReport::Refused(Status::Unsupported),
        CompileReport::Inspected(Default::default()),
    ]
}

#[test]
fn orders_and_reports_read_back() {
    let job = CompileJob::plain("module {}\0", Target::Wasm32);
    for order in [
        Order::WarmUp,
        Order::Inspect(Cow::Owned(InspectRequest::new("é"))),
        Order::Compile(Cow::Borrowed(&job)),
        Order::Code(&[0, 255]),
    ] {
        let (kind, payload) = split(&order.encode());
        assert_eq!(Order::decode(kind, &payload), Ok(order));
    }
    for report in compile_reports() {
        let (kind, payload) = split(&report.encode());
        assert_eq!(CompileReport::decode(kind, &payload), Ok(report));
    }
}

#[test]
fn roles_and_faults_keep_their_numbers() {
    for role in WorkerRole::all() {
        assert_eq!(role.encode().and_then(WorkerRole::decode), Some(role));
    }
    assert_eq!(WorkerRole::Emulator { target: Target::Riscv64, vlen: 96 }.encode(), None);
    for &fault in Fault::VARIANTS {
        assert_eq!(
            RunReport::decode(FrameKind::Fault, &words(&[fault as u64, 7])),
            Ok(RunReport::Fault(fault, 7))
        );
    }
}

#[test]
fn only_what_affects_the_code_is_in_its_key() {
    let key = |request: RunRequest| CompileJob::new(&request, &request.variants(Phase::Call)[0]);
    let plain = RunRequest::new("module {}");
    let another_call =
        RunRequest { args: Some(vec!["1".into()]), views: vec![View::Memory], ..plain.clone() }
            .with_options(|options| (options.vlen, options.repeat) = (512, 9));
    assert_eq!(key(another_call), key(plain.clone()));
    assert_ne!(key(plain.clone().with_options(|options| options.opt_level = 0)), key(plain));
}

#[test]
fn a_running_program_cannot_speak_as_the_compiler() {
    for report in compile_reports() {
        let (kind, payload) = split(&report.encode());
        assert_eq!(RunReport::decode(kind, &payload), Err(FrameError::Kind(kind)));
    }
}

#[test]
fn a_refusal_cannot_claim_success() {
    let (kind, payload) = split(&CompileReport::Refused(Status::Ok).encode());
    assert_eq!(CompileReport::decode(kind, &payload), Err(FrameError::Malformed));
}

#[test]
fn counts_and_nesting_are_bounded() {
    let boastful = words(&[1, 0, 0, 0, 0, 0, u64::MAX]);
    assert_eq!(RunReport::decode(FrameKind::Finished, &boastful), Err(FrameError::TooLarge));
    assert_eq!(RunReport::decode(FrameKind::Reply, &[]), Err(FrameError::Malformed));
    let nested = "{\"Note\":".to_owned() + &"[".repeat(1 << 20);
    assert_eq!(CompileReport::decode(FrameKind::Compiler, nested.as_bytes()), Err(FrameError::Malformed));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_words_give_a_bounded_report_or_an_error(
        kind in (FrameKind::Loaded as u8..=FrameKind::Unloadable as u8).prop_map(|kind| FrameKind::from_repr(kind).unwrap()),
        head in prop::collection::vec(prop_oneof![0..16u64, any::<u64>()], 0..14),
        tail in prop_oneof![Just(Vec::new()), prop::collection::vec(any::<u8>(), 0..3000)],
    ) {
        let payload = [words(&head), tail].concat();
        match RunReport::decode(kind, &payload) {
            Ok(RunReport::Failure(message)) => {
                prop_assert!(message.text.chars().count() <= 2048);
                prop_assert!(message.position.is_none_or(|at| at.line > 0 && at.column > 0));
            }
            Ok(RunReport::Finished(Summary { observed, .. })) => {
                prop_assert_eq!(payload.len(), 8 * (7 + 2 * observed.live.len() + observed.blocks.len()));
            }
            Ok(_) => {}
            Err(error) => prop_assert_ne!(error, FrameError::Kind(kind)),
        }
    }

    #[test]
    fn a_damaged_compile_report_is_refused_or_reads_back(
        report in prop::sample::select(compile_reports()),
        damage in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
    ) {
        let (kind, mut payload) = split(&report.encode());
        for (at, byte) in damage {
            *at.get_mut(&mut payload) = byte;
        }
        if let Ok(read) = CompileReport::decode(kind, &payload) {
            let (kind, payload) = split(&read.encode());
            prop_assert_eq!(CompileReport::decode(kind, &payload), Ok(read));
        }
    }
}
