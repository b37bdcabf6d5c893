//! ONNX operators that the converter gets wrong, said in another way.

use super::torch_ops::{dtype, integer};
use crate::ir::{Builder, Op};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "respell-onnx-ops",
    reason: "A few operators that the converter gets wrong become others: a pixel shuffle, a remainder of floats, \
             and an average whose window overhangs.",
    predicate: Predicate::ops(&["torch.operator"]).that(|op| {
        let are_all = |name, usual| op.integers(name).iter().all(|&it| it == usual);
        let is_plain = || are_all("torch.onnx.pads", 0) && are_all("torch.onnx.dilations", 1);
        is_pixel_shuffle(op) || is_float_remainder(op) || overhangs(op) && is_plain()
    }),
    stand_in: None,
    action: Action::Rewrite(respell),
};

fn is_pixel_shuffle(op: Op) -> bool {
    op.text("name").as_deref() == Some("onnx.DepthToSpace")
        && op.text("torch.onnx.mode").as_deref() == Some("CRD")
}

fn is_float_remainder(op: Op) -> bool {
    op.text("name").as_deref() == Some("onnx.Mod") && dtype(op.result().ty()).contains('f')
}

/// An average that counts its padding, and whose last window may reach past even that.
pub(super) fn overhangs(op: Op) -> bool {
    op.text("name").as_deref() == Some("onnx.AveragePool")
        && ["torch.onnx.ceil_mode", "torch.onnx.count_include_pad"]
            .iter()
            .all(|name| op.integer(name) == Some(1))
}

fn respell<'m>(op: Op<'m>, builder: Builder<'m>) {
    if overhangs(op) {
        return op.set_attribute("torch.onnx.count_include_pad", builder.attribute("0 : si64"));
    }
    if is_float_remainder(op) {
        let name = match op.integer("torch.onnx.fmod") {
            Some(1) => "torch.aten.fmod.Tensor",
            _ => "torch.aten.remainder.Tensor",
        };
        let operands: Vec<_> = op.operands().collect();
        return builder.replace(op, builder.value(name, &operands, op.result().ty(), &[]));
    }
    let size = integer(op.integer("torch.onnx.blocksize").unwrap_or(1), builder);
    let shuffled = builder.value("torch.aten.pixel_shuffle", &[op.operand(0), size], op.result().ty(), &[]);
    builder.replace(op, shuffled);
}
