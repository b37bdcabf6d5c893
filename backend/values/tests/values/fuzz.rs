//! Seeded fuzzing: no input panics a parser, and whatever is accepted survives being written and read again.

use mlirplay_targets::Target;
use mlirplay_values::arguments::made_up;
use mlirplay_values::import;
use mlirplay_values::limits::Limits;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::files::npy_file;
use crate::laws::{self, SAMPLES, small_limits};
use crate::support::{prepare, signature, value};

/// What has a meaning in some form, and numbers at the edges. A `¦` stands between them.
const PIECES: &str = "¦[¦]¦(¦)¦<¦>¦,¦;¦:¦=¦\"¦ ¦\t¦\n¦\r¦x¦?¦-¦+¦.¦e¦j¦0¦0,¦1¦9¦0x¦nan¦...¦−¦大¦\u{feff}¦iota¦[]¦\
                      2147483648¦9223372036854775807¦-9223372036854775808¦18446744073709551615¦e99999999999999999999";

type Edit = (Index, usize, &'static str);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    prop::collection::vec((any::<Index>(), 0..3usize, select(PIECES.split('¦').collect::<Vec<_>>())), 0..4)
}

fn damaged(sample: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for (at, removed, piece) in edits {
        let at = at.index(bytes.len() + 1);
        bytes.splice(at..bytes.len().min(at + removed), piece.bytes());
    }
    bytes
}

fn damaged_text(sample: &str, edits: &[Edit]) -> String {
    String::from_utf8_lossy(&damaged(sample.as_bytes(), edits)).into_owned()
}

fn any_type() -> impl Strategy<Value = &'static str> {
    select(SAMPLES).prop_map(|(ty, _)| ty)
}

#[test]
fn the_samples_are_right_before_they_are_damaged() {
    SAMPLES.iter().for_each(|(ty, text)| assert!(value(ty, text).is_whole()));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 4000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_accepted_argument_survives_every_export((ty, sample) in select(SAMPLES), edits in edits()) {
        laws::argument(ty, &damaged_text(sample, &edits));
    }

    #[test]
    fn a_refusal_always_names_the_argument(
        ty in any_type(), (_, sample) in select(SAMPLES), edits in edits(),
    ) {
        let signature = signature(Target::Wasm32, &[ty], &[]);
        if let Err(error) = prepare(&signature, &[damaged_text(sample, &edits)], &small_limits()) {
            prop_assert_eq!(error.argument, Some(format!("%x: {ty}")));
        }
    }

    #[test]
    fn made_up_arguments_fit_any_signature(types in prop::collection::vec(any_type(), 0..4)) {
        let signature = signature(Target::Wasm32, &types, &[]);
        prop_assert_eq!(prepare(&signature, &made_up(&signature.function), &Limits::default()).err(), None);
    }

    #[test]
    fn a_damaged_npy_file_is_refused_or_read(name in select(&["f32", "i16-fortran", "empty"][..]), edits in edits()) {
        match import::npy("x.npy", &damaged(&npy_file(name), &edits)) {
            Ok(array) => prop_assert!(array.literal().starts_with("array(")),
            Err(error) => prop_assert!(error.to_string().starts_with("x.npy ")),
        }
    }

    #[test]
    fn a_damaged_printout_is_a_whole_table_or_none(edits in edits()) {
        let sample = "Memref base@ = 0x10 rank = 2 offset = 0 sizes = [2, 1] strides = [1, 1] data = \n\
                      [[(1, 2)], \n [(3, 4)]]\n";
        laws::printout(&damaged_text(sample, &edits));
    }

    #[test]
    fn any_reply_is_refused_or_consistent(
        ty in any_type(),
        words in prop::collection::vec(select(&[0i64, 0, 0, 1, 1, 2, -1, i64::MAX][..]), 0..20),
    ) {
        let reply: Vec<_> = words.into_iter().flat_map(i64::to_le_bytes).collect();
        (0..=reply.len()).for_each(|length| laws::reply(ty, &reply[..length]));
    }
}
