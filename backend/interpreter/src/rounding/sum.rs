//! Bounds what the order of a sum can change.
//!
//! Adding `n` terms in any order errs by at most `(n - 1) u Σ|term|`, where `u` is the unit roundoff, so two orders
//! differ by at most twice that. If every partial sum is representable, as with small whole numbers, no order errs.

use crate::float::{Decoded, Format};
use crate::scalar::{Scalar, Sum};

impl Sum {
    pub(super) fn of(scalar: &Scalar, format: &Format) -> Self {
        if scalar.sum.terms > 0 {
            return scalar.sum;
        }
        let grain = match format.decode(scalar.pattern(format.bits())) {
            _ if scalar.radius > 0.0 => i16::MIN,
            Decoded::Finite { significand: significand @ 1.., exponent, .. } => {
                (exponent + significand.trailing_zeros() as i32) as i16
            }
            _ => i16::MAX,
        };
        Self { mass: scalar.to_f64(format).abs() + scalar.radius, terms: 1, grain }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        let (mass, terms) = (self.mass + other.mass, self.terms.saturating_add(other.terms));
        Self { mass, terms, grain: self.grain.min(other.grain) }
    }

    pub(super) fn spread(self, format: &Format) -> f64 {
        let digits_needed = ((self.mass.to_bits() >> 52) as i32 - 1022).saturating_sub(self.grain.into());
        if digits_needed <= format.precision as i32 {
            0.0
        } else {
            2.0 * f64::from(self.terms - 1) * format.unit_roundoff() * self.mass
        }
    }
}
