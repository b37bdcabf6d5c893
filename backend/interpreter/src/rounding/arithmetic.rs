//! Sums, products, quotients and remainders.

use super::ball::{after_rounding, ball, is_loose_zero, loosen_zero, unknown};
use super::freedom::Freedom;
use crate::float::{Arithmetic, Format};
use crate::monitor::Monitor;
use crate::scalar::{Scalar, State, Sum};
use crate::stop::Flow;

/// What carrying a radius costs, and what computing with big integers does.
const DOUBT_STEPS: i64 = 3;
const EXACT_STEPS: i64 = 50;

/// A float type, and the choices that one op leaves to the compiler.
#[derive(Clone, Copy)]
pub struct FloatOp {
    pub format: &'static Format,
    pub freedom: Freedom,
}

impl FloatOp {
    /// Few machines compute in fewer than 32 bits, and the others may keep a wider result for the next op.
    pub fn new(format: &'static Format, freedom: Freedom) -> Self {
        Self { format, freedom: if format.bits() < 32 { freedom.fused() } else { freedom } }
    }

    #[inline]
    pub fn apply(&self, monitor: &mut Monitor, operation: Arithmetic, a: Scalar, b: Scalar) -> Flow<Scalar> {
        let format = self.format;
        if a.is_exact() && b.is_exact() && self.freedom == Freedom::default() && !format.is_wide() {
            let result = operation.on(format.value(a.word.into()), format.value(b.word.into()));
            let state = if result.is_nan() { State::LOOSE_BITS } else { State::DEFINED };
            return Ok(Scalar { state, ..Scalar::new(format.nearest(result) as u64) });
        }
        self.apply_in_doubt(monitor, operation, a, b)
    }

    fn apply_in_doubt(
        &self,
        monitor: &mut Monitor,
        operation: Arithmetic,
        a: Scalar,
        b: Scalar,
    ) -> Flow<Scalar> {
        let format = self.format;
        monitor.spend(if format.is_wide() { EXACT_STEPS } else { DOUBT_STEPS })?;
        if let Some(unknown) = unknown(&[a, b]) {
            return Ok(unknown);
        }
        let bits = format.compute(operation, a.pattern(format.bits()), b.pattern(format.bits()));
        let (x, y, z) = (a.to_f64(format), b.to_f64(format), format.value(bits));
        let result = if !(x.is_finite() && y.is_finite() && z.is_finite())
            || matches!(operation, Arithmetic::Div | Arithmetic::Rem) && y == 0.0
        {
            let is_certain = self.is_special_certain(operation, [a, b], [x, y]);
            ball(format, bits, if is_certain { 0.0 } else { f64::INFINITY })
        } else if self.freedom.reorders && matches!(operation, Arithmetic::Add | Arithmetic::Sub) {
            let [left, right] = [a, b].map(|term| Sum::of(&term, format));
            let sum = left.plus(right);
            let growth = (sum.spread(format) - left.spread(format) - right.spread(format)).max(0.0);
            let overflows = sum.mass > 1e4 && sum.mass > format.max();
            Scalar {
                sum,
                ..ball(format, bits, if overflows { f64::INFINITY } else { a.radius + b.radius + growth })
            }
        } else {
            let spread = spread(operation, [x, y, z], [a.radius, b.radius]);
            let own = self.own_slack(operation, [x, y, z]);
            ball(format, bits, after_rounding(format, z, spread) + own)
        };
        Ok(self.finish(monitor, &[a, b], result))
    }

    /// Whether every rounding leads to the same result, where that or an operand is an infinity or a NaN.
    fn is_special_certain(&self, operation: Arithmetic, [a, b]: [Scalar; 2], [x, y]: [f64; 2]) -> bool {
        let has_certain_sign =
            |it: &Scalar, value: f64| it.radius == 0.0 && value != 0.0 || it.radius < value.abs();
        let is_signed = |it: &Scalar, value| it.is_exact() || has_certain_sign(it, value);
        if operation.on(x, y).is_nan() && !self.format.has_nan() {
            false
        } else if x.is_nan() && a.radius == 0.0 || y.is_nan() && b.radius == 0.0 {
            true
        } else if x.is_finite() && y.is_finite() && y != 0.0 {
            // An overflow. One that a wider type or another order avoids is a matter of rounding.
            a.radius == 0.0 && b.radius == 0.0 && !self.freedom.fuses && self.format.has_nan()
        } else if matches!(operation, Arithmetic::Add | Arithmetic::Sub) {
            a.radius.is_finite() && b.radius.is_finite()
        } else {
            let is_nan = operation.on(x, y).is_nan() && a.radius == 0.0 && b.radius == 0.0;
            is_nan || is_signed(&a, x) && is_signed(&b, y)
        }
    }

    /// What the op's own flags add to the radius.
    fn own_slack(&self, operation: Arithmetic, [x, y, z]: [f64; 3]) -> f64 {
        if operation == Arithmetic::Div && (self.freedom.approximates || self.freedom.reorders) {
            return 4.0 * self.format.ulp(z);
        }
        if !self.freedom.fuses {
            return 0.0;
        }
        let is_exact = match operation {
            Arithmetic::Rem => true,
            _ if self.format.is_wide() => false,
            Arithmetic::Add => z - x == y && z - y == x,
            Arithmetic::Sub => x - z == y && z + y == x,
            Arithmetic::Mul if self.format.precision <= 26 => x * y == z,
            Arithmetic::Mul => libm::fma(x, y, -z) == 0.0,
            Arithmetic::Div => libm::fma(z, y, -x) == 0.0,
        };
        if is_exact { 0.0 } else { self.format.ulp(z) }
    }

    /// `a × b + c`. It is rounded once here, and a machine without that instruction rounds the product too.
    pub fn fma(&self, monitor: &mut Monitor, a: Scalar, b: Scalar, c: Scalar) -> Flow<Scalar> {
        let (format, unfused) = (self.format, Self { freedom: self.freedom.fused(), ..*self });
        let product = unfused.apply(monitor, Arithmetic::Mul, a, b)?;
        let sum = self.apply(monitor, Arithmetic::Add, product, c)?;
        // A product's error can be too small for any float, and still give a zero its sign.
        let has_zero = [product, sum].iter().any(|it| it.to_f64(format) == 0.0);
        if !sum.state.is_known() || product.radius == 0.0 && !has_zero {
            return Ok(sum);
        }
        monitor.spend(if matches!(format.bits(), 32 | 64) { DOUBT_STEPS } else { EXACT_STEPS })?;
        let [x, y, z] = [a, b, c].map(|operand| operand.pattern(format.bits()));
        let fused = Scalar::from_pattern(format.fma(x, y, z), format.bits());
        let moved = fused.to_f64(format) - sum.to_f64(format);
        let radius = sum.radius + if moved.is_finite() { moved.abs() } else { 0.0 };
        let result = Scalar { word: fused.word, radius, ..sum };
        Ok(if fused.word == sum.word { result } else { loosen_zero(result, format) })
    }

    /// Applies the flags that concern zeros, NaNs and infinities to the result of any op on floats.
    pub fn finish(&self, monitor: &mut Monitor, operands: &[Scalar], result: Scalar) -> Scalar {
        if let Some(poison) =
            self.broken_promise(monitor, operands).or_else(|| self.broken_promise(monitor, &[result]))
        {
            return poison;
        }
        if result.is_exact() && result.to_f64(self.format).is_nan() {
            Scalar { state: State::LOOSE_BITS, ..result }
        } else if self.freedom.ignores_sign_of_zero
            || operands.iter().any(|it| is_loose_zero(it, self.format))
        {
            loosen_zero(result, self.format)
        } else {
            result
        }
    }

    /// Poison, if one of the numbers is what `nnan` or `ninf` rules out.
    pub fn broken_promise(&self, monitor: &mut Monitor, numbers: &[Scalar]) -> Option<Scalar> {
        let Freedom { forbids_nan, forbids_infinity, .. } = self.freedom;
        let known = numbers.iter().filter(|it| (forbids_nan || forbids_infinity) && it.state.is_known());
        let mut classes = known.map(|it| self.format.class(it.pattern(self.format.bits())));
        let class = classes.find(|it| forbids_nan && it.is_nan() || forbids_infinity && it.is_infinite())?;
        let (what, flag) = if class.is_nan() { ("a NaN", "nnan") } else { ("an infinity", "ninf") };
        Some(monitor.poison(format!("this op meets {what}, and its `fastmath` flags include `{flag}`")))
    }
}

/// How far the exact result `z` of finite operands moves when they move within their radii.
fn spread(operation: Arithmetic, [x, y, z]: [f64; 3], [rx, ry]: [f64; 2]) -> f64 {
    let spread = match operation {
        _ if rx == 0.0 && ry == 0.0 => return 0.0,
        Arithmetic::Add | Arithmetic::Sub => rx + ry,
        Arithmetic::Mul => x.abs() * ry + y.abs() * rx + rx * ry,
        Arithmetic::Div if ry < y.abs() => (rx + z.abs() * ry) / (y.abs() - ry),
        Arithmetic::Rem => {
            let moved = rx + (x / y).abs().trunc() * ry;
            if moved < z.abs() && moved + ry < y.abs() - z.abs() { moved } else { f64::INFINITY }
        }
        Arithmetic::Div => f64::INFINITY,
    };
    // A product of tiny radii must not underflow to a claim of exactness.
    let is_annulled = operation != Arithmetic::Add && (x == 0.0 && rx == 0.0 || y == 0.0 && ry == 0.0);
    if spread.is_nan() {
        f64::INFINITY
    } else if is_annulled {
        spread
    } else {
        spread.max(f64::from_bits(1))
    }
}
