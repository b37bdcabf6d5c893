//! Torch ops that the converter has no lowering for, or a wrong one, said with others.

use crate::ir::{Builder, Op, Type, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "respell-torch-ops",
    reason: "A few ops that PyTorch exports become others that the converter gets right.",
    predicate: Predicate::ops(&["torch.operator", "torch.aten.fmod.Tensor", "torch.aten.roll"]).that(|op| {
        match op.text("name") {
            Some(name) => {
                OPERATORS.contains(&&*name)
                    && (name != OPERATORS[0] || op.results().skip(1).all(|it| it.uses().is_empty()))
            }
            None if op.name() == "torch.aten.roll" => {
                list(op.operand(1)).is_some() && list(op.operand(2)).is_some()
            }
            None => op
                .operands()
                .all(|it| dtype(it.ty()) == dtype(op.result().ty()) && dtype(it.ty()).contains('f')),
        }
    }),
    stand_in: None,
    action: Action::Rewrite(respell),
};

const OPERATORS: [&str; 3] =
    ["torch.aten._native_batch_norm_legit_no_training", "torch.aten.squeeze.dims", "torch.aten.sort.stable"];

/// The `f32` of `!torch.vtensor<[2,3],f32>`. Empty for what is no tensor.
pub fn dtype(ty: Type) -> String {
    ty.to_string()
        .strip_prefix("!torch.vtensor<")
        .and_then(|it| it.rsplit_once(','))
        .map_or(String::new(), |it| it.1.replace('>', ""))
}

/// `kind` is `int`, `float` or `bool`, and `value` an attribute's text.
pub fn constant<'m>(kind: &str, value: &str, builder: Builder<'m>) -> Value<'m> {
    let (name, ty) = (format!("torch.constant.{kind}"), builder.ty(&format!("!torch.{kind}")));
    builder.value(&name, &[], ty, &[("value", builder.attribute(value))])
}

pub fn integer(number: i64, builder: Builder) -> Value {
    constant("int", &format!("{number} : i64"), builder)
}

pub fn none(builder: Builder) -> Value {
    builder.value("torch.constant.none", &[], builder.ty("!torch.none"), &[])
}

fn list(value: Value) -> Option<Vec<Value>> {
    Some(value.definition().filter(|it| it.name() == "torch.prim.ListConstruct")?.operands().collect())
}

/// The converter does not roll at all by more than the size.
fn reduce_shifts<'m>(roll: Op<'m>, builder: Builder<'m>) {
    let (tensor, int) = (roll.operand(0), builder.ty("!torch.int"));
    let (shifts, axes) =
        (list(roll.operand(1)).unwrap_or_default(), list(roll.operand(2)).unwrap_or_default());
    let reduce = |(at, shift): (usize, Value<'m>)| {
        let size = match axes.get(at) {
            Some(&axis) => builder.value("torch.aten.size.int", &[tensor, axis], int, &[]),
            None => builder.value("torch.aten.numel", &[tensor], int, &[]),
        };
        let size = builder.value("torch.prim.max.int", &[size, integer(1, builder)], int, &[]);
        builder.value("torch.aten.remainder.int", &[shift, size], int, &[])
    };
    let shifts: Vec<_> = shifts.into_iter().enumerate().map(reduce).collect();
    roll.set_operand(1, builder.value("torch.prim.ListConstruct", &shifts, roll.operand(1).ty(), &[]));
}

fn respell<'m>(op: Op<'m>, builder: Builder<'m>) {
    if op.name() == "torch.aten.roll" {
        return reduce_shifts(op, builder);
    }
    let (operands, types): (Vec<_>, Vec<_>) =
        (op.operands().collect(), op.results().map(Value::ty).collect());
    let results = match op.text("name").as_deref() {
        Some("torch.aten.squeeze.dims") => {
            vec![builder.value("torch.prims.squeeze", &operands, types[0], &[])]
        }
        // Every sort is stable here.
        Some("torch.aten.sort.stable") => builder
            .op("torch.aten.sort", &[&operands[..1], &operands[2..]].concat(), &types, &[])
            .results()
            .collect(),
        Some(_) => {
            let no = constant("bool", "false", builder);
            let (tensors, numbers) = operands.split_at(operands.len().min(5));
            vec![builder.value(
                "torch.aten.batch_norm",
                &[tensors, &[no], numbers, &[no]].concat(),
                types[0],
                &[],
            )]
        }
        // The converter's `x - trunc(x / y) * y` loses the digits that matter.
        None => {
            let unary = |name, value: Value<'m>| builder.cast(name, value, value.ty());
            let rest = builder.value(
                "torch.aten.remainder.Tensor",
                &[0, 1].map(|at| unary("torch.aten.abs", operands[at])),
                types[0],
                &[],
            );
            vec![builder.value(
                "torch.aten.mul.Tensor",
                &[rest, unary("torch.aten.sign", operands[0])],
                types[0],
                &[],
            )]
        }
    };
    builder.replace_all(op, results);
}
