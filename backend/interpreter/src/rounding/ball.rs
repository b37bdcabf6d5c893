//! Gives a float its radius.

use crate::float::Format;
use crate::scalar::{Scalar, State};

/// The float with these bits, from which compiled code may be `radius` away.
pub fn ball(format: &Format, bits: u128, radius: f64) -> Scalar {
    let (exact, value) = (Scalar::from_pattern(bits, format.bits()), format.value(bits));
    if radius == 0.0 {
        return Scalar {
            state: if format.class(bits).is_nan() { State::LOOSE_BITS } else { State::DEFINED },
            ..exact
        };
    }
    // Near the end of the range, another rounding could overflow, or not.
    let is_bounded = value.abs() + radius <= format.max();
    Scalar { radius: if is_bounded { radius } else { f64::INFINITY }, ..exact }
}

pub fn is_loose_zero(scalar: &Scalar, format: &Format) -> bool {
    scalar.state == State::LOOSE_BITS && scalar.to_f64(format) == 0.0
}

/// Takes the sign off the record, if the result is an exact zero.
pub fn loosen_zero(result: Scalar, format: &Format) -> Scalar {
    let is_zero = result.is_exact() && format.class(result.pattern(format.bits())) == 0.0;
    if is_zero { Scalar { state: State::LOOSE_BITS, ..result } } else { result }
}

/// The result of an operation with an operand that is undefined or unpredictable, if it has one.
pub fn unknown(operands: &[Scalar]) -> Option<Scalar> {
    operands.iter().map(|operand| operand.state).max().filter(|state| !state.is_known()).map(Scalar::in_state)
}

/// What an uncertainty of `spread` before rounding comes to after it.
pub fn after_rounding(format: &Format, value: f64, spread: f64) -> f64 {
    if spread == 0.0 { 0.0 } else { spread + format.ulp(value.abs() + spread) }
}
