//! Values as clients see them.

mod elements;
mod value_type;

pub use elements::Elements;
pub use value_type::ValueType;

use std::hash::Hasher;

use fnv::FnvHasher;
use serde::{Deserialize, Serialize};

use crate::cell::product;
use crate::number::parts;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Value {
    /// The MLIR type.
    #[serde(rename = "type")]
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub ty: ValueType,
    /// Empty for a scalar. The dimensions of a vector element follow those of its container.
    pub shape: Vec<u64>,
    /// In row-major order, as text so that nothing is rounded on the way.
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<String>))]
    pub elements: Elements,
    /// `elements` stops short of `shape`, at the server's limit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cut: bool,
    /// It is an argument whose buffer the call changed, even if only past the cut.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub changed: bool,
    /// Only in a share that recorded just the start of the value: a checksum of all its elements.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
}

impl Value {
    /// It is cut if `elements` stops short of `shape`.
    pub fn new(ty: impl Into<ValueType>, shape: Vec<u64>, elements: Elements) -> Self {
        let cut = (elements.len() as u64) < product(&shape);
        Self { ty: ty.into(), shape, elements, cut, changed: false, digest: None }
    }

    /// Nested lists on one line, which read back as an argument unless the value is cut.
    pub fn literal(&self) -> String {
        literal(&self.shape, self.elements.iter(), " ")
    }

    /// Whether `elements` has all that `shape` promises.
    pub fn is_whole(&self) -> bool {
        self.elements.len() as u64 == product(&self.shape)
    }

    /// The checksum of all its elements; `None` if it was cut without one.
    pub fn whole_digest(&self) -> Option<String> {
        if self.cut { self.digest.clone() } else { Some(digest(&self.elements)) }
    }
}

/// 64-bit FNV-1a of the text of each number and a comma. Shares store it, so it must never change.
fn digest(elements: &Elements) -> String {
    let mut hasher = FnvHasher::default();
    for element in elements.iter() {
        for number in parts(&element) {
            // Comparisons take these for the same number.
            let number = if matches!(number, "-0" | "-nan") { &number[1..] } else { number };
            hasher.write(number.as_bytes());
            hasher.write(b",");
        }
    }
    format!("{:016x}", hasher.finish())
}

/// As [`nested`], but an empty value keeps its shape.
pub fn literal(shape: &[u64], elements: impl Iterator<Item = impl AsRef<str>>, row_gap: &str) -> String {
    if shape.len() > 1 && shape.contains(&0) {
        format!("array([], shape={})", tuple(shape))
    } else {
        nested(shape, elements, row_gap)
    }
}

/// A shape as Python spells it.
pub(crate) fn tuple(shape: &[u64]) -> String {
    let sizes: Vec<_> = shape.iter().map(u64::to_string).collect();
    format!("({}{})", sizes.join(", "), if shape.len() == 1 { "," } else { "" })
}

/// Lists with `row_gap` after the comma between rows. Elements that run out early end in `...`.
pub(crate) fn nested(
    shape: &[u64],
    elements: impl Iterator<Item = impl AsRef<str>>,
    row_gap: &str,
) -> String {
    let mut text = "[".repeat(shape.len());
    for (at, element) in (0..product(shape)).zip(elements.map(Some).chain([None])) {
        if at > 0 {
            let mut rest = at;
            let ends_here = |&&size: &&u64| (rest % size == 0).then(|| rest /= size).is_some();
            match shape.iter().rev().take_while(ends_here).count() {
                0 => text.push_str(", "),
                ended => text.extend([&"]".repeat(ended), ",", row_gap, &"[".repeat(ended)]),
            }
        }
        text.push_str(element.as_ref().map_or("...", AsRef::as_ref));
    }
    text + &"]".repeat(shape.len())
}
