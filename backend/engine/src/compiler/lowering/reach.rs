//! What no lowering can make a target run.

use melior::ir::r#type::IntegerType;
use mlirplay_model::diagnostic::Diagnostic;
use mlirplay_model::event::Status;
use mlirplay_model::target::Target;

use super::Lowering;
use super::census::{Census, Sign, Trait};
use crate::compiler::mlir::{Op, TypeExt};
use crate::compiler::report::Report;

/// Dialects, and what they need that the playground lacks.
const FOREIGN: &[(&[&str], &str)] = &[
    (&["gpu", "nvgpu", "nvvm", "amdgpu", "rocdl", "xegpu", "xevm", "spirv", "acc"], "a GPU"),
    (&["arm_neon", "arm_sme", "arm_sve"], "an ARM processor"),
    (&["amx"], "Intel's AMX tiles"),
    (&["mpi", "shard"], "several processes"),
    (&["omp"], "an OpenMP runtime"),
    (&["emitc"], "a C compiler"),
    (&["smt"], "an SMT solver"),
];

/// Ops that read or write files through MLIR's sparse runtime.
const SPARSE_FILES: &[Sign] = &[Sign::Op("sparse_tensor.new"), Sign::Op("sparse_tensor.out")];

/// TOSA defines these for signed numbers alone, and MLIR compares any integer as one.
const UNSIGNED_EXTREMUM: Sign = Sign::Where(&["tosa.reduce_max", "tosa.reduce_min", "tosa.argmax"], |op| {
    let element = op.operand(0).ty().scalar();
    element.integer_bits() == Some(1) || IntegerType::try_from(element).is_ok_and(|it| it.is_unsigned())
});

/// The prefixes of LLVM's intrinsics that belong to one architecture.
const INTRINSICS: &[(&str, Option<Target>)] = &[
    ("llvm.x86.", Some(Target::X86_64)),
    ("llvm.riscv.", Some(Target::Riscv64)),
    ("llvm.wasm.", Some(Target::Wasm32)),
    ("llvm.aarch64.", None),
    ("llvm.arm.", None),
    ("llvm.amdgcn.", None),
    ("llvm.nvvm.", None),
];

/// wasi-libc's `long double` versions of these call the `double` ones, or another of them.
const DOUBLE_ONLY: [&str; 15] = [
    "acosh", "asinh", "atanh", "cosh", "erf", "erfc", "exp", "expm1", "log", "log10", "log1p", "log2", "pow",
    "sinh", "tanh",
];

/// Refuses an op that no target can run.
pub fn foreign_op(census: &Census, report: &Report) -> Option<(Status, Diagnostic)> {
    let unsupported =
        |op: Op, message| (Status::Unsupported, Diagnostic::error(message).at(report.position(op.place())));
    if let Some(unknown) = census.first(&[Sign::Has(Trait::Unregistered)]) {
        let message =
            format!("{} cannot run: `{}` is no dialect of MLIR 22", unknown.name(), unknown.dialect());
        let help = "PDL patterns in a nested `module @patterns` can rewrite it into ops that can.".to_owned();
        let why = Diagnostic::error(message).at(report.position(unknown.place())).with_help(help);
        return Some((Status::CompileError, why));
    }
    if let Some(op) = census.first(&[UNSIGNED_EXTREMUM]) {
        let (name, element) = (op.name(), op.operand(0).ty().scalar());
        let message =
            format!("{name} would compare {element} as signed; cast it to a wider signless type first");
        return Some(unsupported(op, message));
    }
    let needs = |op: Op| {
        FOREIGN.iter().find(|(dialects, _)| dialects.contains(&op.dialect())).map(|(_, what)| (op, *what))
    };
    let foreign = census.kinds().into_iter().find_map(needs);
    let (op, what) = foreign.or(census.first(SPARSE_FILES).map(|op| (op, "a file")))?;
    Some(unsupported(op, format!("{} cannot run here: it needs {what}", op.name())))
}

/// Finds, in a lowered module, what would make LLVM abort on this target.
pub fn check_target(census: &Census, lowering: &mut Lowering) -> Result<(), Status> {
    let (root, target, report) = (lowering.root(), lowering.job.target, &mut *lowering.report);
    let label = target.label();
    let scalable = census.first(&[Sign::Has(Trait::Scalable), Sign::Op("llvm.intr.vscale")]);
    if let Some(op) = scalable.filter(|_| target != Target::Riscv64) {
        return Err(refuse(op, format!("{label} has no scalable vectors; run this on RISC-V"), report));
    }
    if let Some(op) = census.first(&[Sign::Has(Trait::F80)]).filter(|_| target != Target::X86_64) {
        return Err(refuse(op, format!("{label} has no f80; run this on x86-64"), report));
    }
    if let Some(op) = census.first(&[Sign::Has(Trait::AddressSpaceOne)]).filter(|_| target == Target::Wasm32)
    {
        return Err(refuse(
            op,
            "wasm32 has no memory space 1; leave the space out of the type".to_owned(),
            report,
        ));
    }
    for op in root.descendants() {
        if target == Target::Wasm32
            && let Some(name) = inexact_on_wasm32(op)
        {
            let message = format!("wasm32's libm computes {name} of an f128 with the digits of an f64 only");
            return Err(refuse(op, message, report));
        }
        let called = match op.name() {
            "llvm.call_intrinsic" => op.text("intrin"),
            "llvm.call" => op.text("callee"),
            _ => None,
        };
        let is_foreign = |name: &str| {
            INTRINSICS.iter().any(|(prefix, owner)| name.starts_with(prefix) && *owner != Some(target))
        };
        if let Some(name) = called.filter(|name| is_foreign(name)) {
            return Err(refuse(op, format!("{name} is an instruction that {label} does not have"), report));
        }
    }
    Ok(())
}

/// The function that `op` applies to an `f128`, if it is one of [`DOUBLE_ONLY`].
fn inexact_on_wasm32(op: Op) -> Option<&'static str> {
    op.results().next().filter(|result| result.ty().scalar().float_bits() == Some(128))?;
    let callee = op.text("callee");
    let name = op.name().strip_prefix("llvm.intr.").or_else(|| callee.as_ref()?.strip_suffix('l'))?;
    DOUBLE_ONLY.into_iter().find(|function| *function == name)
}

/// Ends the run as `unsupported`, on the line of `op`.
pub fn refuse(op: Op, message: String, report: &mut Report) -> Status {
    report.fail(Status::Unsupported, Diagnostic::error(message).at(report.position(op.place())))
}
