//! IEEE 754's correctly rounded operations, in any format.

use std::cmp::Ordering;

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};

use super::format::{Decoded, Format, Rounding};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Sub,
    Mul,
    Div,
    /// With the sign of the dividend, like C's `fmod`.
    Rem,
}

/// Enough digits to round to the widest format, and few enough for a `u128`.
const KEPT_BITS: u64 = 120;

/// `digits × 2^exponent`, without any limit on its precision.
pub(super) struct Exact {
    pub digits: BigInt,
    pub exponent: i32,
}

impl Arithmetic {
    #[inline]
    pub fn on(self, x: f64, y: f64) -> f64 {
        match self {
            Self::Add => x + y,
            Self::Sub => x - y,
            Self::Mul => x * y,
            Self::Div => x / y,
            Self::Rem => libm::fmod(x, y),
        }
    }
}

impl Exact {
    /// `None` unless it is finite.
    pub fn of(number: Decoded) -> Option<Self> {
        let Decoded::Finite { negative, significand, exponent } = number else { return None };
        let sign = if negative { Sign::Minus } else { Sign::Plus };
        Some(Self { digits: BigInt::from_biguint(sign, significand.into()), exponent })
    }

    /// Both sets of digits, for the exponent that follows them.
    fn aligned(self, other: Self) -> (BigInt, BigInt, i32) {
        let exponent = self.exponent.min(other.exponent);
        (self.digits << (self.exponent - exponent), other.digits << (other.exponent - exponent), exponent)
    }

    fn plus(self, other: Self) -> Self {
        let (x, y, exponent) = self.aligned(other);
        Self { digits: x + y, exponent }
    }

    fn times(self, other: Self) -> Self {
        Self { digits: self.digits * other.digits, exponent: self.exponent + other.exponent }
    }

    /// `digits` and then something less than one more, if `has_rest`.
    fn with_rest(negative: bool, digits: BigUint, has_rest: bool, exponent: i32) -> Self {
        let sign = if negative { Sign::Minus } else { Sign::Plus };
        Self {
            digits: BigInt::from_biguint(sign, (digits << 1u8) + u8::from(has_rest)),
            exponent: exponent - 1,
        }
    }

    pub fn shortened(&self) -> Decoded {
        let magnitude = self.digits.magnitude();
        let cut = magnitude.bits().saturating_sub(KEPT_BITS);
        let has_rest = magnitude.trailing_zeros().is_some_and(|zeros| zeros < cut);
        let significand = (magnitude >> cut).to_u128().expect("it was cut to fit") | u128::from(has_rest);
        Decoded::Finite {
            negative: self.digits.is_negative(),
            significand,
            exponent: self.exponent + cut as i32,
        }
    }
}

impl Format {
    /// An `f64` has more than twice the digits of any narrower format, so rounding twice does no harm there.
    #[inline]
    pub(crate) fn compute(&self, operation: Arithmetic, a: u128, b: u128) -> u128 {
        if self.is_wide() {
            self.compute_exactly(operation, a, b)
        } else {
            self.nearest(operation.on(self.value(a), self.value(b)))
        }
    }

    pub(super) fn compute_exactly(&self, operation: Arithmetic, a: u128, b: u128) -> u128 {
        let special = operation.on(self.class(a), self.class(b));
        let (Some(x), Some(y)) = (Exact::of(self.decode(a)), Exact::of(self.decode(b))) else {
            return if operation == Arithmetic::Rem && !special.is_nan() { a } else { self.nearest(special) };
        };
        let exact = match operation {
            Arithmetic::Add => x.plus(y),
            Arithmetic::Sub => x.plus(Exact { digits: -y.digits, ..y }),
            Arithmetic::Mul => x.times(y),
            _ if y.digits.is_zero() => return self.nearest(special),
            Arithmetic::Div => {
                let shift = 2 * KEPT_BITS as i32;
                let (quotient, rest) = (x.digits.magnitude() << shift).div_rem(y.digits.magnitude());
                Exact::with_rest(special < 0.0, quotient, !rest.is_zero(), x.exponent - y.exponent - shift)
            }
            Arithmetic::Rem => {
                let (x, y, exponent) = x.aligned(y);
                Exact { digits: x % y, exponent }
            }
        };
        self.settle(&exact, special)
    }

    /// ±1 for a finite number but zero. Arithmetic on classes gives the infinities, NaNs and signs of zero.
    pub(crate) fn class(&self, bits: u128) -> f64 {
        match self.decode(bits) {
            Decoded::Finite { negative, significand: 1.., .. } => 1.0 - 2.0 * f64::from(negative),
            _ => self.value(bits),
        }
    }

    fn settle(&self, exact: &Exact, of_classes: f64) -> u128 {
        if exact.digits.is_zero() {
            self.nearest(of_classes)
        } else {
            self.encode(exact.shortened(), Rounding::NearestEven)
        }
    }

    /// `a × b + c`, rounded once.
    pub(crate) fn fma(&self, a: u128, b: u128, c: u128) -> u128 {
        let [x, y, z] = [a, b, c].map(|bits| self.value(bits));
        match self.precision {
            // libm would lose the sign of a product that underflows.
            _ if z == 0.0 => self.fma_exactly(a, b, c),
            24 => libm::fmaf(x as f32, y as f32, z as f32).to_bits().into(),
            53 => libm::fma(x, y, z).to_bits().into(),
            _ => self.fma_exactly(a, b, c),
        }
    }

    pub(super) fn fma_exactly(&self, a: u128, b: u128, c: u128) -> u128 {
        let special = self.class(a) * self.class(b) + self.class(c);
        match [a, b, c].map(|bits| Exact::of(self.decode(bits))) {
            [Some(x), Some(y), Some(z)] => self.settle(&x.times(y).plus(z), special),
            _ => self.nearest(special),
        }
    }

    pub(crate) fn sqrt(&self, bits: u128) -> u128 {
        if self.is_wide() { self.sqrt_exactly(bits) } else { self.nearest(self.value(bits).sqrt()) }
    }

    pub(super) fn sqrt_exactly(&self, bits: u128) -> u128 {
        let Decoded::Finite { negative: false, significand: significand @ 1.., exponent } = self.decode(bits)
        else {
            return self.nearest(self.class(bits).sqrt());
        };
        let shift = 2 * KEPT_BITS as i32 + (exponent & 1);
        let square = BigUint::from(significand) << shift;
        let root = square.sqrt();
        let has_rest = &root * &root != square;
        self.settle(&Exact::with_rest(false, root, has_rest, (exponent - shift) / 2), 0.0)
    }

    /// `None` if either is a NaN.
    #[inline]
    pub(crate) fn compare(&self, a: u128, b: u128) -> Option<Ordering> {
        if self.is_wide()
            && let (Some(x), Some(y)) = (Exact::of(self.decode(a)), Exact::of(self.decode(b)))
        {
            let (x, y, _) = x.aligned(y);
            Some(x.cmp(&y))
        } else if self.is_wide() {
            self.class(a).partial_cmp(&self.class(b))
        } else {
            self.value(a).partial_cmp(&self.value(b))
        }
    }

    /// The nearest whole number in the direction of `mode`.
    pub(crate) fn round_to_whole(&self, bits: u128, mode: Rounding) -> u128 {
        let Decoded::Finite { negative, significand, exponent: exponent @ ..0 } = self.decode(bits) else {
            return bits;
        };
        let significand = mode.shift_right(negative, significand, exponent.unsigned_abs());
        self.encode(Decoded::Finite { negative, significand, exponent: 0 }, Rounding::NearestEven)
    }

    /// Rounds towards zero. `None` unless it is finite.
    pub(crate) fn truncate(&self, bits: u128) -> Option<BigInt> {
        let Exact { digits, exponent } = Exact::of(self.decode(bits))?;
        Some(match exponent {
            0.. => digits << exponent,
            _ => BigInt::from_biguint(digits.sign(), digits.magnitude() >> -exponent),
        })
    }

    pub(crate) fn nearest_to_integer(&self, integer: BigInt) -> u128 {
        self.encode(Exact { digits: integer, exponent: 0 }.shortened(), Rounding::NearestEven)
    }
}
