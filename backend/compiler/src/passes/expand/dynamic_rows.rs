//! `vector.extract` and `vector.insert` at a row that is not constant. LLVM has rows as members of an array, whose
//! position must be.

use crate::ir::{Builder, CmpiPredicate, DYNAMIC, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "select-dynamic-rows",
    reason: "Only the last dimension of a vector takes a position that is not constant, so a row is selected among all.",
    predicate: Predicate::ops(&["vector.extract", "vector.insert"]).that(has_dynamic_row),
    stand_in: None,
    action: Action::Replace(select),
};

fn whole(op: Op) -> Value {
    op.operand(usize::from(op.name() == "vector.insert"))
}

fn has_dynamic_row(op: Op) -> bool {
    let lanes = whole(op).ty().lanes();
    let rows = &lanes[..lanes.len().saturating_sub(1)];
    rows.iter().all(|row| !row.is_scalable)
        && op.integers("static_position").iter().take(rows.len()).any(|&it| it == DYNAMIC)
}

fn select<'m>(op: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let (vector, inserted) = (whole(op), (op.name() == "vector.insert").then(|| op.operand(0)));
    let mut dynamic = op.operands().skip(1 + inserted.iter().len());
    let index = |fixed| {
        if fixed == DYNAMIC {
            dynamic.next().expect("the verifier has counted them")
        } else {
            builder.index(fixed)
        }
    };
    let position: Vec<_> = op.integers("static_position").into_iter().map(index).collect();
    access(vector, &position, inserted, builder)
}

/// The part at `position`, or the vector with `inserted` there.
fn access<'m>(
    vector: Value<'m>,
    position: &[Value<'m>],
    inserted: Option<Value<'m>>,
    builder: Builder<'m>,
) -> Value<'m> {
    let lanes = vector.ty().lanes();
    let (index, inner) = match (position.split_first(), inserted) {
        (None, _) => return inserted.unwrap_or(vector),
        (Some((&lane, _)), None) if lanes.len() == 1 => return builder.extract_lane(vector, lane),
        (Some((&lane, _)), Some(part)) if lanes.len() == 1 => return builder.insert_lane(part, vector, lane),
        (Some((&index, inner)), _) => (index, inner),
    };
    let at = |row: u64| [("static_position", builder.i64_array([row as i64]))];
    let row_type = vector.ty().element().vector_of(&lanes[1..]);
    let rows: Vec<_> = (0..lanes[0].count)
        .map(|row| (row, builder.value("vector.extract", &[vector], row_type, &at(row))))
        .collect();
    let choose = |row: u64, chosen, other| {
        builder.select(builder.compare(CmpiPredicate::Eq, index, builder.index(row)), chosen, other)
    };
    let selected = rows[1..].iter().fold(rows[0].1, |other, &(row, value)| choose(row, value, other));
    let accessed = access(selected, inner, inserted, builder);
    let put_back = |vector, &(row, old)| {
        builder.value("vector.insert", &[choose(row, accessed, old), vector], Value::ty(vector), &at(row))
    };
    if inserted.is_some() { rows.iter().fold(vector, put_back) } else { accessed }
}
