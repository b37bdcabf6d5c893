//! Holds the formats against the processor, the `half` crate, libc and published constants.

use half::{bf16, f16};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const OPERATIONS: [Arithmetic; 5] =
    [Arithmetic::Add, Arithmetic::Sub, Arithmetic::Mul, Arithmetic::Div, Arithmetic::Rem];

fn named(name: &str) -> &'static Format {
    Format::named(name).unwrap()
}

fn same(a: f64, b: f64) -> bool {
    a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan()
}

fn any_f64() -> impl Strategy<Value = f64> {
    prop_oneof![prop::num::f64::ANY, -8.0..8.0, (-8..8).prop_map(f64::from)]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(14), ..ProptestConfig::default() })]

    #[test]
    fn exact_arithmetic_is_the_processors(x in any_f64(), y in any_f64(), z in any_f64()) {
        let [a, b, c] = [x, y, z].map(|it| u128::from(it.to_bits()));
        for operation in OPERATIONS {
            prop_assert!(same(F64.value(F64.compute_exactly(operation, a, b)), operation.on(x, y)), "{operation:?}");
        }
        prop_assert!(same(F64.value(F64.fma_exactly(a, b, c)), x.mul_add(y, z)));
        prop_assert!(same(F64.value(F64.sqrt_exactly(a)), x.sqrt()));
    }

    #[test]
    fn whole_numbers_are_the_processors(x in any_f64()) {
        let modes = [Rounding::NearestEven, Rounding::Down, Rounding::Up, Rounding::TowardZero, Rounding::NearestAway];
        for (mode, whole) in modes.into_iter().zip([x.round_ties_even(), x.floor(), x.ceil(), x.trunc(), x.round()]) {
            prop_assert!(same(F64.value(F64.round_to_whole(x.to_bits().into(), mode)), whole), "{mode:?}");
        }
    }

    #[test]
    fn narrowing_is_the_processors_and_halfs(x in any_f64(), y in prop_oneof![prop::num::f32::ANY, -7e4f32..7e4]) {
        let narrowed = named("f32").encode(F64.decode(x.to_bits().into()), Rounding::NearestEven);
        prop_assert!(same(named("f32").value(narrowed), f64::from(x as f32)));
        for (name, expected) in [("f16", f16::from_f32(y).to_f64()), ("bf16", bf16::from_f32(y).to_f64())] {
            prop_assert!(same(named(name).value(named(name).nearest(y.into())), expected), "{name}");
        }
    }

    #[test]
    fn wide_formats_hold_every_f64(x in any_f64()) {
        for name in ["f80", "f128"] {
            prop_assert!(same(named(name).value(named(name).nearest(x)), x));
        }
    }

    #[test]
    fn wide_functions_round_to_libcs(x in 0.01f64..0.99) {
        let (wide, bits) = (named("f128"), named("f128").nearest(x));
        for (name, expected) in [("exp", x.exp()), ("log1p", x.ln_1p()), ("acos", x.acos())] {
            prop_assert!((wide.value(wide_function(name, wide, &[bits]).unwrap()) - expected).abs() <= F64.ulp(expected));
        }
    }
}

/// The largest numbers are those of the OCP's specifications and of `ml_dtypes`.
#[test]
fn small_formats_read_back_every_number_and_have_their_published_range() {
    let largest = [
        ("f4E2M1FN", 6.0),
        ("f6E2M3FN", 7.5),
        ("f6E3M2FN", 28.0),
        ("f8E3M4", 15.5),
        ("f8E4M3", 240.0),
        ("f8E4M3B11FNUZ", 30.0),
        ("f8E4M3FN", 448.0),
        ("f8E4M3FNUZ", 240.0),
        ("f8E5M2", 57344.0),
        ("f8E5M2FNUZ", 57344.0),
        ("f8E8M0FNU", 2f64.powi(127)),
        ("f16", 65504.0),
    ];
    for (name, expected) in largest {
        let format = named(name);
        assert_eq!(format.max(), expected, "{name}");
        for bits in (0..1 << format.bits()).filter(|&bits| !format.value(bits).is_nan()) {
            assert_eq!(format.nearest(format.value(bits)), bits, "{name}");
        }
    }
}

#[test]
fn pi_has_its_published_bits_in_the_wide_formats() {
    let pi = |name| wide_function("acos", named(name), &[named(name).nearest(-1.0)]).unwrap();
    assert_eq!(pi("f80"), 0x4000_c90f_daa2_2168_c235);
    assert_eq!(pi("f128"), 0x4000_921f_b544_42d1_8469_898c_c517_01b8);
}

#[test]
fn percent_g_is_printfs() {
    let cases = [
        (0.0, "0"),
        (-0.0, "-0"),
        (100000.0, "100000"),
        (999999.5, "1e+06"),
        (0.0001, "0.0001"),
        (0.00001234567, "1.23457e-05"),
        (2.5e100, "2.5e+100"),
        (1024.125, "1024.12"),
        (f64::NEG_INFINITY, "-inf"),
    ];
    for (number, expected) in cases {
        assert_eq!(percent_g(number), expected);
    }
}
