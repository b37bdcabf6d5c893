//! One number as bits and as text. Nothing is lost in either direction, beyond rounding a decimal once.

mod decimal;
mod float;
mod integer;
mod text;
mod wide;

pub use text::{MINUS_SIGNS, Misfit, hex_digits, mask, parts};

pub use float::Float;
pub use integer::Integer;

use mlirplay_targets::Target;

use crate::layout::Abi;
use crate::types::{Scalar, Signedness};

/// How a scalar type's bits are read. A number is its bit pattern, in the low bits of a `u128`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Integer(Integer),
    Float(Float),
}

impl Format {
    pub fn new(scalar: Scalar, abi: Abi) -> Self {
        match scalar {
            Scalar::Integer { bits, sign } => Self::Integer(Integer { bits, sign }),
            Scalar::Index => Self::Integer(Integer { bits: abi.bits(scalar), sign: Signedness::Signed }),
            Scalar::F16 => Self::Float(Float::F16),
            Scalar::Bf16 => Self::Float(Float::Bf16),
            Scalar::F32 => Self::Float(Float::F32),
            Scalar::F64 => Self::Float(Float::F64),
            Scalar::Small(float) => Self::Float(Float::Small(float)),
        }
    }

    /// For values that have left their target: an `index` of any target fits.
    pub fn widest(scalar: Scalar) -> Self {
        Self::new(scalar, Abi::of(Target::HOST))
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Integer(integer) => integer.bits,
            Self::Float(float) => float.bits(),
        }
    }

    pub fn parse(self, text: &str) -> Result<u128, Misfit> {
        let (negative, unsigned) = text::signed(text)?;
        match self {
            Self::Integer(integer) => integer.parse(negative, unsigned),
            Self::Float(float) => float.parse(negative, unsigned).map(u128::from),
        }
    }

    pub fn text(self, bits: u128) -> String {
        match self {
            Self::Integer(integer) => integer.text(bits),
            Self::Float(float) => float.text(bits as u64),
        }
    }

    /// A whole number, as `iota` counts them; `None` past the type's range.
    pub fn count(self, number: u64) -> Option<u128> {
        match self {
            Self::Integer(integer) => integer.encode(false, number.into()).ok(),
            Self::Float(float) => float.round(number as f64).map(u128::from),
        }
    }

    /// Maps numbers to integers in the same order, with neighbours one apart; `None` for a NaN.
    pub fn ordinal(self, bits: u128) -> Option<u128> {
        let (negative, magnitude) = match self {
            Self::Integer(integer) if integer.sign == Signedness::Unsigned || integer.is_bool() => {
                return Some(bits);
            }
            Self::Integer(integer) => integer.decode(bits),
            Self::Float(float) if float.value(bits as u64).is_nan() => return None,
            Self::Float(float) => (bits as u64 & float.sign_bit() != 0, bits & u128::from(!float.sign_bit())),
        };
        let zero = 1 << 127;
        Some(if negative { zero - magnitude } else { zero + magnitude })
    }

    /// The range in words, for messages.
    pub fn range(self) -> String {
        match self {
            Self::Integer(integer) => integer.range(),
            Self::Float(float) if float.sign_bit() == 0 => "powers of two from 2^-127 to 2^127".to_owned(),
            Self::Float(float) => format!("up to ±{}", float.text(float.largest())),
        }
    }
}
