//! Frees the buffers that bufferization made, so that a loop which allocates does not run out of memory.
//!
//! `buffer-deallocation-pipeline` would change the program: it copies every buffer that a function returns without
//! owning it, frees the program's own buffers too, and canonicalizes. Its first pass alone does none of that, if every
//! function is private and the program's own buffers are marked.

use std::collections::{HashMap, HashSet};

use melior::ir::TypeLike;
use mlirplay_model::diagnostic::Diagnostic;
use mlirplay_model::event::Status;
use mlirplay_model::pipeline::Pass;

use super::census::Sign::{self, Dialect, Has, Op as Named};
use super::census::{Census, Trait};
use super::{Internal, Lowering, planner};
use crate::compiler::functions;
use crate::compiler::mlir::{Builder, Op, Place, Predicate, TypeExt, Value};

/// An allocation, or a call that may make one, that can run many times.
pub const SIGN: Sign = Sign::Where(&["memref.alloc", "func.call"], |op| {
    let repeats = |outer: Op| {
        LOOPS.contains(&outer.name())
            || op.text("callee").is_some_and(|callee| outer.symbol() == Some(callee))
    };
    op.ancestors().any(repeats)
});

pub static STEP: Internal = Internal {
    name: "free-temporary-buffers",
    reason: "A loop would run out of memory, so ownership-based-buffer-deallocation frees what bufferization \
             allocated. The program's own buffers, and what its functions return, stay as they are.",
    stand_in: None,
    run: free_temporaries,
};

const LOOPS: [&str; 6] =
    ["scf.for", "scf.while", "scf.forall", "scf.parallel", "affine.for", "affine.parallel"];
const OWNERSHIP: &str = "ownership-based-buffer-deallocation{private-function-dynamic-ownership}";
const MANUAL: &str = "bufferization.manual_deallocation";
const ALLOCATIONS: Sign = Sign::Where(&["memref.alloc", "memref.realloc", "bufferization.clone"], |_| true);
const DEALLOCATIONS: Sign = Named("memref.dealloc");

/// With these, a temporary buffer can outlive the values that the pass follows, or something else frees it.
const UNTRACKABLE: &[Sign] = &[
    Dialect("async"),
    Dialect("sparse_tensor"),
    Has(Trait::SparseTensor),
    Named("bufferization.dealloc"),
    Named("bufferization.dealloc_tensor"),
    Named("bufferization.to_buffer"),
    Named("cf.br"),
    Named("cf.cond_br"),
    Named("cf.switch"),
    Named("func.constant"),
    Sign::Where(&["func.func"], |function| {
        let results = function.type_attribute("function_type").map(TypeExt::signature).unwrap_or_default().1;
        !function.has_body() && results.iter().any(|ty| ty.is_shaped() && !ty.is_vector())
    }),
];

/// Where the program allocates and frees by itself, which tells those buffers from bufferization's later on.
pub struct OwnAllocations(HashSet<Option<Place>>);

impl OwnAllocations {
    /// `None` if nothing is to be freed: there will be no temporaries, or they cannot be tracked.
    pub fn of(census: &Census) -> Option<Self> {
        let is_due = census.count(&[Has(Trait::Tensor)]) > 0 && census.count(UNTRACKABLE) == 0;
        is_due.then(|| {
            Self(census.find(ALLOCATIONS).chain(census.find(DEALLOCATIONS)).map(Op::place).collect())
        })
    }

    /// False once a pass has freed buffers too, or has made their uses impossible to follow.
    fn still_hold(&self, census: &Census) -> bool {
        census.count(UNTRACKABLE) == 0
            && census.find(DEALLOCATIONS).all(|free| self.0.contains(&free.place()))
    }
}

/// Keeps track of the program's own buffers through the user's pipeline, in case `next` or a later step is [`STEP`].
pub fn track(next: &Pass, lowering: &mut Lowering) {
    if next.name == "one-shot-bufferize" && lowering.own_allocations.is_none() {
        lowering.own_allocations = OwnAllocations::of(&planner::take_census(lowering));
    } else if next.name == STEP.name {
        let census = planner::take_census(lowering);
        lowering.own_allocations.take_if(|own| !own.still_hold(&census));
    }
}

fn free_temporaries(lowering: &mut Lowering) -> Result<(), Status> {
    let Some(own) = lowering.own_allocations.take() else {
        let help = "It works once, after one-shot-bufferize, if no other pass frees buffers and the program has no \
                    branches, async regions or sparse tensors.";
        let warning = Diagnostic::warning(format!("{} frees nothing at this place", STEP.name));
        lowering.report.say(warning.with_help(help.to_owned()));
        return Ok(());
    };
    let untouched = lowering.module.duplicate();
    if !insert_deallocations(&own, lowering) {
        // The pass refuses some ops with regions. Memory that is never freed changes no result.
        lowering.report.mlir.take_messages();
        lowering.module = untouched;
    }
    Ok(())
}

fn insert_deallocations(own: &OwnAllocations, lowering: &mut Lowering) -> bool {
    let mlir = lowering.report.mlir;
    let mut manual = lowering.find(ALLOCATIONS);
    manual.retain(|allocation| own.0.contains(&allocation.place()));
    manual.extend(lowering.find(DEALLOCATIONS));
    manual.iter().for_each(|op| op.set_attribute(MANUAL, mlir.attribute("unit")));

    let entry = lowering.entry_op().filter(|entry| entry.name() == "func.func");
    let entry_type = entry.and_then(|entry| entry.attribute("function_type"));
    for function in functions::definitions(lowering.root()).into_iter().filter(|op| op.name() == "func.func")
    {
        function.set_attribute("sym_visibility", mlir.attribute("\"private\""));
        // The pass adds results, but no attributes for them.
        if Some(function) != entry {
            function.remove_attribute("res_attrs");
        }
    }
    let copies = |lowering: &Lowering| lowering.find(Named("bufferization.clone")).len();
    let own_copies = copies(lowering);
    if !mlir.passes.run(OWNERSHIP, &mut lowering.module, false) || copies(lowering) != own_copies {
        return false;
    }
    for deallocation in lowering.find(Named("bufferization.dealloc")) {
        split(deallocation, lowering.before(deallocation));
    }
    if let (Some(entry), Some(ty)) = (lowering.entry_op(), entry_type) {
        entry.remove_attribute("sym_visibility");
        entry.set_attribute("function_type", ty);
        drop_ownership_results(entry, lowering);
    }
    lowering.module.verify()
}

/// The pass has each function say which of its results the caller must free. The entry keeps its signature.
fn drop_ownership_results(entry: Op, lowering: &Lowering) {
    let types = entry.type_attribute("function_type").map(TypeExt::signature).unwrap_or_default().1;
    for exit in entry.descendants().into_iter().filter(|op| op.name() == "func.return") {
        let returned: Vec<Value> = exit.operands().take(types.len()).collect();
        lowering.before(exit).op("func.return", &returned, &[], &[]);
        exit.erase();
    }
    for call in
        lowering.find(Named("func.call")).into_iter().filter(|call| call.text("callee") == entry.symbol())
    {
        let builder = lowering.before(call);
        let callee = call.attribute("callee").expect("it was found so").to_string();
        let plain =
            builder.op("func.call", &call.operands().collect::<Vec<_>>(), &types, &[("callee", &callee)]);
        let never = builder.constant("arith", 0, builder.ty("i1"));
        let results = plain.results().chain(std::iter::repeat(never));
        call.results().zip(results).for_each(|(old, new)| old.replace_uses(new));
        call.erase();
    }
}

/// Turns a deallocation of several buffers into one for each, with the comparisons of addresses spelled out.
/// MLIR's own lowering of it allocates five arrays on every iteration.
fn split(deallocation: Op, builder: Builder) {
    let operands: Vec<Value> = deallocation.operands().collect();
    let count = (operands.len() - deallocation.results().count()) / 2;
    let (buffers, conditions, retained) =
        (&operands[..count], &operands[count..2 * count], &operands[2 * count..]);
    let address = |&buffer: &Value| {
        builder.cast("memref.extract_aligned_pointer_as_index", buffer, builder.ty("index"))
    };
    let truth = |value: u8| builder.constant("arith", value, builder.ty("i1"));
    let retained: Vec<Value> = retained.iter().map(address).collect();
    let mut is_owned: Vec<Value> = retained.iter().map(|_| truth(0)).collect();
    // A call or a loop owns only what was allocated within it, so only the results of one op can be one buffer.
    let mut siblings: HashMap<Option<Value>, Vec<(Value, Value)>> = HashMap::new();

    for (buffer, &condition) in buffers.iter().zip(conditions) {
        let here = address(buffer);
        let is_same = |other: Value| builder.compare(Predicate::Equal, here, other);
        let mut is_kept = truth(0);
        for (is_owned, &other) in is_owned.iter_mut().zip(&retained) {
            let is_same = is_same(other);
            *is_owned =
                builder.binary("arith.ori", *is_owned, builder.binary("arith.andi", is_same, condition));
            is_kept = builder.binary("arith.ori", is_kept, is_same);
        }
        let siblings = siblings.entry(origin(*buffer)).or_default();
        for &(other, frees_other) in siblings.iter() {
            is_kept = builder.binary(
                "arith.ori",
                is_kept,
                builder.binary("arith.andi", is_same(other), frees_other),
            );
        }
        siblings.push((here, condition));
        let frees = builder.select(is_kept, truth(0), condition);
        builder.op(
            deallocation.name(),
            &[*buffer, frees],
            &[],
            &[("operandSegmentSizes", "array<i32: 1, 1, 0>")],
        );
    }
    deallocation.results().zip(is_owned).for_each(|(old, new)| old.replace_uses(new));
    deallocation.erase();
}

/// The first result of the op that a freed buffer comes from, or `None` for a block's argument.
fn origin(buffer: Value) -> Option<Value> {
    let op = buffer.definition()?;
    match op.name() {
        // The pass frees through these.
        "memref.extract_strided_metadata" | "memref.reinterpret_cast" => origin(op.operand(0)),
        _ => Some(op.result()),
    }
}
