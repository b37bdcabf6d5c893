//! `linalg.softmax`: `exp(x - max) / sum`, along one dimension.

use crate::float::Arithmetic;
use crate::ir::{NumberType, Op};
use crate::layout::{check_same_shape, for_each_index};
use crate::machine::Machine;
use crate::resolver::{Resolved, action, unknown};
use crate::rounding::{Extremum, FloatOp, Freedom, Function};
use crate::scalar::Scalar;
use crate::stop::Flow;

pub fn resolve(op: &Op) -> Resolved {
    let ([input, output], along) = (op.inputs(), op.integer("dimension") as usize);
    let Some(format) = op.operands[0].ty.number().and_then(NumberType::float) else { return unknown(op) };
    let (float, result) =
        (FloatOp::new(format, Freedom::default().in_reduction()), op.results.first().map(|it| it.register));
    action(move |m| {
        let (input, mut output) = (m.buffer(input)?, m.take_buffer(output)?);
        let (from, to) = (input.layout().clone(), output.layout().clone());
        check_same_shape(m, &from.sizes, &to.sizes)?;
        let mut rows = from.sizes.clone();
        let length = std::mem::replace(&mut rows[along], from.sizes[along].min(1));
        for_each_index(&rows, |start| {
            m.spend(length.saturating_mul(4) + 10)?;
            let read = |at| input.read(m, from.position(start) + at * from.strides[along], 0);
            let mut row = (0..length).map(read).collect::<Flow<Vec<_>>>()?;
            normalize(m, float, &mut row)?;
            (0..).zip(row).try_for_each(|(at, share)| {
                output.write(m, to.position(start) + at * to.strides[along], 0, share)
            })
        })?;
        result.map_or(Ok(()), |result| m.give(result, output))
    })
}

fn normalize(m: &mut Machine, float: FloatOp, row: &mut [Scalar]) -> Flow {
    let (exp, larger) = (
        Function::named("exp").expect("the table has it"),
        Extremum { is_maximum: true, propagates_nan: false },
    );
    let largest = row[1..].iter().fold(row[0], |largest, &x| float.extremum(m, larger, largest, x));
    let mut sum = Scalar::from_f64(0.0, float.format);
    for x in row.iter_mut() {
        *x = float
            .apply(m, Arithmetic::Sub, *x, largest)
            .and_then(|shifted| float.call(m, exp, [shifted; 2]))?;
        sum = float.apply(m, Arithmetic::Add, sum, *x)?;
    }
    row.iter_mut().try_for_each(|x| float.apply(m, Arithmetic::Div, *x, sum).map(|share| *x = share))
}
