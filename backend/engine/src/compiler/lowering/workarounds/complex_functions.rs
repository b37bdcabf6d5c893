//! `convert-complex-to-standard` uses formulas that cancel or overflow: the sine of a small number is 0, the square
//! root of -1 has a negative real part, and the logarithm of a large number is infinite.

use crate::compiler::lowering::Internal;
use crate::compiler::lowering::census::Sign;
use crate::compiler::mlir::FloatPredicate::{Equal, Less};
use crate::compiler::mlir::{Builder, Op, TypeExt, Value};

pub const SIGN: Sign = Sign::Where(
    &[
        "complex.sin",
        "complex.cos",
        "complex.sqrt",
        "complex.rsqrt",
        "complex.sign",
        "complex.log",
        "complex.log1p",
        "complex.pow",
    ],
    |_| true,
);

pub static STEP: Internal = Internal {
    name: "expand-complex-functions",
    reason: "MLIR's formulas for these functions cancel or overflow, so others are used, in at least f64.",
    stand_in: None,
    run: |lowering| lowering.replace_each(SIGN, expand),
};

/// The real and the imaginary part.
type Parts = [Value; 2];

fn expand(op: Op, builder: Builder) -> Value {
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
struct Formulas(Builder);

impl Formulas {
    fn sin(self, [x, y]: Parts) -> Parts {
        self.times_cosh_and_sinh([self.apply("math.sin", x), self.apply("math.cos", x)], y)
    }

    fn cos(self, [x, y]: Parts) -> Parts {
        let negated_sine = self.apply("arith.negf", self.apply("math.sin", x));
        self.times_cosh_and_sinh([self.apply("math.cos", x), negated_sine], y)
    }

    /// A factor of 0 gives 0 even where the hyperbolic function overflows.
    fn times_cosh_and_sinh(self, [first, second]: Parts, y: Value) -> Parts {
        [(first, "math.cosh"), (second, "math.sinh")].map(|(factor, name)| {
            let hyperbolic = self.apply(name, y);
            let sign = self.0.binary("math.copysign", self.number(1.0, y), hyperbolic);
            self.times(factor, self.0.select(self.is_zero(factor), sign, hyperbolic))
        })
    }

    /// The larger part comes from a sum of magnitudes, and the smaller from it by a division.
    fn sqrt(self, z: Parts) -> Parts {
        let ([x, y], scale) = self.scaled(z);
        let sum = self.plus(self.apply("math.absf", x), self.abs([x, y]));
        let height = self.apply("math.absf", z[1]);
        let larger = self.over(
            self.apply("math.sqrt", self.over(sum, self.number(2.0, x))),
            self.apply("math.sqrt", scale),
        );
        let smaller =
            self.0.select(self.is_zero(larger), larger, self.over(height, self.plus(larger, larger)));
        let is_infinite = self.0.compare_floats(Equal, height, self.number(f64::INFINITY, x));
        let parts = self.choose(self.is_below(z[0], 0.0), [smaller, larger], [larger, smaller]);
        let [real, imaginary] = self.choose(is_infinite, [height, height], parts);
        [real, self.0.binary("math.copysign", imaginary, y)]
    }

    fn sign(self, z: Parts) -> Parts {
        let (scaled, _) = self.scaled(z);
        let magnitude = self.abs(scaled);
        self.choose(self.is_zero(magnitude), z, scaled.map(|part| self.over(part, magnitude)))
    }

    fn log(self, z: Parts) -> Parts {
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
    fn log1p(self, z @ [x, y]: Parts) -> Parts {
        let is_small = self.is_below(self.magnitudes(z)[0], 0.5);
        self.choose(
            is_small,
            self.stock("complex.log1p", &[z]),
            self.log([self.plus(x, self.number(1.0, x)), y]),
        )
    }

    fn pow(self, base: Parts, exponent: Parts) -> Parts {
        let is_positive = self.0.compare_floats(Less, self.number(0.0, base[0]), exponent[0]);
        let both = |left, right| self.0.binary("arith.andi", left, right);
        let is_number = self.0.compare_floats(Equal, exponent[1], exponent[1]);
        let vanishes = both(both(self.is_zero(base[0]), self.is_zero(base[1])), both(is_positive, is_number));
        self.choose(vanishes, self.real(0.0, base), self.stock("complex.pow", &[base, exponent]))
    }

    /// `z` times an even power of two that keeps its magnitude from overflowing or being subnormal, and that power.
    fn scaled(self, z: Parts) -> (Parts, Value) {
        let [larger, _] = self.magnitudes(z);
        let power = |exponent| self.number(2f64.powi(exponent), larger);
        let unless_tiny = self.0.select(self.is_below(larger, 2f64.powi(500)), power(0), power(-2));
        let scale = self.0.select(self.is_below(larger, 2f64.powi(-500)), power(120), unless_tiny);
        (z.map(|part| self.times(part, scale)), scale)
    }

    /// Of the two parts, the larger first.
    fn magnitudes(self, z: Parts) -> Parts {
        let [x, y] = z.map(|part| self.apply("math.absf", part));
        self.choose(self.0.compare_floats(Less, x, y), [y, x], [x, y])
    }

    fn abs(self, z: Parts) -> Value {
        self.0.cast("complex.abs", self.join(z), z[0].ty())
    }

    /// An op that is left to MLIR.
    fn stock(self, name: &str, operands: &[Parts]) -> Parts {
        let operands: Vec<Value> = operands.iter().map(|&parts| self.join(parts)).collect();
        self.split(self.0.value(name, &operands, operands[0].ty(), &[]))
    }

    fn split(self, z: Value) -> Parts {
        ["complex.re", "complex.im"].map(|part| self.0.cast(part, z, z.ty().scalar()))
    }

    fn join(self, z: Parts) -> Value {
        self.0.value("complex.create", &z, self.0.ty(&format!("complex<{}>", z[0].ty())), &[])
    }

    fn choose(self, condition: Value, then: Parts, otherwise: Parts) -> Parts {
        [0, 1].map(|at| self.0.select(condition, then[at], otherwise[at]))
    }

    fn real(self, number: f64, like: Parts) -> Parts {
        [number, 0.0].map(|part| self.number(part, like[0]))
    }

    fn number(self, number: f64, like: Value) -> Value {
        self.0.float(number, like.ty())
    }

    fn is_zero(self, x: Value) -> Value {
        self.0.compare_floats(Equal, x, self.number(0.0, x))
    }

    fn is_below(self, x: Value, bound: f64) -> Value {
        self.0.compare_floats(Less, x, self.number(bound, x))
    }

    fn apply(self, name: &str, x: Value) -> Value {
        self.0.cast(name, x, x.ty())
    }

    fn plus(self, x: Value, y: Value) -> Value {
        self.0.binary("arith.addf", x, y)
    }

    fn times(self, x: Value, y: Value) -> Value {
        self.0.binary("arith.mulf", x, y)
    }

    fn over(self, x: Value, y: Value) -> Value {
        self.0.binary("arith.divf", x, y)
    }
}
