//! Counts the arithmetic that one call's contractions do, from the program as it is written.
//!
//! There is no count unless it is certain: every contraction runs a fixed number of times, and its sizes are static or
//! those of arguments.

use std::collections::{HashMap, HashSet};

use melior::ir::TypeLike;
use mlirplay_api::pipeline::Pass;
use mlirplay_protocol::operations::{OperationCount, Size, Term};

use super::nest::Nest;
use crate::ir::{DYNAMIC, Op, Type, TypeExt, Value};
use crate::passes::{Lowering, OpIndex, transform_schedule};

/// Calls can multiply the ops to look at, and chains of values can be long.
const MOST_STEPS: u32 = 1 << 20;
const MOST_CALL_DEPTH: usize = 32;

/// The sizes of a function's arguments, where they are known.
type Arguments<'m> = HashMap<Value<'m>, Vec<Option<Size>>>;

struct Counter<'m> {
    functions: HashMap<String, Op<'m>>,
    terms: Vec<Term>,
    steps_left: u32,
}

/// Counts before the first stock pass, or in TOSA once its ops have become `linalg`.
pub fn before(next: &Pass, lowering: &mut Lowering) {
    if lowering.operations.is_none() {
        let index = OpIndex::new(lowering);
        if index.named(|name| name.starts_with("tosa.")).is_empty() {
            lowering.operations = Some(count(&index).unwrap_or_default());
        } else if next.name == transform_schedule::PASS_NAME {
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
    let symbols = entry.parent()?.children().into_iter();
    let functions = symbols.filter_map(|op| Some((op.symbol()?.into_owned(), op))).collect();
    let own = |(argument, value): (usize, Value)| {
        (0..value.ty().sizes().len()).map(|dimension| Some(Size::Argument { argument, dimension })).collect()
    };
    let mut counter = Counter { functions, terms: Vec::new(), steps_left: MOST_STEPS };
    counter.function(entry, entry.arguments().into_iter().enumerate().map(own).collect(), Some(1), 0)?;
    Some(OperationCount { terms: counter.terms })
}

impl<'m> Counter<'m> {
    fn step(&mut self) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        Some(())
    }

    /// `times` is how often it runs, if that is fixed.
    fn function(
        &mut self,
        function: Op<'m>,
        sizes: Vec<Vec<Option<Size>>>,
        times: Option<u64>,
        depth: usize,
    ) -> Option<()> {
        (depth < MOST_CALL_DEPTH).then_some(())?;
        let arguments: Arguments = function.arguments().into_iter().zip(sizes).collect();
        let times = times.filter(|_| function.blocks().len() == 1);
        let mut used = HashSet::new();
        for op in function.descendants().into_iter().rev() {
            self.step()?;
            let is_live = op.results().count() == 0 || op.results().any(|result| used.contains(&result));
            used.extend(op.operands().filter(|_| is_live));
            let times = || {
                let mut loops = op.ancestors().take_while(|&outer| outer != function);
                loops.try_fold(times?, |times, outer| times.checked_mul(trip_count(outer)?))
            };
            if let Some(nest) = contraction(op) {
                // A pass may drop one whose result is not used.
                is_live.then_some(())?;
                let mut sizes = vec![Size::Static(times()?)];
                for it in &nest.loops {
                    sizes.push(it.bounds.iter().find_map(|&(buffer, at)| self.size(buffer, at, &arguments))?);
                }
                self.terms.push(Term { sizes, is_float: nest.body.accumulator_type().is_float() });
            } else if let Some(callee) = op.text("callee") {
                let callee = *self.functions.get(&*callee)?;
                let mut shape = |it: Value<'m>| {
                    (0..it.ty().sizes().len()).map(|at| self.size(it, at, &arguments)).collect()
                };
                let sizes = op.operands().map(&mut shape).collect();
                self.function(callee, sizes, times(), depth + 1)?;
            } else if op.name() == "func.call_indirect" {
                return None;
            }
        }
        Some(())
    }

    /// Follows a dimension back to a type, a constant or an argument.
    fn size(
        &mut self,
        mut value: Value<'m>,
        mut dimension: usize,
        arguments: &Arguments<'m>,
    ) -> Option<Size> {
        loop {
            self.step()?;
            let sizes = value.ty().sizes();
            if let Some(size) = sizes.get(dimension)? {
                return Some(Size::Static(*size));
            }
            let Some(op) = value.definition() else { return *arguments.get(&value)?.get(dimension)? };
            value = match op.name() {
                "tensor.cast" | "memref.cast" | "bufferization.to_tensor" | "bufferization.to_buffer" => {
                    op.operand(0)
                }
                "tensor.empty" | "memref.alloc" | "memref.alloca" => {
                    let mut size = op
                        .operand(sizes[..dimension].iter().filter(|it| it.is_none()).count())
                        .definition()?;
                    while size.name() == "arith.index_cast"
                        && [size.operand(0), size.result()].iter().all(is_wide)
                    {
                        size = size.operand(0).definition()?;
                    }
                    if !matches!(size.name(), "tensor.dim" | "memref.dim") {
                        return Some(Size::Static(constant(size.result())?.try_into().ok()?));
                    }
                    dimension = constant(size.operand(1))?.try_into().ok()?;
                    size.operand(0)
                }
                // A structured op's results have the sizes of its last operands.
                _ if !op.reduction_loops().is_empty() => {
                    let from_end = op.results().count() - op.results().position(|it| it == value)?;
                    op.operand(op.operands().count() - from_end)
                }
                _ => return None,
            };
        }
    }
}

fn is_wide(value: &Value) -> bool {
    value.ty().integer_bits().is_none_or(|bits| bits >= 32)
}

fn constant(value: Value) -> Option<i64> {
    value.definition().filter(|op| op.name() == "arith.constant")?.integer("value")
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
