//! How the float types spend their bits.

/// What a format has besides finite numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Specials {
    /// Infinities and NaNs, in the highest exponent.
    Ieee,
    /// One NaN of each sign, with all other bits set.
    NanAtTop,
    /// One NaN, in the place of negative zero.
    NanAtZero,
    None,
}

pub struct Encoding {
    pub name: &'static str,
    pub exponent_bits: u32,
    pub fraction_bits: u32,
    pub bias: i32,
    pub specials: Specials,
}

const fn encoding(
    name: &'static str,
    exponent_bits: u32,
    fraction_bits: u32,
    bias: i32,
    specials: Specials,
) -> Encoding {
    Encoding { name, exponent_bits, fraction_bits, bias, specials }
}

pub const F64: Encoding = encoding("f64", 11, 52, 1023, Specials::Ieee);
pub const F128: Encoding = encoding("f128", 15, 112, 16383, Specials::Ieee);

/// The first are in the order of `SmallFloat`.
pub(crate) static ENCODINGS: [Encoding; 15] = [
    encoding("f4E2M1FN", 2, 1, 1, Specials::None),
    encoding("f6E2M3FN", 2, 3, 1, Specials::None),
    encoding("f6E3M2FN", 3, 2, 3, Specials::None),
    encoding("f8E3M4", 3, 4, 3, Specials::Ieee),
    encoding("f8E4M3", 4, 3, 7, Specials::Ieee),
    encoding("f8E4M3B11FNUZ", 4, 3, 11, Specials::NanAtZero),
    encoding("f8E4M3FN", 4, 3, 7, Specials::NanAtTop),
    encoding("f8E4M3FNUZ", 4, 3, 8, Specials::NanAtZero),
    encoding("f8E5M2", 5, 2, 15, Specials::Ieee),
    encoding("f8E5M2FNUZ", 5, 2, 16, Specials::NanAtZero),
    encoding("f8E8M0FNU", 8, 0, 127, Specials::NanAtTop),
    encoding("f16", 5, 10, 15, Specials::Ieee),
    encoding("bf16", 8, 7, 127, Specials::Ieee),
    encoding("f32", 8, 23, 127, Specials::Ieee),
    F64,
];

impl Encoding {
    /// That of the type that MLIR prints as `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        ENCODINGS.iter().find(|encoding| encoding.name == name)
    }

    /// A format of nothing but powers of two, with no sign and no zero.
    pub fn is_scale(&self) -> bool {
        self.fraction_bits == 0
    }

    pub fn bits(&self) -> u32 {
        self.exponent_bits + self.fraction_bits + u32::from(!self.is_scale())
    }

    /// All bits but the sign.
    pub fn magnitude_mask(&self) -> i128 {
        i128::MAX >> (127 - self.exponent_bits - self.fraction_bits)
    }

    pub fn largest(&self) -> i128 {
        match self.specials {
            Specials::Ieee => self.magnitude_mask() - (1 << self.fraction_bits),
            Specials::NanAtTop => self.magnitude_mask() - 1,
            Specials::NanAtZero | Specials::None => self.magnitude_mask(),
        }
    }

    /// What a number too large becomes: an infinity, or else a NaN, or else the largest number.
    pub fn overflow(&self) -> i128 {
        self.largest() + i128::from(self.specials != Specials::None)
    }

    pub fn nan(&self) -> i128 {
        match self.specials {
            Specials::Ieee => self.overflow() | 1 << (self.fraction_bits - 1),
            _ => self.overflow(),
        }
    }
}
