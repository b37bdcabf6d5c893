//! `convert-vector-to-llvm` takes `index` to have 64 bits, whatever the module says. `cpp/vectors.cpp` runs its patterns
//! for 32.
//!
//! Upstream: <https://github.com/llvm/llvm-project/pull/206380>

use std::collections::HashMap;

use melior::ir::TypeLike;
use mlirplay_api::pipeline::Pass;

use super::index_width::is_32_bit;
use super::resize::{is_alike, resize};
use crate::failure::Failure;
use crate::ir::{Op, Type, TypeExt, VectorOptions};
use crate::passes::{Action, InternalPass, Lowering, Predicate, Substitute};

pub static PASS: InternalPass = InternalPass {
    name: "convert-vector-to-llvm-32",
    reason: "Vector ops become LLVM's, as in convert-vector-to-llvm, which knows only a 64-bit `index`.",
    predicate: Predicate::dialects(&["vector"]).only_if(is_32_bit),
    stand_in: Some(STOCK_PASS),
    action: Action::Module(|lowering| convert(&PASS.as_written(), lowering)),
};

const STOCK_PASS: &str = "convert-vector-to-llvm";

/// Runs this pass in the place of the stock one, with that pass's options.
pub const SUBSTITUTE: Substitute = Substitute {
    replaces: |pass, lowering| pass.name == STOCK_PASS && is_32_bit(lowering),
    run: |pass, _, lowering| {
        lowering.list(Pass { name: PASS.name.to_owned(), ..pass.clone() });
        lowering
            .run_internal(PASS.name, PASS.reason, Some(pass.to_string()), |lowering| convert(pass, lowering))
    },
};

/// The pass under the name that it has on every target.
pub fn for_any_target(pass: &Pass) -> Pass {
    let name = if pass.name == PASS.name { STOCK_PASS } else { &pass.name };
    Pass { name: name.to_owned(), ..pass.clone() }
}

/// The options that enable another processor's dialects have nothing to act on here.
fn convert(pass: &Pass, lowering: &mut Lowering) -> Result<(), Failure> {
    let options = VectorOptions {
        reassociates_reductions: pass.flag("reassociate-fp-reductions").unwrap_or(false),
        forces_32_bit_indices: pass.flag("force-32bit-vector-indices").unwrap_or(true),
        uses_vector_alignment: pass.flag("use-vector-alignment").unwrap_or(false),
        contract_lowering: pass.option("vector-contract-lowering").unwrap_or("dot"),
        // The option and the enumeration behind it are spelled differently.
        transpose_lowering: &pass
            .option("vector-transpose-lowering")
            .unwrap_or("eltwise")
            .replace("shuffle", "shuffle_"),
    };
    lowering.report.require(lowering.module.convert_vectors_32(&options), "converting vector ops failed")?;
    resize_operands(lowering);
    Ok(())
}

/// Gives the operands of calls and of descriptors the widths that these expect.
fn resize_operands(lowering: &Lowering) {
    let declared = lowering.root().children().into_iter().filter(|op| op.name() == "llvm.func");
    let parameters =
        |function: Op| Some((function.symbol()?, function.type_attribute("function_type")?.signature().0));
    let signatures: HashMap<_, _> = declared.filter_map(parameters).collect();
    for op in lowering.root().descendants() {
        let expected = match op.name() {
            "llvm.call" => op.text("callee").and_then(|callee| signatures.get(&callee).cloned()),
            "llvm.insertvalue" => {
                descriptor_number(op.operand(0).ty()).map(|number| vec![op.operand(0).ty(), number])
            }
            _ => None,
        };
        for (at, (operand, ty)) in op.operands().zip(expected.unwrap_or_default()).enumerate() {
            if is_alike(operand.ty(), ty) {
                op.set_operand(at, resize(operand, ty, lowering.builder(op)));
            }
        }
    }
}

/// The type of a descriptor's offset, and so of its sizes and strides.
fn descriptor_number(ty: Type) -> Option<Type> {
    match ty.struct_members()?[..] {
        [allocated, aligned, offset, ..] if allocated == aligned && aligned.is_llvm_pointer_type() => {
            Some(offset)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use mlirplay_targets::Target;

    use super::PASS;
    use crate::testing::assert_rewrites_on;

    #[test]
    fn an_index_becomes_an_i32() {
        let source = "func.func @f(%m: memref<4xf32>, %i: index) -> vector<4xf32> {
              %r = vector.load %m[%i] : memref<4xf32>, vector<4xf32>
              return %r : vector<4xf32>
            }";
        assert_rewrites_on(Target::Wasm32, &PASS, source, &["index to i32", "llvm.load"]);
    }
}
