//! Frames read back as they were sent, and no bytes at all make a decoder panic.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::compile::CompileNote;
use crate::diagnostic::{Diagnostic, Position};
use crate::event::Status;
use crate::request::RunRequest;

fn split(frame: &Encoded) -> (u8, Vec<u8>) {
    let bytes = [&frame.head, frame.tail].concat();
    let (header, payload) = bytes.split_first_chunk().unwrap();
    let header = Header::decode(*header);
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
    let job = CompileJob::new(&RunRequest::new("module {}\0"), Target::Wasm32);
    for order in
        [Order::WarmUp, Order::Inspect("é"), Order::Compile(Cow::Borrowed(&job)), Order::Code(&[0, 255])]
    {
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
    for role in Role::all() {
        assert_eq!(role.encode().and_then(Role::decode), Some(role));
    }
    assert_eq!(Role::Emulator { vlen: 96 }.encode(), None);
    for fault in Fault::ALL {
        assert_eq!(
            RunReport::decode(kind::FAULT, &words(&[fault as u64, 7])),
            Ok(RunReport::Fault(fault, 7))
        );
    }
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
    assert_eq!(RunReport::decode(kind::FINISHED, &boastful), Err(FrameError::TooLarge));
    assert_eq!(RunReport::decode(kind::REPLY, &[]), Err(FrameError::Malformed));
    let nested = "{\"Note\":".to_owned() + &"[".repeat(1 << 20);
    assert_eq!(CompileReport::decode(kind::COMPILER, nested.as_bytes()), Err(FrameError::Malformed));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn any_words_give_a_bounded_report_or_an_error(
        kind in kind::LOADED..=kind::UNLOADABLE,
        head in prop::collection::vec(prop_oneof![0..16u64, any::<u64>()], 0..14),
        tail in prop_oneof![Just(Vec::new()), prop::collection::vec(any::<u8>(), 0..3000)],
    ) {
        let payload = [words(&head), tail].concat();
        match RunReport::decode(kind, &payload) {
            Ok(RunReport::Warning(message) | RunReport::Failure(message)) => {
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
