//! Floats of up to 64 bits: correctly rounded from decimal, and printed as briefly as reads back.

use std::cmp::Ordering;

use half::{bf16, f16};

use super::decimal::Decimal;
use super::text::{Misfit, hex_digits};
use crate::encoding::{ENCODINGS, Encoding, Specials};
use crate::types::SmallFloat;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Float {
    F16,
    Bf16,
    F32,
    F64,
    Small(SmallFloat),
}

impl Float {
    fn encoding(self) -> &'static Encoding {
        let [.., half, brain, single, double] = &ENCODINGS;
        match self {
            Self::F16 => half,
            Self::Bf16 => brain,
            Self::F32 => single,
            Self::F64 => double,
            Self::Small(float) => float.encoding(),
        }
    }

    pub fn bits(self) -> u32 {
        self.encoding().bits()
    }

    pub fn fraction_bits(self) -> u32 {
        self.encoding().fraction_bits
    }

    /// 0 for a type without a sign.
    pub fn sign_bit(self) -> u64 {
        u64::from(!self.encoding().is_scale()) << (self.bits() - 1)
    }

    pub fn largest(self) -> u64 {
        self.encoding().largest() as u64
    }

    pub fn value(self, bits: u64) -> f64 {
        match self {
            Self::F16 => f16::from_bits(bits as u16).to_f64(),
            Self::Bf16 => bf16::from_bits(bits as u16).to_f64(),
            Self::F32 => f32::from_bits(bits as u32).into(),
            Self::F64 => f64::from_bits(bits),
            Self::Small(_) => self.small_value(bits),
        }
    }

    fn small_value(self, bits: u64) -> f64 {
        let (encoding, magnitude) = (self.encoding(), bits & !self.sign_bit());
        let field = (magnitude >> encoding.fraction_bits) as i32;
        let (leading, exponent) = if field == 0 && !encoding.is_scale() { (0, 1) } else { (1, field) };
        let digits = leading << encoding.fraction_bits | magnitude & ((1 << encoding.fraction_bits) - 1);
        let value = match encoding.specials {
            Specials::Ieee if magnitude == self.largest() + 1 => f64::INFINITY,
            Specials::NanAtZero if bits == self.sign_bit() => f64::NAN,
            _ if magnitude > self.largest() => f64::NAN,
            _ => digits as f64 * 2f64.powi(exponent - encoding.bias - encoding.fraction_bits as i32),
        };
        if magnitude == bits { value } else { -value }
    }

    /// The nearest float to a positive number, with ties to even; `None` on overflow.
    pub fn round(self, positive: f64) -> Option<u64> {
        let bits = match self {
            Self::F16 | Self::Bf16 | Self::Small(_) => self.narrow(positive, || Ordering::Equal),
            Self::F32 => (positive as f32).to_bits().into(),
            Self::F64 => positive.to_bits(),
        };
        (bits <= self.largest()).then_some(bits)
    }

    /// Rounds to 16 bits or fewer in one step, which `half` does not. When `positive` falls on a tie, `residue` tells
    /// on which side of it the true number lies.
    fn narrow(self, positive: f64, residue: impl FnOnce() -> Ordering) -> u64 {
        let fraction_bits = i64::from(self.fraction_bits());
        let is_scale = self.encoding().is_scale();
        let lowest_exponent = i64::from(!is_scale) - i64::from(self.encoding().bias);
        let exponent = ((positive.to_bits() >> 52) as i64 - 1023).clamp(lowest_exponent, 128);
        let steps = positive * f64::from_bits(((1023 + fraction_bits - exponent) as u64) << 52);
        let below = steps.floor();
        let up = match (steps - below).total_cmp(&0.5).then_with(residue) {
            Ordering::Equal => below % 2.0 == 1.0,
            side => side == Ordering::Greater,
        };
        // The leading bit of `steps` carries into the exponent field, which is why the bias is one short.
        let bits = (((exponent - lowest_exponent) << fraction_bits) as u64 + u64::from(up))
            .saturating_add(below as u64);
        // A scale has no zero, so what would round to that wraps out of range.
        bits.wrapping_sub(is_scale.into())
    }

    pub fn parse(self, negative: bool, unsigned: &str) -> Result<u64, Misfit> {
        if let Some(digits) = hex_digits(unsigned) {
            let whole = !negative && digits.len() == self.bits().div_ceil(4) as usize;
            let bits = u64::from_str_radix(digits, 16).ok().filter(|_| whole).ok_or(Misfit::ShortHex)?;
            return Some(bits).filter(|&bits| u128::from(bits) >> self.bits() == 0).ok_or(Misfit::OutOfRange);
        }
        let near: f64 = unsigned.parse().map_err(|_| Misfit::NotANumber)?;
        let (encoding, is_infinity) = (self.encoding(), unsigned.starts_with(['i', 'I']));
        let is_missing = near.is_nan() && encoding.specials == Specials::None
            || is_infinity && encoding.specials != Specials::Ieee
            || negative && encoding.is_scale();
        let magnitude = if is_missing {
            return Err(Misfit::OutOfRange);
        } else if near.is_nan() {
            encoding.nan() as u64
        } else if is_infinity {
            self.largest() + 1
        } else {
            // 120 digits spell any tie between two 16-bit floats exactly.
            let residue = || Decimal::parse(unsigned).cmp(&Decimal::parse(&format!("{near:.120e}")));
            let bits = match self {
                Self::F16 | Self::Bf16 | Self::Small(_) => self.narrow(near, residue),
                Self::F32 => unsigned.parse::<f32>().map_err(|_| Misfit::NotANumber)?.to_bits().into(),
                Self::F64 => near.to_bits(),
            };
            Some(bits).filter(|&bits| bits <= self.largest()).ok_or(Misfit::OutOfRange)?
        };
        let keeps_sign = negative && (magnitude != 0 || encoding.specials != Specials::NanAtZero);
        Ok(if keeps_sign { magnitude | self.sign_bit() } else { magnitude })
    }

    pub fn text(self, bits: u64) -> String {
        let value = self.value(bits);
        let plain_below = match self {
            Self::F16 | Self::Bf16 | Self::Small(_) => 99_000.0,
            Self::F32 => 9e9,
            Self::F64 => 1e16,
        };
        let plain = value == 0.0 || (0.999e-4..plain_below).contains(&value.abs());
        match self {
            _ if value.is_nan() => "nan".to_owned(),
            // 65504 is no longer than 65500, which would also read back.
            _ if value.is_infinite() || plain && value.fract() == 0.0 => value.to_string(),
            Self::F32 if plain => (value as f32).to_string(),
            Self::F32 => format!("{:e}", value as f32),
            _ if plain => self.shortest(bits).to_string(),
            _ => format!("{:e}", self.shortest(bits)),
        }
    }

    /// The `f64` that prints as the shortest decimal that rounds to these bits.
    fn shortest(self, bits: u64) -> f64 {
        let value = self.value(bits);
        // A small float has few digits, and with fewer it would look like another number: 0.1 for 0.09375.
        if self == Self::F64 || matches!(self, Self::Small(_)) {
            return value;
        }
        let magnitude = value.abs();
        let leading = magnitude.log10().floor() as i32;
        // Above a power of two the gap is twice as wide, so the decimal above may fit when the nearest does not.
        let candidates = (leading - 4..=leading).rev().flat_map(|power| {
            let units = (magnitude / 10f64.powi(power)).round_ties_even() as u32;
            [(units, power), (units + 1, power)]
        });
        let short = candidates
            .filter_map(|(units, power)| scaled(units, power))
            .find(|&decimal| self.round(decimal) == Some(bits & !self.sign_bit()));
        short.unwrap_or(magnitude).copysign(value)
    }
}

/// The `f64` nearest to `units × 10^power`. Arithmetic gives it only while the power of ten is exact.
fn scaled(units: u32, power: i32) -> Option<f64> {
    match power {
        0..=22 => Some(f64::from(units) * 10f64.powi(power)),
        -22..0 => Some(f64::from(units) / 10f64.powi(-power)),
        _ => format!("{units}e{power}").parse().ok(),
    }
}
