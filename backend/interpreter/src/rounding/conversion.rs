//! Conversions between float types, and between floats and integers.

use super::arithmetic::FloatOp;
use super::ball::{after_rounding, ball, is_loose_zero, loosen_zero, unknown};
use crate::float::{Decoded, Format, Rounding};
use crate::integer;
use crate::monitor::Monitor;
use crate::scalar::Scalar;
use crate::stop::Flow;

const CONVERSION_STEPS: i64 = 2;
const BIG_STEPS: i64 = 20;

/// `to` has the format of the result, and the op's own flags.
pub fn convert(monitor: &mut Monitor, from: &Format, to: FloatOp, mode: Rounding, x: Scalar) -> Flow<Scalar> {
    monitor.spend(CONVERSION_STEPS)?;
    if let Some(unknown) = unknown(&[x]) {
        return Ok(unknown);
    }
    let (decoded, value) = (from.decode(x.pattern(from.bits())), x.to_f64(from));
    let bits = to.format.encode(decoded, mode);
    let rounded = to.format.value(bits);
    // With `contract`, a narrowing may cancel against the widening that follows it.
    let skipped = if to.freedom.fuses && value.is_finite() { (rounded - value).abs() } else { 0.0 };
    let radius = match decoded {
        Decoded::Nan if !to.format.has_nan() => f64::INFINITY,
        _ if to.format.precision >= from.precision && rounded == value => x.radius,
        _ => after_rounding(to.format, value, x.radius) + skipped,
    };
    let result = ball(to.format, bits, radius);
    let result = if is_loose_zero(&x, from) { loosen_zero(result, to.format) } else { result };
    Ok(to.finish(monitor, &[], result))
}

pub fn from_integer(
    monitor: &mut Monitor,
    bits: u32,
    is_signed: bool,
    to: &Format,
    x: Scalar,
) -> Flow<Scalar> {
    let rounded = if bits <= 64 {
        let negative = is_signed && x.signed(bits) < 0;
        let significand = if negative { x.signed(bits).unsigned_abs() } else { x.word }.into();
        to.encode(Decoded::Finite { negative, significand, exponent: 0 }, Rounding::NearestEven)
    } else {
        monitor.spend(BIG_STEPS)?;
        to.nearest_to_integer(integer::to_big(&x, bits, is_signed))
    };
    Ok(ball(to, rounded, 0.0).depending_on(&[x]))
}

/// Rounds towards zero. A number that the integer type cannot hold gives poison.
pub fn to_integer(
    monitor: &mut Monitor,
    from: &Format,
    bits: u32,
    is_signed: bool,
    x: Scalar,
) -> Flow<Scalar> {
    monitor.spend(BIG_STEPS)?;
    if let Some(unknown) = unknown(&[x]) {
        return Ok(unknown);
    }
    let value = x.to_f64(from);
    let Some(whole) = from.truncate(x.pattern(from.bits())).filter(|it| integer::fits(it, bits, is_signed))
    else {
        let kind = if is_signed { "a signed" } else { "an unsigned" };
        let shown = if from.bits() <= 32 { format!("{:?}", value as f32) } else { format!("{value:?}") };
        return Ok(monitor.poison(format!("{shown} is out of range for {kind} integer of {bits} bits")));
    };
    let is_certain =
        x.radius == 0.0 || (value - x.radius).next_down().trunc() == (value + x.radius).next_up().trunc();
    Ok(Scalar { radius: if is_certain { 0.0 } else { f64::INFINITY }, ..integer::wrap(whole, bits) })
}
