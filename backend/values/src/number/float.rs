//! Floats of 16 to 64 bits: correctly rounded from decimal, and printed as briefly as reads back.

use std::cmp::Ordering;

use half::{bf16, f16};

use super::decimal::Decimal;
use super::text::{Misfit, hex_digits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Float {
    F16,
    Bf16,
    F32,
    F64,
}

impl Float {
    pub fn bits(self) -> u32 {
        match self {
            Self::F16 | Self::Bf16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
        }
    }

    pub fn fraction_bits(self) -> u32 {
        match self {
            Self::F16 => 10,
            Self::Bf16 => 7,
            Self::F32 => 23,
            Self::F64 => 52,
        }
    }

    fn sign_bit(self) -> u64 {
        1 << (self.bits() - 1)
    }

    fn infinity(self) -> u64 {
        self.sign_bit() - (1 << self.fraction_bits())
    }

    pub fn largest(self) -> u64 {
        self.infinity() - 1
    }

    pub fn value(self, bits: u64) -> f64 {
        match self {
            Self::F16 => f16::from_bits(bits as u16).to_f64(),
            Self::Bf16 => bf16::from_bits(bits as u16).to_f64(),
            Self::F32 => f32::from_bits(bits as u32).into(),
            Self::F64 => f64::from_bits(bits),
        }
    }

    /// The nearest float to a positive number, with ties to even; `None` on overflow.
    pub fn round(self, positive: f64) -> Option<u64> {
        let bits = match self {
            Self::F16 | Self::Bf16 => self.narrow(positive, || Ordering::Equal),
            Self::F32 => (positive as f32).to_bits().into(),
            Self::F64 => positive.to_bits(),
        };
        (bits < self.infinity()).then_some(bits)
    }

    /// Rounds to 16 bits in one step, which `half` does not. When `positive` falls on a tie, `residue` tells
    /// on which side of it the true number lies.
    fn narrow(self, positive: f64, residue: impl FnOnce() -> Ordering) -> u64 {
        let fraction_bits = i64::from(self.fraction_bits());
        let lowest_exponent = 2 - (1 << (14 - fraction_bits));
        let exponent = ((positive.to_bits() >> 52) as i64 - 1023).clamp(lowest_exponent, 128);
        let steps = positive * f64::from_bits(((1023 + fraction_bits - exponent) as u64) << 52);
        let below = steps.floor();
        let up = match (steps - below).total_cmp(&0.5).then_with(residue) {
            Ordering::Equal => below % 2.0 == 1.0,
            side => side == Ordering::Greater,
        };
        // The leading bit of `steps` carries into the exponent field, which is why the bias is one short.
        (((exponent - lowest_exponent) << fraction_bits) as u64 + u64::from(up)).saturating_add(below as u64)
    }

    pub fn parse(self, negative: bool, unsigned: &str) -> Result<u64, Misfit> {
        if let Some(digits) = hex_digits(unsigned) {
            let whole = !negative && digits.len() == self.bits() as usize / 4;
            return u64::from_str_radix(digits, 16).ok().filter(|_| whole).ok_or(Misfit::ShortHex);
        }
        let near: f64 = unsigned.parse().map_err(|_| Misfit::NotANumber)?;
        let magnitude = if near.is_nan() {
            self.infinity() | 1 << (self.fraction_bits() - 1)
        } else if unsigned.starts_with(['i', 'I']) {
            self.infinity()
        } else {
            // 120 digits spell any tie between two 16-bit floats exactly.
            let residue = || Decimal::parse(unsigned).cmp(&Decimal::parse(&format!("{near:.120e}")));
            let bits = match self {
                Self::F16 | Self::Bf16 => self.narrow(near, residue),
                Self::F32 => unsigned.parse::<f32>().map_err(|_| Misfit::NotANumber)?.to_bits().into(),
                Self::F64 => near.to_bits(),
            };
            Some(bits).filter(|&bits| bits < self.infinity()).ok_or(Misfit::OutOfRange)?
        };
        Ok(if negative { magnitude | self.sign_bit() } else { magnitude })
    }

    pub fn text(self, bits: u64) -> String {
        let value = self.value(bits);
        let plain_below = match self {
            Self::F16 | Self::Bf16 => 99_000.0,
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
        if self == Self::F64 {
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
