//! MLIR lowers the transfer of an SME tile only if it is in bounds, though it takes a mask.

use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::vectors::{accessed, map_results, tile_memref};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "mask-tile-transfers",
    reason: "MLIR moves a tile only within bounds, so the lanes past the memref's ends are masked off.",
    predicate: Predicate::ops(&["vector.transfer_read", "vector.transfer_write"])
        .that(|it| parts(it).is_some()),
    stand_in: None,
    action: Action::Rewrite(mask),
};

struct Parts<'m> {
    memref: Value<'m>,
    /// The memref's dimensions that the tile spans, in ascending order, as a mask has them.
    dimensions: [usize; 2],
    is_transposed: bool,
    /// All of the transfer's but its mask.
    operands: Vec<Value<'m>>,
    /// The `vector.create_mask` that it has already.
    mask: Option<Op<'m>>,
}

fn parts(transfer: Op) -> Option<Parts> {
    let memref = tile_memref(transfer)?;
    transfer.attribute("in_bounds").filter(|flags| flags.to_string().contains("false"))?;
    let [Some(rows), Some(columns)] = map_results(transfer)[..] else { return None };
    let mut operands: Vec<Value> = transfer.operands().collect();
    // Besides the memref and its indices, a read has its padding and a write its vector.
    let mask = match operands.drain(memref.ty().shape()?.sizes?.len() + 2..).next() {
        Some(mask) => Some(mask.definition().filter(|op| op.name() == "vector.create_mask")?),
        None => None,
    };
    let dimensions = [rows.min(columns), rows.max(columns)];
    Some(Parts { memref, dimensions, is_transposed: rows > columns, operands, mask })
}

fn mask<'m>(transfer: Op<'m>, builder: Builder<'m>) {
    let Parts { memref, dimensions, is_transposed, mut operands, mask } =
        parts(transfer).expect("it was found so");
    let (tile, memref_at) = accessed(transfer).expect("it is a transfer");
    let extents = [0, 1].map(|at| {
        let size = builder.dim(memref, dimensions[at]);
        let left = builder.binary("arith.subi", size, operands[memref_at + 1 + dimensions[at]]);
        mask.map_or(left, |mask| builder.binary("arith.minsi", left, mask.operand(at)))
    });
    let mut lanes = tile.ty().lanes();
    if is_transposed {
        lanes.reverse();
    }
    let rank = operands.len() - 2;
    operands.push(builder.value("vector.create_mask", &extents, builder.ty("i1").vector_of(&lanes), &[]));
    let attributes = [
        ("permutation_map", transfer.attribute("permutation_map").expect("every transfer has one")),
        ("in_bounds", builder.attribute("[true, true]")),
        builder.operand_counts(&if memref_at == 0 { [1, rank, 1, 1] } else { [1, 1, rank, 1] }),
    ];
    if memref_at == 0 {
        builder.replace(transfer, builder.value(transfer.name(), &operands, tile.ty(), &attributes));
    } else {
        builder.op(transfer.name(), &operands, &[], &attributes);
        builder.erase(transfer);
    }
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn the_mask_of_a_transposed_tile_has_the_memrefs_order() {
        let source = "func.func @f(%t: vector<[4]x[8]xf32>, %m: memref<?x?xf32>, %i: index) {
              vector.transfer_write %t, %m[%i, %i] {permutation_map = affine_map<(i, j) -> (j, i)>}
                : vector<[4]x[8]xf32>, memref<?x?xf32>
              return
            }";
        assert_rewrites(
            &PASS,
            source,
            &["vector.create_mask", "vector<[8]x[4]xi1>", "in_bounds = [true, true]"],
        );
    }
}
