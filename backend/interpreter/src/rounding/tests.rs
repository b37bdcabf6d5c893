//! The radius must cover every legal result, and be 0 where there is only one.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::float::{Arithmetic, Format};
use crate::monitor::Monitor;
use crate::scalar::Scalar;

fn single(freedom: Freedom) -> FloatOp {
    FloatOp::new(Format::named("f32").unwrap(), freedom)
}

fn exact(number: f32) -> Scalar {
    Scalar::new(number.to_bits().into())
}

fn covers(ball: Scalar, number: f32) -> bool {
    (f64::from(f32::from_bits(ball.word as u32)) - f64::from(number)).abs() <= ball.radius
}

fn sum(terms: &[f32], freedom: Freedom) -> Scalar {
    let add =
        |sum, &term| single(freedom).apply(&mut Monitor::new(99), Arithmetic::Add, sum, exact(term)).unwrap();
    terms.iter().fold(exact(0.0), add)
}

fn call(name: &str, x: Scalar) -> Scalar {
    single(Freedom::default()).call(&mut Monitor::new(99), Function::named(name).unwrap(), [x; 2]).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(14), ..ProptestConfig::default() })]

    #[test]
    fn a_reduction_covers_every_order(
        terms in prop::collection::vec(prop_oneof![-1.0f32..1.0, Just(1.0), Just(1e8), Just(-1e8)], 1..200),
    ) {
        let mut sorted = terms.clone();
        sorted.sort_by(|a, b| b.abs().total_cmp(&a.abs()));
        let by_lanes = (0..8).map(|lane| terms.iter().skip(lane).step_by(8).sum::<f32>()).sum();
        for other in [terms.iter().rev().sum(), sorted.iter().sum(), by_lanes] {
            prop_assert!(covers(sum(&terms, Freedom::default().in_reduction()), other));
        }
        prop_assert!(sum(&terms, Freedom::default()).is_exact());
    }

    #[test]
    fn a_chain_of_functions_covers_libcs_and_stays_tight(x in 0.1f32..3.0) {
        let ball = call("sqrt", call("log1p", call("exp", call("sin", exact(x)))));
        prop_assert!(covers(ball, x.sin().exp().ln_1p().sqrt()));
        prop_assert!(ball.radius < 3e-6);
    }

    #[test]
    fn a_multiply_add_covers_both_roundings(a in -9.0f32..9.0, b in -9.0f32..9.0, c in -9.0f32..9.0) {
        let ball = single(Freedom::default()).fma(&mut Monitor::new(99), exact(a), exact(b), exact(c)).unwrap();
        prop_assert_eq!(ball.word, u64::from(a.mul_add(b, c).to_bits()));
        prop_assert!(covers(ball, a * b + c));
    }
}

#[test]
fn a_reduction_of_whole_numbers_has_one_answer() {
    assert!(sum(&[3.0; 5000], Freedom::default().in_reduction()).is_exact());
}

#[test]
fn a_comparison_is_in_doubt_only_within_the_radius() {
    let less =
        |x, y| single(Freedom::default()).compare(&mut Monitor::new(99), [true, false, false, false], x, y);
    let e = call("exp", exact(1.0));
    assert!(less(e, exact(2.72)).is_exact());
    assert!(!less(e, exact(std::f32::consts::E)).is_exact());
}
