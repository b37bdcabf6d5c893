//! Moves each large contraction into a function of its own, which a schedule can transform and bufferize alone.

use std::cmp::Reverse;

use melior::ir::TypeLike;

use super::kernel::{Kernel, Role};
use super::mapping::Mapping;
use super::nest::{LARGE, Nest};
use super::script::{self, Outlined};
use super::{overlap, views};
use crate::failure::Failure;
use crate::ir::{Builder, CmpiPredicate, Module, Op, TypeExt, Value};
use crate::llvm;
use crate::passes::instrument::structured_ops;
use crate::passes::{Action, InternalPass, Lowering, OpIndex, Predicate, transform_schedule};

pub static PASS: InternalPass = InternalPass {
    name: "outline-contractions",
    reason: "Each large contraction becomes a function for the schedule, which gets views of the operands in the order of \
             its loops. The op itself still runs if its output overlaps an input, or if its dynamic sizes are small.",
    predicate: Predicate::search(|index| {
        candidates(index).filter(|nest| pays(nest, index.lowering)).map(|nest| nest.op).collect()
    }),
    stand_in: None,
    action: Action::Module(outline_all),
};

/// Each kernel adds to the time to compile. So ops of under four million points get one only among the first 16, and the others
/// among the first 40. The largest come first.
fn most_kernels(nest: &Nest) -> usize {
    if nest.points().is_some_and(|points| points < 1 << 22) { 16 } else { 40 }
}

/// The planner leaves plain loops to those who ask for them, or have scheduled the program themselves.
pub fn is_due(lowering: &Lowering) -> bool {
    let options = &lowering.job.options;
    let has_own_schedule =
        || lowering.record.planned.iter().any(|pass| pass.name == transform_schedule::PASS_NAME);
    lowering.report.source.contraction_schedule().is_some()
        || options.opt_level >= 2 && options.own_pipeline().is_none() && !has_own_schedule()
}

/// They are the same on every target and with any arguments.
fn candidates<'m>(index: &OpIndex<'m>) -> impl Iterator<Item = Nest<'m>> + use<'m> {
    index.named(|name| name.starts_with("linalg.")).into_iter().filter_map(candidate)
}

fn pays(nest: &Nest, lowering: &Lowering) -> bool {
    let is_small =
        nest.points().is_none() && lowering.operations.as_ref().is_some_and(|it| it.dynamic_ones_are_small);
    // QEMU loads a vector more slowly than its elements, which only sharing it makes up for.
    let is_slow =
        lowering.job.target.qemu().is_some() && Mapping::best(nest).is_some_and(|it| !it.shares_vectors);
    lowering.report.source.contraction_schedule().is_some() || !is_small && !is_slow
}

fn candidate(op: Op) -> Option<Nest> {
    let nest = Nest::of(op).filter(|nest| nest.is_regular() && nest.body.can_vectorize())?;
    let is_empty = nest.loops.iter().any(|it| it.size == Some(0));
    // Of other ops, LLVM vectorizes the innermost loop itself, unless that is a reduction.
    let is_large =
        nest.is_large_contraction() || nest.points() >= Some(LARGE) && nest.loops.last()?.is_reduction;
    let is_plain_memref =
        |it: Value| it.ty().is_mem_ref() && it.ty().strides().is_some() && !it.ty().has_memory_space();
    let is_in_function = op.ancestors().filter(|it| it.name() == "builtin.module").count() == 1
        && op.ancestors().any(|it| it.name() == "func.func");
    let fits = is_in_function && nest.accesses.iter().all(|access| is_plain_memref(access.buffer));
    (is_large && !is_empty && fits && Mapping::best(&nest).is_some()).then_some(nest)
}

fn outline_all(lowering: &mut Lowering) -> Result<(), Failure> {
    if lowering.job.with_checks {
        structured_ops::PASS.apply(lowering)?;
    }
    // The kernels free their own buffers, after which the program's temporaries could no longer be told apart.
    lowering.own_allocations = None;
    let mut nests: Vec<_> = candidates(&OpIndex::new(lowering)).collect();
    nests.sort_by_key(|nest| Reverse(nest.points().unwrap_or(u64::MAX)));
    let (prefix, is_tuned) =
        (unused_prefix(lowering.root()), lowering.report.source.contraction_schedule().is_some());
    let (mut kernels, mut outlined) = (Vec::new(), Vec::<Outlined>::new());
    for nest in &nests {
        let (builder, mapping) =
            (lowering.builder(nest.op), Mapping::best(nest).expect("a candidate has one"));
        let kernel = views::kernel(nest, &mapping, builder);
        // One that is left out keeps its number, so that a schedule in the source means the same on every target.
        let number = kernels.iter().position(|it| *it == kernel).unwrap_or(kernels.len());
        kernels.extend((number == kernels.len() && number < most_kernels(nest)).then(|| kernel.clone()));
        if number == kernels.len()
            || !pays(nest, lowering)
            || lowering.job.options.bare_pointers && !is_static(&kernel)
        {
            continue;
        }
        let callee =
            Outlined { name: format!("{prefix}{number}"), kernel, origin: origin(nest.op, lowering) };
        if outlined.iter().all(|it| it.name != callee.name) {
            define(&callee.kernel.function(&callee.name), nest.op, lowering);
            outlined.push(callee.clone());
        }
        call(nest, &mapping, &callee, is_tuned, builder);
    }
    let (target, registers) = (lowering.job.target, llvm::vector_registers(lowering.job.target));
    lowering.automatic_schedule =
        (!outlined.is_empty()).then(|| script::write(&outlined, target.label, registers));
    Ok(())
}

/// No other memref can cross a call as a bare pointer.
fn is_static(kernel: &Kernel) -> bool {
    kernel.operands.iter().all(|it| {
        let (offset, strides) = it.ty.strides().unwrap_or_default();
        offset.is_some() && !strides.contains(&None) && !it.ty.sizes().contains(&None)
    })
}

fn unused_prefix(root: Op) -> String {
    let symbols: Vec<_> = root.children().into_iter().filter_map(Op::symbol).collect();
    let mut prefix = "contraction_".to_owned();
    while symbols.iter().any(|symbol| symbol.starts_with(&prefix)) {
        prefix.push('_');
    }
    prefix
}

fn origin(op: Op, lowering: &Lowering) -> String {
    match op.location() {
        Some(at) => format!("The {} on line {}", lowering.report.source.operator_name_at(at), at.line),
        None => format!("A {}", op.name()),
    }
}

fn define(function: &str, origin: Op, lowering: &Lowering) {
    let parsed = Module::parse(lowering.report.mlir.context, function, "kernel").expect("the kernel parses");
    let function = parsed.root().children()[0];
    function.descendants().into_iter().for_each(|op| op.take_location_of(origin));
    lowering.module.append_copy(function);
}

/// A schedule in the source runs on any sizes but 0, so that it can be tried on small ones.
fn size_conditions<'m>(mapping: &Mapping<'_, 'm>, is_tuned: bool, builder: Builder<'m>) -> Vec<Value<'m>> {
    let all = [Role::Batch, Role::Row, Role::Reduction, Role::Column];
    // Thin operands would leave most lanes empty, and tiny ones in a batch would not repay their packing.
    let least: &[(&[Role], u64)] = match (is_tuned, mapping.is_dot()) {
        (true, _) => &[(&all, 1)],
        (false, true) => &[(&all, LARGE)],
        (false, false) => &[(&all, LARGE), (&all[1..], 1024), (&[Role::Row, Role::Column], 64)],
    };
    let at_least = |&(roles, points): &(&[Role], u64)| {
        let loops = || mapping.loops.iter().filter(|(_, role)| roles.contains(role)).map(|&(it, _)| it);
        loops().find(|it| it.size.is_none())?;
        let wide = builder.ty("i64");
        let sizes = loops().map(|it| builder.cast("arith.index_cast", views::size(it, builder), wide));
        let product = sizes.reduce(|product, size| builder.times(product, size))?;
        Some(builder.compare(CmpiPredicate::Uge, product, builder.constant(points, wide)))
    };
    least.iter().filter_map(at_least).collect()
}

fn call<'m>(
    nest: &Nest<'m>,
    mapping: &Mapping<'_, 'm>,
    callee: &Outlined,
    is_tuned: bool,
    builder: Builder<'m>,
) {
    let conditions =
        [overlap::conditions(nest, builder), size_conditions(mapping, is_tuned, builder)].concat();
    let call = |builder: Builder<'m>| {
        let operands = nest.accesses.iter().zip(&callee.kernel.operands);
        let views = operands.map(|(access, operand)| views::build(access, operand, mapping, builder));
        builder.call(&callee.name, &views.chain(nest.body.scalars()).collect::<Vec<_>>(), &[]);
    };
    if conditions.is_empty() {
        call(builder);
        builder.erase(nest.op);
    } else {
        builder.instead_of(nest.op, builder.all(conditions), call);
    }
}
