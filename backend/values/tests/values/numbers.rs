//! Numbers lose nothing between text and bits.

use crate::support::{assert_read, value};

#[test]
fn integers_keep_every_digit() {
    for (ty, text) in [
        ("i64", "-9223372036854775808"),
        ("ui64", "18446744073709551615"),
        ("i128", "-170141183460469231731687303715884105728"),
        ("ui128", "340282366920938463463374607431768211455"),
        ("si65", "18446744073709551615"),
        ("si1", "-1"),
    ] {
        assert_read(&[(ty, text, text)]);
    }
}

#[test]
fn floats_print_as_briefly_as_reads_back() {
    assert_read(&[
        ("f32", "0.100000001", "0.1"),
        ("f32", "-0.0", "-0"),
        ("f32", "16777217", "16777216"),
        ("f32", "1e-45", "1e-45"),
        ("f64", "1.7976931348623157e308", "1.7976931348623157e308"),
        ("f16", "0.1", "0.1"),
        ("f16", "65519", "65504"),
        ("bf16", "3.14159", "3.14"),
    ]);
}

/// Going through an `f64` first would land on the tie, and round to even.
#[test]
fn a_decimal_is_rounded_once() {
    assert_read(&[
        ("f16", "2049", "2048"),
        ("f16", "2049.00000000000000000001", "2050"),
        ("f16", "2051", "2052"),
        ("bf16", "258.99999999999999999999", "258"),
        ("f32", "16777217.00000000000000000001", "16777218"),
    ]);
}

#[test]
fn every_16_bit_float_reads_back_as_itself() {
    let patterns: Vec<_> = (0..=u16::MAX).map(|bits| format!("0x{bits:04X}")).collect();
    let f16 = |bits| half::f16::from_bits(bits).to_f64();
    let bf16 = |bits| half::bf16::from_bits(bits).to_f64();
    for (ty, exact) in [("tensor<?xf16>", f16 as fn(u16) -> f64), ("tensor<?xbf16>", bf16)] {
        let from_bits = value(ty, &format!("[{}]", patterns.join(",")));
        let in_full: Vec<_> = (0..=u16::MAX).map(|bits| format!("{:e}", exact(bits))).collect();
        assert!(value(ty, &format!("[{}]", in_full.join(","))) == from_bits, "{ty} from all its digits");
        assert!(value(ty, &from_bits.literal()) == from_bits, "{ty} from its shortest text");
    }
}
