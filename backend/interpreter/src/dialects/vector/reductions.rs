//! The ops that combine lanes. MLIR fixes no order for that, and lets products be fused.

use std::rc::Rc;

use super::masks::Masks;
use crate::array::Array;
use crate::dialects::shared::combiner::Combiner;
use crate::float::Rounding;
use crate::integer::resize;
use crate::ir::{NumberType, Op, Register};
use crate::layout::{Layout, count, for_each_index};
use crate::machine::Machine;
use crate::resolver::{Resolved, action, unknown};
use crate::rounding::{FloatOp, Freedom, convert};
use crate::scalar::Scalar;
use crate::stop::Flow;
use crate::value::{Element, Value};

/// At each point of an iteration space, combines the product of the factors into an element of the result.
struct Reduction {
    sizes: Vec<i64>,
    /// Each with its type, and the layout that takes a point to its number.
    factors: Vec<(Register, NumberType, Layout)>,
    accumulator: Option<Register>,
    to_result: Layout,
    number: NumberType,
    combiner: Combiner,
    product: Combiner,
}

/// For a value of `shape`, each of whose dimensions follows the loop that `loops` names.
fn following(rank: usize, shape: &[i64], loops: &[usize]) -> Layout {
    let mut layout = Layout { offset: 0, sizes: Vec::new(), strides: vec![0; rank] };
    loops.iter().zip(Layout::row_major(shape).strides).for_each(|(&at, stride)| layout.strides[at] += stride);
    layout
}

pub fn resolve(op: &Op, mask: Option<Register>) -> Resolved {
    let Some(number) = op.results[0].ty.number() else { return unknown(op) };
    let (kind, freedom) = (op.keywords("kind").pop().unwrap_or("add"), Freedom::of(op).in_reduction());
    let combiner = Combiner::new(kind, number, freedom);
    let rank = |at: usize| op.operands[at].ty.rank();
    let all = |count: usize| Vec::from_iter(0..count);
    // The loops that each factor follows, and then those of the result.
    let loops = match op.mnemonic() {
        "scan" => return scan(op, combiner),
        "reduction" => vec![all(rank(0)), Vec::new()],
        "multi_reduction" => {
            let reduced = op.dimensions("reduction_dims");
            vec![all(rank(0)), all(rank(0)).into_iter().filter(|at| !reduced.contains(at)).collect()]
        }
        "outerproduct" => vec![vec![0], vec![1; rank(1)], all(1 + rank(1))],
        _ => op
            .indexing_maps()
            .iter()
            .map(|map| map.results.iter().filter_map(|it| it.input()).collect())
            .collect(),
    };
    let (of_result, of_factors) = loops.split_last().expect("there is a result");
    let mut sizes = vec![1; loops.iter().flatten().max().map_or(0, |last| last + 1)];
    let mut factors = Vec::new();
    for (operand, loops) in op.operands.iter().zip(of_factors) {
        loops.iter().zip(operand.ty.lanes()).for_each(|(&at, size)| sizes[at] = size);
        let ty = operand.ty.number().filter(|it| it.float().is_some() == number.float().is_some());
        let Some(ty) = ty else { return unknown(op) };
        factors.push((operand.register, ty, following(sizes.len(), &operand.ty.lanes(), loops)));
    }
    let reduction = Reduction {
        accumulator: op.operands.get(factors.len()).map(|it| it.register),
        to_result: following(sizes.len(), &op.results[0].ty.lanes(), of_result),
        product: Combiner::new("mul", number, Freedom::of(op).fused()),
        sizes,
        factors,
        number,
        combiner,
    };
    let (result, element, is_outer) =
        (op.result(), Element::of(&op.results[0].ty), op.mnemonic() == "outerproduct");
    action(move |m| {
        let combined = reduction.run(m, mask, element.parts)?;
        let value = element.build(m, |monitor, at| {
            Ok(match (combined[at as usize], number.float()) {
                // Even an accumulator that meets no lane may be combined with the identity, which changes a NaN's bits.
                (Some(float), Some(format)) => {
                    FloatOp::new(format, Freedom::default()).finish(monitor, &[], float)
                }
                (Some(integer), None) => integer,
                (None, _) if is_outer => {
                    monitor.poison("a lane that is masked off has no value, without an accumulator")
                }
                (None, _) => combiner.identity(monitor),
            })
        })?;
        m.give(result, value)
    })
}

impl Reduction {
    /// A result is `None` if nothing went into it.
    fn run(&self, m: &mut Machine, mask: Option<Register>, results: i64) -> Flow<Vec<Option<Scalar>>> {
        m.spend(
            count(&self.sizes)
                .saturating_mul(2 + self.factors.len() as i64)
                .saturating_add(results)
                .saturating_add(10),
        )?;
        let mut combined: Vec<_> = match self.accumulator {
            Some(accumulator) => m.get(accumulator).numbers().iter().copied().map(Some).collect(),
            None => vec![None; results as usize],
        };
        let values: Vec<Value> = self.factors.iter().map(|(register, ..)| m.get(*register).clone()).collect();
        let (masks, mut lanes) = (Masks::read(m, mask)?, 0..);
        for_each_index(&self.sizes, |point| {
            if !masks.is_on(m, lanes.next().unwrap_or_default())? {
                return Ok(());
            }
            let mut term = None;
            for ((_, ty, layout), value) in self.factors.iter().zip(&values) {
                let factor = self.promote(m, *ty, value.numbers()[layout.position(point) as usize])?;
                term = Some(self.product.fold(m, term, factor)?);
            }
            let so_far = &mut combined[self.to_result.position(point) as usize];
            *so_far = Some(self.combiner.fold(m, *so_far, term.expect("there is a factor"))?);
            Ok(())
        })?;
        Ok(combined)
    }

    /// A contraction's factors may be narrower than its result. Integers are extended by their sign.
    #[inline]
    fn promote(&self, m: &mut Machine, ty: NumberType, factor: Scalar) -> Flow<Scalar> {
        match (ty.float(), self.number.float()) {
            (Some(from), Some(format)) if !std::ptr::eq(from, format) => convert(
                m,
                from,
                FloatOp { format, freedom: Freedom::default() },
                Rounding::NearestEven,
                factor,
            ),
            (None, None) if ty.bits() != self.number.bits() => {
                Ok(resize(factor, ty.bits(), self.number.bits(), true))
            }
            _ => Ok(factor),
        }
    }
}

/// An inclusive scan ignores its initial value, as MLIR's lowering does. The second result is the last slice.
fn scan(op: &Op, combiner: Combiner) -> Resolved {
    let ([source, initial], [scanned, last]) = (op.inputs(), [0, 1].map(|at| op.results[at].register));
    let (along, is_inclusive) = (op.integer("reduction_dim") as usize, op.integer("inclusive") != 0);
    action(move |m| {
        let (source, initial) = (m.array(source)?, m.array(initial)?);
        m.spend(source.numbers.len() as i64 * 4)?;
        let (mut result, mut ends) =
            (Rc::unwrap_or_clone(source.clone()), Array::with_room(m, initial.shape(), 1)?);
        let others: Vec<usize> = (0..source.shape().len()).filter(|&at| at != along).collect();
        source.layout.permuted(&others).for_each_position(|start| {
            let mut running = (!is_inclusive).then(|| initial.numbers[ends.numbers.len()]);
            let lanes =
                (0..source.shape()[along]).map(|at| (start + at * source.layout.strides[along]) as usize);
            let mut latest = Scalar::default();
            for lane in lanes {
                let next = combiner.fold(m, running, source.numbers[lane])?;
                latest = running.filter(|_| !is_inclusive).unwrap_or(next);
                (result.numbers[lane], running) = (latest, Some(next));
            }
            ends.numbers.push(latest);
            Ok(())
        })?;
        m.set(scanned, result);
        m.give(last, ends)
    })
}
