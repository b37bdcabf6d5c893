//! Writes to the program's output, and marks what compiled code may print otherwise.

use mlirplay_values::expected::Piece;

use crate::float::{Format, percent_g};
use crate::machine::Machine;
use crate::scalar::{Scalar, State};
use crate::stop::Flow;

const STEPS_PER_NUMBER: i64 = 40;

pub fn text(m: &mut Machine, text: &str) -> Flow {
    m.spend(1 + text.len() as i64)?;
    match m.output.last_mut() {
        Some(Piece::Exact(before)) => before.push_str(text),
        _ => m.output.push(Piece::Exact(text.to_owned())),
    }
    Ok(())
}

/// Such as an address.
pub fn unpredictable(m: &mut Machine, text: String) -> Flow {
    m.output.push(Piece::Unpredictable(text));
    m.spend(STEPS_PER_NUMBER)
}

/// `shown` is how the integer prints.
pub fn integer(m: &mut Machine, number: Scalar, shown: String) -> Flow {
    let number = m.read(number);
    m.require_defined(&number, "is printed here")?;
    match number.state {
        State::UNPREDICTABLE => unpredictable(m, shown),
        _ if number.is_exact() => m.spend(STEPS_PER_NUMBER / 4).and_then(|()| text(m, &shown)),
        _ => rounded(m, shown, None),
    }
}

pub fn float(m: &mut Machine, number: Scalar, format: &Format) -> Flow {
    let number = m.read(number);
    m.require_defined(&number, "is printed here")?;
    m.spend(STEPS_PER_NUMBER)?;
    let value = number.to_f64(format);
    let (shown, range) = (percent_g(value), [value - number.radius, value + number.radius]);
    match number.state {
        State::UNPREDICTABLE => unpredictable(m, shown),
        // C prints the sign of a NaN, which MLIR does not fix.
        _ if number.is_exact() && !value.is_nan() => text(m, &shown),
        _ => rounded(m, shown, number.radius.is_finite().then(|| range.map(percent_g))),
    }
}

fn rounded(m: &mut Machine, text: String, range: Option<[String; 2]>) -> Flow {
    m.output.push(Piece::Rounded { text, range });
    m.spend(2 * STEPS_PER_NUMBER)
}
