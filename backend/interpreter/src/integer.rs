//! Operations on integers of any width.
//!
//! Each is defined once, on mathematical integers. Types of up to 63 bits, and most uses of 64, compute in `i128`.

use std::fmt::Display;
use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr};

use mlirplay_values::types::Signedness;
use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, ToPrimitive};

use crate::monitor::Monitor;
use crate::scalar::Scalar;
use crate::stop::Flow;

/// What an operation on a `BigInt` costs, for each of its words.
const BIG_STEPS: i64 = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add,
    Sub,
    Mul,
    /// The upper half of the product.
    MulHigh,
    /// Whether the sum overflows.
    Carry,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Div,
    CeilDiv,
    FloorDiv,
    Rem,
    Max,
    Min,
    Pow,
    /// Whether the left operand is less, equal or greater, as far as each of these flags is set.
    Compare([bool; 3]),
}

#[derive(Clone, Copy, Debug)]
pub struct IntegerOp {
    pub operation: Operation,
    pub bits: u32,
    /// How it reads its operands.
    pub is_signed: bool,
    /// The flags `nsw`, `nuw` and `exact`. Breaking their promise gives poison.
    pub no_signed_wrap: bool,
    pub no_unsigned_wrap: bool,
    pub is_exact: bool,
}

trait Whole:
    num_integer::Integer
    + Signed
    + Clone
    + Display
    + ToPrimitive
    + From<bool>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
{
    fn read(scalar: &Scalar, bits: u32, is_signed: bool) -> Self;
    fn wrap(self, bits: u32) -> Scalar;
}

impl Whole for i128 {
    #[inline]
    fn read(scalar: &Scalar, bits: u32, is_signed: bool) -> Self {
        if is_signed { scalar.signed(bits).into() } else { scalar.word.into() }
    }

    #[inline]
    fn wrap(self, bits: u32) -> Scalar {
        Scalar::integer(self as i64, bits)
    }
}

impl Whole for BigInt {
    fn read(scalar: &Scalar, bits: u32, is_signed: bool) -> Self {
        let unsigned = Self::from(scalar.big(bits));
        let is_negative = is_signed && bits > 0 && unsigned.bit(u64::from(bits) - 1);
        unsigned - (Self::from(is_negative) << bits)
    }

    fn wrap(self, bits: u32) -> Scalar {
        Scalar::from_big((self & ((Self::from(1) << bits) - 1u8)).into_parts().1, bits)
    }
}

pub fn to_big(scalar: &Scalar, bits: u32, is_signed: bool) -> BigInt {
    BigInt::read(scalar, bits, is_signed)
}

/// The low `bits` of the number.
pub fn wrap(number: BigInt, bits: u32) -> Scalar {
    number.wrap(bits)
}

/// Whether the number lies in the range of the type.
pub fn fits(number: &BigInt, bits: u32, is_signed: bool) -> bool {
    to_big(&wrap(number.clone(), bits), bits, is_signed) == *number
}

/// Extends or truncates.
#[inline]
pub fn resize(scalar: Scalar, from: u32, to: u32, is_signed: bool) -> Scalar {
    let resized = if from.max(to) <= 64 {
        i128::read(&scalar, from, is_signed).wrap(to)
    } else {
        to_big(&scalar, from, is_signed).wrap(to)
    };
    resized.depending_on(&[scalar])
}

/// Whether a number of this type is shown, or extended, with a sign. A signless `i1` has none.
pub fn has_sign(bits: u32, sign: Signedness) -> bool {
    sign == Signedness::Signed || sign == Signedness::Signless && bits > 1
}

impl IntegerOp {
    pub fn new(operation: Operation, bits: u32, is_signed: bool) -> Self {
        Self { operation, bits, is_signed, no_signed_wrap: false, no_unsigned_wrap: false, is_exact: false }
    }

    /// By the name that `cmpi` has for the predicate, such as `slt`.
    pub fn comparison(predicate: &str, bits: u32) -> Self {
        let holds_for = match predicate.trim_start_matches(['s', 'u']) {
            "eq" => [false, true, false],
            "ne" => [true, false, true],
            order => [order.starts_with('l'), order.ends_with('e'), order.starts_with('g')],
        };
        Self::new(Operation::Compare(holds_for), bits, predicate.starts_with('s'))
    }

    #[inline(always)]
    pub fn apply(&self, monitor: &mut Monitor, a: Scalar, b: Scalar) -> Flow<Scalar> {
        if a.is_exact() && b.is_exact() {
            self.compute(monitor, &a, &b)
        } else {
            self.apply_in_doubt(monitor, a, b)
        }
    }

    #[cold]
    fn apply_in_doubt(&self, monitor: &mut Monitor, a: Scalar, b: Scalar) -> Flow<Scalar> {
        use Operation::*;
        if matches!(self.operation, Div | CeilDiv | FloorDiv | Rem) {
            monitor.require_defined(&b, "is the divisor here")?;
            if b.state.is_known() {
                self.check_divisor(monitor, &BigInt::from(1), &to_big(&b, self.bits, self.is_signed))?;
            }
        }
        let absorbing = Scalar::integer(if self.operation == Or { -1 } else { 0 }, self.bits);
        let absorbs = |mask: &Scalar, other| {
            mask.is_exact() && mask.word == absorbing.word && !monitor.is_poison(other)
        };
        if matches!(self.operation, And | Or | Mul) && (absorbs(&a, &b) || absorbs(&b, &a)) {
            return Ok(absorbing);
        }
        let is_known = a.state.is_known() && b.state.is_known();
        Ok(if is_known { self.compute(monitor, &a, &b)? } else { Scalar::new(0) }.depending_on(&[a, b]))
    }

    #[inline(always)]
    fn compute(&self, monitor: &mut Monitor, a: &Scalar, b: &Scalar) -> Flow<Scalar> {
        let has_unsigned_product = self.operation == Operation::MulHigh || self.no_unsigned_wrap;
        if self.bits < 64 || self.bits == 64 && !has_unsigned_product {
            self.compute_in::<i128>(monitor, a, b)
        } else {
            monitor.spend(BIG_STEPS * i64::from(self.bits.div_ceil(64)).pow(2).div_euclid(2).max(2))?;
            self.compute_in::<BigInt>(monitor, a, b)
        }
    }

    #[inline]
    fn compute_in<N: Whole>(&self, monitor: &mut Monitor, a: &Scalar, b: &Scalar) -> Flow<Scalar> {
        use Operation::*;
        let bits = self.bits;
        let [x, y] = [a, b].map(|operand| N::read(operand, bits, self.is_signed));
        if matches!(self.operation, Div | CeilDiv | FloorDiv | Rem) {
            self.check_divisor(monitor, &x, &y)?;
        }
        let exact = match self.operation {
            Add | Sub | Mul | Shl | Shr => return Ok(self.compute_with_flags(monitor, [a, b], x, y)),
            MulHigh => (x * y) >> bits,
            Carry => (x + y) >> bits,
            And => x & y,
            Or => x | y,
            Xor => x ^ y,
            Div if self.is_exact && !x.is_multiple_of(&y) => {
                return Ok(
                    monitor.poison(format!("this division is marked `exact`, and {x} is no multiple of {y}"))
                );
            }
            Div => x / y,
            CeilDiv => num_integer::Integer::div_ceil(&x, &y),
            FloorDiv => num_integer::Integer::div_floor(&x, &y),
            Rem => x % y,
            Max => x.max(y),
            Min => x.min(y),
            Pow => return self.power(monitor, a, b),
            Compare(holds_for) => return Ok(Scalar::new(holds_for[(x.cmp(&y) as i8 + 1) as usize].into())),
        };
        Ok(exact.wrap(bits))
    }

    fn check_divisor<N: Whole>(&self, monitor: &Monitor, x: &N, y: &N) -> Flow {
        if y.is_zero() {
            monitor.fault(format!("division by zero: {x} is divided by 0"))
        } else if *y == -N::one() && *x == -(N::one() << (self.bits - 1)) {
            monitor.fault(format!("division overflow: {x} divided by -1 does not fit in {} bits", self.bits))
        } else {
            Ok(())
        }
    }

    #[inline]
    fn compute_with_flags<N: Whole>(
        &self,
        monitor: &mut Monitor,
        operands: [&Scalar; 2],
        x: N,
        y: N,
    ) -> Scalar {
        let (bits, mut distance) = (self.bits, 0);
        if matches!(self.operation, Operation::Shl | Operation::Shr) {
            let wanted = N::read(operands[1], bits, false);
            let Some(within) = wanted.to_u32().filter(|&it| it < bits) else {
                return monitor.poison(format!("{x} is shifted by {wanted}, and has only {bits} bits"));
            };
            distance = within;
        }
        if self.is_exact && (x.clone() >> distance) << distance != x {
            return monitor
                .poison(format!("this shift is marked `exact`, and {x} >> {distance} drops a set bit"));
        }
        let exactly = |x: N, y: N| match self.operation {
            Operation::Add => (x + y, "+"),
            Operation::Sub => (x - y, "-"),
            Operation::Mul => (x * y, "*"),
            Operation::Shl => (x << distance, "<<"),
            _ => (x >> distance, ">>"),
        };
        let result = exactly(x, y).0.wrap(bits);
        for (is_promised, is_signed, flag) in
            [(self.no_signed_wrap, true, "nsw"), (self.no_unsigned_wrap, false, "nuw")]
        {
            if is_promised {
                let [x, y] = operands.map(|operand| N::read(operand, bits, is_signed));
                let (exact, symbol) = exactly(x.clone(), y.clone());
                if exact != N::read(&result, bits, is_signed) {
                    return monitor
                        .poison(format!("{x} {symbol} {y} overflows {bits} bits, and is marked `{flag}`"));
                }
            }
        }
        result
    }

    /// A negative power is the quotient of 1 and the positive one.
    #[cold]
    fn power(&self, monitor: &mut Monitor, base: &Scalar, exponent: &Scalar) -> Flow<Scalar> {
        monitor.spend(BIG_STEPS * i64::from(self.bits))?;
        let [x, y] = [base, exponent].map(|operand| to_big(operand, self.bits, true));
        if y.is_negative() && base.word == 0 {
            return monitor.fault(format!("division by zero: 0 is raised to the power {y}"));
        }
        if y.is_negative() && x.magnitude().bits() > 1 {
            return Ok(Scalar::new(0));
        }
        let modulus = BigUint::from(1u8) << self.bits;
        Ok(Scalar::from_big(base.big(self.bits).modpow(y.magnitude(), &modulus), self.bits))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// `None` for poison and for undefined behaviour.
    fn run(op: IntegerOp, a: u128, b: u128) -> Option<u128> {
        let [a, b] = [a, b].map(|it| Scalar::from_pattern(it, op.bits));
        op.apply(&mut Monitor::new(i64::MAX), a, b)
            .ok()
            .filter(Scalar::is_exact)
            .map(|it| it.pattern(op.bits))
    }

    macro_rules! agrees_with_rust {
        ($name:ident, $signed:ty, $unsigned:ty) => {
            proptest! {
                #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(14), ..ProptestConfig::default() })]

                #[test]
                fn $name(
                    x in prop_oneof![any::<$signed>(), Just(<$signed>::MIN), -9..9 as $signed],
                    y in prop_oneof![any::<$signed>(), -2..127 as $signed, -1..2 as $signed],
                ) {
                    use Operation::*;
                    let (u, v) = (x as $unsigned, y as $unsigned);
                    let op = |operation, is_signed| IntegerOp::new(operation, <$signed>::BITS, is_signed);
                    let signed = |result: Option<$signed>| result.map(|it| it as $unsigned);
                    let distance = u32::try_from(v as u128).unwrap_or(u32::MAX);
                    let cases = [
                        (op(Mul, true), Some(u.wrapping_mul(v))),
                        (IntegerOp { no_signed_wrap: true, ..op(Add, true) }, signed(x.checked_add(y))),
                        (IntegerOp { no_unsigned_wrap: true, ..op(Sub, true) }, u.checked_sub(v)),
                        (IntegerOp { no_unsigned_wrap: true, ..op(Mul, true) }, u.checked_mul(v)),
                        (op(MulHigh, false), Some(u.carrying_mul(v, 0).1)),
                        (op(Carry, false), Some(u.overflowing_add(v).1.into())),
                        (op(Shl, true), u.checked_shl(distance)),
                        (op(Shr, true), signed(x.checked_shr(distance))),
                        (op(Shr, false), u.checked_shr(distance)),
                        (op(Div, true), signed(x.checked_div(y))),
                        (op(Rem, true), signed(x.checked_rem(y))),
                        (op(CeilDiv, false), (v != 0).then(|| u.div_ceil(v))),
                        (op(Max, true), signed(Some(x.max(y)))),
                        (IntegerOp::comparison("ule", <$signed>::BITS), Some((u <= v).into())),
                        (IntegerOp::comparison("sgt", <$signed>::BITS), Some((x > y).into())),
                    ];
                    for (op, expected) in cases {
                        prop_assert_eq!(run(op, u as u128, v as u128), expected.map(|it| it as u128), "{:?}", op);
                    }
                }
            }
        };
    }

    agrees_with_rust!(in_8_bits, i8, u8);
    agrees_with_rust!(in_64_bits, i64, u64);
    agrees_with_rust!(in_128_bits, i128, u128);
}
