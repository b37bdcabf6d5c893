//! The little of `llvm` that other dialects' programs hold: calls, constants, and the structs of a sparse tensor.

use std::rc::Rc;

use super::shared::constant;
use super::{func, ub};
use crate::ir::Op;
use crate::resolver::{Resolved, Resolver, action, unknown};
use crate::value::Value;

pub fn resolve(resolver: &mut Resolver, op: &Op) -> Resolved {
    let position = op.dimensions("position");
    match op.mnemonic() {
        "call" if op.has("callee") && !op.has("var_callee_type") => func::direct_call(resolver, op),
        "mlir.constant" if op.results[0].ty.is_number() => constant::resolve(op),
        "mlir.poison" | "mlir.undef" => ub::poison(op),
        "extractvalue" => {
            let (container, result) = (op.operand(0), op.result());
            action(move |m| {
                let member = position.iter().fold(m.get(container), |value, &at| match value {
                    Value::Aggregate(members) => &members[at],
                    _ => unreachable!("the type is an aggregate"),
                });
                m.give(result, member.clone())
            })
        }
        "insertvalue" => {
            let ([container, member], result) = (op.inputs(), op.result());
            action(move |m| {
                m.spend(8)?;
                let mut changed = m.take(container);
                *position.iter().fold(&mut changed, |value, &at| match value {
                    Value::Aggregate(members) => &mut Rc::make_mut(members)[at],
                    _ => unreachable!("the type is an aggregate"),
                }) = m.get(member).clone();
                m.give(result, changed)
            })
        }
        _ => unknown(op),
    }
}
