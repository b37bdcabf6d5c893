//! What integers and floats share: how their text is taken apart, and why it may not fit a type.

/// The hyphen, and the signs and dashes that word processors and some locales put in its place.
pub const MINUS_SIGNS: [char; 6] = ['-', '−', '–', '‐', '‑', '－'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfit {
    NotANumber,
    Fraction,
    OutOfRange,
    /// Hexadecimal for a float that is not its whole bit pattern, and so could mean a value or bits.
    ShortHex,
}

pub fn mask(bits: u32) -> u128 {
    u128::MAX.checked_shr(128u32.saturating_sub(bits)).unwrap_or(0)
}

/// The parts of `(re,im)`, or the one part of any other element.
pub fn parts(element: &str) -> impl Iterator<Item = &str> {
    element.trim_start_matches('(').trim_end_matches(')').splitn(2, ',').map(str::trim)
}

pub fn hex_digits(text: &str) -> Option<&str> {
    let digits = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))?;
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(digits)
}

/// Whether a number is negative, and the rest of its text.
pub(super) fn signed(text: &str) -> Result<(bool, &str), Misfit> {
    let (negative, unsigned) = match text.strip_prefix(MINUS_SIGNS) {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    };
    if unsigned.starts_with(['+', '-']) { Err(Misfit::NotANumber) } else { Ok((negative, unsigned)) }
}
