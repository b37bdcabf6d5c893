//! `bufferization`: the ops between tensors and memrefs.

use std::rc::Rc;

use super::memref::allocate_like;
use super::shared::operands::Mixed;
use super::tensor;
use crate::ir::Op;
use crate::layout::{check_same_shape, check_type};
use crate::memory::{Memref, Storage, unpredictable};
use crate::resolver::{Resolved, Resolver, action, registers, unknown};
use crate::scalar::Scalar;
use crate::stop::Flow;
use crate::value::{Buffer, Value};

pub fn resolve(_: &mut Resolver, op: &Op) -> Resolved {
    match op.mnemonic() {
        "alloc_tensor" => match op.segments()[..] {
            [_, [copy], _] => {
                let (copy, result) = (copy.register, op.result());
                action(move |m| m.array(copy).and_then(|array| m.give(result, array)))
            }
            ref lists => tensor::empty(op, Mixed::shape(&op.results[0].ty, lists[0])),
        },
        "dealloc_tensor" => {
            let tensor = op.operand(0);
            action(move |m| m.array(tensor).and_then(|_| m.give(tensor, Value::Freed(m.location))))
        }
        "to_tensor" => to_tensor(op),
        "to_buffer" | "clone" => {
            let (source, result, ty) = (op.operand(0), op.result(), op.results[0].ty.clone());
            let storage = if op.mnemonic() == "clone" { Storage::Heap } else { Storage::Tensor };
            action(move |m| {
                let contents = m.buffer(source)?.contents(m)?;
                check_type(m, contents.shape(), &ty.shape())?;
                let copy = allocate_like(m, storage, &ty, contents.shape(), Scalar::default())?;
                copy.overwrite(m, contents.numbers.iter().copied())?;
                m.give(result, copy)
            })
        }
        "materialize_in_destination" => {
            let ([source, target], result) = (op.inputs(), op.results.first().map(|it| it.register));
            action(move |m| {
                let (source, target) = (m.array(source)?, m.buffer(target)?);
                check_same_shape(m, source.shape(), &target.layout().sizes)?;
                if let Buffer::Memref(memref) = target {
                    memref.allocation.share_with(Default::default());
                    memref.overwrite(m, source.numbers.iter().copied())?;
                }
                result.map_or(Ok(()), |result| m.give(result, source))
            })
        }
        "dealloc" => dealloc(op),
        _ => unknown(op),
    }
}

/// Bufferization may compute in the memory of a writable tensor, or may not, so its memref then holds anything.
fn to_tensor(op: &Op) -> Resolved {
    let (source, result, is_writable) = (op.operand(0), op.result(), op.has("writable"));
    action(move |m| {
        let memref = m.memref(source)?;
        let tensor = Rc::new(memref.contents(m)?);
        if is_writable && memref.allocation.storage != Storage::Constant {
            memref.allocation.share_with(Default::default());
            memref.overwrite(m, tensor.numbers.iter().map(|number| unpredictable(number.word)))?;
        }
        memref.allocation.share_with(Rc::downgrade(&tensor));
        m.give(result, tensor)
    })
}

/// Frees each allocation once if it is owned and not retained. A retained memref takes over the ownership.
fn dealloc(op: &Op) -> Resolved {
    let ([memrefs, conditions, retained], results) =
        ([0, 1, 2].map(|at| registers(op.segments()[at])), registers(&op.results));
    action(move |m| {
        m.spend(((memrefs.len() + retained.len()) as i64).pow(2))?;
        let is_same = |a: &Rc<Memref>, b: &Rc<Memref>| Rc::ptr_eq(&a.allocation, &b.allocation);
        let retained = retained.iter().map(|&it| m.memref(it)).collect::<Flow<Vec<_>>>()?;
        let mut owned = Vec::new();
        for (&memref, &condition) in memrefs.iter().zip(&conditions) {
            let memref = m.memref(memref)?;
            if m.condition(condition)? && !owned.iter().any(|other| is_same(other, &memref)) {
                owned.push(memref);
            }
        }
        for (&result, kept) in results.iter().zip(&retained) {
            m.set(result, Scalar::new(owned.iter().any(|memref| is_same(memref, kept)).into()));
        }
        owned.retain(|memref| !retained.iter().any(|kept| is_same(memref, kept)));
        owned.iter().try_for_each(|memref| memref.allocation.free(m))
    })
}
