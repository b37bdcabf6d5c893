//! Applies an operation on numbers to numbers, or to each number of vectors and tensors.

use crate::array::Array;
use crate::integer::{IntegerOp, resize};
use crate::ir::Op;
use crate::layout::check_same_shape;
use crate::machine::Machine;
use crate::monitor::Monitor;
use crate::resolver::{Resolved, Resolver, action};
use crate::rounding::{FloatOp, Freedom};
use crate::scalar::Scalar;
use crate::stop::Flow;
use crate::value::Value;

/// For the first result, from the first `N` operands.
pub fn map<const N: usize>(
    op: &Op,
    kernel: impl Fn(&mut Monitor, [Scalar; N]) -> Flow<Scalar> + 'static,
) -> Resolved {
    map_result(op, 0, kernel)
}

pub fn map_result<const N: usize>(
    op: &Op,
    result: usize,
    kernel: impl Fn(&mut Monitor, [Scalar; N]) -> Flow<Scalar> + 'static,
) -> Resolved {
    let (operands, ty, result) =
        (op.inputs::<N>(), op.results[result].ty.clone(), op.results[result].register);
    if ty.is_number() {
        return action(move |m| {
            let numbers = operands.map(|operand| m.number(operand));
            let number = kernel(m, numbers)?;
            m.give(result, number)
        });
    }
    let parts = if ty.is_tensor() { ty.element().parts() } else { 1 };
    action(move |m| {
        let array = map_arrays(m, operands.map(|operand| m.get(operand).clone()), parts, &kernel)?;
        m.give(result, array)
    })
}

/// An operand with fewer numbers, such as the condition of a `select`, gives each of them to a whole element.
fn map_arrays<const N: usize>(
    m: &mut Machine,
    operands: [Value; N],
    parts: i64,
    kernel: &dyn Fn(&mut Monitor, [Scalar; N]) -> Flow<Scalar>,
) -> Flow<Array> {
    let mut shape = None;
    for operand in &operands {
        match operand {
            Value::Number(_) => {}
            Value::Array(array) => check_same_shape(m, shape.get_or_insert(array.shape()), array.shape())?,
            unusable => return m.refuse(unusable),
        }
    }
    let numbers = operands.each_ref().map(Value::numbers);
    let length = numbers.iter().map(|numbers| numbers.len()).max().unwrap_or(0);
    Array::generate(m, shape.unwrap_or_default(), parts, |monitor, at| {
        let pick = |numbers: &[Scalar]| {
            numbers[if numbers.len() == length { at } else { at * numbers.len() / length }]
        };
        let numbers = numbers.map(|numbers| monitor.read(pick(numbers)));
        kernel(monitor, numbers)
    })
}

/// For an op with two results.
pub fn both(first: Resolved, second: Resolved) -> Resolved {
    let (first, second) = (first?, second?);
    action(move |m| first(m).and_then(|()| second(m)))
}

pub fn integer(op: &Op, integer: IntegerOp) -> Resolved {
    map(op, move |monitor, [a, b]| integer.apply(monitor, a, b))
}

pub fn integer_cast(op: &Op, is_signed: bool) -> Resolved {
    let (from, to) = (op.operands[0].ty.bits(), op.results[0].ty.bits());
    map(op, move |_, [x]| Ok(resize(x, from, to, is_signed)))
}

/// The same bits as another type. A float that is in any doubt has no certain bits.
pub fn bitcast(op: &Op) -> Resolved {
    let is_same = op.operands[0].ty.number() == op.results[0].ty.number();
    map(op, move |_, [x]| Ok(if is_same { x } else { Scalar::new(x.word).depending_on(&[x]) }))
}

/// For the floats of the op's first operand. Inside a reduction, any product may be fused and its sum reordered.
pub fn float_op(resolver: &Resolver, op: &Op) -> FloatOp {
    let freedom = match Freedom::of(op) {
        freedom if resolver.is_lenient => Freedom { reorders: true, approximates: true, ..freedom.fused() },
        freedom if resolver.accumulates(op) => freedom.in_reduction(),
        freedom if !resolver.accumulated.is_empty() && op.name == "arith.mulf" => freedom.fused(),
        freedom => freedom,
    };
    FloatOp::new(op.operands[0].ty.format(), freedom)
}
