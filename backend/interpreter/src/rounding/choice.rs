//! Comparisons, and the operations that choose between their operands.

use std::cmp::Ordering;

use super::arithmetic::FloatOp;
use super::ball::{ball, loosen_zero, unknown};
use crate::float::Format;
use crate::monitor::Monitor;
use crate::scalar::{Scalar, State};

#[derive(Clone, Copy)]
pub struct Extremum {
    pub is_maximum: bool,
    /// As `maximumf` does. `maxnumf` gives the other operand, and either of two zeros.
    pub propagates_nan: bool,
}

/// Whether no rounding could bring the two together.
fn are_apart(format: &Format, a: &Scalar, b: &Scalar) -> bool {
    let reach = a.radius + b.radius;
    let distance = || (a.to_f64(format) - b.to_f64(format)).abs();
    reach == 0.0 || reach.is_finite() && (distance() > reach || distance().is_nan())
}

impl FloatOp {
    /// `holds_for` says what comes of operands that are less, equal, greater and unordered.
    #[inline]
    pub fn compare(&self, monitor: &mut Monitor, holds_for: [bool; 4], a: Scalar, b: Scalar) -> Scalar {
        if let Some(unknown) = unknown(&[a, b]).or_else(|| self.broken_promise(monitor, &[a, b])) {
            return unknown;
        }
        let order = self.format.compare(a.pattern(self.format.bits()), b.pattern(self.format.bits()));
        let holds = holds_for[order.map_or(3, |order| (order as i8 + 1) as usize)];
        let ignores_order = holds_for[..3] == [holds; 3] && (a.radius + b.radius).is_finite();
        let is_certain = ignores_order || are_apart(self.format, &a, &b);
        Scalar { radius: if is_certain { 0.0 } else { f64::INFINITY }, ..Scalar::new(holds.into()) }
    }

    pub fn extremum(&self, monitor: &mut Monitor, extremum: Extremum, a: Scalar, b: Scalar) -> Scalar {
        if let Some(unknown) = unknown(&[a, b]) {
            return unknown;
        }
        let format = self.format;
        let [x, y] = [a, b].map(|operand| operand.pattern(format.bits()));
        let by_sign = || format.is_negative(y).cmp(&format.is_negative(x));
        let order = format.compare(x, y);
        let takes_first = match order {
            Some(order) => order.then_with(by_sign).is_gt() == extremum.is_maximum,
            None => format.class(x).is_nan() == extremum.propagates_nan,
        };
        let (chosen, bits) = if takes_first { (a, x) } else { (b, y) };
        let radius = match order {
            // Machines disagree on whether a signaling NaN counts as a missing number.
            None if !extremum.propagates_nan && [x, y].into_iter().any(|it| format.is_signaling(it)) => {
                f64::INFINITY
            }
            _ if are_apart(format, &a, &b) => chosen.radius,
            _ => a.radius.max(b.radius),
        };
        let result = ball(format, bits, radius);
        let is_either_zero = !extremum.propagates_nan && order == Some(Ordering::Equal) && x != y;
        self.finish(monitor, &[a, b], if is_either_zero { loosen_zero(result, format) } else { result })
    }
}

/// `format` is that of the choices, if they are floats. The one that is not chosen may be undefined.
#[inline]
pub fn select(format: Option<&Format>, condition: Scalar, then: Scalar, otherwise: Scalar) -> Scalar {
    let (chosen, other) = if condition.word != 0 { (then, otherwise) } else { (otherwise, then) };
    if condition.is_exact() {
        return chosen;
    }
    if let Some(unknown) = unknown(&[condition, chosen]) {
        return unknown;
    }
    let distance = match format {
        _ if !other.state.is_known() => f64::INFINITY,
        _ if chosen.word == other.word => 0.0,
        Some(format) => match (chosen.to_f64(format) - other.to_f64(format)).abs() {
            distance if distance.is_nan() => f64::INFINITY,
            distance => distance.max(f64::from_bits(1)),
        },
        None => f64::INFINITY,
    };
    let state = if distance == 0.0 { chosen.state.max(other.state) } else { State::DEFINED };
    Scalar { state, radius: chosen.radius.max(distance + other.radius), ..Scalar::new(chosen.word) }
}
