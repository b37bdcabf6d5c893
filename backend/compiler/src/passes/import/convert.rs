//! The steps that IREE's converter does.

use mlirplay_interpreter::trace::PROBE_PREFIX;
use mlirplay_protocol::convert::ConverterTask;

use super::{refusals, saturation, scalars, torch_numbers};
use crate::converter::Converter;
use crate::failure::Failure;
use crate::ir::{Op, Type, TypeExt};
use crate::passes::{Action, InternalPass, Lowering, OpIndex, Predicate};

pub static ONNX: InternalPass = InternalPass {
    name: "convert-onnx-to-torch",
    reason: "IREE's converter turns ONNX operators into torch ops.",
    predicate: Predicate::ops(&["torch.operator"]).that(is_onnx),
    stand_in: None,
    action: Action::Module(|lowering| {
        refusals::check(lowering)?;
        run(lowering, &[ConverterTask::LowerOnnx])
    }),
};

pub static TORCH: InternalPass = InternalPass {
    name: "convert-torch",
    reason: "IREE's converter decomposes torch ops, and turns them into linalg on tensors. Its maxima then pass on a NaN, \
             and its floor divisions agree with their remainders.",
    predicate: Predicate::search(|index| {
        [index.named(|name| name.starts_with("torch")), index.with_type(is_torch)].concat()
    }),
    stand_in: None,
    action: Action::Module(|lowering| {
        refuse_operators(lowering)?;
        refusals::check(lowering)?;
        let is_traced = lowering
            .root()
            .children()
            .into_iter()
            .filter_map(Op::symbol)
            .any(|it| it.starts_with(PROBE_PREFIX));
        let lower = if is_traced { ConverterTask::LowerTorchWithCalls } else { ConverterTask::LowerTorch };
        run(lowering, &[ConverterTask::SimplifyTorch, lower])?;
        torch_numbers::mend_all(lowering);
        Ok(())
    }),
};

pub static CHLO: InternalPass = InternalPass {
    name: "convert-chlo",
    reason: "IREE's converter spells CHLO's functions out in StableHLO.",
    predicate: Predicate::dialects(&["chlo"]),
    stand_in: None,
    action: Action::Module(|lowering| run(lowering, &[ConverterTask::LowerChlo])),
};

pub static STABLEHLO: InternalPass = InternalPass {
    name: "convert-stablehlo",
    reason: "IREE's converter turns StableHLO into linalg on tensors, and drops the signs of integer types. Its \
             tensors of rank 0 then become numbers, and its conversions to integers saturate.",
    predicate: Predicate::dialects(&["stablehlo"]),
    stand_in: None,
    action: Action::Module(|lowering| {
        run(lowering, &[ConverterTask::LowerStableHlo])?;
        scalars::unbox_all(lowering);
        saturation::saturate_all(lowering);
        Ok(())
    }),
};

fn is_onnx(operator: Op) -> bool {
    operator.text("name").is_some_and(|name| name.starts_with("onnx."))
}

fn is_torch(ty: Type) -> bool {
    ty.opaque_dialect().is_some_and(|dialect| dialect == "torch")
}

fn run(lowering: &mut Lowering, tasks: &[ConverterTask]) -> Result<(), Failure> {
    let converter = Converter { environment: lowering.environment, report: lowering.report };
    for &task in tasks {
        lowering.module = converter.convert(task, &lowering.module)?;
    }
    Ok(())
}

/// A `torch.operator` is one that has no op of its own.
fn refuse_operators(lowering: &Lowering) -> Result<(), Failure> {
    let Some(operator) = Predicate::ops(&["torch.operator"]).find(lowering).pop() else { return Ok(()) };
    let message = format!(
        "{} cannot run: the converter has no lowering for it",
        operator.text("name").unwrap_or_default()
    );
    let help = (!is_onnx(operator))
        .then(|| "`run_decompositions()` on the exported program may replace it.".to_owned());
    Err(Failure::unsupported(lowering.report.error_at(operator, message).with_help(help)))
}

/// After all steps of an import.
pub fn refuse_leftovers(lowering: &Lowering) -> Result<(), Failure> {
    const IREE_DIALECTS: &[&str] =
        &["flow", "util", "stream", "hal", "iree_linalg_ext", "iree_tensor_ext", "tm_tensor"];
    let Some(op) = Predicate::dialects(IREE_DIALECTS).first_in(&OpIndex::new(lowering)) else {
        return Ok(());
    };
    let message = match op.location().map(|at| lowering.report.source.operator_name_at(at)) {
        Some(written) if written != op.name() => {
            format!(
                "this {written} cannot run: the converter makes a {} of it, which only IREE lowers",
                op.name()
            )
        }
        _ => format!("{} cannot run: only IREE lowers it", op.name()),
    };
    Err(Failure::unsupported(lowering.report.error_at(op, message)))
}
