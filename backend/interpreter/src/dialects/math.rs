//! `math`: the functions of a maths library, and counting bits.

use num_bigint::BigUint;

use super::shared::elementwise::{both, float_op, integer, map, map_result};
use crate::float::{Decoded, F64, Rounding};
use crate::integer::{IntegerOp, Operation, to_big, wrap};
use crate::ir::Op;
use crate::resolver::{Resolved, Resolver, unknown};
use crate::rounding::{self, Extremum, FloatOp, Function};
use crate::scalar::Scalar;

const COUNTING_STEPS: i64 = 8;

pub fn resolve(resolver: &mut Resolver, op: &Op) -> Resolved {
    let bits = op.operands[0].ty.bits();
    let count = |count: fn(BigUint, u64) -> u64| {
        map(op, move |m, [x]| {
            m.spend(COUNTING_STEPS)?;
            Ok(Scalar::integer(count(x.big(bits), bits.into()) as i64, bits).depending_on(&[x]))
        })
    };
    match op.mnemonic() {
        "absi" => map(op, move |m, [x]| {
            m.spend(COUNTING_STEPS)?;
            Ok(wrap(to_big(&x, bits, true).into_parts().1.into(), bits).depending_on(&[x]))
        }),
        "ctlz" => count(|x, bits| bits - x.bits()),
        "cttz" => count(|x, bits| x.trailing_zeros().unwrap_or(bits)),
        "ctpop" => count(|x, _| x.count_ones()),
        "ipowi" => integer(op, IntegerOp::new(Operation::Pow, bits, true)),
        _ => on_floats(op, float_op(resolver, op)),
    }
}

/// How a function such as `floor` rounds.
pub fn rounding_of(name: &str) -> Option<Rounding> {
    Some(match name {
        "ceil" => Rounding::Up,
        "floor" => Rounding::Down,
        "round" => Rounding::NearestAway,
        "roundeven" => Rounding::NearestEven,
        "trunc" => Rounding::TowardZero,
        _ => return None,
    })
}

fn on_floats(op: &Op, float: FloatOp) -> Resolved {
    let unary = |result, function| map_result(op, result, move |m, [x]| float.call(m, function, [x; 2]));
    let named = |name| Function::named(name).expect("the table has it");
    match op.mnemonic() {
        name if let Some(function) = Function::named(name) => match function.arity {
            1 => unary(0, function),
            _ => map(op, move |m, arguments| float.call(m, function, arguments)),
        },
        name if let Some(mode) = rounding_of(name) => {
            map(op, move |m, [x]| Ok(float.round_to_whole(m, mode, x)))
        }
        "sincos" => both(unary(0, named("sin")), unary(1, named("cos"))),
        "absf" => map(op, move |m, [x]| Ok(float.with_sign(m, x, x, |_| false))),
        "copysign" => map(op, move |m, [x, donor]| Ok(float.copy_sign(m, x, donor))),
        "fma" => map(op, move |m, [a, b, c]| float.fma(m, a, b, c)),
        "clampf" => map(op, move |m, [x, low, high]| {
            let capped = float.extremum(m, Extremum { is_maximum: false, propagates_nan: true }, x, high);
            Ok(float.extremum(m, Extremum { is_maximum: true, propagates_nan: true }, capped, low))
        }),
        "fpowi" => power(op, float, named("powf")),
        "isfinite" | "isinf" | "isnan" | "isnormal" => classify(op, float),
        _ => unknown(op),
    }
}

/// By repeated multiplication, each step of which rounds, so the result may be off by as many last digits.
fn power(op: &Op, float: FloatOp, powf: Function) -> Resolved {
    let (bits, format) = (op.operands[1].ty.bits(), float.format);
    let wide = FloatOp { format: if format.is_wide() { format } else { F64 }, ..float };
    map(op, move |m, [x, exponent]| {
        let base = rounding::convert(m, format, wide, Rounding::NearestEven, x)?;
        let times = rounding::from_integer(m, bits, true, wide.format, exponent)?;
        let power = wide.call(m, powf, [base, times])?;
        let power = rounding::convert(m, wide.format, float, Rounding::NearestEven, power)?;
        let (value, times) = (power.to_f64(format), times.to_f64(wide.format));
        let slack =
            if value.is_finite() && times != 0.0 { (times.abs() + 1.0) * format.ulp(value) } else { 0.0 };
        Ok(Scalar { radius: power.radius + if x.to_f64(format) == 0.0 { 0.0 } else { slack }, ..power })
    })
}

fn classify(op: &Op, float: FloatOp) -> Resolved {
    let (name, format) = (op.mnemonic(), float.format);
    map(op, move |m, [x]| {
        let holds = match format.decode(x.pattern(format.bits())) {
            Decoded::Nan => name == "isnan",
            Decoded::Infinite { .. } => name == "isinf",
            Decoded::Finite { significand, .. } => {
                name == "isfinite" || name == "isnormal" && significand >> (format.precision - 1) == 1
            }
        };
        let smallest_normal = libm::scalbn(1.0, format.min_exponent());
        let is_near_edge = name == "isnormal" && (x.to_f64(format).abs() - smallest_normal).abs() < x.radius;
        let is_certain = x.state.is_known() && x.radius.is_finite() && !is_near_edge;
        let answer = Scalar::new(holds.into());
        Ok(float.broken_promise(m, &[x]).unwrap_or(if is_certain {
            answer
        } else {
            answer.depending_on(&[x])
        }))
    })
}
