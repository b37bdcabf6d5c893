//! `arm-sme-vector-legalization` reads a `vector<[4]x1xT>` without its mask and past the memref's end, and crashes if
//! `T` is wider than 32 bits.
//!
//! Upstream: <https://github.com/llvm/llvm-project/pull/139706>, as <https://github.com/iree-org/iree/issues/21714> found

use melior::ir::TypeLike;

use crate::ir::{Builder, CmpiPredicate, Op, TypeExt, Value};
use crate::passes::vectors::{in_bounds, map_results, permutation_map, rank};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "read-columns-as-vectors",
    reason: "MLIR would read a scalable column without its mask and bounds, so it is read as a vector of one dimension.",
    predicate: Predicate::ops(&["vector.transfer_read"]).that(|read| dimensions(read).is_some()),
    stand_in: None,
    action: Action::Replace(read_flat),
};

/// The memref's dimensions that the column runs along and across. `None` where the read broadcasts.
fn dimensions(read: Op) -> Option<[Option<usize>; 2]> {
    let (vector, base) = (read.result().ty(), read.operand(0).ty());
    let [along, across] = vector.lanes()[..] else { return None };
    let is_column = along.is_scalable && !across.is_scalable && across.count == 1;
    if !is_column || !base.is_mem_ref() || base.element() != vector.element() {
        return None;
    }
    map_results(read).try_into().ok()
}

fn read_flat<'m>(read: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let [along, across] = dimensions(read).expect("it was found so");
    let (column, base) = (read.result().ty(), read.operand(0));
    let rank = rank(base);
    let flat = column.element().vector_of(&column.lanes()[..1]);
    let flags = flat.with_element(builder.ty("i1"));
    let in_bounds = in_bounds(read);

    let mut operands: Vec<Value> = read.operands().collect();
    if along.is_none() {
        // Every lane has the same element, and the mask is for that one alone.
        let attributes = [
            permutation_map(rank, [across], builder),
            ("in_bounds", builder.attribute(&format!("[{}]", in_bounds[1]))),
            builder.operand_counts(&[1, rank, 1, operands.len() - rank - 2]),
        ];
        let single = column.element().vector_of(&column.lanes()[1..]);
        let single = builder.value("vector.transfer_read", &operands, single, &attributes);
        let element = builder.extract_lane(single, builder.constant(0, builder.ty("index")));
        return builder.cast("vector.shape_cast", builder.cast("vector.broadcast", element, flat), column);
    }
    let mut mask =
        operands.drain(rank + 2..).next().map(|mask| builder.cast("vector.shape_cast", mask, flags));
    if let Some(across) = across.filter(|_| !in_bounds[1]) {
        let exists = builder.compare(CmpiPredicate::Slt, operands[1 + across], builder.dim(base, across));
        let exists = builder.cast("vector.broadcast", exists, flags);
        mask = Some(mask.map_or(exists, |mask| builder.binary("arith.andi", mask, exists)));
    }
    operands.extend(mask);
    let attributes = [
        permutation_map(rank, [along], builder),
        ("in_bounds", builder.attribute(&format!("[{}]", in_bounds[0]))),
        builder.operand_counts(&[1, rank, 1, mask.iter().len()]),
    ];
    builder.cast(
        "vector.shape_cast",
        builder.value("vector.transfer_read", &operands, flat, &attributes),
        column,
    )
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn a_column_that_may_not_exist_is_masked_off() {
        let source = "func.func @f(%m: memref<?x?xf64>, %i: index, %pad: f64) -> vector<[2]x1xf64> {
              %r = vector.transfer_read %m[%i, %i], %pad : memref<?x?xf64>, vector<[2]x1xf64>
              return %r : vector<[2]x1xf64>
            }";
        let fragments = [
            "(d0, d1) -> (d0)",
            "memref.dim",
            "vector.transfer_read",
            "vector<[2]xf64>",
            "vector.shape_cast",
        ];
        assert_rewrites(&PASS, source, &fragments);
    }
}
