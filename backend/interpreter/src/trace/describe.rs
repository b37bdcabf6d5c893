//! Puts a watched value into words: its first elements, and figures about all of them.

use mlirplay_values::cell::Cell;
use mlirplay_values::display::{UNDEFINED, UNPREDICTABLE};
use mlirplay_values::number::Format;
use mlirplay_values::trace::TracedValue;
use mlirplay_values::types::LIMB_BITS;
use mlirplay_values::value::Value;

use super::probes::Watched;
use crate::boundary;
use crate::scalar::Scalar;

pub fn describe(
    watched: &Watched,
    cell: Cell,
    count: u64,
    (numbers, sizes): (&[Scalar], &[i64]),
    allowance: u64,
) -> TracedValue {
    let elements = || numbers.chunks(1 + usize::from(cell.complex));
    let is_undefined = |parts: &[Scalar]| parts.iter().any(|part| part.state.origin().is_some());
    let is_known = |parts: &&[Scalar]| parts.iter().all(|part| part.state.is_known());
    let text = |parts: &[Scalar]| match is_known(&parts) {
        true => boundary::text(cell, parts),
        false if is_undefined(parts) => UNDEFINED.to_owned(),
        false => UNPREDICTABLE.to_owned(),
    };
    let (mut extremes, mut nans) = (None, 0);
    for parts in elements().filter(is_known).filter(|_| cell.format.bits() <= LIMB_BITS) {
        let Some(rank) = rank(cell.format, parts) else {
            nans += 1;
            continue;
        };
        let [least, greatest] = extremes.get_or_insert([(rank, parts); 2]);
        if rank < least.0 {
            *least = (rank, parts);
        } else if rank > greatest.0 {
            *greatest = (rank, parts);
        }
    }
    let shape =
        sizes.iter().map(|&size| size as u64).chain(watched.element.shape().iter().copied()).collect();
    TracedValue {
        name: watched.name.clone(),
        line: watched.line,
        count,
        last: Value::new(&*watched.type_text, shape, elements().take(allowance as usize).map(text).collect()),
        range: extremes.map(|ends| ends.map(|(_, parts)| text(parts))),
        nans,
        undefined: elements().filter(|parts| is_undefined(parts)).count() as u64,
        stale: false,
        freed: false,
        led_to_fault: false,
        origin: watched.origin.clone(),
    }
}

/// Orders the elements as tables do, complex ones by magnitude. A NaN has no rank.
fn rank(format: Format, parts: &[Scalar]) -> Option<u128> {
    let magnitude = |part: &Scalar| match format {
        Format::Float(float) => float.value(part.word),
        Format::Integer(integer) => part.signed(integer.bits.min(u64::BITS)) as f64,
    };
    match parts {
        [only] => format.ordinal(only.pattern(format.bits())),
        _ if parts.iter().any(|part| magnitude(part).is_nan()) => None,
        _ => Some(parts.iter().map(magnitude).fold(0.0, f64::hypot).to_bits().into()),
    }
}
