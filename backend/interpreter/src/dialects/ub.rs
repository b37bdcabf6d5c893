//! `ub`: poison.

use super::shared::constant;
use crate::ir::{Op, Type};
use crate::monitor::Monitor;
use crate::resolver::{Resolved, Resolver, action, unknown};
use crate::scalar::Scalar;
use crate::stop::Flow;
use crate::value::Value;

pub fn resolve(_: &mut Resolver, op: &Op) -> Resolved {
    if op.mnemonic() == "poison" { poison(op) } else { unknown(op) }
}

pub fn poison(op: &Op) -> Resolved {
    let (result, ty, reason) = (op.result(), op.results[0].ty.clone(), format!("{} has no value", op.name));
    action(move |m| {
        let poison = m.poison(&reason);
        let value = filled(m, &ty, poison)?;
        m.give(result, value)
    })
}

fn filled(monitor: &mut Monitor, ty: &Type, poison: Scalar) -> Flow<Value> {
    let has_static_shape = ty.shape().is_some_and(|shape| !shape.contains(&None));
    Ok(match ty {
        Type::Number(_) => poison.into(),
        Type::Aggregate(members) => Value::Aggregate(
            members.iter().map(|ty| filled(monitor, ty, poison)).collect::<Flow<Vec<_>>>()?.into(),
        ),
        Type::Complex(_) | Type::Vector { .. } | Type::Tensor { .. } if has_static_shape => {
            constant::array(monitor, ty, |_| poison)?.into()
        }
        _ => Value::Poison(poison),
    })
}
