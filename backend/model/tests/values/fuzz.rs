//! Seeded fuzzing: no input panics a parser, and whatever is accepted survives being written and read again.

use mlirplay_model::arguments::{self, made_up};
use mlirplay_model::limits::Limits;
use mlirplay_model::marshal::prepare;
use mlirplay_model::target::Target;
use mlirplay_model::{display, export, import, printed};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::files::npy_file;
use crate::marshal::signature;
use crate::support::{read, value};

/// Arguments that are right, for the fuzzer to damage.
const SAMPLES: &[(&str, &str)] = &[
    ("i128", "-0x10"),
    ("bf16", "1.5e-3 : bf16"),
    ("complex<f16>", "(3,4)"),
    ("vector<2x3xi3>", "[[1, 2, 3], [0, 1, 2]]"),
    ("tensor<?x?xf32>", "a;b\n1;2,5\n3;4"),
    ("tensor<?x2xf64>", "array([[1., 2.]], shape=(1, 2), dtype=float64)"),
    ("tensor<*xi1>", "dense<\"0x05\"> : tensor<3xi1>"),
    ("tensor<*xindex>", "2x0x3xindex=random(1)"),
    ("tensor<?xcomplex<f32>>", "[1. +2.j -3.5-1.j]"),
    ("memref<*xvector<2xui7>>", "3x2xui7=iota"),
    ("memref<?xi32, strided<[-2], offset: ?>>", "array<i32: 1, 2>"),
    ("memref<?x?xi16, strided<[0, ?]>>", "[[1, 2], [1, 2]]"),
    (
        "memref<?x?xf16, strided<[?, ?], offset: ?>>",
        "view([1,2,3,4,5], offset=1, sizes=[2,2], strides=[1,2])",
    ),
    ("memref<*xi8>", "view(iota, offset=4, sizes=[2,3], strides=[-1,0])"),
];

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

fn small_limits() -> Limits {
    Limits { argument_bytes: 4096, elements: 4096, ..Limits::default() }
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
        let (text, signature) = (damaged_text(sample, &edits), signature(Target::X86_64, &[ty], &[]));
        let accepted = arguments::value(&signature.function.arguments[0], &text, signature.abi, &small_limits());
        let Some(accepted) = accepted.ok().filter(|value| !value.cut) else { return Ok(()) };
        prop_assert!(accepted.is_whole());
        prop_assert!(prepare(&signature, &[text], &small_limits()).is_ok());

        let mut texts = vec![accepted.literal(), export::dense(&accepted).unwrap()];
        texts.extend(export::npy(&accepted).map(|file| import::argument_text("x.npy", &file).unwrap()));
        for text in texts {
            prop_assert_eq!(read(ty, &text), Ok(accepted.clone()), "{}", text);
        }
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
        match import::argument_text("x.npy", &damaged(&npy_file(name), &edits)) {
            Ok(text) => prop_assert!(text.starts_with("array(")),
            Err(error) => prop_assert!(error.to_string().starts_with("x.npy ")),
        }
    }

    #[test]
    fn a_damaged_printout_is_a_whole_table_or_none(edits in edits()) {
        let sample = "Memref base@ = 0x10 rank = 2 offset = 0 sizes = [2, 1] strides = [1, 1] data = \n\
                      [[(1, 2)], \n [(3, 4)]]\n";
        let output = damaged_text(sample, &edits);
        for printed in printed::memrefs(&output) {
            prop_assert!(printed.value.is_whole() && output[printed.range].ends_with(']'));
            prop_assert!(display::summary(&printed.value).nans <= printed.value.elements.len() as u64);
        }
    }

    #[test]
    fn any_reply_is_refused_or_consistent(
        ty in any_type(),
        words in prop::collection::vec(select(&[0i64, 0, 0, 1, 1, 2, -1, i64::MAX][..]), 0..20),
    ) {
        let (_, plan) = prepare(&signature(Target::X86_64, &[], &[ty]), &[], &small_limits()).unwrap();
        let reply: Vec<_> = words.into_iter().flat_map(i64::to_le_bytes).collect();
        for outcome in (0..=reply.len()).filter_map(|length| plan.decode(&reply[..length]).ok()) {
            prop_assert!(outcome.results.iter().all(|value| value.cut != value.is_whole()));
        }
    }
}
