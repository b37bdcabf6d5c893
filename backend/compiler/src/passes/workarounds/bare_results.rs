//! With bare pointers, a function returns its result's `allocated` pointer, where the data need not start.
//!
//! Upstream: no report is known. The fault is in or near
//! <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/mlir/lib/Conversion/FuncToLLVM/FuncToLLVM.cpp>

use melior::ir::TypeLike;
use mlirplay_api::pipeline::Pass;

use crate::ir::{Op, Value};
use crate::passes::{Action, InternalPass, OpIndex, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "return-aligned-pointer",
    reason: "For a bare result MLIR returns `allocated`, where the data of a global or of an aligned allocation \
             is not. The function returns `aligned` instead.",
    predicate: Predicate::search(returned_pointers),
    stand_in: None,
    action: Action::Rewrite(|field, builder| field.set_attribute("position", builder.i64_array([1]))),
};

pub fn makes_pointers_bare(pass: &Pass) -> bool {
    pass.flag("use-bare-ptr-memref-call-conv") == Some(true)
}

/// The ops that take a bare result out of its descriptor. Without the safeguards, only those of the entry, whose
/// result could not be shown otherwise. A caller then gets what it would at home.
fn returned_pointers<'m>(index: &OpIndex<'m>) -> Vec<Op<'m>> {
    let (lowering, mut exits) = (index.lowering, index.named(|name| name == "llvm.return"));
    if !lowering.has_safeguards {
        let entry = lowering.entry_op().filter(|_| lowering.job.caller.is_none());
        exits.retain(|exit| exit.parent() == entry);
    }
    let mut fields = Vec::new();
    for exit in exits {
        let mut returned: Vec<Value> = exit.operands().collect();
        while let Some(value) = returned.pop() {
            // What the conversion made has the place of the return. Anything else is the program's own.
            match value.definition().filter(|op| op.location() == exit.location()) {
                Some(packing) if packing.name() == "llvm.insertvalue" => returned.extend(packing.operands()),
                Some(field) if field.name() == "llvm.extractvalue" && value.ty().is_llvm_pointer_type() => {
                    fields.push(field);
                }
                _ => {}
            }
        }
    }
    fields
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_holds, lowered};

    #[test]
    fn the_entry_returns_the_second_field_of_the_descriptor() {
        let source = "memref.global @g : memref<2xf32>
            func.func @f() -> memref<2xf32> { %r = memref.get_global @g : memref<2xf32>  return %r : memref<2xf32> }";
        let lowered = lowered(source, |options| options.bare_pointers = true).unwrap();
        assert!(lowered.pipeline.contains(PASS.name));
        let lines: Vec<_> = lowered.ir.lines().collect();
        let exit = lines.iter().position(|line| line.contains("llvm.return")).unwrap();
        assert_holds(lines[exit - 1], &["llvm.extractvalue", "[1]"]);
    }
}
