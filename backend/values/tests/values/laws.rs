//! What must hold for any input. The seeded tests and the fuzzer in `fuzz/` both check it.

use mlirplay_targets::Target;
use mlirplay_values::limits::Limits;
use mlirplay_values::{arguments, display, export, import, printed};

use super::support::{prepare, read, signature};

/// Arguments that are right, for the fuzzer to damage.
pub const SAMPLES: &[(&str, &str)] = &[
    ("i128", "-0x10"),
    ("bf16", "1.5e-3 : bf16"),
    ("complex<f16>", "(3,4)"),
    ("vector<2x3xi3>", "[[1, 2, 3], [0, 1, 2]]"),
    ("tensor<?x?xf32>", "a;b\n1;2,5\n3;4"),
    ("tensor<?x?xf64>", "sep=,\nTitle, 1\n\n,a,b\n,\"1,5\",2\n,3,4,"),
    ("tensor<*xf32>", "# shape: 2x1x2\n1,2\n3,4"),
    ("tensor<?xf32>", "[np.float32(1.0), np.float32(nan)]"),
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

pub fn small_limits() -> Limits {
    Limits { argument_bytes: 4096, elements: 4096, ..Limits::default() }
}

/// An accepted argument can be passed, and survives every export.
pub fn argument(ty: &str, text: &str) {
    let signature = signature(Target::X86_64, &[ty], &[]);
    let accepted = arguments::value(&signature.function.arguments[0], text, signature.abi, &small_limits());
    let Some(accepted) = accepted.ok().filter(|value| !value.cut) else { return };
    assert!(accepted.is_whole(), "{ty}");
    assert_eq!(prepare(&signature, &[text.to_owned()], &small_limits()).err(), None);

    let mut texts = vec![accepted.literal(), export::dense(&accepted).unwrap()];
    texts.extend(export::npy(&accepted).map(|file| import::npy("x.npy", &file).unwrap().literal()));
    for text in texts {
        assert_eq!(read(ty, &text).as_ref(), Ok(&accepted), "{text}");
    }
    let csv = export::csv(&accepted);
    match read(ty, &csv) {
        Ok(value) => assert_eq!(value, accepted, "{csv}"),
        Err(refusal) => {
            assert!(refusal.cause.contains("a header that numbers the columns"), "{csv}{refusal}")
        }
    }
}

/// What a program printed gives whole tables or none.
pub fn printout(output: &str) {
    for printed in printed::memrefs(output) {
        assert!(printed.value.is_whole() && output[printed.range].ends_with(']'));
        assert!(display::summary(&printed.value).nans <= printed.value.elements.len() as u64);
    }
}

/// A guest's reply is refused, or each result is either whole or marked as cut.
pub fn reply(ty: &str, reply: &[u8]) {
    let (_, plan) = prepare(&signature(Target::X86_64, &[], &[ty]), &[], &small_limits()).unwrap();
    if let Ok(outcome) = plan.decode(reply.to_vec(), &[]) {
        assert!(outcome.results.iter().all(|value| value.cut != value.is_whole()), "{ty}");
    }
}
