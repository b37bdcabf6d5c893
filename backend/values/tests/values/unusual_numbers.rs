//! Small floats and wide integers.

use mlirplay_values::number::Format;
use mlirplay_values::types::{Scalar, SmallFloat};
use strum::VariantArray;

use crate::support::{assert_read, assert_refused};

#[test]
fn every_small_float_reads_back_and_a_tie_goes_to_the_even_one() {
    for &small in SmallFloat::VARIANTS {
        let format = Format::widest(Scalar::Small(small));
        let Format::Float(float) = format else { panic!("{small:?} is a float") };
        for bits in (0..1 << float.bits()).filter(|&bits| !float.value(bits).is_nan()) {
            assert_eq!(format.parse(&float.text(bits)), Ok(bits.into()), "{small:?}");
        }
        for below in (0..float.largest()).filter(|_| small != SmallFloat::F8E8M0FNU) {
            let tie = float.value(below).midpoint(float.value(below + 1));
            assert_eq!(
                format.parse(&format!("{tie:.40}")),
                Ok(below.next_multiple_of(2).into()),
                "{small:?} {tie}"
            );
        }
    }
}

#[test]
fn a_small_float_takes_only_what_it_has() {
    assert_read(&[
        ("f8E4M3FN", "0x7E", "448"),
        ("f8E4M3FN", "nan", "nan"),
        ("f8E5M2", "-inf", "-inf"),
        ("f8E5M2", "0x7B", "57344"),
        ("f8E4M3FNUZ", "-0", "0"),
        ("f8E4M3FNUZ", "0x80", "nan"),
        ("f8E8M0FNU", "0x7F", "1"),
        ("f6E3M2FN", "0x1F", "28"),
    ]);
    assert_refused(&[
        ("f8E4M3FN", "inf", "out of range"),
        ("f8E4M3FN", "480", "up to ±448"),
        ("f4E2M1FN", "nan", "out of range"),
        ("f6E3M2FN", "0x40", "out of range"),
        ("f8E8M0FNU", "0", "powers of two"),
        ("f8E8M0FNU", "-1", "powers of two"),
    ]);
}

#[test]
fn a_wide_integer_has_the_range_of_its_type() {
    const TWO_TO_128: &str = "340282366920938463463374607431768211456";
    let lowest = format!("-{TWO_TO_128}");
    assert_read(&[
        ("ui129", TWO_TO_128, TWO_TO_128),
        ("i129", TWO_TO_128, &lowest),
        ("si129", &lowest, &lowest),
        ("i256", "-1e40", "-10000000000000000000000000000000000000000"),
        ("ui200", "0x100000000000000000000000000000000", TWO_TO_128),
        ("ui200", "-0", "0"),
        ("tensor<3xi1024>", "iota", "[0, 1, 2]"),
        ("tensor<2xi130>", "-7", "[-7, -7]"),
    ]);
    assert_refused(&[
        ("si129", TWO_TO_128, "-2^128 to 2^128 - 1"),
        ("i129", "-340282366920938463463374607431768211457", "out of range"),
        ("ui129", "-1", "out of range"),
        ("i1024", "1e999999999", "out of range"),
        ("i256", "1.5", "whole number"),
    ]);
}
