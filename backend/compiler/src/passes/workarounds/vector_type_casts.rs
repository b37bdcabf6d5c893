//! `vector.type_cast` only reinterprets a pointer, although LLVM pads and aligns a vector's rows and a memref does not.
//!
//! Upstream: no report is known. The fault is in or near
//! <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/mlir/lib/Conversion/VectorToLLVM/ConvertVectorToLLVM.cpp>

use melior::ir::TypeLike;

use super::padded_elements::padded_bits;
use crate::failure::Failure;
use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::vectors::rank;
use crate::passes::{Action, InternalPass, Lowering, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "expand-vector-type-casts",
    reason: "A vector is padded and aligned unlike the memref that vector.type_cast takes it from, so the memref \
             itself is accessed.",
    predicate: Predicate::ops(&["vector.type_cast"])
        .that(|cast| cast.operand(0).ty().shape().is_some_and(|source| !source.element.is_vector())),
    stand_in: None,
    action: Action::Module(uncast_all),
};

fn uncast_all(lowering: &mut Lowering) -> Result<(), Failure> {
    for cast in PASS.predicate.find(lowering) {
        for (user, at) in cast.result().uses() {
            if matches!((user.name(), at), ("memref.load", 0) | ("memref.store", 1)) {
                access_source(user, at, cast.operand(0), lowering.builder(user));
            } else if !is_laid_out_alike(cast) {
                let (from, to) = (cast.operand(0).ty(), cast.result().ty());
                let message = format!("{from} and {to} do not have the same padding in memory");
                let help = "Only memref.load and memref.store can use this vector.type_cast.".to_owned();
                return Err(Failure::unsupported(lowering.report.error_at(user, message).with_help(help)));
            }
        }
    }
    Ok(())
}

/// Replaces a load or store of the cast, which is operand `at`, with a vector access of `source`.
fn access_source(access: Op, at: usize, source: Value, builder: Builder) {
    let rank = rank(source);
    let mut operands: Vec<Value> = access.operands().collect();
    operands[at] = source;
    operands.resize(at + 1 + rank, builder.constant(0, builder.ty("index")));
    match access.results().next() {
        Some(loaded) => builder.replace(access, builder.value("vector.load", &operands, loaded.ty(), &[])),
        None => {
            builder.op("vector.store", &operands, &[], &[]);
            builder.erase(access);
        }
    }
}

/// LLVM pads each row of a vector to a power of two.
fn is_laid_out_alike(cast: Op) -> bool {
    let source = cast.operand(0).ty();
    let sizes = source.shape().and_then(|shape| shape.sizes).unwrap_or_default();
    let has_padded_rows = matches!(sizes[..], [.., _, Some(row)] if !row.is_power_of_two());
    padded_bits(source).is_none() && !has_padded_rows
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_holds, rewritten};

    #[test]
    fn the_memref_itself_is_loaded() {
        let source = "func.func @f(%m: memref<2x3xf32>) -> vector<2x3xf32> {
              %cast = vector.type_cast %m : memref<2x3xf32> to memref<vector<2x3xf32>>
              %r = memref.load %cast[] : memref<vector<2x3xf32>>
              return %r : vector<2x3xf32>
            }";
        assert_holds(&rewritten(&PASS, source), &["vector.load %arg0[%c0, %c0]"]);
    }
}
