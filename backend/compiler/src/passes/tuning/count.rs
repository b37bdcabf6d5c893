//! Counts the arithmetic that one call's contractions do, from the program as it is written.
//!
//! There is no count unless it is certain: every contraction runs a fixed number of times, and its sizes are static or
//! those of arguments.

use std::collections::HashSet;

use melior::ir::TypeLike;
use mlirplay_protocol::operations::{OperationCount, Size, Term};
use mlirplay_values::arguments::SMALL_ELEMENTS;

use super::nest::{LARGE, Nest};
use super::sizes::{Tracer, constant};
use crate::ir::{DYNAMIC, Op, Type, TypeExt};
use crate::passes::{Lowering, OpIndex};

const MOST_CALL_DEPTH: usize = 32;

struct Counter<'m> {
    tracer: Tracer<'m>,
    /// The calls that lead to the function which is being counted.
    calls: Vec<Op<'m>>,
    has_small_arguments: bool,
    count: OperationCount,
}

/// Counts as early as it can, which for TOSA is once its ops have become `linalg`. After a schedule it is too late.
pub fn settle(lowering: &mut Lowering, is_last_chance: bool) {
    if lowering.operations.is_none() {
        let index = OpIndex::new(lowering);
        if index.named(|name| name.starts_with("tosa.")).is_empty() {
            lowering.operations = Some(count(&index).unwrap_or_default());
        } else if is_last_chance {
            lowering.operations = Some(OperationCount::default());
        }
    }
}

fn contraction(op: Op) -> Option<Nest> {
    Nest::of(op).filter(Nest::is_contraction)
}

fn count(index: &OpIndex) -> Option<OperationCount> {
    index.named(|name| name.starts_with("linalg.")).into_iter().find_map(contraction)?;
    let entry = index.lowering.entry_op().filter(|_| index.with_type(Type::is_sparse).is_empty())?;
    let mut counter = Counter {
        tracer: Tracer::new(entry),
        calls: Vec::new(),
        has_small_arguments: index.lowering.job.has_small_arguments,
        count: OperationCount { terms: Vec::new(), dynamic_ones_are_small: true },
    };
    counter.function(entry, Some(1))?;
    Some(counter.count)
}

impl<'m> Counter<'m> {
    /// `times` is how often it runs, if that is fixed.
    fn function(&mut self, function: Op<'m>, times: Option<u64>) -> Option<()> {
        (self.calls.len() < MOST_CALL_DEPTH).then_some(())?;
        let (times, mut used) = (times.filter(|_| function.blocks().len() == 1), HashSet::new());
        for op in function.descendants().into_iter().rev() {
            self.tracer.step()?;
            let is_live = op.results().count() == 0 || op.results().any(|result| used.contains(&result));
            used.extend(op.operands().filter(|_| is_live));
            // A pass may drop an op whose result is not used.
            let times = || {
                let mut loops = op.ancestors().take_while(|&outer| outer != function);
                loops.try_fold(times.filter(|_| is_live)?, |times, outer| {
                    times.checked_mul(trip_count(outer)?)
                })
            };
            if let Some(nest) = contraction(op) {
                self.add(&nest, times()?)?;
            } else if op.attribute("callee").is_some() || op.name() == "func.call_indirect" {
                self.calls.push(op);
                self.function(self.tracer.callee(op)?, times())?;
                self.calls.pop();
            }
        }
        Some(())
    }

    fn add(&mut self, nest: &Nest<'m>, times: u64) -> Option<()> {
        let mut sizes = Vec::new();
        for it in &nest.loops {
            sizes.push(it.bounds.iter().find_map(|&(buffer, at)| self.tracer.size(buffer, at, &self.calls))?);
        }
        self.count.dynamic_ones_are_small &= nest.points().is_some() || self.most_points(&sizes) < LARGE;
        sizes.push(Size::Static(times));
        self.count.terms.push(Term { sizes, is_float: nest.body.accumulator_type().is_float() });
        Some(())
    }

    /// The dimensions of one argument multiply to at most its elements.
    fn most_points(&self, sizes: &[Size]) -> u64 {
        let mut seen = HashSet::new();
        let factor = |size: &Size| match *size {
            Size::Static(size) => size,
            Size::Argument { .. } if !self.has_small_arguments => u64::MAX,
            Size::Argument { argument, .. } if seen.insert(argument) => SMALL_ELEMENTS,
            Size::Argument { .. } => 1,
        };
        sizes.iter().map(factor).fold(1, u64::saturating_mul)
    }
}

/// How often an op runs its region.
fn trip_count(op: Op) -> Option<u64> {
    let bound = |name| {
        op.attribute(name)?.to_string().strip_prefix("affine_map<() -> (")?.strip_suffix(")>")?.parse().ok()
    };
    let [starts, ends, steps]: [Vec<i64>; 3] = match op.name() {
        "memref.alloca_scope" | "async.execute" | "scf.execute_region" if op.blocks().len() == 1 => {
            return Some(1);
        }
        "scf.for" if op.attribute("unsignedCmp").is_none() => {
            [constant(op.operand(0))?, constant(op.operand(1))?, constant(op.operand(2))?].map(|it| vec![it])
        }
        "affine.for" => {
            [bound("lowerBoundMap")?, bound("upperBoundMap")?, op.integer("step")?].map(|it| vec![it])
        }
        "scf.forall" => ["staticLowerBound", "staticUpperBound", "staticStep"].map(|name| op.integers(name)),
        _ => return None,
    };
    let rounds = |at: usize| {
        let step = u64::try_from(steps[at])
            .ok()
            .filter(|&step| step > 0 && starts[at] != DYNAMIC && ends[at] != DYNAMIC)?;
        Some(u64::try_from(ends[at].checked_sub(starts[at])?).unwrap_or(0).div_ceil(step))
    };
    (0..steps.len()).try_fold(1u64, |all, at| all.checked_mul(rounds(at)?))
}
