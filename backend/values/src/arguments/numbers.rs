//! The numbers that an argument holds, listed or generated.

use std::sync::Arc;

use super::error::{Problem, quoted};
use super::reader::Reader;
use crate::cell::{Cell, little_endian};
use crate::files::Array;
use crate::number::{Format, Misfit};
use crate::spelling::nearest;
use crate::types::LIMB_BITS;

/// The largest integer that `random` gives: small, so that sums and products stay in range.
const RANDOM_INTEGERS: u128 = 9;

/// Bit patterns in row-major order, each in as few bytes as hold it.
#[derive(Clone, Debug)]
pub(super) struct Numbers {
    width: usize,
    bytes: Vec<u8>,
}

#[derive(Clone, Debug)]
pub(super) enum Contents {
    Listed(Numbers),
    /// An array of a file, whose numbers have the very bits that are wanted.
    Stored(Arc<Array>),
    /// One element, for every position.
    Uniform(Numbers),
    Iota,
    Random(u64),
}

impl Numbers {
    pub fn new(format: Format) -> Self {
        Self { width: format.bits().clamp(1, LIMB_BITS).div_ceil(8) as usize, bytes: Vec::new() }
    }

    pub fn len(&self) -> u64 {
        (self.bytes.len() / self.width) as u64
    }

    pub fn push(&mut self, number: u128) {
        self.bytes.extend_from_slice(&number.to_le_bytes()[..self.width]);
    }

    fn get(&self, at: u64) -> u128 {
        little_endian(&self.bytes[at as usize * self.width..][..self.width])
    }
}

impl Contents {
    pub fn is_uniform(&self) -> bool {
        matches!(self, Self::Uniform(_))
    }

    /// Counts through the parts of all cells.
    pub fn part(&self, at: u64, cell: Cell) -> u128 {
        let width = cell.width();
        match self {
            Self::Listed(numbers) => numbers.get(at),
            Self::Stored(array) => array.part(at),
            Self::Uniform(numbers) => numbers.get(at % width),
            Self::Random(seed) if cell.complex || at.is_multiple_of(width) => {
                random(cell.format, split_mix(*seed, at))
            }
            Self::Iota if at.is_multiple_of(width) => cell.format.count(at / width).unwrap_or(0),
            Self::Iota | Self::Random(_) => 0,
        }
    }

    pub fn check_count(&self, elements: u64, reader: &Reader) -> Result<(), Problem> {
        let last = elements.saturating_sub(1);
        match self {
            Self::Iota if reader.cell.format.count(last).is_none() => {
                Err(reader.misfit(Misfit::OutOfRange, &last.to_string()).at("the end of `iota`"))
            }
            _ => Ok(()),
        }
    }
}

/// Output `at` of SplitMix64. Stored snippets rely on this stream, so it must never change.
fn split_mix(seed: u64, at: u64) -> u64 {
    let state = seed.wrapping_add((at + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let mixed = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}

/// Never zero, so that it can be a divisor; except in a type too narrow to have two other values.
fn random(format: Format, noise: u64) -> u128 {
    match format {
        Format::Integer(integer) => match integer.largest().min(RANDOM_INTEGERS) as u64 {
            largest @ ..2 => (noise % (largest + 1)).into(),
            largest => (1 + noise % largest).into(),
        },
        Format::Float(float) => {
            let bits = float.fraction_bits().max(1);
            let fraction = ((noise >> (64 - bits)) + 1) as f64 / (1u64 << bits) as f64;
            float.round(fraction).unwrap_or(0).into()
        }
    }
}

impl Reader<'_> {
    /// Reads one element: a number, or for a complex type `(3,4)` or `3+4j` too.
    pub fn push_element(&self, word: &str, numbers: &mut Numbers) -> Result<(), Problem> {
        self.cancellation.check()?;
        let word = self.unwrapped(word)?;
        if let Format::Integer(integer) = self.cell.format
            && integer.bits > LIMB_BITS
        {
            let limbs = integer.parse_limbs(word).map_err(|misfit| self.misfit(misfit, word))?;
            limbs.into_iter().for_each(|limb| numbers.push(limb));
            return Ok(());
        }
        let mut push = |part: &str| {
            numbers.push(self.cell.format.parse(part).map_err(|misfit| self.misfit(misfit, part))?);
            Ok(())
        };
        if !self.cell.complex {
            return push(word);
        }
        let word = word.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(word);
        let (real, imaginary) = word.split_once(',').unwrap_or_else(|| halves(word.trim()));
        push(real.trim())?;
        match imaginary.trim().split_at_checked(1) {
            Some((sign @ ("+" | "-"), rest)) => push(&format!("{sign}{}", rest.trim_start())),
            _ => push(imaginary.trim()),
        }
    }

    fn misfit(&self, misfit: Misfit, word: &str) -> Problem {
        let (scalar, format, shown) = (self.element.scalar(), self.cell.format, quoted(word));
        match misfit {
            Misfit::OutOfRange => {
                Problem::new(format!("{shown} is out of range for {scalar} ({})", format.range()))
            }
            Misfit::Fraction => Problem::new(format!("{shown} is not a whole number, as {scalar} needs")),
            Misfit::ShortHex => {
                Problem::new(format!("{shown} could be a value or a bit pattern")).help(format!(
                    "Write the value in decimal, or all {} hexadecimal digits of the {scalar}'s bits.",
                    format.bits().div_ceil(4)
                ))
            }
            Misfit::NotANumber => {
                let problem = Problem::new(format!("{shown} is not a number of type {scalar}"));
                let name = word.split(['(', '<']).next().unwrap_or(word);
                match nearest(name, ["iota", "random", "view", "dense", "true", "false"]) {
                    Some(meant) => problem.help(format!("Did you mean `{meant}`?")),
                    None => problem,
                }
            }
        }
    }
}

/// The real and imaginary parts of Python's `3+4j`, `4j` or `3`.
fn halves(word: &str) -> (&str, &str) {
    let Some(both) = word.strip_suffix(['j', 'J', 'i']) else { return (word, "0") };
    let is_sign = |&(at, _): &(usize, &str)| at > 0 && !both[..at].ends_with(['e', 'E']);
    both.rmatch_indices(['+', '-']).find(is_sign).map_or(("0", both), |(at, _)| both.split_at(at))
}
