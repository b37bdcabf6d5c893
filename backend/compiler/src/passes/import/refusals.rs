//! The ops that the converter takes and gets wrong, and that no step mends. They are refused.

use super::onnx_ops::overhangs;
use super::torch_dtypes::is_cast;
use super::torch_ops::dtype;
use crate::failure::Failure;
use crate::ir::Op;
use crate::passes::{Lowering, Predicate};

/// An op or an operator, when it is wrong, and how that goes on from "the converter".
type Fault = (&'static str, fn(Op) -> bool, &'static str);

#[rustfmt::skip]
const FAULTS: &[Fault] = &[
    ("onnx.ArgMax", takes_last_of_dynamic, LAST_INDEX),
    ("onnx.ArgMin", takes_last_of_dynamic, LAST_INDEX),
    ("onnx.AveragePool", overhangs, "divides by the wrong count with `ceil_mode` and `count_include_pad`"),
    ("onnx.GRU", is_limited, RECURRENT),
    ("onnx.GridSample", |op| has(op, "mode", "nearest"), "rounds a tie to the wrong neighbour"),
    ("onnx.HammingWindow", |_| true, "has other coefficients than later versions of ONNX"),
    ("onnx.LRN", |op| dtype(op.result().ty()) == "f16", "squares in f16, which overflows"),
    ("onnx.LSTM", is_limited, RECURRENT),
    ("onnx.LSTM", |op| is_given(op, 7), "ignores peepholes"),
    ("onnx.LpNormalization", |_| true, "makes NaN of a norm of 0"),
    ("onnx.MaxPool", |op| op.results().skip(1).any(|it| !it.uses().is_empty()), "leaves the channel out of its indices"),
    ("onnx.QLinearMatMul", |op| op.result().ty().to_string().matches(',').count() > 2, "gets a batch of them wrong"),
    ("onnx.RNN", is_limited, RECURRENT),
    ("onnx.ScatterElements", |op| has(op, "reduction", "mean"), "rounds a mean the wrong way"),
    ("onnx.SoftmaxCrossEntropyLoss", |op| is_given(op, 2), "gets its weights wrong"),
    ("onnx.SpaceToDepth", |op| has(op, "mode", "CRD"), "ignores its mode"),
    ("torch.aten.grid_sampler", |op| constant(op, 2) == Some(1), "rounds a tie to the wrong neighbour"),
    ("torch.aten.logcumsumexp", |_| true, "overflows in it"),
    ("torch.aten.max_unpool2d", |_| true, "drops elements where windows overlap"),
    ("torch.aten.max_unpool3d", |_| true, "drops elements where windows overlap"),
    ("torch.aten.renorm", |op| constant(op, 2).is_none_or(|axis| axis < 0), "gets a negative axis wrong"),
];
const LAST_INDEX: &str = "gets `select_last_index` wrong on dynamic sizes";
const RECURRENT: &str = "ignores `sequence_lens` and `clip`";

/// How the names of the ops start whose result depends on the sign. Only bytes are widened for them.
#[rustfmt::skip]
const SIGNED: [&str; 17] = [
    "abs", "amax", "amin", "argm", "bitwise_right", "clamp", "div", "floor_divide", "fmod", "max.", "max_pool", "mean", "min.",
    "remainder", "sort", "sum", "topk",
];

fn has(op: Op, attribute: &str, value: &str) -> bool {
    op.text(&format!("torch.onnx.{attribute}")).as_deref() == Some(value)
}

fn takes_last_of_dynamic(op: Op) -> bool {
    op.integer("torch.onnx.select_last_index") == Some(1) && op.operand(0).ty().to_string().contains('?')
}

fn is_limited(op: Op) -> bool {
    is_given(op, 4) || op.attribute("torch.onnx.clip").is_some()
}

fn misreads_sign(op: Op) -> bool {
    let Some(name) = op.name().strip_prefix("torch.aten.").filter(|_| !is_cast(op)) else { return false };
    op.operands().any(|it| ["ui16", "ui32", "ui64"].contains(&&*dtype(it.ty())))
        && (SIGNED.iter().any(|start| name.starts_with(start))
            || op.results().any(|it| dtype(it.ty()).contains('f')))
}

fn is_given(op: Op, operand: usize) -> bool {
    op.operands().nth(operand).is_some_and(|it| it.ty().to_string() != "!torch.none")
}

fn constant(op: Op, operand: usize) -> Option<i64> {
    op.operands().nth(operand)?.definition()?.integer("value")
}

fn fault(op: Op) -> Option<&'static str> {
    let operator = op.text("name").filter(|_| op.name() == "torch.operator");
    let name = operator.as_deref().unwrap_or(op.name());
    let listed = FAULTS.iter().find(|(own, applies, _)| *own == name && applies(op)).map(|fault| fault.2);
    listed.or_else(|| misreads_sign(op).then_some("takes its unsigned numbers for signed"))
}

pub fn check(lowering: &Lowering) -> Result<(), Failure> {
    let ops = Predicate::search(|index| index.named(|name| name.starts_with("torch."))).find(lowering);
    let Some((op, reason)) = ops.into_iter().find_map(|op| Some((op, fault(op)?))) else { return Ok(()) };
    let written = op.location().map_or(op.name(), |at| lowering.report.source.operator_name_at(at));
    let message = format!("this {written} cannot run: the converter {reason}");
    Err(Failure::unsupported(lowering.report.error_at(op, message)))
}
