//! Bounds checks for vector accesses. MLIR's `generate-runtime-verification` has them for memref ops only.

use melior::ir::TypeLike;

use crate::ir::{Builder, CHECK_MARK, CmpiPredicate, Op, TypeExt, Value};
use crate::passes::vectors::{accessed, in_bounds, map_results};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "probe-vector-accesses",
    reason: "MLIR checks no vector access. Each gets loads of its two ends, which it does check, or an assertion.",
    predicate: Predicate::dialects(&["vector", "arm_sme"])
        .that(|op| accessed(op).is_some() || tile_slice(op).is_some()),
    stand_in: None,
    action: Action::Rewrite(|access, builder| _ = probe(access, builder)),
};

/// `None` if the op is no vector access, or one that may rightly reach past the memref.
fn probe(access: Op, builder: Builder) -> Option<()> {
    if let Some((cell, mask)) = tile_slice(access) {
        return check_lanes(&cell, None, mask, builder);
    }
    let (vector, base_at) = accessed(access)?;
    let base = access.operand(base_at);
    let memref = base.ty().shape().filter(|_| base.ty().is_mem_ref())?;
    let rank = memref.sizes?.len();
    let mut cell: Vec<Value> = access.operands().skip(base_at).take(1 + rank).collect();
    let after: Vec<Value> = access.operands().skip(base_at + 1 + rank).collect();
    let (offsets, mask) = match access.name() {
        "vector.load" | "vector.store" => (None, None),
        "vector.maskedload" | "vector.maskedstore" => (None, Some(after[0])),
        // Their offsets count across rows.
        "vector.gather" | "vector.scatter" => (rank == 1).then_some((Some(after[0]), Some(after[1])))?,
        _ => {
            let is_row = map_results(access) == [Some(rank.checked_sub(1)?)];
            let mask = after.get(usize::from(access.name() == "vector.transfer_read")).copied();
            (is_row && in_bounds(access) == [true]).then_some((None, mask))?
        }
    };
    if let Some(mask) = mask {
        return check_lanes(&cell, offsets, mask, builder);
    }
    builder.value("memref.load", &cell, memref.element, &[]);
    if !memref.element.is_vector() && !vector.ty().is_scalable() {
        let lanes = vector.ty().shape()?.sizes?.into_iter().flatten();
        for (index, lanes) in cell[1..].iter_mut().rev().zip(lanes.rev()) {
            *index = builder.binary("arith.addi", *index, builder.constant(lanes - 1, index.ty()));
        }
        builder.value("memref.load", &cell, memref.element, &[]);
    }
    Some(())
}

/// The memref and indices, and the mask, of the load or store of one slice of an SME tile.
fn tile_slice(access: Op) -> Option<(Vec<Value>, Value)> {
    let operands: Vec<Value> = access.operands().collect();
    match (access.name(), &operands[..]) {
        ("arm_sme.load_tile_slice", [base, mask, _, indices @ .., _]) => {
            Some(([&[*base], indices].concat(), *mask))
        }
        ("arm_sme.store_tile_slice", [_, _, mask, cell @ ..]) => Some((cell.to_vec(), *mask)),
        _ => None,
    }
}

/// Asserts that each lane that is on lies within the memref. `cell` is the memref and its indices.
fn check_lanes(cell: &[Value], offsets: Option<Value>, mask: Value, builder: Builder) -> Option<()> {
    let (&[base, .., start], 1) = (cell, mask.ty().shape()?.sizes?.len()) else { return None };
    let indices = mask.ty().with_element(start.ty());
    let offsets = match offsets {
        Some(offsets) if offsets.ty() == indices => offsets,
        Some(offsets) => builder.cast("arith.index_cast", offsets, indices),
        None => builder.value("vector.step", &[], indices, &[]),
    };
    let [starts, lengths] = [start, builder.dim(base, cell.len() - 2)]
        .map(|scalar| builder.cast("vector.broadcast", scalar, indices));
    let positions = builder.binary("arith.addi", starts, offsets);
    let mut is_within = builder.compare(CmpiPredicate::Ult, positions, lengths);
    for (at, &outer) in cell[1..cell.len() - 1].iter().enumerate() {
        let exists = builder.compare(CmpiPredicate::Ult, outer, builder.dim(base, at));
        is_within =
            builder.binary("arith.andi", is_within, builder.cast("vector.broadcast", exists, mask.ty()));
    }
    let is_fine =
        builder.value("arith.select", &[mask, is_within, builder.constant(1, mask.ty())], mask.ty(), &[]);
    let holds = builder.value(
        "vector.reduction",
        &[is_fine],
        mask.ty().scalar(),
        &[("kind", builder.attribute("#vector.kind<and>"))],
    );
    builder.assert(holds, &format!("{CHECK_MARK}out-of-bounds access by a lane that is not masked off"));
    Some(())
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::{assert_holds, rewritten};

    #[test]
    fn a_load_is_probed_at_both_ends() {
        let source = "func.func @f(%m: memref<?xf32>, %i: index) -> vector<4xf32> {
              %r = vector.load %m[%i] : memref<?xf32>, vector<4xf32>
              return %r : vector<4xf32>
            }";
        assert_holds(&rewritten(&PASS, source), &["memref.load", "constant 3", "memref.load", "vector.load"]);
    }
}
