//! What the interpreter found that a call gives, and whether compiled code agrees with it.

mod agreement;
mod output;
#[cfg(test)]
mod tests;

pub use agreement::Agreement;
pub use output::Piece;

use serde::{Deserialize, Serialize};

use crate::cell::coordinates;
use crate::number::{Format, parts};
use crate::types::BufferKind;
use crate::value::Value;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Expected {
    pub results: Vec<Bounded>,
    /// As they are after the call.
    pub arguments: Vec<Bounded>,
    pub stdout: Vec<Piece>,
    /// The first line on which another rounding could have chosen another branch or address.
    pub decided_by_rounding: Option<u32>,
    /// A digest of all such choices. Two runs with the same one went the same way.
    pub close_decisions: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounded {
    pub value: Value,
    /// One for each number, so two for a complex element. There are none if all are 0.
    pub radii: Vec<Radius>,
}

/// How far compiled code may be from a number. It is the upper half of an `f64`, since JSON has no infinity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Radius(u32);

impl Radius {
    pub const UNPREDICTABLE: Self = Self(u32::MAX);
    /// A zero may have either sign. It is the smallest radius there is.
    pub const SIGN_OF_ZERO: Self = Self(1);

    /// Rounds up.
    pub fn new(radius: f64) -> Self {
        let upper = if radius.is_nan() { f64::INFINITY } else { radius }.to_bits().div_ceil(1 << 32) as u32;
        Self(upper + u32::from(upper == Self::SIGN_OF_ZERO.0))
    }

    fn value(self) -> f64 {
        if self == Self::SIGN_OF_ZERO { 0.0 } else { f64::from_bits(u64::from(self.0) << 32) }
    }
}

impl Expected {
    pub fn printed(&self) -> String {
        self.stdout.iter().map(Piece::text).collect()
    }

    /// Whether a result or a memref holds a number that no comparison can check.
    pub fn has_unpredictable_values(&self) -> bool {
        let memrefs = self.arguments.iter().filter(|it| it.value.ty.buffer == Some(BufferKind::Memref));
        self.results.iter().chain(memrefs).any(|it| it.radii.contains(&Radius::UNPREDICTABLE))
    }

    /// For a run that took the same branches.
    pub fn compare(&self, results: &[Value], arguments: &[Value], stdout: &str) -> Agreement {
        if (results.len(), arguments.len()) != (self.results.len(), self.arguments.len()) {
            return Agreement::Differs(
                "the number of results or arguments is not the reference's".to_owned(),
            );
        }
        let results = self.results.iter().zip(results).enumerate();
        let results = results.map(|(at, (expected, got))| expected.compare(got, &format!("result {at}")));
        // Bufferization may overwrite a tensor, which the program has no way to see.
        let memrefs = self.arguments.iter().zip(arguments).enumerate();
        let memrefs =
            memrefs.filter(|(_, (expected, _))| expected.value.ty.buffer == Some(BufferKind::Memref));
        let memrefs = memrefs.map(|(at, (expected, got))| expected.compare(got, &format!("argument {at}")));
        let all = results.chain(memrefs).chain([output::compare(&self.stdout, stdout)]);
        all.fold(Agreement::Exact, Agreement::or_worse)
    }
}

impl Bounded {
    fn compare(&self, got: &Value, name: &str) -> Agreement {
        let expected = &self.value;
        let Some(element) = got.ty.element.as_ref().filter(|_| expected.shape == got.shape) else {
            return Agreement::Differs(format!(
                "{name} has shape {:?}, where the reference has {:?}",
                got.shape, expected.shape
            ));
        };
        let (format, mut worst) = (Format::widest(element.scalar()), Agreement::Exact);
        for at in expected.elements.mismatches(&got.elements) {
            let (wanted, found) = (expected.elements.at(at), got.elements.at(at));
            let width = parts(&found).count();
            for (part, (a, b)) in parts(&wanted).zip(parts(&found)).enumerate().filter(|(_, (a, b))| a != b) {
                let kind = match self.radii.get(at * width + part).copied().unwrap_or_default() {
                    Radius::UNPREDICTABLE => Agreement::Unpredictable,
                    radius if is_within(format, a, b, radius) => Agreement::Rounding,
                    _ => Agreement::Differs,
                };
                if kind(String::new()).severity() > worst.severity() {
                    let index = coordinates(at as u64, &got.shape);
                    let place =
                        if index.is_empty() { name.to_owned() } else { format!("{name} at {index:?}") };
                    worst = kind(format!("{place} is {found}, where the reference has {wanted}"));
                }
            }
            if matches!(worst, Agreement::Differs(_)) {
                break;
            }
        }
        worst
    }
}

/// For two numbers whose texts differ. With a radius of 0, even the sign of a zero counts.
fn is_within(format: Format, expected: &str, got: &str, radius: Radius) -> bool {
    match (format, format.parse(expected), format.parse(got)) {
        _ if radius.value() == f64::INFINITY => true,
        (Format::Float(float), Ok(expected), Ok(got)) if radius != Radius::default() => {
            (float.value(expected as u64) - float.value(got as u64)).abs() <= radius.value()
        }
        // An integer has a radius if it was read from the bytes of such a float.
        _ => radius != Radius::default(),
    }
}
