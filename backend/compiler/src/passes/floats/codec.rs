//! Builds the arithmetic that takes floats of any format to and from one wide format, f64 or f128.

use mlirplay_values::encoding::{Encoding, F64, F128, Specials};

use crate::ir::{Builder, CmpiPredicate, Type, TypeExt, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Rounding {
    NearestEven,
    NearestAway,
    Downward,
    Upward,
    TowardZero,
}

#[derive(Clone, Copy)]
pub struct Codec<'m> {
    builder: Builder<'m>,
    /// Every value is a scalar, or a vector of this shape.
    like: Type,
    wide: &'static Encoding,
}

impl<'m> Codec<'m> {
    pub fn new(builder: Builder<'m>, like: Type, needs_f128: bool) -> Self {
        Self { builder, like, wide: if needs_f128 { &F128 } else { &F64 } }
    }

    pub fn float_type(self) -> Type {
        self.builder.ty(self.wide.name)
    }

    /// Low bits that the wide format has no room for count only as being zero or not. That is all that a later
    /// rounding to a narrow format asks of them.
    pub fn encode_integer(self, integer: Value<'m>, is_signed: bool) -> Option<Value<'m>> {
        let bits = integer.ty().scalar().integer_bits().filter(|&bits| bits <= self.wide.bits())?;
        let (extend, convert) =
            if is_signed { ("arith.extsi", "arith.sitofp") } else { ("arith.extui", "arith.uitofp") };
        let mut number = if bits < self.wide.bits() {
            self.builder.cast(extend, integer, self.integers())
        } else {
            integer
        };
        if bits > self.wide.fraction_bits {
            let low = (1 << self.wide.exponent_bits) - 1;
            let carried = self.with("arith.addi", self.with("arith.andi", number, low), low);
            let sticky = self.with("arith.andi", self.builder.binary("arith.ori", number, carried), !low);
            let magnitude =
                if is_signed { self.builder.cast("math.absi", number, number.ty()) } else { number };
            number = self.if_above(magnitude, 1 << self.wide.fraction_bits, sticky, number);
        }
        Some(self.builder.cast(convert, number, self.floats()))
    }

    pub fn decode(self, value: Value<'m>, format: &Encoding) -> Value<'m> {
        let narrow = self.builder.cast("arith.bitcast", value, self.lanes(&format!("i{}", format.bits())));
        let bits = self.builder.cast("arith.extui", narrow, self.integers());
        let magnitude = self.with("arith.andi", bits, format.magnitude_mask());
        let aligned =
            self.with("arith.shli", magnitude, (self.wide.fraction_bits - format.fraction_bits).into());
        let rebiasing = i128::from(self.wide.bias - format.bias) << self.wide.fraction_bits;
        let mut unsigned = self.with("arith.addi", aligned, rebiasing);
        if !format.is_scale() {
            // A subnormal is a count of the format's smallest number.
            let exponent = self.wide.bias + 1 - format.bias - format.fraction_bits as i32;
            let smallest = self.as_float(self.number(i128::from(exponent) << self.wide.fraction_bits));
            let count = self.builder.cast("arith.trunci", magnitude, self.lanes("i32"));
            let count = self.builder.cast("arith.sitofp", count, self.floats());
            let subnormal = self.as_bits(self.builder.binary("arith.mulf", count, smallest));
            unsigned = self.if_above(magnitude, (1 << format.fraction_bits) - 1, unsigned, subnormal);
        }
        let nan = self.number(self.wide.nan());
        if format.specials == Specials::Ieee {
            unsigned =
                self.if_above(magnitude, format.largest(), self.number(self.wide.overflow()), unsigned);
        }
        let last_number =
            if format.specials == Specials::Ieee { format.overflow() } else { format.largest() };
        unsigned = self.if_above(magnitude, last_number, nan, unsigned);
        let sign = self.builder.binary("arith.xori", bits, magnitude);
        let sign = self.with("arith.shli", sign, (self.wide.bits() - format.bits()).into());
        let mut wide = self.builder.binary("arith.ori", unsigned, sign);
        if format.specials == Specials::NanAtZero {
            wide = self.if_above(self.with("arith.xori", bits, format.nan()), 0, wide, nan);
        }
        self.as_float(wide)
    }

    pub fn encode(self, wide: Value<'m>, format: &Encoding, rounding: Rounding) -> Value<'m> {
        let builder = self.builder;
        let bits = self.as_bits(wide);
        let magnitude = self.with("arith.andi", bits, self.wide.magnitude_mask());
        // All ones for a negative number, and else zero.
        let negative = self.with("arith.shrsi", bits, (self.wide.bits() - 1).into());
        // All ones where the magnitude is cut off, and zero where it can grow.
        let truncates = match rounding {
            Rounding::NearestEven | Rounding::NearestAway => self.number(0),
            Rounding::Downward => self.with("arith.xori", negative, -1),
            Rounding::Upward => negative,
            Rounding::TowardZero => self.number(-1),
        };
        let rounded = self.round(magnitude, format, rounding, truncates);
        let too_large =
            self.if_above(truncates, 0, self.number(format.largest()), self.number(format.overflow()));
        let mut code = self.if_above(rounded, format.largest(), too_large, rounded);
        code = self.if_above(magnitude, self.wide.largest(), self.number(format.overflow()), code);
        code = self.if_above(magnitude, self.wide.overflow(), self.number(format.nan()), code);
        if format.is_scale() {
            let is_positive = builder.compare(CmpiPredicate::Slt, self.number(0), bits);
            code = builder.select(is_positive, code, self.number(format.nan()));
        } else {
            let signed = builder.binary(
                "arith.ori",
                code,
                self.with("arith.andi", negative, format.magnitude_mask() + 1),
            );
            code = if format.specials == Specials::NanAtZero {
                self.if_above(code, 0, signed, code)
            } else {
                signed
            };
        }
        let narrow = builder.cast("arith.trunci", code, self.lanes(&format!("i{}", format.bits())));
        builder.cast("arith.bitcast", narrow, self.like)
    }

    /// The bits of a finite magnitude in `format`, as if its exponent had no upper limit.
    fn round(
        self,
        magnitude: Value<'m>,
        format: &Encoding,
        rounding: Rounding,
        truncates: Value<'m>,
    ) -> Value<'m> {
        let (builder, wide_fraction) = (self.builder, i128::from(self.wide.fraction_bits));
        // A scale's lowest exponent is not for subnormals, so it is rounded as if it had one more below.
        let bias = format.bias + i32::from(format.is_scale());
        let wide_exponent = self.with("arith.maxsi", self.with("arith.shrui", magnitude, wide_fraction), 1);
        let below = self.with("arith.shli", self.with("arith.subi", wide_exponent, 1), wide_fraction);
        let significand = builder.binary("arith.subi", magnitude, below);
        let exponent = self.with("arith.addi", wide_exponent, (bias - self.wide.bias).into());
        let normal_exponent = self.with("arith.maxsi", exponent, 1);

        // A subnormal loses more bits. Past the significand's length, it makes no difference how many.
        let extra = builder.binary("arith.subi", normal_exponent, exponent);
        let dropped = self.with("arith.addi", extra, wide_fraction - i128::from(format.fraction_bits));
        let dropped = self.with("arith.minsi", dropped, wide_fraction + 2);
        let unit = builder.binary("arith.shli", self.number(1), dropped);
        let half = self.with("arith.shrui", unit, 1);
        let increment = match rounding {
            Rounding::NearestEven => {
                let is_odd = self.with("arith.andi", builder.binary("arith.shrui", significand, dropped), 1);
                builder.binary("arith.addi", self.with("arith.subi", half, 1), is_odd)
            }
            Rounding::NearestAway => half,
            _ => self.if_above(truncates, 0, self.number(0), self.with("arith.subi", unit, 1)),
        };
        let kept =
            builder.binary("arith.shrui", builder.binary("arith.addi", significand, increment), dropped);
        // The significand's leading one, and any carry out of it, add to the exponent.
        let base =
            self.with("arith.shli", self.with("arith.subi", normal_exponent, 1), format.fraction_bits.into());
        let code = builder.binary("arith.addi", base, kept);
        if format.is_scale() { self.with("arith.subi", self.with("arith.maxsi", code, 1), 1) } else { code }
    }

    fn if_above(self, value: Value<'m>, bound: i128, then: Value<'m>, otherwise: Value<'m>) -> Value<'m> {
        let is_above = self.builder.compare(CmpiPredicate::Ult, self.number(bound), value);
        self.builder.select(is_above, then, otherwise)
    }

    fn with(self, name: &str, value: Value<'m>, number: i128) -> Value<'m> {
        self.builder.binary(name, value, self.number(number))
    }

    fn number(self, number: i128) -> Value<'m> {
        self.builder.constant(number, self.integers())
    }

    fn as_bits(self, wide: Value<'m>) -> Value<'m> {
        self.builder.cast("arith.bitcast", wide, self.integers())
    }

    fn as_float(self, bits: Value<'m>) -> Value<'m> {
        self.builder.cast("arith.bitcast", bits, self.floats())
    }

    fn integers(self) -> Type {
        self.lanes(&format!("i{}", self.wide.bits()))
    }

    fn floats(self) -> Type {
        self.lanes(self.wide.name)
    }

    fn lanes(self, element: &str) -> Type {
        self.like.with_element(self.builder.ty(element))
    }
}
