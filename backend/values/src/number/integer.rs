//! Integers of any width up to 128 bits. `wide` has the wider ones.

use super::decimal::Decimal;
use super::text::{Misfit, hex_digits, mask};
use crate::types::{LIMB_BITS, Signedness};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    pub bits: u32,
    pub sign: Signedness,
}

impl Integer {
    pub fn is_bool(self) -> bool {
        self.bits == 1 && self.sign == Signedness::Signless
    }

    /// The largest number that reads back as itself.
    pub fn largest(self) -> u128 {
        let unsigned = self.sign == Signedness::Unsigned || self.is_bool();
        mask(self.bits) >> u32::from(!unsigned)
    }

    /// The magnitudes of the lowest and highest literal. As in MLIR, a signless type takes both readings.
    fn bounds(self) -> (u128, u128) {
        let all = mask(self.bits);
        match self.sign {
            Signedness::Signless => (all - all / 2, all),
            Signedness::Signed => (all - all / 2, all / 2),
            Signedness::Unsigned => (0, all),
        }
    }

    pub fn parse(self, negative: bool, unsigned: &str) -> Result<u128, Misfit> {
        if self.bits > LIMB_BITS {
            return Err(Misfit::OutOfRange);
        }
        let truth = ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(unsigned));
        let magnitude = match (truth, hex_digits(unsigned)) {
            (Some(truth), _) if self.bits == 1 && !negative => return Ok(truth as u128),
            (_, Some(digits)) => u128::from_str_radix(digits, 16).map_err(|_| Misfit::OutOfRange)?,
            _ => unsigned.parse().or_else(|_| Decimal::parse(unsigned).ok_or(Misfit::NotANumber)?.whole())?,
        };
        self.encode(negative, magnitude)
    }

    pub fn encode(self, negative: bool, magnitude: u128) -> Result<u128, Misfit> {
        let (lowest, highest) = self.bounds();
        match negative {
            true if magnitude <= lowest => Ok(magnitude.wrapping_neg() & mask(self.bits)),
            false if magnitude <= highest => Ok(magnitude),
            _ => Err(Misfit::OutOfRange),
        }
    }

    /// Whether the number is negative, and its magnitude.
    pub fn decode(self, bits: u128) -> (bool, u128) {
        if bits > self.largest() { (true, bits.wrapping_neg() & mask(self.bits)) } else { (false, bits) }
    }

    pub fn text(self, bits: u128) -> String {
        match self.decode(bits) {
            _ if self.is_bool() => (bits == 1).to_string(),
            (true, magnitude) => format!("-{magnitude}"),
            (false, magnitude) => magnitude.to_string(),
        }
    }

    pub fn range(self) -> String {
        let half = self.bits.saturating_sub(1);
        match self.bounds() {
            _ if self.bits > LIMB_BITS => match self.sign {
                Signedness::Signless => format!("-2^{half} to 2^{} - 1", self.bits),
                Signedness::Signed => format!("-2^{half} to 2^{half} - 1"),
                Signedness::Unsigned => format!("0 to 2^{} - 1", self.bits),
            },
            _ if self.is_bool() => "true or false".to_owned(),
            (0, highest) => format!("0 to {highest}"),
            (lowest, highest) => format!("-{lowest} to {highest}"),
        }
    }
}
