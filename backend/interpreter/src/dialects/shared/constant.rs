//! Values from attributes.

use std::cell::OnceCell;
use std::rc::Rc;

use num_bigint::{BigInt, BigUint};

use crate::array::Array;
use crate::integer::wrap;
use crate::ir::{Attribute, Op, Type};
use crate::monitor::Monitor;
use crate::resolver::{Resolved, Unknown, action};
use crate::scalar::Scalar;
use crate::stop::Flow;
use crate::value::Value;

/// The attribute, if the interpreter has its numbers. It lacks those that the source leaves out.
pub fn numbers_of(op: &Op, name: &str) -> Resolved<Rc<Attribute>> {
    let attribute = op.attribute(name).filter(|it| matches!(***it, Attribute::Numbers(_))).cloned();
    attribute.ok_or_else(|| Unknown { what: format!("the value of this {}", op.name), location: op.location })
}

/// The number at a position of an attribute of [`numbers_of`]. Those of a splat repeat.
pub fn number_at(attribute: &Attribute, at: usize, bits: u32) -> Scalar {
    let Attribute::Numbers(numbers) = attribute else { unreachable!("it was checked") };
    let words = &numbers.words[at * numbers.words_each % numbers.words.len()..][..numbers.words_each];
    if bits <= 64 {
        return Scalar::integer(words[0] as i64, bits);
    }
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    wrap(BigInt::from(BigUint::from_bytes_le(&bytes)), bits)
}

/// `ty` has a static shape.
pub fn array(monitor: &mut Monitor, ty: &Type, number: impl Fn(usize) -> Scalar) -> Flow<Array> {
    let shape: Vec<i64> = ty.shape().into_iter().flatten().flatten().collect();
    let parts = if matches!(ty, Type::Vector { .. }) { 1 } else { ty.element().parts() };
    Array::generate(monitor, &shape, parts, |_, at| Ok(number(at)))
}

/// An op whose result is its attribute `value`. A tensor is made when it is first needed.
pub fn resolve(op: &Op) -> Resolved {
    let (attribute, result, ty) = (numbers_of(op, "value")?, op.result(), op.results[0].ty.clone());
    let bits = ty.number().ok_or(Unknown { what: op.name.to_owned(), location: op.location })?.bits();
    if ty.is_number() {
        let number = number_at(&attribute, 0, bits);
        return action(move |m| m.give(result, number));
    }
    let made = OnceCell::<Value>::new();
    action(move |m| {
        if made.get().is_none() {
            let array = array(m, &ty, |at| number_at(&attribute, at, bits))?;
            made.get_or_init(|| array.into());
        }
        m.give(result, made.get().cloned().unwrap_or_default())
    })
}
