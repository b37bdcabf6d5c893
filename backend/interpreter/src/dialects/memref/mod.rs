//! `memref`: memory, and the views of it.

mod allocation;
mod views;

pub use allocation::allocate_like;

use super::shared::access;
use super::shared::combiner::Combiner;
use crate::ir::Op;
use crate::layout::check_same_shape;
use crate::resolver::{Resolved, Resolver, action, registers, unknown};
use crate::rounding::Freedom;
use crate::value::Element;

pub fn resolve(resolver: &mut Resolver, op: &Op) -> Resolved {
    match op.mnemonic() {
        "load" => access::load(op),
        "store" => access::store(op),
        "dim" => access::dim(op),
        "rank" => access::rank(op),
        "prefetch" => action(|_| Ok(())),
        "copy" => {
            let [source, target] = op.inputs();
            action(move |m| {
                let (source, target) = (m.memref(source)?, m.memref(target)?);
                check_same_shape(m, &source.layout.sizes, &target.layout.sizes)?;
                let contents = source.contents(m)?;
                target.overwrite(m, contents.numbers.into_iter())
            })
        }
        "atomic_rmw" => {
            let ([value, target], indices, result) = (op.inputs(), registers(&op.operands[2..]), op.result());
            let Some(number) = op.results[0].ty.number().filter(|_| op.results[0].ty.is_number()) else {
                return unknown(op);
            };
            let combiner = Combiner::atomic(op.integer("kind"), number, Freedom::default());
            action(move |m| {
                let (value, mut buffer) = (m.number(value), m.buffer(target)?);
                let position = access::locate(m, buffer.layout(), &indices)?;
                let old = buffer.read(m, position, 0)?;
                combiner.apply(m, old, value).and_then(|new| buffer.write(m, position, 0, new))?;
                m.give(result, old)
            })
        }
        "generic_atomic_rmw" => {
            let (target, indices, result) = (op.operand(0), registers(&op.operands[1..]), op.result());
            let (body, element) = (resolver.region(&op.regions[0])?, Element::of(&op.operands[0].ty));
            action(move |m| {
                let mut buffer = m.buffer(target)?;
                let position = access::locate(m, buffer.layout(), &indices)?;
                let old = buffer.load(m, position, &element)?;
                m.set(body.arguments()[0], old.clone());
                let new = body.run(m).map(|yielded| m.take(yielded[0]))?;
                buffer.store(m, position, &new)?;
                m.give(result, old)
            })
        }
        "alloca_scope" => {
            let (body, results) = (resolver.region(&op.regions[0])?, registers(&op.results));
            action(move |m| m.in_stack_scope(|m| body.run_into(m, &results)))
        }
        "alloc" | "alloca" | "realloc" | "dealloc" | "get_global" => allocation::resolve(resolver, op),
        _ => views::resolve(op),
    }
}
