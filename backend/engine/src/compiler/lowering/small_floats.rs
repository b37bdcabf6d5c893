//! Conversions to and from the 6- and 8-bit floats, for which MLIR has no expansion.

use melior::ir::TypeLike;
use mlirplay_model::event::Status;

use super::{Internal, Lowering};
use crate::compiler::mlir::{Builder, Op, Type, TypeExt, Value};

pub const WIDENING: &str = "arith-emulate-unsupported-floats{source-types=f4E2M1FN,f6E2M3FN,f6E3M2FN,f8E3M4,f8E4M3,\
    f8E4M3FN,f8E4M3FNUZ,f8E5M2,f8E5M2FNUZ,f8E8M0FNU target-type=f32},\
    math-extend-to-supported-types{extra-types=f16,bf16 target-type=f32}";

pub static CONVERSIONS: Internal = Internal {
    name: "expand-small-floats",
    reason: "Conversions of 6- and 8-bit floats become integer arithmetic, and what is printed is widened first.",
    stand_in: None,
    run: expand,
};

/// What a format has besides finite numbers.
#[derive(Clone, Copy, PartialEq)]
enum Extras {
    /// Infinities and NaNs, in the highest exponent.
    Ieee,
    /// One NaN, with all bits set.
    NanAtTop,
    /// One NaN, in the place of negative zero.
    NanAtZero,
    Nothing,
}

struct Format {
    name: &'static str,
    mantissa: u32,
    bias: i32,
    extras: Extras,
}

const FORMATS: [Format; 9] = [
    Format { name: "f6E2M3FN", mantissa: 3, bias: 1, extras: Extras::Nothing },
    Format { name: "f6E3M2FN", mantissa: 2, bias: 3, extras: Extras::Nothing },
    Format { name: "f8E3M4", mantissa: 4, bias: 3, extras: Extras::Ieee },
    Format { name: "f8E4M3", mantissa: 3, bias: 7, extras: Extras::Ieee },
    Format { name: "f8E4M3B11FNUZ", mantissa: 3, bias: 11, extras: Extras::NanAtZero },
    Format { name: "f8E4M3FN", mantissa: 3, bias: 7, extras: Extras::NanAtTop },
    Format { name: "f8E4M3FNUZ", mantissa: 3, bias: 8, extras: Extras::NanAtZero },
    Format { name: "f8E5M2", mantissa: 2, bias: 15, extras: Extras::Ieee },
    Format { name: "f8E5M2FNUZ", mantissa: 2, bias: 16, extras: Extras::NanAtZero },
];

const F64_MANTISSA: u32 = 52;
const F64_BIAS: i32 = 1023;
const F64_INFINITY: i64 = f64::INFINITY.to_bits() as i64;
const F64_NAN: i64 = F64_INFINITY | 1 << (F64_MANTISSA - 1);

fn expand(lowering: &mut Lowering) -> Result<(), Status> {
    let is_small = |value: Value| value.ty().scalar().float_bits().is_some_and(|bits| bits < 16);
    for print in lowering.root().descendants().into_iter().filter(|op| op.name() == "vector.print") {
        if let Some(printed) = print.operands().next().filter(|&printed| is_small(printed)) {
            let builder = lowering.before(print);
            print.set_operand(
                0,
                builder.cast("arith.extf", printed, printed.ty().with_element(builder.ty("f32"))),
            );
        }
    }
    for op in lowering
        .root()
        .descendants()
        .into_iter()
        .filter(|op| matches!(op.name(), "arith.extf" | "arith.truncf"))
    {
        convert(op, lowering.before(op));
    }
    Ok(())
}

fn convert(op: Op, builder: Builder) {
    let format = |ty: Type| FORMATS.iter().find(|format| format.name == ty.scalar().to_string());
    let (from, to) = (op.operand(0), op.result().ty());
    if format(from.ty()).or(format(to)).is_none() {
        return;
    }
    let lanes = Lanes { builder, like: to };
    let double = match format(from.ty()) {
        Some(format) => lanes.decode(from, format),
        None if from.ty().scalar().is_f64() => from,
        None => lanes.cast("arith.extf", from, "f64"),
    };
    op.replace_with(match format(to) {
        Some(format) => lanes.encode(double, format),
        None if to.scalar().is_f64() => double,
        None => builder.cast("arith.truncf", double, to),
    });
}

/// Builds arithmetic on i64 and f64, in the shape of `like`.
#[derive(Clone, Copy)]
struct Lanes {
    builder: Builder,
    like: Type,
}

impl Lanes {
    /// Moved to the low end of an f64's exponent, a number is off only by a power of two, subnormal or not.
    fn decode(self, value: Value, format: &Format) -> Value {
        let width = value.ty().scalar().float_bits().unwrap_or_default();
        let sign_bit = 1 << (width - 1);
        let bits = self.cast("arith.extui", self.cast("arith.bitcast", value, &format!("i{width}")), "i64");
        let magnitude = self.with("arith.andi", bits, sign_bit - 1);
        let moved = self.with("arith.shli", magnitude, (F64_MANTISSA - format.mantissa).into());
        let finite = self.scale(moved, F64_BIAS - format.bias);
        let infinity = sign_bit - (1 << format.mantissa);
        let unsigned = match format.extras {
            Extras::Ieee => {
                self.if_above(magnitude, infinity - 1, self.with("arith.ori", moved, F64_INFINITY), finite)
            }
            Extras::NanAtTop => self.if_above(magnitude, sign_bit - 2, self.number(F64_NAN), finite),
            Extras::NanAtZero | Extras::Nothing => finite,
        };
        let sign = self.with("arith.shli", self.with("arith.andi", bits, sign_bit), (64 - width).into());
        let mut double = self.builder.binary("arith.ori", unsigned, sign);
        if format.extras == Extras::NanAtZero {
            double = self.if_above(self.with("arith.xori", bits, sign_bit), 0, double, self.number(F64_NAN));
        }
        self.cast("arith.bitcast", double, "f64")
    }

    /// Rounds to nearest, ties to even, and overflows as LLVM's `APFloat` does.
    fn encode(self, double: Value, format: &Format) -> Value {
        let width = self.like.scalar().float_bits().unwrap_or_default();
        let (sign_bit, dropped) = (1 << (width - 1), i64::from(F64_MANTISSA - format.mantissa));
        let bits = self.cast("arith.bitcast", double, "i64");
        let magnitude = self.with("arith.andi", bits, i64::MAX);
        let moved = self.scale(magnitude, format.bias - F64_BIAS);
        let is_odd = self.with("arith.andi", self.with("arith.shrui", moved, dropped), 1);
        let nudged = self.builder.binary(
            "arith.addi",
            moved,
            self.with("arith.addi", is_odd, (1 << (dropped - 1)) - 1),
        );
        let rounded = self.with("arith.shrui", nudged, dropped);
        let (overflow, nan) = match format.extras {
            Extras::Ieee => (sign_bit - (1 << format.mantissa), sign_bit - 1),
            Extras::NanAtTop | Extras::Nothing => (sign_bit - 1, sign_bit - 1),
            Extras::NanAtZero => (sign_bit, sign_bit),
        };
        let unsigned = self.if_above(
            magnitude,
            F64_INFINITY,
            self.number(nan),
            self.with("arith.minui", rounded, overflow),
        );
        let sign = self.with("arith.andi", self.with("arith.shrui", bits, (64 - width).into()), sign_bit);
        let mut code = self.builder.binary("arith.ori", unsigned, sign);
        if format.extras == Extras::NanAtZero {
            code = self.if_above(unsigned, 0, code, unsigned);
        }
        self.builder.cast("arith.bitcast", self.cast("arith.trunci", code, &format!("i{width}")), self.like)
    }

    /// The bits of an f64 times two to the `power`.
    fn scale(self, bits: Value, power: i32) -> Value {
        let factor = self.number(i64::from(F64_BIAS + power) << F64_MANTISSA);
        let [number, factor] = [bits, factor].map(|bits| self.cast("arith.bitcast", bits, "f64"));
        self.cast("arith.bitcast", self.builder.binary("arith.mulf", number, factor), "i64")
    }

    fn if_above(self, value: Value, bound: i64, then: Value, otherwise: Value) -> Value {
        let is_above = self.builder.is_below(self.number(bound), value);
        self.builder.value("arith.select", &[is_above, then, otherwise], then.ty(), &[])
    }

    fn with(self, name: &str, value: Value, number: i64) -> Value {
        self.builder.binary(name, value, self.number(number))
    }

    fn number(self, number: i64) -> Value {
        self.builder.constant("arith", number, self.ty("i64"))
    }

    fn cast(self, name: &str, value: Value, element: &str) -> Value {
        self.builder.cast(name, value, self.ty(element))
    }

    fn ty(self, element: &str) -> Type {
        self.like.with_element(self.builder.ty(element))
    }
}
