//! Whether two values agree, and by how much they differ.

use std::ops::Range;

use crate::cell::product;
use crate::display::magnitude;
use crate::number::{Format, hex_digits, parts};
use crate::types::{Element, Scalar};
use crate::value::Value;

/// Where Linux and QEMU map a 64-bit program's heap, libraries and stack, which varies between runs or machines.
const MAPPED_ADDRESSES: [Range<u64>; 3] =
    [0x5555_0000_0000..0x8000_0000_0000, 0x40_0000_0000..0x41_0000_0000, 0x55_0000_0000..0x56_0000_0000];

/// Floats agree if they differ by at most `relative × |expected|`. Integers must be equal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub relative: f64,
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
    pub const EXACT: Self = Self { relative: 0.0 };

    fn allows(self, expected: f64, got: f64) -> bool {
        let distance = (expected - got).abs();
        // An expected 0 has no size to go by, yet must allow a rounding error such as that of sin(π).
        let size = if expected == 0.0 { self.relative } else { expected.abs() };
        expected == got
            || expected.is_nan() && got.is_nan()
            || distance.is_finite() && distance <= self.relative * size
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

/// The largest difference between two values of floats, as a share of the largest finite number in `expected`. `None` if they
/// are no floats, or if it is more than rounding makes of a sum: more than half their digits.
pub fn rounding_error(expected: &Value, got: &Value) -> Option<f64> {
    let element = got.ty.element.as_ref().filter(|element| !matches!(element, Element::Complex(_)))?;
    let Format::Float(float) = Format::widest(element.scalar()) else { return None };
    let number = |value: &Value, at| magnitude(&value.elements.at(at));
    let sizes = (0..expected.elements.len()).map(|at| number(expected, at).abs());
    let largest = sizes.filter(|size| size.is_finite()).fold(0.0, f64::max);
    let mut errors = differing_cells(expected, got, Tolerance::EXACT)?
        .map(|at| (number(expected, at) - number(got, at)).abs() / largest);
    errors.try_fold(0.0, |most, error| {
        (error <= half_the_digits(float.fraction_bits())).then(|| error.max(most))
    })
}

pub fn half_the_digits(fraction_bits: u32) -> f64 {
    1.0 / (1u64 << fraction_bits.div_ceil(2)) as f64
}

/// What two values come to past the elements that both hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    /// Neither is cut, or their digests are equal.
    Same,
    Differs,
    Unknown,
}

pub fn rest(a: &Value, b: &Value) -> Rest {
    let is_known = |value: &Value| !value.cut || value.digest.is_some();
    if !is_known(a) || !is_known(b) {
        Rest::Unknown
    } else if !a.cut && !b.cut || a.whole_digest() == b.whole_digest() {
        Rest::Same
    } else {
        Rest::Differs
    }
}

/// Whether nothing that is known tells apart what two targets made of one value in one run.
pub fn agree(a: &Value, b: &Value) -> bool {
    same_value(a, b) && (!a.cut || a.changed == b.changed) && rest(a, b) != Rest::Differs
}

/// `the first 100 of 400 elements`: as many as both values hold.
pub fn extent(a: &Value, b: &Value) -> String {
    format!("the first {} of {} elements", a.elements.len().min(b.elements.len()), product(&a.shape))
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
    let element = got.ty.element.clone();
    let numbers = expected.elements.as_numbers().zip(got.elements.as_numbers());
    let differ = move |&at: &usize| {
        if let Some(((Format::Float(first), a), (Format::Float(second), b))) = &numbers {
            return !tolerance.allows(first.value(a(at)), second.value(b(at)));
        }
        let (a, b) = (expected.elements.at(at), got.elements.at(at));
        element.as_ref().is_none_or(|ty| !same(&a, &b, ty, tolerance))
    };
    Some(expected.elements.mismatches(&got.elements).filter(differ))
}

/// Compares printed text word by word. Spacing and addresses do not count, and floats get the tolerance.
pub fn same_output(expected: &str, got: &str, tolerance: Tolerance) -> bool {
    same_words(expected, got, tolerance, &["base", "@", "="])
}

/// Compares two messages of a fault, without the address that it happened `at`.
pub fn same_message(a: &str, b: &str) -> bool {
    same_words(a, b, Tolerance::EXACT, &["at"])
}

/// A hexadecimal number is an address if it follows the words of `address_label`, up to three.
fn same_words(expected: &str, got: &str, tolerance: Tolerance, address_label: &[&str]) -> bool {
    let mut before = [""; 3];
    let agree = |(a, b)| {
        let labelled = before.ends_with(address_label);
        before = [before[1], before[2], a];
        match (hex_digits(a), hex_digits(b)) {
            (Some(a), Some(b)) => a.eq_ignore_ascii_case(b) || labelled || is_address(a) && is_address(b),
            (None, None) if !(is_integer(a) && is_integer(b)) => {
                same(a, b, &Element::Scalar(Scalar::F64), tolerance)
            }
            _ => a == b,
        }
    };
    words(expected).count() == words(got).count() && words(expected).zip(words(got)).all(agree)
}

/// Whether the digits are those of a pointer as `printf`'s `%p` shows it, without padding.
fn is_address(hex_digits: &str) -> bool {
    !hex_digits.starts_with('0')
        && u64::from_str_radix(hex_digits, 16)
            .is_ok_and(|number| MAPPED_ADDRESSES.iter().any(|it| it.contains(&number)))
}

/// A full stop after the digits ends a sentence.
fn is_integer(word: &str) -> bool {
    word.trim_start_matches(['-', '+']).trim_end_matches('.').bytes().all(|byte| byte.is_ascii_digit())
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
