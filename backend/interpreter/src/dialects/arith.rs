//! `arith`: integers, floats, and the casts between them.

use super::shared::constant;
use super::shared::elementwise::{bitcast, both, float_op, integer, integer_cast, map, map_result};
use crate::float::{Arithmetic, Format, Rounding};
use crate::integer::{self, IntegerOp, Operation};
use crate::ir::{NumberType, Op};
use crate::resolver::{Resolved, Resolver, action, unknown};
use crate::rounding::{self, Extremum, FloatOp, Freedom};
use crate::stop::unsupported;

const INTEGER_PREDICATES: [&str; 10] = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"];
/// For each predicate of `cmpf`, the relations for which it holds: less, equal, greater and unordered.
const FLOAT_PREDICATES: [&str; 16] =
    ["", "=", ">", ">=", "<", "<=", "<>", "<=>", "=?", ">?", ">=?", "<?", "<=?", "<>?", "?", "<=>?"];

pub fn resolve(resolver: &mut Resolver, op: &Op) -> Resolved {
    match op.mnemonic() {
        "constant" => constant::resolve(op),
        "select" => select(op),
        "bitcast" => bitcast(op),
        "extsi" | "index_cast" => integer_cast(op, true),
        "extui" | "index_castui" => integer_cast(op, false),
        "trunci" => truncate(op),
        "extf" | "truncf" | "scaling_extf" | "scaling_truncf" => float_cast(op),
        "sitofp" | "uitofp" => {
            let (bits, is_signed, to) =
                (op.operands[0].ty.bits(), op.mnemonic() == "sitofp", op.results[0].ty.format());
            map(op, move |m, [x]| rounding::from_integer(m, bits, is_signed, to, x))
        }
        "fptosi" | "fptoui" => {
            let (from, bits, is_signed) =
                (op.operands[0].ty.format(), op.results[0].ty.bits(), op.mnemonic() == "fptosi");
            map(op, move |m, [x]| rounding::to_integer(m, from, bits, is_signed, x))
        }
        _ if op.operands[0].ty.number().and_then(NumberType::float).is_some() => {
            on_floats(op, float_op(resolver, op))
        }
        _ => on_integers(op),
    }
}

fn on_integers(op: &Op) -> Resolved {
    let (name, bits, flags) = (op.mnemonic(), op.operands[0].ty.bits(), op.keywords("overflowFlags"));
    let with_flags = |operation| IntegerOp {
        no_signed_wrap: flags.contains(&"nsw"),
        no_unsigned_wrap: flags.contains(&"nuw"),
        is_exact: op.has("isExact"),
        ..IntegerOp::new(operation, bits, !name.trim_end_matches("_extended").ends_with("ui"))
    };
    let extended = |low, high| {
        let (low, high) = (IntegerOp::new(low, bits, true), with_flags(high));
        both(integer(op, low), map_result(op, 1, move |m, [a, b]| high.apply(m, a, b)))
    };
    let operation = match name {
        "cmpi" => {
            return integer(
                op,
                IntegerOp::comparison(INTEGER_PREDICATES[op.integer("predicate") as usize], bits),
            );
        }
        "addui_extended" => return extended(Operation::Add, Operation::Carry),
        "mulsi_extended" | "mului_extended" => return extended(Operation::Mul, Operation::MulHigh),
        "addi" => Operation::Add,
        "subi" => Operation::Sub,
        "muli" => Operation::Mul,
        "andi" => Operation::And,
        "ori" => Operation::Or,
        "xori" => Operation::Xor,
        "shli" => Operation::Shl,
        "shrsi" | "shrui" => Operation::Shr,
        "divsi" | "divui" => Operation::Div,
        "ceildivsi" | "ceildivui" => Operation::CeilDiv,
        "floordivsi" => Operation::FloorDiv,
        "remsi" | "remui" => Operation::Rem,
        "maxsi" | "maxui" => Operation::Max,
        "minsi" | "minui" => Operation::Min,
        _ => return unknown(op),
    };
    integer(op, with_flags(operation))
}

fn on_floats(op: &Op, float: FloatOp) -> Resolved {
    let operation = match op.mnemonic() {
        "addf" => Arithmetic::Add,
        "subf" => Arithmetic::Sub,
        "mulf" => Arithmetic::Mul,
        "divf" => Arithmetic::Div,
        "remf" => Arithmetic::Rem,
        "negf" => return map(op, move |m, [x]| Ok(float.with_sign(m, x, x, |negative| !negative))),
        "cmpf" => {
            let holds_for = ['<', '=', '>', '?']
                .map(|it| FLOAT_PREDICATES[op.integer("predicate") as usize].contains(it));
            return map(op, move |m, [a, b]| Ok(float.compare(m, holds_for, a, b)));
        }
        name @ ("maximumf" | "minimumf" | "maxnumf" | "minnumf") => {
            let extremum =
                Extremum { is_maximum: name.starts_with("max"), propagates_nan: name.ends_with("imumf") };
            let float = FloatOp::new(float.format, Freedom::of(op));
            return map(op, move |m, [a, b]| Ok(float.extremum(m, extremum, a, b)));
        }
        _ => return unknown(op),
    };
    map(op, move |m, [a, b]| float.apply(m, operation, a, b))
}

fn select(op: &Op) -> Resolved {
    let (ty, [condition, then, otherwise], result) = (&op.results[0].ty, op.inputs(), op.result());
    let format = ty.number().and_then(NumberType::float);
    let by_element = || {
        map(op, move |_, [condition, then, otherwise]| {
            Ok(rounding::select(format, condition, then, otherwise))
        })
    };
    if ty.is_number() || !op.operands[0].ty.is_number() {
        return by_element();
    }
    // Whole values are chosen as they are, and need not have one shape.
    let in_doubt = if matches!(**ty, crate::ir::Type::Vector { .. }) { Some(by_element()?) } else { None };
    action(move |m| match &in_doubt {
        Some(by_element) if !m.number(condition).is_exact() => by_element(m),
        _ => {
            let chosen = if m.condition(condition)? { then } else { otherwise };
            m.give(result, m.get(chosen).clone())
        }
    })
}

fn truncate(op: &Op) -> Resolved {
    let (from, to, flags) = (op.operands[0].ty.bits(), op.results[0].ty.bits(), op.keywords("overflowFlags"));
    let promises: Vec<_> =
        [("nsw", true), ("nuw", false)].into_iter().filter(|(flag, _)| flags.contains(flag)).collect();
    map(op, move |m, [x]| {
        for &(flag, is_signed) in promises.iter().filter(|_| x.state.is_known()) {
            m.spend(20)?;
            let whole = integer::to_big(&x, from, is_signed);
            if !integer::fits(&whole, to, is_signed) {
                return Ok(m.poison(format!(
                    "{whole} does not fit in {to} bits, and the truncation is marked `{flag}`"
                )));
            }
        }
        Ok(integer::resize(x, from, to, false))
    })
}

fn float_cast(op: &Op) -> Resolved {
    let plain = |format| FloatOp { format, freedom: Freedom::default() };
    let (from, to) =
        (op.operands[0].ty.format(), FloatOp { format: op.results[0].ty.format(), freedom: Freedom::of(op) });
    let mode = op.integers("roundingmode").first().and_then(|&mode| Rounding::from_repr(mode as usize));
    let (mode, nearest) = (mode.unwrap_or(Rounding::NearestEven), Rounding::NearestEven);
    if op.operands.len() == 1 {
        return map(op, move |m, [x]| rounding::convert(m, from, to, mode, x));
    }
    let (is_widening, of_scale) = (op.mnemonic() == "scaling_extf", op.operands[1].ty.format());
    let working = if is_widening { to.format } else { from };
    map(op, move |m, [x, scale]| {
        let Some(power_of_two) = Format::named("f8E8M0FNU") else {
            return unsupported("lacks the format of scales");
        };
        let scale = rounding::convert(m, of_scale, plain(power_of_two), nearest, scale)?;
        let scale = rounding::convert(m, power_of_two, plain(working), nearest, scale)?;
        let x = rounding::convert(m, from, plain(working), nearest, x)?;
        let operation = if is_widening { Arithmetic::Mul } else { Arithmetic::Div };
        let scaled = FloatOp::new(working, to.freedom).apply(m, operation, x, scale)?;
        rounding::convert(m, working, to, mode, scaled)
    })
}
