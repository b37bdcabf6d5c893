//! `complex`: pairs of floats.

mod functions;

use functions::Complex;

use super::shared::constant;
use crate::array::Array;
use crate::float::{Arithmetic, F64, Format};
use crate::integer::{IntegerOp, Operation, resize};
use crate::ir::{NumberType, Op, Type};
use crate::machine::Machine;
use crate::resolver::{Resolved, Resolver, action, registers, unknown};
use crate::rounding::{self, FloatOp, Freedom, LIBRARY_ULPS};
use crate::scalar::Scalar;
use crate::stop::Flow;

const FUNCTION_STEPS: i64 = 150;

/// `compute` gets the numbers of all the operands in a row, and gives those of the result.
fn on_parts<const N: usize>(
    op: &Op,
    compute: impl Fn(&mut Machine, &[Scalar]) -> Flow<[Scalar; N]> + 'static,
) -> Resolved {
    let (operands, result) = (registers(&op.operands), op.result());
    action(move |m| {
        m.spend(3)?;
        let parts: Vec<Scalar> =
            operands.iter().flat_map(|&operand| m.get(operand).numbers()).copied().collect();
        match compute(m, &parts)?[..] {
            [real] => m.give(result, real),
            ref pair => Array::filled(m, &[], pair).and_then(|complex| m.give(result, complex)),
        }
    })
}

pub fn resolve(_: &mut Resolver, op: &Op) -> Resolved {
    match op.mnemonic() {
        "constant" => constant::resolve(op),
        "create" => on_parts(op, |_, parts| Ok([parts[0], parts[1]])),
        "re" => on_parts(op, |_, parts| Ok([parts[0]])),
        "im" => on_parts(op, |_, parts| Ok([parts[1]])),
        "bitcast" => bitcast(op),
        _ => match op.operands[0].ty.number().and_then(NumberType::float) {
            Some(format) => on_floats(op, FloatOp::new(format, Freedom::of(op))),
            None => unknown(op),
        },
    }
}

fn on_floats(op: &Op, float: FloatOp) -> Resolved {
    let by_part = |operation| {
        on_parts(op, move |m, z| {
            Ok([float.apply(m, operation, z[0], z[2])?, float.apply(m, operation, z[1], z[3])?])
        })
    };
    let negate = move |m: &mut Machine, x| float.with_sign(m, x, x, |negative| !negative);
    match op.mnemonic() {
        "add" => by_part(Arithmetic::Add),
        "sub" => by_part(Arithmetic::Sub),
        "mul" => on_parts(op, move |m, z| multiply(m, float, z)),
        "neg" => on_parts(op, move |m, z| Ok([negate(m, z[0]), negate(m, z[1])])),
        "conj" => on_parts(op, move |m, z| Ok([z[0], negate(m, z[1])])),
        name @ ("eq" | "neq") => {
            let differs = name == "neq";
            let join = IntegerOp::new(if differs { Operation::Or } else { Operation::And }, 1, false);
            on_parts(op, move |m, z| {
                let [real, imaginary] = [0, 1]
                    .map(|at| float.compare(m, [differs, !differs, differs, differs], z[at], z[at + 2]));
                Ok([join.apply(m, real, imaginary)?])
            })
        }
        name if !float.format.is_wide()
            && let Some(function) = functions::named(name) =>
        {
            let exponent_bits = (name == "powi").then(|| op.operands[1].ty.bits());
            let call = move |m: &mut Machine, z: &[Scalar]| call(m, float, function, z, exponent_bits);
            if op.results[0].ty.is_number() {
                on_parts(op, move |m, z| Ok([call(m, z)?[0]]))
            } else {
                on_parts(op, call)
            }
        }
        _ => unknown(op),
    }
}

fn multiply(m: &mut Machine, float: FloatOp, z: &[Scalar]) -> Flow<[Scalar; 2]> {
    let fused = FloatOp { freedom: float.freedom.fused(), ..float };
    let mut combine = |operation, [a, b, c, d]: [usize; 4]| {
        let (left, right) =
            (fused.apply(m, Arithmetic::Mul, z[a], z[b])?, fused.apply(m, Arithmetic::Mul, z[c], z[d])?);
        let part = float.apply(m, operation, left, right)?;
        // C recovers an infinity from a product that comes out as NaN, and MLIR does not say.
        let is_special = part.state.is_known() && part.to_f64(float.format).is_nan();
        Flow::Ok(if is_special { Scalar { radius: f64::INFINITY, ..Scalar::new(part.word) } } else { part })
    };
    Ok([combine(Arithmetic::Sub, [0, 2, 1, 3])?, combine(Arithmetic::Add, [0, 3, 1, 2])?])
}

/// No library promises more than an error that is small beside the whole result, for arguments that are off by a last
/// digit. MLIR does not say what infinities and NaNs give.
fn call(
    m: &mut Machine,
    float: FloatOp,
    function: functions::Function,
    operands: &[Scalar],
    exponent_bits: Option<u32>,
) -> Flow<[Scalar; 2]> {
    m.spend(FUNCTION_STEPS)?;
    if let Some(state) = operands.iter().map(|it| it.state).max().filter(|state| !state.is_known()) {
        return Ok([Scalar::in_state(state); 2]);
    }
    let (format, mut values, mut radii) = (float.format, [0.0; 4], [0.0; 4]);
    for (at, operand) in operands.iter().enumerate() {
        if let Some(bits) = exponent_bits.filter(|_| at == 2) {
            values[at] = rounding::from_integer(m, bits, true, F64, *operand)?.to_f64(F64);
            radii[at] = operand.radius;
        } else {
            values[at] = operand.to_f64(format);
            radii[at] = nudge(operand, format);
        }
    }
    let at = |[a, b, c, d]: [f64; 4]| function(Complex::new(a, b), Complex::new(c, d));
    let exact = at(values);
    let mut radius = 2.0 * LIBRARY_ULPS * format.ulp(exact.norm());
    for part in (0..4).filter(|&part| radii[part] > 0.0) {
        let moved = [-1.0, 1.0].map(|direction| {
            let mut moved = values;
            moved[part] += direction * radii[part];
            (at(moved) - exact).norm()
        });
        radius += moved[0].max(moved[1]) + 0.0 * (moved[0] + moved[1]);
    }
    let is_regular = values.iter().all(|value| value.is_finite()) && exact.is_finite() && !radius.is_nan();
    let radius = if is_regular { radius } else { f64::INFINITY };
    let parts = [exact.re, exact.im].map(|part| rounding::ball(format, format.nearest(part), radius));
    Ok(parts.map(|part| float.finish(m, &[], part)))
}

/// How far an argument is moved to see how the result depends on it. A zero of either sign may lie on a branch cut.
fn nudge(operand: &Scalar, format: &Format) -> f64 {
    let value = operand.to_f64(format);
    match value {
        0.0 if !rounding::is_loose_zero(operand, format) => operand.radius,
        _ => operand.radius + 2.0 * format.ulp(value),
    }
}

/// The real part is the low half.
fn bitcast(op: &Op) -> Resolved {
    let (from, to) = (op.operands[0].ty.bits(), op.results[0].ty.bits());
    let is_complex = |ty: &Type| matches!(ty, Type::Complex(_));
    let shifted = move |m: &mut Machine, operation, x| {
        IntegerOp::new(operation, from.max(to), false).apply(m, x, Scalar::new(from.min(to).into()))
    };
    match (is_complex(&op.operands[0].ty), is_complex(&op.results[0].ty)) {
        (true, false) => on_parts(op, move |m, z| {
            let high = shifted(m, Operation::Shl, resize(z[1], from, to, false))?;
            Ok([IntegerOp::new(Operation::Or, to, false).apply(m, high, resize(z[0], from, to, false))?])
        }),
        (false, true) => on_parts(op, move |m, x| {
            Ok([x[0], shifted(m, Operation::Shr, x[0])?].map(|half| resize(half, from, to, false)))
        }),
        _ => unknown(op),
    }
}
