//! ONNX operators that the converter gets wrong, said in another way.

use super::torch_ops::dtype;
use crate::ir::{Builder, Op, Type};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "respell-onnx-ops",
    reason: "A few operators that the converter gets wrong become others: a pixel shuffle, a remainder of floats, a \
             division of unsigned numbers, and an average whose window overhangs.",
    predicate: Predicate::ops(&["torch.operator"]).that(|op| {
        let are_all = |name, usual| op.integers(name).iter().all(|&it| it == usual);
        let is_plain = || are_all("torch.onnx.pads", 0) && are_all("torch.onnx.dilations", 1);
        is_pixel_shuffle(op)
            || is_float_remainder(op)
            || unsigned_cast(op).is_some()
            || overhangs(op) && is_plain()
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

fn is_division(op: Op) -> bool {
    matches!(op.text("name").as_deref(), Some("onnx.Div" | "onnx.Mod"))
}

/// For a division of unsigned numbers that `si64` holds, ONNX's code for their type.
fn unsigned_cast(op: Op) -> Option<u32> {
    let codes = [("ui8", 2), ("ui16", 4), ("ui32", 12)];
    Some(codes.into_iter().find(|(name, _)| is_division(op) && dtype(op.result().ty()) == *name)?.1)
}

fn divide_signed<'m>(op: Op<'m>, code: u32, builder: Builder<'m>) {
    const SI64: u32 = 7;
    let signed = |ty: Type| builder.ty(&ty.to_string().replace(&dtype(ty), "si64"));
    let cast = |value, code: u32, ty, builder: Builder<'m>| {
        let attributes = [("name", "\"onnx.Cast\"".to_owned()), ("torch.onnx.to", format!("{code} : si64"))];
        builder.value(
            "torch.operator",
            &[value],
            ty,
            &attributes.map(|(name, text)| (name, builder.attribute(&text))),
        )
    };
    let operands: Vec<_> = op.operands().map(|it| cast(it, SI64, signed(it.ty()), builder)).collect();
    let (name, ty) = (op.attribute("name").expect("it has a name"), op.result().ty());
    let wide = builder.value("torch.operator", &operands, signed(ty), &[("name", name)]);
    builder.replace_all(op, vec![cast(wide, code, ty, builder)]);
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
    if let Some(code) = unsigned_cast(op) {
        return divide_signed(op, code, builder);
    }
    if is_float_remainder(op) {
        let name = match op.integer("torch.onnx.fmod") {
            Some(1) => "torch.aten.fmod.Tensor",
            _ => "torch.aten.remainder.Tensor",
        };
        let operands: Vec<_> = op.operands().collect();
        return builder.replace_all(op, vec![builder.value(name, &operands, op.result().ty(), &[])]);
    }
    let size = builder.attribute(&format!("{} : i64", op.integer("torch.onnx.blocksize").unwrap_or(1)));
    let size = builder.value("torch.constant.int", &[], builder.ty("!torch.int"), &[("value", size)]);
    let shuffled = builder.value("torch.aten.pixel_shuffle", &[op.operand(0), size], op.result().ty(), &[]);
    builder.replace_all(op, vec![shuffled]);
}
