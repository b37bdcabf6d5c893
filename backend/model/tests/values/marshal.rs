//! The bytes of a call, and replies that a damaged guest might send.

use mlirplay_model::limits::Limits;
use mlirplay_model::marshal::{Plan, ReplyError, prepare};
use mlirplay_model::target::Target;

use crate::support::signature;

/// The end of the image of a call with one argument: its frame, then its buffer.
fn assert_image_ends(target: Target, ty: &str, text: &str, end: &[u8]) {
    let (image, _) = prepare(&signature(target, &[ty], &[]), &[text.to_owned()], &Limits::default()).unwrap();
    assert_eq!(&image[image.len() - end.len()..], end, "{text} as {ty}");
}

fn words(numbers: &[i64]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

/// The plan for a function that returns one `memref<?xi64>`, and a reply with this read of it.
fn returning(read: &[i64], elements: u64) -> (Plan, Vec<u8>) {
    let signature = signature(Target::X86_64, &[], &["memref<?xi64>"]);
    let (_, plan) = prepare(&signature, &[], &Limits { elements, ..Limits::default() }).unwrap();
    let address_and_frame = [0; 6];
    (plan, words(&[&address_and_frame, read].concat()))
}

#[test]
fn lanes_are_packed_and_rows_are_padded() {
    assert_image_ends(Target::X86_64, "vector<4xi1>", "[1, 0, 1, 1]", &[0b1101]);
    assert_image_ends(Target::X86_64, "vector<3xi4>", "[1, -1, 3]", &[0xf1, 0x03]);
    assert_image_ends(Target::X86_64, "vector<2x3xi8>", "iota", &[0, 1, 2, 0, 3, 4, 5, 0]);
    assert_image_ends(Target::X86_64, "memref<2xi24>", "[-1, 2]", &[255, 255, 255, 0, 2, 0, 0, 0]);
}

#[test]
fn a_descriptor_has_the_width_of_its_target() {
    let (ty, data) = ("memref<?xi8, strided<[2], offset: 1>>", [0, 7, 0, 8]);
    assert_image_ends(Target::Riscv64, ty, "[7, 8]", &[&words(&[0, 0, 1, 2, 2])[..], &data].concat());
    let narrow = [0u32, 0, 1, 2, 2].map(u32::to_le_bytes).concat();
    assert_image_ends(Target::Wasm32, ty, "[7, 8]", &[&narrow[..], &data].concat());
}

#[test]
fn a_wrong_count_or_total_is_refused() {
    let signature = signature(Target::X86_64, &["tensor<100xi8>", "tensor<100xi8>"], &[]);
    let limits = Limits { argument_bytes: 150, ..Limits::default() };
    let refusal = |count| prepare(&signature, &vec!["1".to_owned(); count], &limits).unwrap_err().to_string();
    assert_eq!(refusal(1), "@f takes 2 arguments, but 1 was given");
    assert!(refusal(2).contains("--max-arguments"));
}

#[test]
fn a_result_past_the_limit_is_marked_as_cut() {
    let (plan, reply) = returning(&[1, 64, 64, 0, 3, 1, 2, -5, 6], 2);
    assert!(reply.len() as u64 <= plan.reply_limit());
    let result = &plan.decode(reply).unwrap().results[0];
    assert_eq!((result.literal().as_str(), result.cut), ("[-5, 6, ...]", true));
}

#[test]
fn a_reply_that_makes_no_sense_is_never_a_result() {
    let decoded = |read| {
        let (plan, reply) = returning(read, 10);
        plan.decode(reply).unwrap_err()
    };
    assert_eq!(decoded(&[1, 64, 64, 0, 2, 1, 2, 5]), ReplyError::Malformed);
    assert_eq!(decoded(&[1, 64, 64, 0, 2, 1, 1, 5]), ReplyError::Malformed);
    assert_eq!(decoded(&[1, 64, 64, 0, 1, 1, 1, 5, 6]), ReplyError::Malformed);
    assert!(matches!(decoded(&[1, 64, 64, 0, -2, 1, 0]), ReplyError::Sizes { .. }));
    assert!(matches!(decoded(&[1, 64, 64, 0, 2, 1, -1]), ReplyError::Dangling { .. }));
    assert!(matches!(decoded(&[1000]), ReplyError::Rank { .. }));
}
