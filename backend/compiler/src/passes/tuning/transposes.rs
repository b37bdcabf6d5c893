//! Lets a large contraction read a tensor in place of its transposed or broadcast copy.
//!
//! PyTorch transposes the weights of every linear layer, and that copy takes ten times as long as the scheduled product.
//! `linalg-fuse-elementwise-ops` would also move arithmetic into the contraction, and repeat it for every row.

use melior::ir::TypeLike;

use super::nest::Nest;
use crate::ir::{Builder, LinearIndex, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, OpIndex, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "fuse-transposes",
    reason: "A large contraction packs its inputs anyway, so it reads the original of a transposed or broadcast tensor.",
    predicate: Predicate::search(candidates).that(|op| fusion(op).is_some()),
    stand_in: None,
    action: Action::Rewrite(fuse),
};

/// A contraction's new operands and their indices, and the copies that it no longer needs.
struct Fusion<'m> {
    operands: Vec<Value<'m>>,
    maps: Vec<Vec<LinearIndex>>,
    copies: Vec<Op<'m>>,
}

/// The original is read later than the source reads it. So there are none if a tensor may live in memory that the program
/// writes or frees meanwhile, which bufferization does not see.
fn candidates<'m>(index: &OpIndex<'m>) -> Vec<Op<'m>> {
    let exposes_memory = |name: &str| {
        name.starts_with("ml_program.")
            || name.starts_with("bufferization.") && name != "bufferization.alloc_tensor"
    };
    if index.named(exposes_memory).is_empty() {
        index.named(|name| name.starts_with("linalg."))
    } else {
        Vec::new()
    }
}

fn fusion(op: Op) -> Option<Fusion> {
    let nest = Nest::of(op).filter(|nest| op.results().count() == 1 && nest.is_large_contraction())?;
    let mut fusion =
        Fusion { operands: op.operands().collect(), maps: op.linear_maps()?, copies: Vec::new() };
    for at in nest.inputs().iter().map(|input| input.position) {
        while let Some((copy, indices)) = original(fusion.operands[at], &fusion.maps[at]) {
            (fusion.operands[at], fusion.maps[at]) = (copy.operand(0), indices);
            fusion.copies.push(copy);
        }
    }
    let has_size = |at| fusion.maps.iter().flatten().any(|index| index.as_loop() == Some(at));
    (!fusion.copies.is_empty() && (0..op.reduction_loops().len()).all(has_size)).then_some(fusion)
}

/// The op that makes `tensor` for one user by copying, and where its input has the element at `indices`.
fn original<'m>(tensor: Value<'m>, indices: &[LinearIndex]) -> Option<(Op<'m>, Vec<LinearIndex>)> {
    let copy = tensor.definition().filter(|_| tensor.uses().len() == 1)?;
    let [read, written] = <[_; 2]>::try_from(copy.linear_maps()?).ok()?;
    let is_static =
        |it: Value| it.ty().is_ranked_tensor() && !it.ty().is_sparse() && !it.ty().sizes().contains(&None);
    let only_copies = matches!(&copy.children()[..], [end] if end.operands().eq([copy.arguments()[0]]));
    (only_copies && copy.operands().all(is_static) && written.len() == copy.reduction_loops().len())
        .then_some(())?;
    let of_loop = |at| Some(indices[written.iter().position(|it| it.as_loop() == Some(at))?].clone());
    let loops: Vec<_> = (0..written.len()).map(of_loop).collect::<Option<_>>()?;
    let compose = |index: &LinearIndex| match index.as_loop() {
        Some(at) => Some(loops[at].clone()),
        None => (index.loop_count() == 0)
            .then_some(LinearIndex { factors: vec![0; indices.first()?.factors.len()], ..*index }),
    };
    Some((copy, read.iter().map(compose).collect::<Option<_>>()?))
}

fn fuse<'m>(op: Op<'m>, builder: Builder<'m>) {
    let Some(Fusion { operands, maps, copies }) = fusion(op) else { return };
    let fused = builder.generic(&operands, &maps, &op.reduction_loops(), |inside, elements| {
        inside.inline_region(op, 0, &elements)
    });
    builder.replace(op, fused);
    copies.into_iter().for_each(|copy| builder.erase(copy));
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_ignores, rewritten};

    #[test]
    fn a_large_product_reads_the_weights_as_they_are() {
        let source = "func.func @f(%x: tensor<64x50xf32>, %w: tensor<70x50xf32>, %y: tensor<64x70xf32>) -> tensor<64x70xf32> {
              %empty = tensor.empty() : tensor<50x70xf32>
              %t = linalg.transpose ins(%w : tensor<70x50xf32>) outs(%empty : tensor<50x70xf32>) permutation = [1, 0]
              %r = linalg.matmul ins(%x, %t : tensor<64x50xf32>, tensor<50x70xf32>) outs(%y : tensor<64x70xf32>) -> tensor<64x70xf32>
              return %r : tensor<64x70xf32>
            }";
        let ir = rewritten(&PASS, source);
        assert!(ir.contains("(d0, d1, d2) -> (d1, d2)") && !ir.contains("linalg.transpose"), "{ir}");
        assert_ignores(&PASS, &source.replace("64x", "2x"));
        assert_ignores(
            &PASS,
            &source.replace("%r =", "bufferization.dealloc_tensor %w : tensor<70x50xf32> %r ="),
        );
    }
}
