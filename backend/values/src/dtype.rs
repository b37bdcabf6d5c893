//! NumPy's element types, and the MLIR types that they stand for.

use crate::number::Format;
use crate::types::{Element, Scalar, Signedness};

/// A kind and a size in bytes, as in a `.npy` header's `f4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dtype {
    pub kind: char,
    pub size: u32,
}

/// The kind given here to `bfloat16`, which PyTorch and JAX have and `.npy` files do not.
const BFLOAT: char = 'E';

const NAMES: [(&str, char, u32); 15] = [
    ("bool", 'b', 1),
    ("int8", 'i', 1),
    ("int16", 'i', 2),
    ("int32", 'i', 4),
    ("int64", 'i', 8),
    ("uint8", 'u', 1),
    ("uint16", 'u', 2),
    ("uint32", 'u', 4),
    ("uint64", 'u', 8),
    ("float16", 'f', 2),
    ("float32", 'f', 4),
    ("float64", 'f', 8),
    ("complex64", 'c', 8),
    ("complex128", 'c', 16),
    ("bfloat16", BFLOAT, 2),
];

impl Dtype {
    pub fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|known| known.0 == name).map(|&(_, kind, size)| Self { kind, size })
    }

    /// Reads a `.npy` header's `f4`.
    pub fn coded(code: &str) -> Option<Self> {
        let known =
            NAMES.iter().find(|(_, kind, size)| *kind != BFLOAT && code == format!("{kind}{size}"))?;
        Self::named(known.0)
    }

    /// The smallest of NumPy's own types that holds every value of `element`, or of its lanes.
    pub fn holding(element: &Element) -> Option<Self> {
        let size = Format::widest(element.scalar()).bits().div_ceil(8).next_power_of_two();
        let (kind, size) = match (element, element.scalar()) {
            (Element::Complex(_), Scalar::Integer { .. } | Scalar::Index) => return None,
            (Element::Complex(_), _) => ('c', 2 * size.max(4)),
            (_, Scalar::Integer { bits: 1, sign: Signedness::Signless }) => ('b', 1),
            (_, Scalar::Integer { sign: Signedness::Unsigned, .. }) => ('u', size),
            (_, Scalar::Integer { .. } | Scalar::Index) => ('i', size),
            (_, Scalar::Bf16 | Scalar::Small(_)) => ('f', 4),
            (_, Scalar::F16 | Scalar::F32 | Scalar::F64) => ('f', size),
        };
        Self::coded(&format!("{kind}{size}"))
    }

    /// The one that is exactly `element`.
    pub fn spelling(element: &Element) -> Option<Self> {
        NAMES.iter().map(|&(_, kind, size)| Self { kind, size }).find(|dtype| dtype.element() == *element)
    }

    pub fn name(self) -> &'static str {
        NAMES.iter().find(|&&(_, kind, size)| self == Self { kind, size }).map_or("", |known| known.0)
    }

    pub fn element(self) -> Element {
        let integer = |bits, sign| Element::Scalar(Scalar::Integer { bits, sign });
        match (self.kind, self.size) {
            ('b', _) => integer(1, Signedness::Signless),
            ('i', size) => integer(8 * size, Signedness::Signed),
            ('u', size) => integer(8 * size, Signedness::Unsigned),
            (BFLOAT, _) => Element::Scalar(Scalar::Bf16),
            ('c', 8) => Element::Complex(Scalar::F32),
            ('c', _) => Element::Complex(Scalar::F64),
            (_, 2) => Element::Scalar(Scalar::F16),
            (_, 4) => Element::Scalar(Scalar::F32),
            _ => Element::Scalar(Scalar::F64),
        }
    }
}
