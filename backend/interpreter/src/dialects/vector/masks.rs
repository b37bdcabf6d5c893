//! Making masks, and `vector.mask`.

use std::rc::Rc;

use crate::array::Array;
use crate::ir::{NumberType, Op, Register, Type};
use crate::layout::for_each_index;
use crate::machine::Machine;
use crate::resolver::{Resolved, Resolver, action, registers};
use crate::rounding::select;
use crate::scalar::Scalar;
use crate::stop::Flow;

/// The masks of one op. A lane is on if it is on in each.
pub struct Masks(Vec<Rc<Array>>);

impl Masks {
    pub fn read(m: &Machine, registers: impl IntoIterator<Item = Register>) -> Flow<Self> {
        registers.into_iter().map(|mask| m.array(mask)).collect::<Flow<_>>().map(Self)
    }

    #[inline]
    pub fn is_on(&self, m: &mut Machine, lane: usize) -> Flow<bool> {
        for mask in &self.0 {
            m.decide(&mask.numbers[lane], "is in the mask of this op")?;
            if mask.numbers[lane].word == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

pub fn resolve(resolver: &mut Resolver, op: &Op) -> Resolved {
    if op.mnemonic() == "mask" {
        return masked(resolver, op);
    }
    let (result, operands) = (op.result(), registers(&op.operands));
    let Type::Vector { shape, scalable, .. } = &*op.results[0].ty else { unreachable!("a mask is a vector") };
    let scale = |(at, size): (usize, i64)| {
        if scalable.get(at) == Some(&true) { size * resolver.vscale } else { size }
    };
    let (shape, fixed) =
        (shape.clone(), Vec::from_iter(op.integers("mask_dim_sizes").into_iter().enumerate().map(scale)));
    action(move |m| {
        let numbers: Vec<Scalar> = operands.iter().map(|&operand| m.number(operand)).collect();
        let bounds: Vec<i64> =
            fixed.iter().copied().chain(numbers.iter().map(|it| it.signed(m.index_bits))).collect();
        let mut mask = Array::with_room(m, &shape, 1)?;
        for_each_index(&shape, |index| {
            // A mask of rank 0 has one bound too.
            let is_on = bounds.iter().enumerate().all(|(at, bound)| index.get(at).unwrap_or(&0) < bound);
            mask.numbers.push(Scalar::new(is_on.into()).depending_on(&numbers));
            Ok(())
        })?;
        m.give(result, mask)
    })
}

/// The op inside heeds the mask itself.
fn masked(resolver: &mut Resolver, op: &Op) -> Resolved {
    let (mask, results) = (op.operand(0), registers(&op.results));
    resolver.mask = Some(mask);
    let body = resolver.region(&op.regions[0])?;
    resolver.mask = None;
    let Some(passthru) = op.operands.get(1) else { return action(move |m| body.run_into(m, &results)) };
    let (format, passthru) = (passthru.ty.number().and_then(NumberType::float), passthru.register);
    action(move |m| {
        body.run_into(m, &results)?;
        let (mask, computed, passthru) = (m.array(mask)?, m.array(results[0])?, m.array(passthru)?);
        let lane = |_: &mut _, at: usize| {
            Ok(select(format, mask.numbers[at], computed.numbers[at], passthru.numbers[at]))
        };
        Array::generate(m, computed.shape(), 1, lane).and_then(|merged| m.give(results[0], merged))
    })
}
