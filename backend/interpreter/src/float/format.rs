//! How each float type spends its bits, and how a number is rounded to it.

#[derive(Debug, PartialEq, Eq)]
pub struct Format {
    pub(crate) name: &'static str,
    exponent_bits: u32,
    /// The digits of the significand, its leading one included.
    pub(crate) precision: u32,
    bias: i32,
    specials: Specials,
}

/// What a format has besides finite numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Specials {
    /// Infinities and NaNs, in the highest exponent.
    Ieee,
    /// No infinity. NaN has all bits set.
    NanIsAllOnes,
    /// No infinity. NaN takes the place of -0.
    NanIsNegativeZero,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decoded {
    Nan,
    Infinite {
        negative: bool,
    },
    /// `significand × 2^exponent`. Where digits were cut off, the lowest bit is set in their place.
    Finite {
        negative: bool,
        significand: u128,
        exponent: i32,
    },
}

/// In the order of `arith`'s rounding modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
pub(crate) enum Rounding {
    NearestEven,
    Down,
    Up,
    TowardZero,
    NearestAway,
}

const fn format(
    name: &'static str,
    exponent_bits: u32,
    precision: u32,
    bias: i32,
    specials: Specials,
) -> Format {
    Format { name, exponent_bits, precision, bias, specials }
}

pub(crate) const F64: &Format = &format("f64", 11, 53, 1023, Specials::Ieee);

static FORMATS: [&Format; 18] = [
    &format("f4E2M1FN", 2, 2, 1, Specials::None),
    &format("f6E2M3FN", 2, 4, 1, Specials::None),
    &format("f6E3M2FN", 3, 3, 3, Specials::None),
    &format("f8E3M4", 3, 5, 3, Specials::Ieee),
    &format("f8E4M3", 4, 4, 7, Specials::Ieee),
    &format("f8E4M3B11FNUZ", 4, 4, 11, Specials::NanIsNegativeZero),
    &format("f8E4M3FN", 4, 4, 7, Specials::NanIsAllOnes),
    &format("f8E4M3FNUZ", 4, 4, 8, Specials::NanIsNegativeZero),
    &format("f8E5M2", 5, 3, 15, Specials::Ieee),
    &format("f8E5M2FNUZ", 5, 3, 16, Specials::NanIsNegativeZero),
    &format("f8E8M0FNU", 8, 1, 127, Specials::NanIsAllOnes),
    &format("f16", 5, 11, 15, Specials::Ieee),
    &format("bf16", 8, 8, 127, Specials::Ieee),
    &format("tf32", 8, 11, 127, Specials::Ieee),
    &format("f32", 8, 24, 127, Specials::Ieee),
    F64,
    &format("f80", 15, 64, 16383, Specials::Ieee),
    &format("f128", 15, 113, 16383, Specials::Ieee),
];

fn ones(count: u32) -> u128 {
    (1 << count) - 1
}

impl Rounding {
    /// `significand ÷ 2^shift`, rounded to a whole number.
    pub fn shift_right(self, negative: bool, significand: u128, shift: u32) -> u128 {
        let kept = significand.checked_shr(shift).unwrap_or(0);
        let lost = significand - kept.checked_shl(shift).unwrap_or(0);
        let against_half = lost.cmp(&1u128.checked_shl(shift.wrapping_sub(1)).unwrap_or(u128::MAX));
        let goes_up = match self {
            Self::NearestEven => against_half.is_gt() || against_half.is_eq() && kept & 1 == 1,
            Self::NearestAway => against_half.is_ge(),
            Self::Down => negative,
            Self::Up => !negative,
            Self::TowardZero => false,
        };
        kept + u128::from(lost != 0 && goes_up)
    }
}

impl Format {
    /// The format of the type that MLIR prints as `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        FORMATS.into_iter().find(|format| format.name == name)
    }

    /// It holds nothing but powers of two: no sign, no zero and no subnormal number.
    fn is_scale(&self) -> bool {
        self.precision == 1
    }

    /// Only x87's format stores the leading one.
    fn stored_digits(&self) -> u32 {
        if self.precision == 64 { 64 } else { self.precision - 1 }
    }

    pub(crate) fn bits(&self) -> u32 {
        self.exponent_bits + self.stored_digits() + u32::from(!self.is_scale())
    }

    /// Some of its numbers are no `f64`.
    pub(crate) fn is_wide(&self) -> bool {
        self.precision > F64.precision
    }

    pub(crate) fn has_nan(&self) -> bool {
        self.specials != Specials::None
    }

    fn sign_bit(&self) -> u128 {
        if self.is_scale() { 0 } else { 1 << (self.bits() - 1) }
    }

    pub(crate) fn is_negative(&self, bits: u128) -> bool {
        bits & self.sign_bit() != 0
    }

    pub(crate) fn with_sign(&self, bits: u128, negative: bool) -> u128 {
        let magnitude = bits & !self.sign_bit();
        match (self.specials, magnitude) {
            (Specials::NanIsNegativeZero, 0) => bits,
            _ => magnitude | if negative { self.sign_bit() } else { 0 },
        }
    }

    pub(crate) fn is_signaling(&self, bits: u128) -> bool {
        self.specials == Specials::Ieee
            && self.decode(bits) == Decoded::Nan
            && bits >> (self.precision - 2) & 1 == 0
    }

    /// The exponent of the smallest normal number.
    pub(crate) fn min_exponent(&self) -> i32 {
        i32::from(!self.is_scale()) - self.bias
    }

    /// The exponent field and the fraction of the largest finite number, without a stored leading one.
    fn largest(&self) -> u128 {
        let all = ones(self.exponent_bits + self.precision - 1);
        match self.specials {
            Specials::Ieee => all - (1 << (self.precision - 1)),
            Specials::NanIsAllOnes => all - 1,
            Specials::NanIsNegativeZero | Specials::None => all,
        }
    }

    /// Adds the sign to what [`Self::largest`] describes, and the leading one if it is stored.
    fn pack(&self, negative: bool, magnitude: u128) -> u128 {
        let (field, fraction) = (magnitude >> (self.precision - 1), magnitude & ones(self.precision - 1));
        let leading = u128::from(field != 0) << (self.precision - 1) & ones(self.stored_digits());
        self.with_sign(field << self.stored_digits() | leading | fraction, negative)
    }

    pub(crate) fn decode(&self, bits: u128) -> Decoded {
        let (negative, fraction) = (self.is_negative(bits), bits & ones(self.precision - 1));
        let field = bits >> self.stored_digits() & ones(self.exponent_bits);
        let magnitude = field << (self.precision - 1) | fraction;
        match self.specials {
            Specials::Ieee if magnitude == self.largest() + 1 => Decoded::Infinite { negative },
            Specials::NanIsNegativeZero if negative && magnitude == 0 => Decoded::Nan,
            _ if magnitude > self.largest() => Decoded::Nan,
            _ => {
                let is_normal = field != 0 || self.is_scale();
                let leading_exponent = (field as i32 - self.bias).max(self.min_exponent());
                let significand = u128::from(is_normal) << (self.precision - 1) | fraction;
                Decoded::Finite {
                    negative,
                    significand,
                    exponent: leading_exponent + 1 - self.precision as i32,
                }
            }
        }
    }

    /// A number that is too large becomes an infinity, or NaN if there is none, or else the largest number.
    pub(crate) fn encode(&self, number: Decoded, mode: Rounding) -> u128 {
        match (number, self.specials) {
            (Decoded::Finite { negative, significand, exponent }, _) => {
                self.round(negative, significand, exponent, mode)
            }
            (Decoded::Infinite { negative }, Specials::Ieee) => self.pack(negative, self.largest() + 1),
            (Decoded::Infinite { negative }, Specials::None) => self.pack(negative, self.largest()),
            (Decoded::Nan, Specials::None) => self.pack(false, self.largest()),
            (Decoded::Nan, Specials::Ieee) => {
                self.pack(false, (self.largest() + 1) | 1 << (self.precision - 2))
            }
            (_, Specials::NanIsAllOnes) => self.pack(false, self.largest() + 1),
            (_, Specials::NanIsNegativeZero) => self.sign_bit(),
        }
    }

    fn round(&self, negative: bool, significand: u128, exponent: i32, mode: Rounding) -> u128 {
        if self.is_scale() && (negative || significand == 0) {
            return self.encode(Decoded::Nan, mode);
        }
        let Some(top) = significand.checked_ilog2() else { return self.pack(negative, 0) };
        let leading_exponent = (exponent + top as i32).max(self.min_exponent());
        let kept = match leading_exponent + 1 - self.precision as i32 - exponent {
            shift @ ..=0 => significand << -shift,
            shift => mode.shift_right(negative, significand, shift as u32),
        };
        // The leading one of `kept` carries into the exponent field, as does rounding up to a power of two.
        let field = ((leading_exponent - self.min_exponent()) as u128).min(ones(self.exponent_bits));
        let magnitude = ((field << (self.precision - 1)) + kept).saturating_sub(self.is_scale().into());
        let is_beyond =
            (leading_exponent - self.min_exponent()) as u128 > field || magnitude > self.largest();
        let saturates =
            mode == Rounding::TowardZero || mode == if negative { Rounding::Up } else { Rounding::Down };
        match (is_beyond, saturates) {
            (false, _) => self.pack(negative, magnitude),
            (true, true) => self.pack(negative, self.largest()),
            (true, false) => self.encode(Decoded::Infinite { negative }, mode),
        }
    }

    /// Exact, unless the format is wide.
    #[inline]
    pub(crate) fn value(&self, bits: u128) -> f64 {
        match self.precision {
            24 => f32::from_bits(bits as u32).into(),
            53 => f64::from_bits(bits as u64),
            8 => f32::from_bits((bits as u32) << 16).into(),
            _ => f64::from_bits(F64.encode(self.decode(bits), Rounding::NearestEven) as u64),
        }
    }

    #[inline]
    pub(crate) fn nearest(&self, number: f64) -> u128 {
        match self.precision {
            24 => (number as f32).to_bits().into(),
            53 => number.to_bits().into(),
            _ => self.encode(F64.decode(number.to_bits().into()), Rounding::NearestEven),
        }
    }

    /// The largest finite number, or `f64`'s if that is smaller.
    pub(crate) fn max(&self) -> f64 {
        self.value(self.pack(false, self.largest())).min(f64::MAX)
    }

    /// Half the distance from 1 to the next number: the largest relative error of one rounding.
    pub(crate) fn unit_roundoff(&self) -> f64 {
        f64::from_bits(u64::from(1023 - self.precision) << 52)
    }

    /// The distance between neighbouring numbers of this magnitude.
    pub(crate) fn ulp(&self, magnitude: f64) -> f64 {
        let exponent = ((magnitude.abs().to_bits() >> 52) as i32 - 1023).max(self.min_exponent());
        libm::scalbn(1.0, (exponent + 1 - self.precision as i32).max(-1074))
    }
}
