//! `vector.print`.

use mlirplay_values::types::Signedness;

use crate::dialects::shared::printing;
use crate::integer::has_sign;
use crate::ir::{NumberType, Op, Type};
use crate::layout::count;
use crate::machine::Machine;
use crate::resolver::{Resolved, action, unknown};
use crate::scalar::Scalar;
use crate::stop::Flow;

pub fn resolve(op: &Op) -> Resolved {
    let ending = match op.keywords("punctuation")[..] {
        _ if op.has("stringLiteral") => op.text("stringLiteral").split('\0').next().unwrap_or_default(),
        ["no_punctuation"] => "",
        ["comma"] => ", ",
        ["open"] => "( ",
        ["close"] => " )",
        _ => "\n",
    };
    let ending = ending.to_owned();
    let Some(source) = op.operands.first() else { return action(move |m| printing::text(m, &ending)) };
    let (shape, number) = match *source.ty {
        Type::Number(number) => (Vec::new(), number),
        Type::Vector { ref shape, lane, .. } => {
            (if shape.is_empty() { vec![1] } else { shape.clone() }, lane)
        }
        _ => return unknown(op),
    };
    if number.bits() > 64 && number.float().is_none() {
        return unknown(op);
    }
    // An SME tile is printed one row to a line.
    let is_tile = matches!(&*source.ty, Type::Vector { scalable, .. } if scalable[..] == [true, true]);
    let (source, shape) = (source.register, shape[usize::from(is_tile)..].to_vec());
    action(move |m| {
        let value = m.get(source).clone();
        value.numbers().chunks(count(&shape) as usize).try_for_each(|line| {
            nested(m, line, &shape, number)?;
            printing::text(m, &ending)
        })
    })
}

fn nested(m: &mut Machine, numbers: &[Scalar], shape: &[i64], ty: NumberType) -> Flow {
    let Some((_, inner)) = shape.split_first() else { return one(m, numbers[0], ty) };
    for (at, row) in numbers.chunks(count(inner) as usize).enumerate() {
        printing::text(m, if at == 0 { "( " } else { ", " })?;
        nested(m, row, inner, ty)?;
    }
    printing::text(m, " )")
}

fn one(m: &mut Machine, number: Scalar, ty: NumberType) -> Flow {
    let shown = match ty {
        NumberType::Float(format) => return printing::float(m, number, format),
        NumberType::Index { bits } => number.signed(bits).cast_unsigned().to_string(),
        NumberType::Integer { bits, sign }
            if has_sign(bits, sign) && (bits > 1 || sign != Signedness::Signed) =>
        {
            number.signed(bits).to_string()
        }
        NumberType::Integer { .. } => number.word.to_string(),
    };
    printing::integer(m, number, shown)
}
