//! Elements as a table shows them, and the figures above it.

use std::borrow::Cow;

use crate::number::{Format, parts};
use crate::types::{Element, Scalar};
use crate::value::Value;

/// Stands for an element of a traced value that is undefined.
pub const UNDEFINED: &str = "undef";
/// Stands for one that comes from an address, a clock or the layout of a tensor.
pub const UNPREDICTABLE: &str = "?";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// The shortest text that reads back the same.
    #[default]
    Shortest,
    /// Floats rounded to this many significant digits.
    Digits(u8),
    /// The bit pattern.
    Hex,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// `None` without any element that is a number. Complex elements are ordered by magnitude.
    pub min: Option<String>,
    pub max: Option<String>,
    pub nans: u64,
}

/// Text that is no element of this type comes back as it is.
pub fn styled(element: &str, ty: &Element, style: Style) -> String {
    let format = Format::widest(ty.scalar());
    let part = |text: &str| match (style, format, format.parse(text)) {
        (Style::Hex, _, Ok(bits)) => format!("0x{bits:0width$X}", width = format.bits().div_ceil(4) as usize),
        (Style::Digits(digits), Format::Float(float), Ok(bits)) => {
            let rounded = format!("{:.*e}", usize::from(digits.max(1)) - 1, float.value(bits as u64));
            let wide = Format::widest(Scalar::F64);
            wide.parse(&rounded).map_or(rounded, |bits| wide.text(bits))
        }
        _ => text.to_owned(),
    };
    match ty {
        Element::Complex(_) if element.starts_with('(') => {
            format!("({})", parts(element).map(part).collect::<Vec<_>>().join(","))
        }
        _ => part(element),
    }
}

/// An element as one number to shade by: itself with its sign, 1 for `true`, or a complex number's modulus.
pub fn magnitude(element: &str) -> f64 {
    let number = |text: &str| match text {
        "true" => 1.0,
        "false" => 0.0,
        _ => text.parse().unwrap_or(f64::NAN),
    };
    parts(element).map(number).reduce(f64::hypot).unwrap_or(f64::NAN)
}

pub fn summary(value: &Value) -> Summary {
    if let Some((format, bits)) = value.elements.as_numbers() {
        let (mut range, mut nans) = (None, 0);
        for at in 0..value.elements.len() {
            let Some(rank) = format.ordinal(bits(at).into()) else {
                nans += 1;
                continue;
            };
            let (min, max) = range.get_or_insert(((rank, at), (rank, at)));
            if rank < min.0 {
                *min = (rank, at);
            } else if rank > max.0 {
                *max = (rank, at);
            }
        }
        let text = |(_, at)| value.elements.at(at).into_owned();
        let (min, max) = range.map(|(min, max)| (text(min), text(max))).unzip();
        return Summary { min, max, nans };
    }
    // Integers past 2^53 can be equal as `f64`, so ties are settled exactly.
    let format = value.ty.element.clone().map(|element| Format::widest(element.scalar()));
    let exact = |text: &str| format.and_then(|format| format.ordinal(format.parse(text).ok()?));
    let is_below = |a: &(f64, Cow<str>), b: &(f64, Cow<str>)| {
        a.0 < b.0 || a.0 == b.0 && a.1 != b.1 && exact(&a.1) < exact(&b.1)
    };
    let (mut range, mut nans) = (None, 0);
    for element in value.elements.iter().map(|text| (magnitude(&text), text)) {
        if element.0.is_nan() {
            nans += u64::from(![UNDEFINED, UNPREDICTABLE].contains(&&*element.1));
            continue;
        }
        let (min, max) = range.get_or_insert_with(|| (element.clone(), element.clone()));
        if is_below(&element, min) {
            *min = element;
        } else if is_below(max, &element) {
            *max = element;
        }
    }
    let (min, max) = range.map(|(min, max)| (min.1.into_owned(), max.1.into_owned())).unzip();
    Summary { min, max, nans }
}
