//! A reference for float formats. It shares no code with the compiler: it rounds by searching for the neighbours.

use std::cmp::Ordering;

pub const SMALL: [&str; 11] = [
    "f4E2M1FN",
    "f6E2M3FN",
    "f6E3M2FN",
    "f8E3M4",
    "f8E4M3",
    "f8E4M3B11FNUZ",
    "f8E4M3FN",
    "f8E4M3FNUZ",
    "f8E5M2",
    "f8E5M2FNUZ",
    "f8E8M0FNU",
];

#[derive(Clone, Copy)]
pub struct Float {
    pub name: &'static str,
    pub bits: u32,
    fraction: u32,
}

/// A number, and on which side of it the true one lies, by too little for an `f64` to hold.
pub type Exact = (f64, Ordering);

impl Float {
    pub fn named(name: &'static str) -> Self {
        let digit = |at: usize| u32::from(name.as_bytes()[at] - b'0');
        let (bits, fraction) = match name {
            "f16" => (16, 10),
            "bf16" => (16, 7),
            "f32" => (32, 23),
            "f64" => (64, 52),
            _ => (digit(1), digit(5)),
        };
        Self { name, bits, fraction }
    }

    fn is_unsigned(self) -> bool {
        self.name.ends_with('U')
    }

    fn has_infinity(self) -> bool {
        !self.name.contains("FN")
    }

    pub fn has_nan(self) -> bool {
        self.bits >= 8
    }

    /// One more than the highest code without a sign.
    fn magnitudes(self) -> u64 {
        1 << (self.bits - u32::from(!self.is_unsigned()))
    }

    /// The number that a code would stand for if none were taken by infinities and NaNs.
    fn magnitude(self, code: u64) -> f64 {
        let has_one_zero = self.name.ends_with("UZ");
        let usual_bias = (self.magnitudes() >> (self.fraction + 1)) as i32 - 1 + i32::from(has_one_zero);
        let bias = if self.name.contains("B11") { 11 } else { usual_bias };
        let (exponent, fraction) = ((code >> self.fraction) as i32, code % (1 << self.fraction));
        match exponent {
            0 if !self.is_unsigned() => libm::ldexp(fraction as f64, 1 - bias - self.fraction as i32),
            _ => {
                libm::ldexp((fraction + (1 << self.fraction)) as f64, exponent - bias - self.fraction as i32)
            }
        }
    }

    pub fn largest_code(self) -> u64 {
        match self.has_infinity() {
            true => self.magnitudes() - (1 << self.fraction) - 1,
            false if self.has_nan() && !self.name.ends_with("UZ") => self.magnitudes() - 2,
            false => self.magnitudes() - 1,
        }
    }

    pub fn smallest_normal(self) -> f64 {
        self.magnitude(1 << self.fraction)
    }

    pub fn decode(self, code: u64) -> f64 {
        let unsigned = code % self.magnitudes();
        let magnitude = match unsigned.saturating_sub(self.largest_code()) {
            _ if self.name.ends_with("UZ") && code == self.magnitudes() => f64::NAN,
            0 => self.magnitude(unsigned),
            1 if self.has_infinity() => f64::INFINITY,
            _ => f64::NAN,
        };
        if code == unsigned { magnitude } else { -magnitude }
    }

    pub fn nearest(self, number: f64) -> u64 {
        self.round((number, Ordering::Equal), "to_nearest_even")
    }

    /// `mode` is spelled as in `arith.truncf`.
    pub fn round(self, (number, rest): Exact, mode: &str) -> u64 {
        let nan = if self.name.ends_with("UZ") { self.magnitudes() } else { self.magnitudes() - 1 };
        if number.is_nan() || self.is_unsigned() && number <= 0.0 {
            return nan;
        }
        let is_negative = number.is_sign_negative();
        let rest = if is_negative { rest.reverse() } else { rest };
        let compare = |other: f64| number.abs().total_cmp(&other).then(rest);
        let (mut below, mut above) = (0, self.largest_code() + 1);
        while above - below > 1 {
            let middle = below.midpoint(above);
            *if compare(self.magnitude(middle)).is_lt() { &mut above } else { &mut below } = middle;
        }
        let side = compare(self.magnitude(below).midpoint(self.magnitude(above)));
        let grows = match mode {
            _ if number.is_infinite() => true,
            _ if compare(self.magnitude(below)).is_le() => false,
            "upward" => !is_negative,
            "downward" => is_negative,
            "toward_zero" => false,
            // Between two neighbours of f64 there is no third to compare with.
            _ if self.bits == 64 => rest.is_lt(),
            "to_nearest_away" => side.is_ge(),
            // A power of two has the odd significand 1.
            _ => side.is_gt() || side.is_eq() && (below % 2 == 1 || self.fraction == 0),
        };
        match if grows { above } else { below } {
            code if code > self.largest_code() && !self.has_infinity() && self.has_nan() => nan,
            0 if self.name.ends_with("UZ") => 0,
            code => code.min(self.magnitudes() - 1) + if is_negative { self.magnitudes() } else { 0 },
        }
    }

    /// Zeros, the smallest and largest numbers, those around 1, halves, infinities and a NaN, as far as it has them.
    pub fn edges(self) -> Vec<u64> {
        let one = self.nearest(1.0);
        let codes =
            [0, 1, 1 << self.fraction, one - 1, one + 1, self.largest_code()].map(|code| self.decode(code));
        let numbers = [1e-10, 1e-4, 0.3, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 10.0, 100.0, 5000.0, f64::INFINITY];
        let signed = codes.into_iter().chain(numbers).flat_map(|number| [number, -number]);
        let mut edges: Vec<u64> = signed.chain([f64::NAN]).map(|number| self.nearest(number)).collect();
        edges.sort_unstable();
        edges.dedup();
        edges
    }

    /// Whether `got` is within `ulps` of `expected`. Zeros, infinities and NaNs must be met exactly.
    pub fn agree(self, got: u64, expected: u64, ulps: u64) -> bool {
        let (a, b) = (self.decode(got), self.decode(expected));
        let are_plain = [a, b].iter().all(|number| number.is_finite() && *number != 0.0);
        got == expected || a.is_nan() && b.is_nan() || are_plain && got.abs_diff(expected) <= ulps
    }
}

#[test]
fn the_reference_agrees_with_the_processor_and_the_published_limits() {
    let single = Float::named("f32");
    for number in [0.1, -1e-45, 7e-46, 3.4028235677973366e38, 16_777_217.0, -0.0] {
        assert_eq!(single.nearest(number), u64::from((number as f32).to_bits()), "{number}");
    }
    let largest = SMALL.map(Float::named).map(|float| float.decode(float.largest_code()));
    assert_eq!(largest, [6.0, 7.5, 28.0, 15.5, 240.0, 30.0, 448.0, 240.0, 57344.0, 57344.0, 2f64.powi(127)]);
}
