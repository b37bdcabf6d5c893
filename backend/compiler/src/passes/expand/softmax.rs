//! `linalg.softmax`, which no stock pass lowers.

use melior::ir::TypeLike;

use super::script;
use crate::failure::Failure;
use crate::ir::{Builder, Op, TypeExt};
use crate::passes::{Action, InternalPass, Lowering, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "decompose-softmax",
    reason: "linalg.softmax has no loops of its own. `transform.structured.decompose_interface` turns it into \
             generic ops.",
    predicate: Predicate::ops(&["linalg.softmax"]),
    stand_in: None,
    action: Action::Module(decompose),
};

fn decompose(lowering: &mut Lowering) -> Result<(), Failure> {
    let on_memrefs = PASS.predicate.that(|op| op.operand(0).ty().is_mem_ref());
    on_memrefs.find(lowering).into_iter().for_each(|op| expand(op, lowering.builder(op)));
    script::apply(lowering, include_str!("softmax.mlir"))
}

/// The transform works only on tensors. These loops compute what it would.
fn expand<'m>(op: Op<'m>, builder: Builder<'m>) {
    let (input, output, dimension) =
        (op.operand(0), op.operand(1), op.integer("dimension").unwrap_or(0) as usize);
    let (ty, mut rows) = (
        input.ty().element(),
        (0..input.ty().sizes().len()).map(|at| builder.dim(input, at)).collect::<Vec<_>>(),
    );
    let range = [builder.index(0), rows.remove(dimension)];
    builder.for_each_index(&rows, &[], &|inside, row, _| {
        let at = |index| [&row[..dimension], &[index], &row[dimension..]].concat();
        let load = |index, inside: Builder<'m>| {
            inside.value("memref.load", &[&[input], &at(index)[..]].concat(), ty, &[])
        };
        let greatest = inside.for_range(range, &[inside.float(f64::NAN, ty)], |inside, index, greatest| {
            vec![inside.binary("arith.maxnumf", load(index, inside), greatest[0])]
        });
        let weight = |index, inside: Builder<'m>| {
            inside.cast("math.exp", inside.minus(load(index, inside), greatest[0]), ty)
        };
        let sum = inside.for_range(range, &[inside.float(0.0, ty)], |inside, index, sum| {
            vec![inside.plus(weight(index, inside), sum[0])]
        });
        inside.for_range(range, &[], |inside, index, _| {
            let share = inside.arithmetic("div", weight(index, inside), sum[0]);
            inside.op("memref.store", &[&[share, output], &at(index)[..]].concat(), &[], &[]);
            Vec::new()
        })
    });
    builder.erase(op);
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn it_becomes_a_maximum_exponentials_and_a_quotient() {
        let source = "func.func @f(%t: tensor<2x4xf32>) -> tensor<2x4xf32> {
              %r = linalg.softmax dimension(1) ins(%t : tensor<2x4xf32>) outs(%t : tensor<2x4xf32>)
                -> tensor<2x4xf32>
              return %r : tensor<2x4xf32>
            }";
        assert_rewrites(&PASS, source, &["arith.maxnumf", "math.exp", "arith.divf"]);
    }
}
