//! The ops that the converter takes and gets wrong, and that no step mends. They are refused.

use super::onnx_ops::overhangs;
use super::torch_ops::dtype;
use crate::failure::Failure;
use crate::ir::Op;
use crate::passes::{Lowering, Predicate};

/// An op or an operator, when it is wrong, and how that goes on from "the converter".
type Fault = (&'static str, fn(Op) -> bool, &'static str);

#[rustfmt::skip]
const FAULTS: &[Fault] = &[
    ("onnx.AveragePool", overhangs, "divides by the wrong count with `ceil_mode` and `count_include_pad`"),
    ("onnx.Div", has_ui64, "takes ui64 for signed"),
    ("onnx.GridSample", |op| has(op, "mode", "nearest"), "rounds a tie to the wrong neighbour"),
    ("onnx.HammingWindow", |_| true, "has other coefficients than later versions of ONNX"),
    ("onnx.LRN", |op| dtype(op.result().ty()) == "f16", "squares in f16, which overflows"),
    ("onnx.LSTM", |op| is_given(op, 7), "ignores peepholes"),
    ("onnx.LpNormalization", |_| true, "makes NaN of a norm of 0"),
    ("onnx.Mod", has_ui64, "takes ui64 for signed"),
    ("onnx.QLinearMatMul", |op| op.result().ty().to_string().matches(',').count() > 2, "gets a batch of them wrong"),
    ("onnx.ScatterElements", |op| has(op, "reduction", "mean"), "rounds a mean the wrong way"),
    ("onnx.SoftmaxCrossEntropyLoss", |op| is_given(op, 2), "gets its weights wrong"),
    ("onnx.SpaceToDepth", |op| has(op, "mode", "CRD"), "ignores its mode"),
    ("torch.aten.grid_sampler", |op| constant(op, 2) == Some(1), "rounds a tie to the wrong neighbour"),
];

fn has(op: Op, attribute: &str, value: &str) -> bool {
    op.text(&format!("torch.onnx.{attribute}")).as_deref() == Some(value)
}

fn has_ui64(op: Op) -> bool {
    dtype(op.result().ty()) == "ui64"
}

fn is_given(op: Op, operand: usize) -> bool {
    op.operands().nth(operand).is_some_and(|it| it.ty().to_string() != "!torch.none")
}

fn constant(op: Op, operand: usize) -> Option<i64> {
    op.operands().nth(operand)?.definition()?.integer("value")
}

fn fault(op: Op) -> Option<&'static Fault> {
    let operator = op.text("name").filter(|_| op.name() == "torch.operator");
    let name = operator.as_deref().unwrap_or(op.name());
    FAULTS.iter().find(|(own, applies, _)| *own == name && applies(op))
}

pub fn check(lowering: &Lowering) -> Result<(), Failure> {
    let ops = Predicate::search(|index| index.named(|name| name.starts_with("torch."))).find(lowering);
    let Some((op, (name, _, reason))) = ops.into_iter().find_map(|op| Some((op, fault(op)?))) else {
        return Ok(());
    };
    let message = format!("this {name} cannot run: the converter {reason}");
    Err(Failure::unsupported(lowering.report.error_at(op, message)))
}
