//! The converter sums `bf16` and `f16` in their own type, where PyTorch sums in `f32`, and mostly takes `ui8` for signed.

use super::torch_ops::{dtype, integer, none};
use crate::ir::{Builder, Op, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "widen-torch-ops",
    reason: "Sums of small floats are computed in f32, and unsigned bytes as wider integers.",
    predicate: Predicate::dialects(&["torch"]).that(|op| widening(op).is_some()),
    stand_in: None,
    action: Action::Rewrite(widen),
};

/// The last operand of these is the dtype to compute in, if any.
const SUMS_WITH_DTYPE: [&str; 10] = [
    "sum",
    "sum.dim_IntList",
    "mean",
    "mean.dim",
    "cumsum",
    "cumprod",
    "prod",
    "softmax.int",
    "log_softmax.int",
    "linalg_vector_norm",
];
/// How the names of the other ops start that sum.
const SUMS: [&str; 11] = [
    "avg_pool",
    "adaptive_avg_pool",
    "_adaptive_avg_pool",
    "var",
    "std",
    "_softmax",
    "_log_softmax",
    "layer_norm",
    "native_layer_norm",
    "group_norm",
    "native_group_norm",
];
/// How the names of the ops start that convert to the dtype of their result.
const CASTS: [&str; 3] = ["to.", "_to_copy", "type_as"];
/// What the names of the ops hold that ask about a tensor and read none of its numbers.
const QUERIES: [&str; 7] = ["_assert", "_like", "new_", "numel", "size", "stride", "view.dtype"];
/// With their numbers in PyTorch.
const DTYPES: [(&str, u8); 5] = [("ui8", 0), ("si32", 3), ("f16", 5), ("f32", 6), ("bf16", 15)];

pub(super) fn is_cast(op: Op) -> bool {
    op.name() == "torch.prims.convert_element_type"
        || op
            .name()
            .strip_prefix("torch.aten.")
            .is_some_and(|name| CASTS.iter().any(|start| name.starts_with(start)))
}

/// The dtype of the operands to convert, and the one to compute in.
fn widening(op: Op) -> Option<(String, &'static str)> {
    let (first, result) = (dtype(op.operands().next()?.ty()), dtype(op.results().next()?.ty()));
    if is_cast(op) {
        return (first.contains('f') && result == "ui8").then_some((first, "si32"));
    }
    let name = op.name().strip_prefix("torch.aten.")?;
    let sums = SUMS_WITH_DTYPE.contains(&name) || SUMS.iter().any(|start| name.starts_with(start));
    let reads_bytes =
        op.operands().any(|it| dtype(it.ty()) == "ui8") && !QUERIES.iter().any(|it| name.contains(it));
    match &*first {
        "f16" | "bf16" if sums && result == first => Some((first, "f32")),
        // Quantized types say their sign themselves.
        _ if reads_bytes && !result.contains("!torch.q") && !name.contains("quantize") => {
            Some(("ui8".to_owned(), "si32"))
        }
        _ => None,
    }
}

fn widen<'m>(op: Op<'m>, builder: Builder<'m>) {
    let (narrow, wide) = widening(op).expect("it was found so");
    let with_dtype = |tensor: Value, name: &str| {
        let text = tensor.ty().to_string();
        builder.ty(&format!("{},{name}>", text.rsplit_once(',').expect("it is a tensor").0))
    };
    let convert = |tensor: Value<'m>, name: &str, builder: Builder<'m>| {
        let number = DTYPES.iter().find(|(known, _)| *known == name).expect("the table has it").1;
        let number = integer(number.into(), builder);
        builder.value("torch.prims.convert_element_type", &[tensor, number], with_dtype(tensor, name), &[])
    };
    for (at, operand) in op.operands().enumerate().filter(|(_, it)| dtype(it.ty()) == narrow) {
        op.set_operand(at, convert(operand, wide, builder));
    }
    let has_dtype = SUMS_WITH_DTYPE.iter().any(|name| op.name().strip_prefix("torch.aten.") == Some(name));
    if has_dtype && dtype(op.result().ty()) == narrow {
        op.set_operand(op.operands().count() - 1, none(builder));
    }
    for result in op.results().filter(|it| dtype(it.ty()) == narrow) {
        result.retype(with_dtype(result, wide), |result| convert(result, &narrow, builder.after(op)));
    }
}
