//! `convert-complex-to-standard` uses formulas that cancel or overflow: the sine of a small number is 0, the square
//! root of -1 has a negative real part, and the logarithm of a large number is infinite.
//!
//! Upstream: no report is known. The fault is in or near
//! <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/mlir/lib/Conversion/ComplexToStandard/ComplexToStandard.cpp>

use crate::ir::CmpfPredicate::{Oeq, Olt};
use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "expand-complex-functions",
    reason: "MLIR's formulas for these functions cancel or overflow, so others are used, in at least f64.",
    predicate: Predicate::ops(&[
        "complex.sin",
        "complex.cos",
        "complex.sqrt",
        "complex.rsqrt",
        "complex.sign",
        "complex.log",
        "complex.log1p",
        "complex.pow",
    ]),
    stand_in: None,
    action: Action::Replace(expand),
};

/// The real and the imaginary part.
type Parts<'m> = [Value<'m>; 2];

fn expand<'m>(op: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let own = op.result().ty().scalar();
    let wide = if own.float_bits() < Some(64) { builder.ty("f64") } else { own };
    let formulas = Formulas(builder);
    let operand = |at| formulas.split(op.operand(at)).map(|part| builder.convert_float(part, wide));
    let z = operand(0);
    let result = match op.name() {
        "complex.sin" => formulas.sin(z),
        "complex.cos" => formulas.cos(z),
        "complex.sqrt" => formulas.sqrt(z),
        "complex.rsqrt" => formulas.stock("complex.div", &[formulas.real(1.0, z), formulas.sqrt(z)]),
        "complex.sign" => formulas.sign(z),
        "complex.log" => formulas.log(z),
        "complex.log1p" => formulas.log1p(z),
        _ => formulas.pow(z, operand(1)),
    };
    formulas.join(result.map(|part| builder.convert_float(part, own)))
}

#[derive(Clone, Copy)]
struct Formulas<'m>(Builder<'m>);

impl<'m> Formulas<'m> {
    fn sin(self, [x, y]: Parts<'m>) -> Parts<'m> {
        self.times_cosh_and_sinh([self.apply("math.sin", x), self.apply("math.cos", x)], y)
    }

    fn cos(self, [x, y]: Parts<'m>) -> Parts<'m> {
        let negated_sine = self.apply("arith.negf", self.apply("math.sin", x));
        self.times_cosh_and_sinh([self.apply("math.cos", x), negated_sine], y)
    }

    /// A factor of 0 gives 0 even where the hyperbolic function overflows.
    fn times_cosh_and_sinh(self, [first, second]: Parts<'m>, y: Value<'m>) -> Parts<'m> {
        [(first, "math.cosh"), (second, "math.sinh")].map(|(factor, name)| {
            let hyperbolic = self.apply(name, y);
            let sign = self.0.binary("math.copysign", self.number(1.0, y), hyperbolic);
            self.times(factor, self.0.select(self.is_zero(factor), sign, hyperbolic))
        })
    }

    /// The larger part comes from a sum of magnitudes, and the smaller from it by a division.
    fn sqrt(self, z: Parts<'m>) -> Parts<'m> {
        let ([x, y], scale) = self.scaled(z);
        let sum = self.plus(self.apply("math.absf", x), self.abs([x, y]));
        let height = self.apply("math.absf", z[1]);
        let larger = self.over(
            self.apply("math.sqrt", self.over(sum, self.number(2.0, x))),
            self.apply("math.sqrt", scale),
        );
        let smaller =
            self.0.select(self.is_zero(larger), larger, self.over(height, self.plus(larger, larger)));
        let is_infinite = self.0.compare_floats(Oeq, height, self.number(f64::INFINITY, x));
        let parts = self.choose(self.is_below(z[0], 0.0), [smaller, larger], [larger, smaller]);
        let [real, imaginary] = self.choose(is_infinite, [height, height], parts);
        [real, self.0.binary("math.copysign", imaginary, y)]
    }

    fn sign(self, z: Parts<'m>) -> Parts<'m> {
        let (scaled, _) = self.scaled(z);
        let magnitude = self.abs(scaled);
        self.choose(self.is_zero(magnitude), z, scaled.map(|part| self.over(part, magnitude)))
    }

    fn log(self, z: Parts<'m>) -> Parts<'m> {
        let (scaled, scale) = self.scaled(z);
        let [of_magnitude, of_scale] = [self.abs(scaled), scale].map(|it| self.apply("math.log", it));
        let far = self.0.binary("arith.subf", of_magnitude, of_scale);
        // Near the unit circle, |z|² - 1 keeps the digits that |z| has lost.
        let [larger, smaller] = self.magnitudes(z);
        let [below, above] = [-1.0, 1.0].map(|step| self.plus(larger, self.number(step, larger)));
        let excess = self.plus(self.times(below, above), self.times(smaller, smaller));
        let near = self.times(self.number(0.5, larger), self.apply("math.log1p", excess));
        let is_near = self.is_below(self.apply("math.absf", below), 0.5);
        [self.0.select(is_near, near, far), self.0.binary("math.atan2", z[1], z[0])]
    }

    /// Beyond a half, adding 1 loses nothing that matters.
    fn log1p(self, z @ [x, y]: Parts<'m>) -> Parts<'m> {
        let is_small = self.is_below(self.magnitudes(z)[0], 0.5);
        self.choose(
            is_small,
            self.stock("complex.log1p", &[z]),
            self.log([self.plus(x, self.number(1.0, x)), y]),
        )
    }

    fn pow(self, base: Parts<'m>, exponent: Parts<'m>) -> Parts<'m> {
        let is_positive = self.0.compare_floats(Olt, self.number(0.0, base[0]), exponent[0]);
        let both = |left, right| self.0.binary("arith.andi", left, right);
        let is_number = self.0.compare_floats(Oeq, exponent[1], exponent[1]);
        let vanishes = both(both(self.is_zero(base[0]), self.is_zero(base[1])), both(is_positive, is_number));
        self.choose(vanishes, self.real(0.0, base), self.stock("complex.pow", &[base, exponent]))
    }

    /// `z` times an even power of two that keeps its magnitude from overflowing or being subnormal, and that power.
    fn scaled(self, z: Parts<'m>) -> (Parts<'m>, Value<'m>) {
        let [larger, _] = self.magnitudes(z);
        let power = |exponent| self.number(2f64.powi(exponent), larger);
        let unless_tiny = self.0.select(self.is_below(larger, 2f64.powi(500)), power(0), power(-2));
        let scale = self.0.select(self.is_below(larger, 2f64.powi(-500)), power(120), unless_tiny);
        (z.map(|part| self.times(part, scale)), scale)
    }

    /// Of the two parts, the larger first.
    fn magnitudes(self, z: Parts<'m>) -> Parts<'m> {
        let [x, y] = z.map(|part| self.apply("math.absf", part));
        self.choose(self.0.compare_floats(Olt, x, y), [y, x], [x, y])
    }

    fn abs(self, z: Parts<'m>) -> Value<'m> {
        self.0.cast("complex.abs", self.join(z), z[0].ty())
    }

    /// An op that is left to MLIR.
    fn stock(self, name: &str, operands: &[Parts<'m>]) -> Parts<'m> {
        let operands: Vec<Value> = operands.iter().map(|&parts| self.join(parts)).collect();
        self.split(self.0.value(name, &operands, operands[0].ty(), &[]))
    }

    fn split(self, z: Value<'m>) -> Parts<'m> {
        ["complex.re", "complex.im"].map(|part| self.0.cast(part, z, z.ty().scalar()))
    }

    fn join(self, z: Parts<'m>) -> Value<'m> {
        self.0.value("complex.create", &z, self.0.ty(&format!("complex<{}>", z[0].ty())), &[])
    }

    fn choose(self, condition: Value<'m>, then: Parts<'m>, otherwise: Parts<'m>) -> Parts<'m> {
        [0, 1].map(|at| self.0.select(condition, then[at], otherwise[at]))
    }

    fn real(self, number: f64, like: Parts<'m>) -> Parts<'m> {
        [number, 0.0].map(|part| self.number(part, like[0]))
    }

    fn number(self, number: f64, like: Value<'m>) -> Value<'m> {
        self.0.float(number, like.ty())
    }

    fn is_zero(self, x: Value<'m>) -> Value<'m> {
        self.0.compare_floats(Oeq, x, self.number(0.0, x))
    }

    fn is_below(self, x: Value<'m>, bound: f64) -> Value<'m> {
        self.0.compare_floats(Olt, x, self.number(bound, x))
    }

    fn apply(self, name: &str, x: Value<'m>) -> Value<'m> {
        self.0.cast(name, x, x.ty())
    }

    fn plus(self, x: Value<'m>, y: Value<'m>) -> Value<'m> {
        self.0.binary("arith.addf", x, y)
    }

    fn times(self, x: Value<'m>, y: Value<'m>) -> Value<'m> {
        self.0.binary("arith.mulf", x, y)
    }

    fn over(self, x: Value<'m>, y: Value<'m>) -> Value<'m> {
        self.0.binary("arith.divf", x, y)
    }
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn a_sine_uses_hyperbolic_functions_in_f64() {
        let source = "func.func @f(%x: complex<f32>) -> complex<f32> {
              %r = complex.sin %x : complex<f32>
              return %r : complex<f32>
            }";
        assert_rewrites(&PASS, source, &["arith.extf", "math.cosh", "math.sinh", "arith.truncf"]);
    }
}
