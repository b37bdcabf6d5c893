//! `affine`: loops, conditions and accesses whose indices are affine expressions.

use super::shared::combiner::Combiner;
use super::shared::loops::{Range, Sequential, for_each_point, ranges};
use super::shared::operands::{Applied, Mixed};
use super::vector::Contiguous;
use crate::array::Array;
use crate::ir::{Attribute, Op, Register, Value as Operand};
use crate::machine::Machine;
use crate::resolver::{Resolved, Resolver, action, registers, unknown};
use crate::rounding::Freedom;
use crate::scalar::Scalar;
use crate::stop::Flow;
use crate::value::{Element, Value};

pub fn resolve(resolver: &mut Resolver, op: &Op) -> Resolved {
    match op.mnemonic() {
        "apply" | "min" | "max" => {
            let (applied, result, is_max) =
                (Applied::new(op.map("map"), &op.operands), op.result(), op.mnemonic() == "max");
            computed(applied.operands().to_vec(), vec![result], move |m, inputs| {
                let values = super::shared::operands::evaluate(m, &applied.map, inputs)?.into_iter();
                Ok(if is_max { values.max() } else { values.min() }.into_iter().collect())
            })
        }
        "delinearize_index" | "linearize_index" => with_basis(op),
        "for" => counted(resolver, op),
        "parallel" => parallel(resolver, op),
        "if" => conditional(resolver, op),
        "load" | "vector_load" => load(op),
        "store" | "vector_store" => store(op),
        "prefetch" => action(|_| Ok(())),
        _ => unknown(op),
    }
}

/// Indices from indices. An undefined one does no harm yet, and is passed on.
fn computed(
    operands: Vec<Register>,
    results: Vec<Register>,
    compute: impl Fn(&mut Machine, &[i64]) -> Flow<Vec<i64>> + 'static,
) -> Resolved {
    action(move |m| {
        let numbers: Vec<Scalar> = operands.iter().map(|&operand| m.number(operand)).collect();
        let inputs: Vec<i64> = numbers.iter().map(|number| number.signed(m.index_bits)).collect();
        let is_known = numbers.iter().all(|number| number.state.is_known());
        let values = if is_known { compute(m, &inputs)? } else { vec![0; results.len()] };
        for (&result, value) in results.iter().zip(values) {
            m.set(result, Scalar::integer(value, m.index_bits).depending_on(&numbers));
        }
        Ok(())
    })
}

/// The basis may have an outer bound, which takes no part in the arithmetic.
fn with_basis(op: &Op) -> Resolved {
    let splits = op.mnemonic() == "delinearize_index";
    let (indices, dynamic) = op.operands.split_at(if splits { 1 } else { op.segments()[0].len() });
    let (basis, rank) = (Mixed::new(op, "static_basis", dynamic), indices.len().max(op.results.len()));
    computed(registers(indices), registers(&op.results), move |m, indices| {
        let basis = basis.values(m)?;
        let inner = &basis[basis.len() + 1 - rank..];
        if !splits {
            let step = |sum: i64, (&size, &index): (&i64, &i64)| sum.wrapping_mul(size).wrapping_add(index);
            return Ok(vec![inner.iter().zip(&indices[1..]).fold(indices[0], step)]);
        }
        if let Some(size) = basis.iter().find(|size| **size <= 0) {
            return m.fault(format!("an element of the basis is {size}, and must be positive"));
        }
        let mut digits = vec![indices[0]; rank];
        for (at, &size) in inner.iter().enumerate().rev() {
            (digits[at], digits[at + 1]) = (digits[at + 1].div_euclid(size), digits[at + 1].rem_euclid(size));
        }
        Ok(digits)
    })
}

fn counted(resolver: &mut Resolver, op: &Op) -> Resolved {
    let [lower, upper, initial] = op.segments()[..] else { unreachable!("the op has three lists") };
    let (starts, ends) =
        (Applied::new(op.map("lowerBoundMap"), lower), Applied::new(op.map("upperBoundMap"), upper));
    let (step, bits) = (op.integer("step"), op.regions[0][0].arguments[0].ty.bits());
    let body = resolver.region(&op.regions[0])?;
    let sequential = Sequential { body, initial: registers(initial), results: registers(&op.results), bits };
    action(move |m| {
        let (start, end) = (starts.values(m)?.into_iter().max(), ends.values(m)?.into_iter().min());
        let range = Range::new(m, start.unwrap_or(0), end.unwrap_or(0), step)?;
        sequential.run(m, range)
    })
}

fn parallel(resolver: &mut Resolver, op: &Op) -> Resolved {
    let starts = Applied::new(op.map("lowerBoundsMap"), &op.operands);
    let ends = Applied::new(op.map("upperBoundsMap"), &op.operands[starts.map.inputs..]);
    let (start_groups, end_groups) = (op.dimensions("lowerBoundsGroups"), op.dimensions("upperBoundsGroups"));
    let (steps, body) = (op.integers("steps"), resolver.region(&op.regions[0])?);
    let mut reductions = Vec::new();
    for (kind, Operand { register, ty }) in op.integers("reductions").into_iter().zip(&op.results) {
        let Some(number) = ty.number().filter(|_| !ty.is_tensor() && !ty.is_memref()) else {
            return unknown(op);
        };
        reductions.push((
            Combiner::atomic(kind, number, Freedom::default().in_reduction()),
            *register,
            Element::of(ty),
        ));
    }
    action(move |m| {
        let starts = by_group(&starts.values(m)?, &start_groups, i64::max);
        let ends = by_group(&ends.values(m)?, &end_groups, i64::min);
        for (combiner, result, element) in &reductions {
            let identity = element.build(m, |monitor, _| Ok(combiner.identity(monitor)))?;
            m.set(*result, identity);
        }
        for_each_point(m, &ranges(m, &starts, &ends, &steps)?, body.arguments(), |m| {
            for (&next, (combiner, result, element)) in body.run(m)?.iter().zip(&reductions) {
                let (so_far, next) = (m.get(*result).clone(), m.get(next).clone());
                let combine = |monitor: &mut _, at| {
                    combiner.apply(monitor, so_far.numbers()[at as usize], next.numbers()[at as usize])
                };
                let combined = element.build(m, combine)?;
                m.set(*result, combined);
            }
            Ok(())
        })
    })
}

/// Each bound of a parallel loop is the extreme of a run of its map's results.
fn by_group(mut values: &[i64], lengths: &[usize], extreme: fn(i64, i64) -> i64) -> Vec<i64> {
    // Equal lengths are stored once.
    let lengths = lengths.iter().cycle();
    lengths.map_while(|&length| values.split_off(..length)?.iter().copied().reduce(extreme)).collect()
}

fn conditional(resolver: &mut Resolver, op: &Op) -> Resolved {
    let Some(Attribute::Set(map, are_equalities)) = op.attribute("condition").map(|it| &**it) else {
        return unknown(op);
    };
    let (constraints, are_equalities) = (Applied::new(map.clone(), &op.operands), are_equalities.clone());
    let (then, otherwise) = (resolver.region(&op.regions[0])?, resolver.region(&op.regions[1])?);
    let results = registers(&op.results);
    action(move |m| {
        let holds = |(value, &is_equality)| if is_equality { value == 0 } else { value >= 0 };
        let chosen = if constraints.values(m)?.into_iter().zip(&are_equalities).all(holds) {
            &then
        } else {
            &otherwise
        };
        if chosen.0.is_empty() { Ok(()) } else { chosen.run_into(m, &results) }
    })
}

fn load(op: &Op) -> Resolved {
    let (source, index, result) =
        (op.operand(0), Applied::new(op.map("map"), &op.operands[1..]), op.result());
    let (element, lanes) =
        (Element::of(&op.operands[0].ty), Contiguous::of(&op.operands[0].ty, &op.results[0].ty));
    action(move |m| {
        let (buffer, index) = (m.buffer(source)?, index.values(m)?);
        let value: Value = match &lanes {
            Some(lanes) => Array::into(lanes.load(m, &buffer, &index)?),
            None => {
                buffer.layout().checked_position(m, &index).and_then(|at| buffer.load(m, at, &element))?
            }
        };
        m.give(result, value)
    })
}

fn store(op: &Op) -> Resolved {
    let ([value, target], index) = (op.inputs(), Applied::new(op.map("map"), &op.operands[2..]));
    let lanes = Contiguous::of(&op.operands[1].ty, &op.operands[0].ty);
    action(move |m| {
        let (value, mut buffer, index) = (m.get(value).clone(), m.buffer(target)?, index.values(m)?);
        match &lanes {
            Some(lanes) => lanes.store(m, &mut buffer, &index, value.numbers()),
            None => buffer.layout().checked_position(m, &index).and_then(|at| buffer.store(m, at, &value)),
        }
    })
}
