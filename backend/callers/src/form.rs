//! An element as an array of words, which any language can spell.

use mlirplay_values::cell::{little_endian, product};
use mlirplay_values::layout::{Abi, Extent};
use mlirplay_values::number::Format;
use mlirplay_values::types::{Element, Scalar, Signedness};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    Signed(u32),
    Unsigned(u32),
    Float(Scalar),
}

impl Word {
    pub fn bytes(self) -> usize {
        self.format().bits() as usize / 8
    }

    pub fn format(self) -> Format {
        Format::widest(match self {
            Self::Signed(bits) => Scalar::Integer { bits, sign: Signedness::Signed },
            Self::Unsigned(bits) => Scalar::Integer { bits, sign: Signedness::Unsigned },
            Self::Float(scalar) => scalar,
        })
    }

    /// The words in `bytes`, in decimal. A finite float has a point or an exponent.
    pub fn texts(self, bytes: &[u8]) -> impl Iterator<Item = String> {
        bytes.chunks_exact(self.bytes()).map(move |word| {
            let text = self.format().text(little_endian(word));
            let looks_whole = text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
            if matches!(self, Self::Float(_)) && looks_whole { text + ".0" } else { text }
        })
    }
}

#[derive(Clone, Debug)]
pub struct Form {
    pub element: Element,
    pub extent: Extent,
    pub word: Word,
    /// The width of one number.
    pub bits: u32,
    abi: Abi,
}

impl Form {
    pub fn new(element: &Element, abi: Abi) -> Self {
        let (scalar, bits) = (element.scalar(), abi.bits(element.scalar()));
        let word = match scalar {
            Scalar::Integer { .. } | Scalar::Index if !matches!(bits, 8 | 16 | 32 | 64) => match element {
                Element::Vector { .. } => Word::Unsigned(8),
                _ => Word::Unsigned(8 * abi.scalar(scalar).size as u32),
            },
            Scalar::Integer { sign: Signedness::Unsigned, .. } => Word::Unsigned(bits),
            Scalar::Integer { .. } | Scalar::Index => Word::Signed(bits),
            float => Word::Float(float),
        };
        Self { element: element.clone(), extent: abi.element(element), word, bits, abi }
    }

    /// The form of one of its numbers.
    pub fn scalar(&self) -> Self {
        Self::new(&Element::Scalar(self.element.scalar()), self.abi)
    }

    /// The type as an identifier: `vector_4xf32`.
    pub fn name(&self) -> String {
        self.element.to_string().replace('<', "_").replace('>', "")
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self.element, Element::Scalar(_))
    }

    /// Its numbers are integers of a width that languages lack, and are read bit by bit.
    pub fn is_odd(&self) -> bool {
        !matches!(self.bits, 8 | 16 | 32 | 64)
    }

    pub fn is_bool(&self) -> bool {
        self.element.scalar() == Scalar::Integer { bits: 1, sign: Signedness::Signless }
    }

    pub fn is_signed(&self) -> bool {
        !self.is_bool()
            && !matches!(self.element.scalar(), Scalar::Integer { sign: Signedness::Unsigned, .. })
    }

    pub fn words(&self) -> u64 {
        self.extent.size / self.word.bytes() as u64
    }

    /// The length of a vector's last dimension.
    pub fn lanes(&self) -> u64 {
        self.element.shape().last().copied().unwrap_or(1)
    }

    /// A vector's other dimensions.
    pub fn rows(&self) -> &[u64] {
        self.element.shape().split_last().map_or(&[], |(_, rows)| rows)
    }

    /// The size of a row, or of one number, with its padding.
    pub fn row_bytes(&self) -> u64 {
        self.abi.vector_row(self.lanes(), self.element.scalar()).size
    }

    /// The strides of a vector's dimensions: in bits if it is odd, and otherwise in words.
    pub fn lane_strides(&self) -> Vec<u64> {
        let unit = if self.is_odd() { 1 } else { u64::from(self.bits) };
        let row = |depth: usize| product(&self.rows()[depth + 1..]) * self.row_bytes() * 8 / unit;
        let strides = (0..self.rows().len()).map(row).chain([u64::from(self.bits) / unit]);
        strides.take(self.element.shape().len()).collect()
    }
}
