//! Reading and writing one element of a tensor or a memref, and asking for its shape.

use crate::ir::{Op, Register};
use crate::layout::{Layout, check_index};
use crate::machine::Machine;
use crate::resolver::{Resolved, action, registers};
use crate::stop::Flow;
use crate::value::Element;

/// The position of the element at the indices in these registers.
#[inline]
pub fn locate(m: &mut Machine, layout: &Layout, indices: &[Register]) -> Flow<i64> {
    let mut position = layout.offset;
    for ((&register, &size), &stride) in indices.iter().zip(&layout.sizes).zip(&layout.strides) {
        let index = m.index(register)?;
        check_index(m, index, size)?;
        position = position.wrapping_add(index.wrapping_mul(stride));
    }
    Ok(position)
}

/// For the operands `buffer, indices…`.
pub fn load(op: &Op) -> Resolved {
    let (source, indices, result) = (op.operand(0), registers(&op.operands[1..]), op.result());
    let element = Element::of(&op.operands[0].ty);
    action(move |m| {
        m.spend(1)?;
        let buffer = m.buffer(source)?;
        let position = locate(m, buffer.layout(), &indices)?;
        let value = buffer.load(m, position, &element)?;
        m.give(result, value)
    })
}

/// For the operands `value, buffer, indices…`. A tensor is the result.
pub fn store(op: &Op) -> Resolved {
    let ([value, target], indices) = (op.inputs(), registers(&op.operands[2..]));
    let result = op.results.first().map(|result| result.register);
    action(move |m| {
        m.spend(1)?;
        let (value, mut buffer) = (m.get(value).clone(), m.take_buffer(target)?);
        let position = locate(m, buffer.layout(), &indices)?;
        buffer.store(m, position, &value)?;
        result.map_or(Ok(()), |result| m.give(result, buffer))
    })
}

pub fn dim(op: &Op) -> Resolved {
    let ([source, dimension], result) = (op.inputs(), op.result());
    action(move |m| {
        let (buffer, dimension) = (m.buffer(source)?, m.index(dimension)?);
        let sizes = &buffer.layout().sizes;
        let Some(&size) = usize::try_from(dimension).ok().and_then(|at| sizes.get(at)) else {
            return m.fault(format!(
                "out-of-bounds access: dimension {dimension} of a value of rank {}",
                sizes.len()
            ));
        };
        m.set_index(result, size);
        Ok(())
    })
}

pub fn rank(op: &Op) -> Resolved {
    let (source, result) = (op.operand(0), op.result());
    action(move |m| m.buffer(source).map(|buffer| m.set_index(result, buffer.layout().sizes.len() as i64)))
}
