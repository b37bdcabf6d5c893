//! Whether two values agree, and by how much they differ.

use crate::number::{Format, parts};
use crate::types::{Element, Scalar};
use crate::value::Value;

/// Floats agree if they differ by at most `absolute + relative × |expected|`. Integers must be equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub relative: f64,
    pub absolute: f64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Comparison {
    Same,
    /// The shapes differ.
    Shape,
    /// The positions in `elements` that differ.
    Cells(Vec<usize>),
}

impl Tolerance {
    pub const EXACT: Self = Self { relative: 0.0, absolute: 0.0 };

    fn allows(self, expected: f64, got: f64) -> bool {
        let distance = (expected - got).abs();
        expected == got
            || expected.is_nan() && got.is_nan()
            || distance.is_finite() && distance <= self.absolute + self.relative * expected.abs()
    }
}

/// Compares two elements as numbers of their type. Every NaN is the same, and so are 0 and -0.
pub fn same(expected: &str, got: &str, element: &Element, tolerance: Tolerance) -> bool {
    let format = Format::widest(element.scalar());
    let agree = |(expected, got): (u128, u128)| match format {
        Format::Integer(_) => expected == got,
        Format::Float(float) => tolerance.allows(float.value(expected as u64), float.value(got as u64)),
    };
    expected == got || paired(expected, got, format).is_some_and(|pairs| pairs.into_iter().all(agree))
}

/// How many representable numbers apart two elements are; for complex ones, the larger of the two distances.
/// `None` if only one is a NaN.
pub fn ulps(a: &str, b: &str, element: &Element) -> Option<u128> {
    let format = Format::widest(element.scalar());
    let further = |most: u128, (a, b)| match (format.ordinal(a), format.ordinal(b)) {
        (None, None) => Some(most),
        (a, b) => Some(most.max(a?.abs_diff(b?))),
    };
    paired(a, b, format)?.into_iter().try_fold(0, further)
}

fn paired(a: &str, b: &str, format: Format) -> Option<Vec<(u128, u128)>> {
    let pairs = parts(a).zip(parts(b)).map(|(a, b)| format.parse(a).ok().zip(format.parse(b).ok()));
    pairs.collect::<Option<_>>().filter(|_| parts(a).count() == parts(b).count())
}

/// If either value is cut, only the elements that both have are compared.
pub fn differences(expected: &Value, got: &Value, tolerance: Tolerance) -> Comparison {
    match differing_cells(expected, got, tolerance).map(Vec::from_iter) {
        None => Comparison::Shape,
        Some(cells) if cells.is_empty() => Comparison::Same,
        Some(cells) => Comparison::Cells(cells),
    }
}

/// Whether there are no exact [`differences`]. It stops at the first, which matters for a million cells.
pub fn same_value(a: &Value, b: &Value) -> bool {
    differing_cells(a, b, Tolerance::EXACT).is_some_and(|mut cells| cells.next().is_none())
}

/// `None` if the shapes differ.
fn differing_cells(
    expected: &Value,
    got: &Value,
    tolerance: Tolerance,
) -> Option<impl Iterator<Item = usize>> {
    let uneven = expected.elements.len() != got.elements.len() && !expected.cut && !got.cut;
    if expected.shape != got.shape || uneven {
        return None;
    }
    let element = got.element_type();
    let differ =
        move |a: &String, b: &String| a != b && element.as_ref().is_none_or(|ty| !same(a, b, ty, tolerance));
    let pairs = expected.elements.iter().zip(&got.elements).enumerate();
    Some(pairs.filter(move |(_, (a, b))| differ(a, b)).map(|(at, _)| at))
}

/// Compares printed text word by word. Spacing and addresses do not count, and floats get the tolerance.
pub fn same_output(expected: &str, got: &str, tolerance: Tolerance) -> bool {
    let is_address = |word: &str| word.strip_prefix("0x").is_some_and(|digits| digits.len() >= 4);
    let is_integer = |word: &str| word.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit());
    let agree = |(a, b): (&str, &str)| {
        a == b
            || is_address(a) && is_address(b)
            || !(is_integer(a) && is_integer(b)) && same(a, b, &Element::Scalar(Scalar::F64), tolerance)
    };
    words(expected).count() == words(got).count() && words(expected).zip(words(got)).all(agree)
}

/// Runs of the characters that numbers and names have, and each other mark alone.
fn words(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start();
        let run = text.find(|c: char| !c.is_alphanumeric() && !"+-._".contains(c)).unwrap_or(text.len());
        let (word, rest) = text.split_at(run.max(text.chars().next()?.len_utf8()));
        text = rest;
        Some(word)
    })
}
