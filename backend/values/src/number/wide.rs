//! Integers of more than 128 bits, as limbs with the lowest first.
//!
//! The page checks arguments with this code, and a library for big numbers would cost its first load too much.

use super::decimal::Decimal;
use super::integer::Integer;
use super::text::{Misfit, hex_digits, signed};
use crate::cell::little_endian;
use crate::types::{LIMB_BITS, Signedness};

const LIMB_BYTES: usize = LIMB_BITS as usize / 8;

impl Integer {
    pub fn parse_limbs(self, text: &str) -> Result<Vec<u128>, Misfit> {
        let (negative, unsigned) = signed(text)?;
        let (digits, radix) = match hex_digits(unsigned) {
            Some(digits) => (digits.trim_start_matches('0').to_owned(), 16),
            None => (Decimal::parse(unsigned).ok_or(Misfit::NotANumber)?.whole_digits()?, 10),
        };
        let mut bytes = vec![0u8; self.bits.div_ceil(LIMB_BITS) as usize * LIMB_BYTES];
        for mut carry in digits.chars().filter_map(|digit| digit.to_digit(radix)) {
            for byte in &mut bytes {
                carry += u32::from(*byte) * radix;
                (*byte, carry) = (carry as u8, carry >> 8);
            }
            if carry != 0 || (self.bits..8 * bytes.len() as u32).any(|at| bit(&bytes, at)) {
                return Err(Misfit::OutOfRange);
            }
        }
        let negative = negative && bytes.iter().any(|&byte| byte != 0);
        if negative {
            self.negate(&mut bytes);
        }
        let fits = match self.sign {
            Signedness::Unsigned => !negative,
            Signedness::Signless if !negative => true,
            _ => bit(&bytes, self.bits - 1) == negative,
        };
        if fits { Ok(bytes.chunks(LIMB_BYTES).map(little_endian).collect()) } else { Err(Misfit::OutOfRange) }
    }

    pub fn limbs_text(self, limbs: impl Iterator<Item = u128>) -> String {
        let mut bytes: Vec<u8> = limbs.flat_map(u128::to_le_bytes).collect();
        let negative = self.sign != Signedness::Unsigned && bit(&bytes, self.bits - 1);
        if negative {
            self.negate(&mut bytes);
        }
        // Sixteen decimal digits at a time, from the lowest.
        let mut groups = Vec::new();
        while let Some(last) = bytes.iter().rposition(|&byte| byte != 0) {
            groups.push(bytes[..=last].iter_mut().rev().fold(0u64, |rest, byte| {
                let number = rest << 8 | u64::from(*byte);
                *byte = (number / 10u64.pow(16)) as u8;
                number % 10u64.pow(16)
            }));
        }
        let first = format!("{}{}", if negative { "-" } else { "" }, groups.pop().unwrap_or(0));
        groups.iter().rev().fold(first, |text, group| format!("{text}{group:016}"))
    }

    /// In two's complement, within the type's bits.
    fn negate(self, bytes: &mut [u8]) {
        let mut carry = true;
        for (at, byte) in (0..).step_by(8).zip(bytes) {
            (*byte, carry) = (!*byte).overflowing_add(carry.into());
            *byte &= ((1u16 << self.bits.saturating_sub(at).min(8)) - 1) as u8;
        }
    }
}

fn bit(bytes: &[u8], at: u32) -> bool {
    bytes[at as usize / 8] >> (at % 8) & 1 == 1
}
