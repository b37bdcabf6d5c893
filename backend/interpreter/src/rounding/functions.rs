//! The functions of a maths library, whose last digits no standard fixes.

use std::f64::consts::PI;

use super::arithmetic::FloatOp;
use super::ball::{after_rounding, ball, is_loose_zero, unknown};
use crate::float::{Rounding, wide_function};
use crate::monitor::Monitor;
use crate::scalar::Scalar;
use crate::stop::{Flow, unsupported};

/// How far a library's result may be from the reference's, in units of the last place. glibc documents errors of up to
/// 5 for these functions, and the reference may err by 2 itself.
pub const LIBRARY_ULPS: f64 = 8.0;
/// With `afn`, half the digits may go.
const APPROXIMATE_SHARE: u32 = 2;
const FUNCTION_STEPS: i64 = 8;
const WIDE_STEPS: i64 = 20_000;

#[derive(Clone, Copy)]
pub struct Function {
    /// As in the `math` dialect.
    name: &'static str,
    /// One of a single argument ignores the second.
    evaluate: fn(f64, f64) -> f64,
    pub arity: usize,
}

macro_rules! unary {
    ($name:literal, $function:expr) => {
        Function { name: $name, evaluate: |x, _| $function(x), arity: 1 }
    };
}

static FUNCTIONS: [Function; 26] = [
    unary!("acos", libm::acos),
    unary!("acosh", libm::acosh),
    unary!("asin", libm::asin),
    unary!("asinh", libm::asinh),
    unary!("atan", libm::atan),
    unary!("atanh", libm::atanh),
    unary!("cbrt", libm::cbrt),
    unary!("cos", libm::cos),
    unary!("cosh", libm::cosh),
    unary!("erf", libm::erf),
    unary!("erfc", libm::erfc),
    unary!("exp", libm::exp),
    unary!("exp2", libm::exp2),
    unary!("expm1", libm::expm1),
    unary!("log", libm::log),
    unary!("log10", libm::log10),
    unary!("log1p", libm::log1p),
    unary!("log2", libm::log2),
    unary!("rsqrt", |x: f64| 1.0 / x.sqrt()),
    unary!("sin", libm::sin),
    unary!("sinh", libm::sinh),
    unary!("sqrt", f64::sqrt),
    unary!("tan", libm::tan),
    unary!("tanh", libm::tanh),
    Function { name: "atan2", evaluate: libm::atan2, arity: 2 },
    Function { name: "powf", evaluate: libm::pow, arity: 2 },
];

impl Function {
    pub fn named(name: &str) -> Option<Self> {
        FUNCTIONS.into_iter().find(|function| function.name == name)
    }

    /// How far the value moves when the arguments move within their radii.
    fn spread(&self, [x, y]: [f64; 2], [rx, ry]: [f64; 2]) -> f64 {
        let at = self.evaluate;
        let moved = match self.name {
            _ if rx == 0.0 && ry == 0.0 => return 0.0,
            _ if (rx + ry).is_infinite() => f64::INFINITY,
            "sin" | "cos" => rx.min(2.0),
            // These have a pole or a jump between the ends that are tried below.
            "tan" if rx >= PI / 2.0 || at(x - rx, y) > at(x + rx, y) => f64::INFINITY,
            "powf" if x.abs() <= rx && y - ry <= 0.0 => f64::INFINITY,
            "atan2" if x.abs() <= rx && y <= ry => f64::INFINITY,
            _ => {
                let ends = |center: f64, radius: f64| match radius {
                    0.0 => [center; 2],
                    _ => [(center - radius).next_down(), (center + radius).next_up()],
                };
                let corners = ends(x, rx).into_iter().flat_map(|x| ends(y, ry).map(|y| at(x, y)));
                let distances = corners.map(|corner| (corner - at(x, y)).abs());
                distances.fold(0.0, |most, it| if it.is_nan() { f64::INFINITY } else { it.max(most) })
            }
        };
        moved.max(f64::from_bits(1))
    }

    /// Whether a zero's sign changes more than the sign of a zero result.
    fn depends_on_sign_of_zero(&self, exact: f64) -> bool {
        matches!(self.name, "rsqrt" | "powf") && exact.is_infinite() || self.name == "atan2"
    }
}

impl FloatOp {
    /// A function of one argument is given it twice.
    pub fn call(&self, monitor: &mut Monitor, function: Function, arguments: [Scalar; 2]) -> Flow<Scalar> {
        monitor.spend(FUNCTION_STEPS)?;
        if let Some(unknown) = unknown(&arguments) {
            return Ok(unknown);
        }
        let format = self.format;
        let mut radii = arguments.map(|argument| argument.radius);
        radii[function.arity..].fill(0.0);
        let [x, y] = arguments.map(|argument| argument.to_f64(format));
        let exact = (function.evaluate)(x, y);
        let bits = self.evaluate(monitor, function, arguments, exact)?;
        let spread = after_rounding(format, exact, function.spread([x, y], radii));
        let has_loose_zero = arguments.iter().any(|argument| is_loose_zero(argument, format));
        let result = if has_loose_zero && function.depends_on_sign_of_zero(exact)
            || exact.is_nan() && !format.has_nan()
        {
            ball(format, bits, f64::INFINITY)
        } else {
            ball(format, bits, spread + self.slack(function, [x, y], exact))
        };
        Ok(self.finish(monitor, &arguments, result))
    }

    fn evaluate(
        &self,
        monitor: &mut Monitor,
        function: Function,
        arguments: [Scalar; 2],
        narrow: f64,
    ) -> Flow<u128> {
        let format = self.format;
        let patterns = arguments.map(|argument| argument.pattern(format.bits()));
        if function.name == "sqrt" {
            return Ok(format.sqrt(patterns[0]));
        }
        if !format.is_wide() {
            return Ok(format.nearest(narrow));
        }
        monitor.spend(WIDE_STEPS)?;
        let are_narrow =
            patterns.iter().all(|&it| format.class(it).is_nan() || format.nearest(format.value(it)) == it);
        let is_trivial = narrow.is_nan()
            || patterns.iter().any(|&it| format.class(it).abs() != 1.0) && narrow.fract() == 0.0;
        match wide_function(function.name, format, &patterns[..function.arity]) {
            Some(bits) => Ok(bits),
            None if are_narrow && is_trivial => Ok(format.nearest(narrow)),
            None => unsupported(format!("cannot compute math.{} of this {}", function.name, format.name)),
        }
    }

    /// What libraries may differ by, even for exact arguments.
    fn slack(&self, function: Function, [x, y]: [f64; 2], exact: f64) -> f64 {
        let Self { format, freedom } = *self;
        let is_correctly_rounded = function.name == "sqrt" && !freedom.approximates && !freedom.fuses;
        // C fixes the results for zeros, infinities and NaNs. So does an overflow by more than any last digit.
        let is_fixed =
            !exact.is_finite() || exact.abs() > 2.0 * format.max() || exact == 0.0 && (x == 0.0 || x == 1.0);
        if is_correctly_rounded || is_fixed {
            return 0.0;
        }
        // A library computes a narrow float as an `f32`, whose last digits rarely reach the result.
        let mut ulps = if format.bits() < 32 { 1.0 } else { LIBRARY_ULPS };
        if freedom.approximates {
            ulps = libm::scalbn(1.0, (format.precision / APPROXIMATE_SHARE) as i32).max(ulps);
        }
        if function.name == "powf" && exact != 0.0 && (y * libm::log(x.abs())).is_finite() {
            // As `exp(y log x)`, which magnifies the rounding of that product.
            ulps += 2.0 * (y * libm::log(x.abs())).abs();
        }
        ulps * format.ulp(exact)
    }

    /// `floor` and its like, which are exact, and jump where the argument's radius covers a step.
    pub fn round_to_whole(&self, monitor: &mut Monitor, mode: Rounding, x: Scalar) -> Scalar {
        let (format, wide) = (self.format, crate::float::F64);
        unknown(&[x]).unwrap_or_else(|| {
            let at = |number: f64| wide.value(wide.round_to_whole(number.to_bits().into(), mode));
            let (low, high) =
                ((x.to_f64(format) - x.radius).next_down(), (x.to_f64(format) + x.radius).next_up());
            let radius = if x.radius == 0.0 { 0.0 } else { at(high) - at(low) };
            let whole = ball(format, format.round_to_whole(x.pattern(format.bits()), mode), radius);
            let may_flip_sign = x.radius > 0.0 && low < 0.0 && high > 0.0;
            self.finish(
                monitor,
                &[x],
                if may_flip_sign { super::ball::loosen_zero(whole, format) } else { whole },
            )
        })
    }

    /// `x` with the sign that `choose` picks, given its own and that of `donor`.
    pub fn with_sign(
        &self,
        monitor: &mut Monitor,
        x: Scalar,
        donor: Scalar,
        choose: fn(bool) -> bool,
    ) -> Scalar {
        let format = self.format;
        unknown(&[x, donor]).unwrap_or_else(|| {
            let negative = choose(format.is_negative(donor.pattern(format.bits())));
            let word =
                Scalar::from_pattern(format.with_sign(x.pattern(format.bits()), negative), format.bits())
                    .word;
            self.finish(monitor, &[x], Scalar { word, ..x })
        })
    }

    pub fn copy_sign(&self, monitor: &mut Monitor, x: Scalar, donor: Scalar) -> Scalar {
        let result = self.with_sign(monitor, x, donor, |negative| negative);
        if !result.state.is_known() || donor.is_exact() || donor.radius < donor.to_f64(self.format).abs() {
            return result;
        }
        let flipped = self.with_sign(monitor, x, donor, |negative| !negative);
        let either = Scalar { radius: f64::INFINITY, ..Scalar::new(1) };
        super::choice::select(Some(self.format), either, result, flipped)
    }
}
