//! The elementary functions of `f80` and `f128`, which have more digits than `libm` computes.

use std::cell::RefCell;

use astro_float_num::{BigFloat, Consts, RoundingMode, Sign, WORD_BIT_SIZE};
use num_bigint::{BigInt, BigUint};

use super::arithmetic::Exact;
use super::format::{Decoded, Format, Rounding};

/// Twice the digits of an `f128` and more, which absorbs the cancellation in the formulas below.
const PRECISION: usize = 320;
/// The library's other modes search for the correct last digit, and never find that of an exact result.
const MODE: RoundingMode = RoundingMode::None;
/// Beyond these exponents, the limit of a function is as good as its value, and the library takes long.
const EXPONENTS: std::ops::Range<i32> = -150..64;

thread_local! {
    static CONSTANTS: RefCell<Consts> = RefCell::new(Consts::new().expect("there is memory for pi"));
}

/// The function that `math.NAME` stands for. `None` for an argument or a function that is beyond this file.
pub(crate) fn wide_function(name: &str, format: &Format, arguments: &[u128]) -> Option<u128> {
    let arguments: Vec<_> =
        arguments.iter().map(|&bits| to_big(format.decode(bits))).collect::<Option<_>>()?;
    let result = CONSTANTS.with_borrow_mut(|constants| evaluate(name, &arguments, constants))?;
    let (words, _, sign, exponent, _) = result.as_raw_parts()?;
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let magnitude = BigInt::from(BigUint::from_bytes_le(&bytes));
    let digits = if sign == Sign::Neg { -magnitude } else { magnitude };
    let exponent = exponent.clamp(-1 << 20, 1 << 20) - (words.len() * WORD_BIT_SIZE) as i32;
    Some(format.encode(Exact { digits, exponent }.shortened(), Rounding::NearestEven))
}

fn to_big(number: Decoded) -> Option<BigFloat> {
    let Decoded::Finite { negative, significand: significand @ 1.., exponent } = number else { return None };
    let mut big = BigFloat::from_u128(significand, PRECISION);
    big.set_exponent(Some(big.exponent()? + exponent).filter(|it| EXPONENTS.contains(it))?);
    Some(if negative { big.neg() } else { big })
}

fn evaluate(name: &str, arguments: &[BigFloat], constants: &mut Consts) -> Option<BigFloat> {
    let (x, y, one) = (arguments.first()?, arguments.last()?, BigFloat::from_u8(1, PRECISION));
    let unary = match name {
        "acos" => BigFloat::acos,
        "acosh" => BigFloat::acosh,
        "asin" => BigFloat::asin,
        "asinh" => BigFloat::asinh,
        "atan" => BigFloat::atan,
        "atanh" => BigFloat::atanh,
        "cos" => BigFloat::cos,
        "cosh" => BigFloat::cosh,
        "exp" => BigFloat::exp,
        "log" => BigFloat::ln,
        "log10" => BigFloat::log10,
        "log2" => BigFloat::log2,
        "sin" => BigFloat::sin,
        "sinh" => BigFloat::sinh,
        "tan" => BigFloat::tan,
        "tanh" => BigFloat::tanh,
        "cbrt" => return Some(x.cbrt(PRECISION, MODE)),
        "rsqrt" => return Some(x.sqrt(PRECISION, MODE).reciprocal(PRECISION, MODE)),
        "exp2" => return Some(BigFloat::from_u8(2, PRECISION).pow(x, PRECISION, MODE, constants)),
        "expm1" => return Some(x.exp(PRECISION, MODE, constants).sub(&one, PRECISION, MODE)),
        "log1p" => return Some(x.add(&one, PRECISION, MODE).ln(PRECISION, MODE, constants)),
        "powf" => return Some(x.pow(y, PRECISION, MODE, constants)),
        "atan2" => {
            let (angle, pi) =
                (x.div(y, PRECISION, MODE).atan(PRECISION, MODE, constants), constants.pi(PRECISION, MODE));
            let half_turn = if x.is_negative() { pi.neg() } else { pi };
            return Some(if y.is_negative() { angle.add(&half_turn, PRECISION, MODE) } else { angle });
        }
        _ => return None,
    };
    Some(unary(x, PRECISION, MODE, constants))
}
