//! One number at run time: its bits, and what is known about them.
//!
//! The bits are those that the program gives when it is followed to the letter. Compiled code may rightly give others,
//! so each number also says how far off it may be.

use std::cell::RefCell;

use indexmap::IndexSet;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::float::Format;

#[derive(Clone, Copy, Debug, Default)]
pub struct Scalar {
    /// The bits, for a type of up to 64. See [`Scalar::from_big`] for wider ones.
    pub word: u64,
    /// How far the rounding that MLIR allows could move a float. An integer that it could change has infinity.
    pub radius: f64,
    pub state: State,
    pub sum: Sum,
}

/// Ordered from the best to the worst, so that a result has the greatest of its operands' states.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State(u32);

/// The terms of a sum that may be added in any order. It has no terms if the number is no such sum.
#[derive(Clone, Copy, Debug, Default)]
#[repr(Rust, packed(4))]
pub struct Sum {
    /// The sum of their magnitudes.
    pub mass: f64,
    pub terms: u16,
    /// Each is a multiple of 2 to this power.
    pub grain: i16,
}

impl State {
    pub const DEFINED: Self = Self(0);
    /// A zero whose sign is not fixed, or a NaN whose sign and payload are not.
    pub const LOOSE_BITS: Self = Self(1);
    /// It comes from an address, a clock or the layout of a tensor, and is no mistake.
    pub const UNPREDICTABLE: Self = Self(2);
    const FIRST_UNDEFINED: u32 = 3;

    /// `origin` numbers the event that made the value.
    pub fn undefined(origin: usize) -> Self {
        Self(Self::FIRST_UNDEFINED + origin as u32)
    }

    pub fn origin(self) -> Option<usize> {
        self.0.checked_sub(Self::FIRST_UNDEFINED).map(|origin| origin as usize)
    }

    /// Whether the bits say anything about the value.
    pub fn is_known(self) -> bool {
        self <= Self::LOOSE_BITS
    }
}

thread_local! {
    /// The numbers that no word can hold. They are rare, and this keeps every other one small.
    static WIDE: RefCell<IndexSet<BigUint>> = RefCell::default();
}

/// In the word of a type of more than 64 bits: the rest is a position in [`WIDE`].
const INDIRECT: u64 = 1 << 63;

impl Scalar {
    #[inline]
    pub fn new(word: u64) -> Self {
        Self { word, ..Self::default() }
    }

    pub fn in_state(state: State) -> Self {
        Self { state, ..Self::default() }
    }

    /// The low `bits` of a number in two's complement.
    #[inline(always)]
    pub fn integer(number: i64, bits: u32) -> Self {
        match bits {
            0 => Self::new(0),
            1..=64 => Self::new(number as u64 & u64::MAX >> (64 - bits)),
            _ if number >= 0 => Self::new(number as u64),
            _ => Self::from_big((BigUint::from(1u8) << bits) - number.unsigned_abs(), bits),
        }
    }

    /// `number` must fit in `bits`. Equal numbers get equal words.
    pub fn from_big(number: BigUint, bits: u32) -> Self {
        match number.to_u64() {
            Some(word) if bits <= 64 || word < INDIRECT => Self::new(word),
            _ => Self::new(INDIRECT | WIDE.with_borrow_mut(|wide| wide.insert_full(number).0) as u64),
        }
    }

    pub fn big(&self, bits: u32) -> BigUint {
        if bits <= 64 || self.word < INDIRECT {
            self.word.into()
        } else {
            WIDE.with_borrow(|wide| wide[(self.word - INDIRECT) as usize].clone())
        }
    }

    #[inline]
    pub fn from_pattern(pattern: u128, bits: u32) -> Self {
        if bits <= 64 { Self::new(pattern as u64) } else { Self::from_big(pattern.into(), bits) }
    }

    /// For a type of up to 128 bits.
    #[inline]
    pub fn pattern(&self, bits: u32) -> u128 {
        if bits <= 64 {
            self.word.into()
        } else {
            self.big(bits).to_u128().expect("the type has at most 128 bits")
        }
    }

    /// For a type of up to 64 bits.
    #[inline]
    pub fn signed(&self, bits: u32) -> i64 {
        (self.word.wrapping_shl(64 - bits) as i64).wrapping_shr(64 - bits)
    }

    /// The nearest float of the format.
    pub fn from_f64(number: f64, format: &Format) -> Self {
        Self::from_pattern(format.nearest(number), format.bits())
    }

    #[inline]
    pub fn to_f64(self, format: &Format) -> f64 {
        format.value(self.pattern(format.bits()))
    }

    /// Whether every correct compilation gives these very bits.
    #[inline]
    pub fn is_exact(&self) -> bool {
        self.state == State::DEFINED && self.radius == 0.0
    }

    /// This number, as a function of the bits of `operands`: any doubt about one of those could change it at will.
    #[inline]
    pub fn depending_on(self, operands: &[Self]) -> Self {
        if operands.iter().all(Self::is_exact) {
            return self;
        }
        match operands.iter().map(|operand| operand.state).fold(self.state, State::max) {
            state if state.is_known() => Self { radius: f64::INFINITY, ..Self::new(self.word) },
            state => Self { state, ..Self::new(self.word) },
        }
    }
}
