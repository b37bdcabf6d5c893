//! Frees the buffers that bufferization made, so that a loop which allocates does not run out of memory.
//!
//! `buffer-deallocation-pipeline` would change the program: it copies every buffer that a function returns without
//! owning it, frees the program's own buffers too, and canonicalizes. Its first pass alone does none of that, if every
//! function is private and the program's own buffers are marked.

use std::collections::{HashMap, HashSet};

use melior::ir::TypeLike;
use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::pipeline::Pass;

use crate::entry::functions;
use crate::failure::Failure;
use crate::ir::{Builder, CmpiPredicate, Op, SourceLocation, Type, TypeExt, Value};
use crate::passes::{Action, InternalPass, Lowering, OpIndex, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "free-temporary-buffers",
    reason: "A loop would run out of memory, so ownership-based-buffer-deallocation frees what bufferization \
             allocated. The program's own buffers, and what its functions return, stay as they are.",
    predicate: Predicate::search(repeated).only_if(|it| it.own_allocations.is_some()),
    stand_in: None,
    action: Action::Module(free_temporaries),
};

const LOOPS: [&str; 6] =
    ["scf.for", "scf.while", "scf.forall", "scf.parallel", "affine.for", "affine.parallel"];

const OWNERSHIP: &str = "ownership-based-buffer-deallocation{private-function-dynamic-ownership}";

const MANUAL: &str = "bufferization.manual_deallocation";

const ALLOCATIONS: Predicate = Predicate::ops(&["memref.alloc", "memref.realloc", "bufferization.clone"]);
const CALLS: Predicate = Predicate::ops(&["func.call"]);
const DEALLOCATIONS: Predicate = Predicate::ops(&["memref.dealloc"]);

/// With these, a temporary buffer can outlive the values that the pass follows, or something else frees it.
const UNTRACKABLE: [Predicate; 5] = [
    Predicate::dialects(&["async", "sparse_tensor"]),
    Predicate::types(Type::is_sparse),
    Predicate::ops(&["bufferization.dealloc", "bufferization.dealloc_tensor", "bufferization.to_buffer"]),
    Predicate::ops(&["cf.br", "cf.cond_br", "cf.switch", "func.constant"]),
    Predicate::ops(&["func.func"]).that(|function| {
        let results = function.type_attribute("function_type").map(TypeExt::signature).unwrap_or_default().1;
        !function.has_body() && results.iter().any(|ty| ty.is_shaped() && !ty.is_vector())
    }),
];

fn repeated<'m>(index: &OpIndex<'m>) -> Vec<Op<'m>> {
    let is_temporary = |op: Op| {
        op.name() == "memref.alloc"
            && op.results().flat_map(|it| it.uses()).all(|(user, _)| user.name() != "func.return")
    };
    let mut found = Predicate::ops(&["memref.alloc", "func.call"]).find_in(index);
    // A caller may have the loop.
    found.retain(|&op| repeats(op) || index.lowering.job.caller.is_some() && is_temporary(op));
    found
}

/// Whether an allocation, or a call that may make one, is in a loop or a recursion.
fn repeats(op: Op) -> bool {
    let is_callee = |outer: Op| op.text("callee").is_some_and(|callee| outer.symbol() == Some(callee));
    op.ancestors().any(|outer| LOOPS.contains(&outer.name()) || is_callee(outer))
}

fn is_trackable(index: &OpIndex) -> bool {
    UNTRACKABLE.iter().all(|predicate| predicate.first_in(index).is_none())
}

/// If `next` bufferizes, notes where the program allocates and frees by itself, which later tells those buffers from
/// bufferization's.
pub fn note_own_allocations(next: &Pass, lowering: &mut Lowering) {
    if next.name == "one-shot-bufferize" && lowering.own_allocations.is_none() {
        let index = OpIndex::new(lowering);
        let is_due = !index.with_type(|ty| ty.is_tensor()).is_empty() && is_trackable(&index);
        let own = [ALLOCATIONS, DEALLOCATIONS].map(|predicate| predicate.find_in(&index)).concat();
        lowering.own_allocations = is_due.then(|| own.into_iter().map(Op::location).collect());
    }
}

/// False once a pass has freed buffers too, or has made their uses impossible to follow.
fn still_holds(own: &HashSet<Option<SourceLocation>>, lowering: &Lowering) -> bool {
    let index = OpIndex::new(lowering);
    is_trackable(&index) && DEALLOCATIONS.find_in(&index).iter().all(|free| own.contains(&free.location()))
}

fn free_temporaries(lowering: &mut Lowering) -> Result<(), Failure> {
    let Some(own) = lowering.own_allocations.take().filter(|own| still_holds(own, lowering)) else {
        let help = "It works once, after one-shot-bufferize, if no other pass frees buffers and the program has no \
                    branches, async regions or sparse tensors.";
        let warning = Diagnostic::warning(format!("{} frees nothing at this place", PASS.name));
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

fn insert_deallocations(own: &HashSet<Option<SourceLocation>>, lowering: &mut Lowering) -> bool {
    let entries: Vec<_> =
        lowering.entry_ops().into_iter().filter(|entry| entry.name() == "func.func").collect();
    // These would be freed only as the run ends, and keeping a whole model's addresses until then is slow to compile.
    let is_called = |entry: Op| CALLS.find(lowering).iter().any(|call| call.text("callee") == entry.symbol());
    let runs_once =
        entries.first().copied().filter(|&entry| lowering.job.caller.is_none() && !is_called(entry));
    let mut manual = ALLOCATIONS.find(lowering);
    manual.retain(|allocation| own.contains(&allocation.location()) || allocation.parent() == runs_once);
    manual.extend(DEALLOCATIONS.find(lowering));
    manual.iter().for_each(|op| op.set_attribute(MANUAL, lowering.module.attribute("unit")));

    let typed = |entry: &Op| Some((entry.symbol()?.into_owned(), entry.attribute("function_type")?));
    let entry_types: Vec<_> = entries.iter().filter_map(typed).collect();
    for function in functions::definitions(lowering.root()).into_iter().filter(|op| op.name() == "func.func")
    {
        function.set_attribute("sym_visibility", lowering.module.attribute("\"private\""));
        // The pass adds results, but no attributes for them.
        if !entries.contains(&function) {
            function.remove_attribute("res_attrs");
        }
    }
    let copies = |lowering: &Lowering| Predicate::ops(&["bufferization.clone"]).find(lowering).len();
    let own_copies = copies(lowering);
    if !lowering.report.mlir.passes.run(OWNERSHIP, &mut lowering.module, false)
        || copies(lowering) != own_copies
    {
        return false;
    }
    for deallocation in Predicate::ops(&["bufferization.dealloc"]).find(lowering) {
        split(deallocation, lowering.builder(deallocation));
    }
    for (name, ty) in entry_types {
        let Some(entry) = functions::find(lowering.root(), &name) else { continue };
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
        lowering.builder(exit).op("func.return", &returned, &[], &[]);
        lowering.module.erase(exit);
    }
    for call in CALLS.find(lowering).into_iter().filter(|call| call.text("callee") == entry.symbol()) {
        let builder = lowering.builder(call);
        let callee = call.text("callee").expect("it was found so");
        let plain = builder.call(&callee, &call.operands().collect::<Vec<_>>(), &types);
        let never = builder.constant(0, builder.ty("i1"));
        let results = plain.results().chain(std::iter::repeat(never));
        call.results().zip(results).for_each(|(old, new)| builder.replace_uses(old, new));
        builder.erase(call);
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
    let truth = |value: u8| builder.constant(value, builder.ty("i1"));
    let retained: Vec<Value> = retained.iter().map(address).collect();
    let mut is_owned: Vec<Value> = retained.iter().map(|_| truth(0)).collect();
    // A call or a loop owns only what was allocated within it, so only the results of one op can be one buffer.
    let mut siblings: HashMap<Option<Value>, Vec<(Value, Value)>> = HashMap::new();

    for (buffer, &condition) in buffers.iter().zip(conditions) {
        let here = address(buffer);
        let is_same = |other: Value| builder.compare(CmpiPredicate::Eq, here, other);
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
        builder.op(deallocation.name(), &[*buffer, frees], &[], &[builder.operand_counts(&[1, 1, 0])]);
    }
    deallocation.results().zip(is_owned).for_each(|(old, new)| builder.replace_uses(old, new));
    builder.erase(deallocation);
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

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::lowered;

    #[test]
    fn a_loop_frees_its_temporary_and_not_the_programs_own_buffer() {
        let source = "func.func @f(%n: index, %x: f32) {
              scf.for %i = %n to %n step %n {
                %own = memref.alloc() : memref<f32>
                %temporary = tensor.splat %x : tensor<4xf32>
                %element = tensor.extract %temporary[%i] : tensor<4xf32>
                memref.store %element, %own[] : memref<f32>
              }
              return
            }";
        let lowered = lowered(source, |_| {}).unwrap();
        assert!(lowered.pipeline.contains(PASS.name));
        assert_eq!(["call @malloc", "call @free"].map(|call| lowered.ir.matches(call).count()), [2, 1]);
    }
}
