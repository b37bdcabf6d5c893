//! The bytes of a call, and replies that a damaged guest might send.

use mlirplay_targets::Target;
use mlirplay_values::cancellation::{Cancellation, Cancelled};
use mlirplay_values::limits::Limits;
use mlirplay_values::marshal::{self, Plan, ReplyError};

use crate::support::{prepare, signature};

/// The end of the image of a call with one argument: its frame, then its buffer. It must not depend on
/// where the image is divided into chunks.
fn assert_image_ends(target: Target, ty: &str, text: &str, end: &[u8]) {
    let (image, _) = prepare(&signature(target, &[ty], &[]), &[text.to_owned()], &Limits::default()).unwrap();
    let read =
        |start: u64, end: u64| image.read(start..end.min(image.size()), &Cancellation::default()).unwrap();
    let whole = read(0, image.size());
    assert_eq!(&whole[whole.len() - end.len()..], end, "{text} as {ty}");
    for length in 1..=9 {
        let chunks = (0..image.size()).step_by(length).flat_map(|start| read(start, start + length as u64));
        assert_eq!(chunks.collect::<Vec<_>>(), whole, "{text} as {ty}, in chunks of {length}");
    }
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
fn every_layout_puts_its_elements_in_place_and_zeros_between() {
    for (ty, text, buffer) in [
        ("memref<2x3xi8, strided<[1, 2]>>", "iota", &[0, 3, 1, 4, 2, 5][..]),
        ("memref<2x2xi8, strided<[-5, 2], offset: 6>>", "[[1, 2], [3, 4]]", &[0, 3, 0, 4, 0, 0, 1, 0, 2]),
        ("memref<2x1x2xi8, strided<[-2, -9, -1], offset: 3>>", "iota", &[3, 2, 1, 0]),
        ("memref<3x2xi8, strided<[2, 3]>>", "7", &[7, 0, 7, 7, 7, 7, 0, 7]),
        ("memref<2x2xi8, strided<[1, 1]>>", "[[1, 2], [2, 3]]", &[1, 2, 3]),
        ("memref<9x2xi8, strided<[0, 2]>>", "5", &[5, 0, 5]),
        ("memref<3xi16>", "0x0102", &[2, 1, 2, 1, 2, 1]),
        ("memref<2xvector<3xi5>, strided<[2]>>", "-1", &[255, 127, 0, 0, 255, 127]),
        ("memref<2xcomplex<i16>>", "[(1,2), (3,4)]", &[1, 0, 2, 0, 3, 0, 4, 0]),
        ("tensor<2x1x2xi8>", "view([1, 2, 3], offset=2, sizes=[2, 1, 2], strides=[-2, 5, 0])", &[3, 3, 1, 1]),
        ("memref<2xi8, strided<[?], offset: ?>>", "view([1, 2, 3, 4], offset=1, strides=[2])", &[1, 2, 3, 4]),
    ] {
        assert_image_ends(Target::X86_64, ty, text, buffer);
    }
}

#[test]
fn any_part_of_a_huge_argument_is_read_without_the_rest() {
    let limits = Limits { argument_bytes: 1 << 50, ..Limits::default() };
    let transposed = "memref<1000000x1000000xi64, strided<[1, 1000000]>>";
    let (image, _) =
        prepare(&signature(Target::X86_64, &[transposed], &[]), &["iota".to_owned()], &limits).unwrap();
    let end = image.read(image.size() - 16..image.size(), &Cancellation::default()).unwrap();
    assert_eq!(end, words(&[999_998_999_999, 999_999_999_999]));
}

#[test]
fn cancelled_work_gives_no_image() {
    let (signature, args) = (signature(Target::X86_64, &["memref<2xi8>"], &[]), ["[1, 2]".to_owned()]);
    let (image, _) = prepare(&signature, &args, &Limits::default()).unwrap();
    let cancellation = Cancellation::default();
    cancellation.cancel();
    assert_eq!(image.read(0..image.size(), &cancellation), Err(Cancelled));
    assert!(
        marshal::prepare(&signature, (&args, &Default::default()), &Limits::default(), &cancellation)
            .is_err()
    );
}

#[test]
fn a_result_is_held_as_the_bytes_that_were_sent() {
    let (plan, reply) = returning(&[1, 64, 64, 0, 3, 1, 3, -5, 6, i64::MIN], 10);
    let elements = &plan.decode(reply, &[]).unwrap().results[0].elements;
    assert_eq!(elements.held_bytes(), 24);
    assert_eq!(serde_json::to_string(elements).unwrap(), r#"["-5","6","-9223372036854775808"]"#);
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
    let result = &plan.decode(reply, &[]).unwrap().results[0];
    assert_eq!((result.literal().as_str(), result.cut), ("[-5, 6, ...]", true));
}

#[test]
fn a_reply_that_makes_no_sense_is_never_a_result() {
    let decoded = |read| {
        let (plan, reply) = returning(read, 10);
        plan.decode(reply, &[]).unwrap_err()
    };
    assert_eq!(decoded(&[1, 64, 64, 0, 2, 1, 2, 5]), ReplyError::Malformed);
    assert_eq!(decoded(&[1, 64, 64, 0, 2, 1, 1, 5]), ReplyError::Malformed);
    assert_eq!(decoded(&[1, 64, 64, 0, 1, 1, 1, 5, 6]), ReplyError::Malformed);
    assert!(matches!(decoded(&[1, 64, 64, 0, -2, 1, 0]), ReplyError::Sizes { .. }));
    assert!(matches!(decoded(&[1, 64, 64, 0, 2, 1, -1]), ReplyError::Dangling { .. }));
    assert!(matches!(decoded(&[1000]), ReplyError::Rank { .. }));
}
