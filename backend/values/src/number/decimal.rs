//! Decimal numerals read exactly, for the questions that going through an `f64` would answer wrongly.

use super::text::Misfit;
use crate::types::MAX_INTEGER_BITS;

/// `0.digits × 10^exponent`, without leading or trailing zeros. The derived order is that of positive values.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Decimal {
    exponent: i64,
    digits: String,
}

impl Decimal {
    pub fn parse(unsigned: &str) -> Option<Self> {
        let (mantissa, power) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole, fraction].concat();
        if all.is_empty() || !all.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let significant = all.trim_start_matches('0');
        let point = significant.len() as i64 - fraction.len() as i64;
        let exponent = point.saturating_add(power.parse().ok()?);
        Some(Self { exponent, digits: significant.trim_end_matches('0').to_owned() })
    }

    pub fn whole(&self) -> Result<u128, Misfit> {
        self.whole_digits()?.parse().map_err(|_| Misfit::OutOfRange)
    }

    /// Spelled out without a point or an exponent.
    pub fn whole_digits(&self) -> Result<String, Misfit> {
        match self.exponent.saturating_sub(self.digits.len() as i64) {
            _ if self.digits.is_empty() => Ok("0".to_owned()),
            ..0 => Err(Misfit::Fraction),
            _ if self.exponent > MAX_INTEGER_BITS.into() => Err(Misfit::OutOfRange),
            zeros => Ok(self.digits.clone() + &"0".repeat(zeros as usize)),
        }
    }
}
