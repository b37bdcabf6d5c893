//! C's `%g`, in which the runtime's printers show floats.

const DIGITS: i32 = 6;

pub(crate) fn percent_g(number: f64) -> String {
    if number.is_nan() {
        return "nan".to_owned();
    }
    let scientific = format!("{number:.*e}", DIGITS as usize - 1);
    let Some((digits, exponent)) = scientific.split_once('e') else { return scientific };
    let exponent: i32 = exponent.parse().expect("Rust has just written it");
    if (-4..DIGITS).contains(&exponent) {
        without_trailing_zeros(&format!("{number:.*}", (DIGITS - 1 - exponent) as usize)).to_owned()
    } else {
        format!("{}e{exponent:+03}", without_trailing_zeros(digits))
    }
}

fn without_trailing_zeros(digits: &str) -> &str {
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
}
