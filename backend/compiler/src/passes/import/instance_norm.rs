//! Instance normalization, which the converter gets wrong where a size is dynamic. PyTorch exports `GroupNorm` to ONNX so.

use super::torch_ops::{constant, dtype, integer, none};
use crate::ir::{Builder, Op, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "expand-instance-norm",
    reason: "On dynamic sizes, an instance normalization becomes the mean and the variance that define it.",
    predicate: Predicate::ops(&["torch.operator", "torch.aten.instance_norm"]).that(|op| {
        let is_true =
            |flag: Value| flag.definition().is_some_and(|it| it.integer("value").is_some_and(|it| it != 0));
        let uses_own_statistics = match op.text("name") {
            Some(name) => name == "onnx.InstanceNormalization",
            None => op.operands().nth(5).is_some_and(is_true),
        };
        uses_own_statistics && sizes_of(op.operand(0)).iter().any(|size| size == "?")
    }),
    stand_in: None,
    action: Action::Replace(expand),
};

fn sizes_of(tensor: Value) -> Vec<String> {
    let text = tensor.ty().to_string();
    let list = text.split(['[', ']']).nth(1).unwrap_or_default();
    list.split(',').map(str::to_owned).collect()
}

fn expand<'m>(op: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let (input, sizes) = (op.operand(0), sizes_of(op.operand(0)));
    let aten = |name: &str, operands: &[Value<'m>], ty| {
        builder.value(&format!("torch.aten.{name}"), operands, ty, &[])
    };
    // `first`, and then sizes of 1 up to the rank.
    let shaped = |first: &[String], rank: usize| {
        let sizes: Vec<_> = (0..rank).map(|at| first.get(at).map_or("1", String::as_str)).collect();
        builder.ty(&format!("!torch.vtensor<[{}],{}>", sizes.join(","), dtype(input.ty())))
    };
    let (whole, reduced, one) =
        (input.ty(), shaped(&sizes[..2.min(sizes.len())], sizes.len()), integer(1, builder));
    let axes: Vec<_> = (2..sizes.len() as i64).map(|axis| integer(axis, builder)).collect();
    let axes = builder.value("torch.prim.ListConstruct", &axes, builder.ty("!torch.list<int>"), &[]);
    let none = none(builder);
    let mean = |tensor| aten("mean.dim", &[tensor, axes, constant("bool", "true", builder), none], reduced);
    let epsilon = op.operands().nth(7).unwrap_or_else(|| {
        constant(
            "float",
            &format!("{:#X} : f64", op.float("torch.onnx.epsilon").unwrap_or(1e-5).to_bits()),
            builder,
        )
    });

    let centred = aten("sub.Tensor", &[input, mean(input), one], whole);
    let variance =
        aten("add.Scalar", &[mean(aten("mul.Tensor", &[centred, centred], whole)), epsilon, one], reduced);
    let normalized = aten("mul.Tensor", &[centred, aten("rsqrt", &[variance], reduced)], whole);
    let per_channel = |at: usize| {
        let given = Some(op.operand(at)).filter(|it| !dtype(it.ty()).is_empty())?;
        let widen = |tensor, rank| aten("unsqueeze", &[tensor, one], shaped(&sizes_of(given), rank));
        Some((2..sizes.len()).fold(given, widen))
    };
    let scaled = per_channel(1).map_or(normalized, |scale| aten("mul.Tensor", &[normalized, scale], whole));
    per_channel(2).map_or(scaled, |bias| aten("add.Tensor", &[scaled, bias, one], whole))
}
