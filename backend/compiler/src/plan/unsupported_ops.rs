//! Refuses what no lowering can make the target run, on the line where it is written.

use melior::ir::TypeLike;
use melior::ir::r#type::IntegerType;
use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_targets::{Capability, Defect, Target};

use crate::failure::Failure;
use crate::hints;
use crate::ir::{Op, Type, TypeExt};
use crate::passes::{Lowering, OpIndex, Predicate};

/// Dialects that no target runs, and what they need that the playground lacks.
const FOREIGN: &[(&[&str], &str)] = &[
    (&["gpu", "nvgpu", "nvvm", "amdgpu", "rocdl", "xegpu", "xevm", "spirv", "acc"], "a GPU"),
    (&["amx"], "Intel's AMX tiles"),
    (&["mpi", "shard"], "several processes"),
    (&["emitc"], "a C compiler"),
    (&["smt"], "an SMT solver"),
];

/// Ops that read or write files through MLIR's sparse runtime.
const SPARSE_FILES: Predicate = Predicate::ops(&["sparse_tensor.new", "sparse_tensor.out"]);

/// TOSA defines these for signed numbers alone, and MLIR compares any integer as one.
const UNSIGNED_EXTREMA: Predicate = Predicate::ops(&["tosa.reduce_max", "tosa.reduce_min", "tosa.argmax"])
    .that(|op| {
        let element = op.operand(0).ty().scalar();
        element.integer_bits() == Some(1) || IntegerType::try_from(element).is_ok_and(|it| it.is_unsigned())
    });

/// How the intrinsics of the architectures start that are no target.
const FOREIGN_INTRINSICS: &[&str] = &["llvm.arm.", "llvm.amdgcn.", "llvm.nvvm."];

const OPENMP: Predicate = Predicate::dialects(&["omp"]);
const OFFLOADING: Predicate = OPENMP.that(|op| op.name().starts_with("omp.target"));

/// What needs a capability of the target, and what to call it.
const NEEDS: [(Predicate, Capability, &str); 4] = [
    (OPENMP, Capability::OpenMp, "OpenMP"),
    (Predicate::types(Type::is_scalable), Capability::ScalableVectors, "scalable vectors"),
    (Predicate::ops(&["llvm.intr.vscale"]), Capability::ScalableVectors, "scalable vectors"),
    (Predicate::types(|ty| ty.scalar().float_bits() == Some(80)), Capability::F80, "f80"),
];

/// WebAssembly keeps its variables, and no memory, in that address space.
const MEMORY_SPACE_ONE: Predicate =
    Predicate::types(|ty| ty.is_llvm_pointer_type() && ty.to_string() == "!llvm.ptr<1>")
        .only_if(|it| !it.job.target.has(Capability::MemorySpaces));

/// SVE has no registers for these. LLVM aborts on most, and computes only the first lane of a `vector<[1]xT>`.
const ODD_SCALABLE: Predicate = Predicate::types(|ty| {
    let bits = ty.scalar().integer_bits().or(ty.scalar().float_bits());
    let is_odd = |count: u64| !count.is_power_of_two() || count == 1 && bits != Some(1) || bits > Some(64);
    ty.lanes().iter().any(|lanes| lanes.is_scalable && is_odd(lanes.count))
})
.only_if(|it| it.job.target.has_defect(Defect::OddScalableVectorsMiscompile));

const TILES: Predicate =
    Predicate::scalable_dimensions(2).only_if(|it| !it.job.target.has(Capability::Tiles));

/// wasi-libc's `long double` versions of these call the `double` ones, or another of them.
const DOUBLE_ONLY: [&str; 15] = [
    "acosh", "asinh", "atanh", "cosh", "erf", "erfc", "exp", "expm1", "log", "log10", "log1p", "log2", "pow",
    "sinh", "tanh",
];

/// For a module that is still to be lowered.
pub fn check_source(index: &OpIndex) -> Result<(), Failure> {
    let Lowering { job, report, .. } = index.lowering;
    let refuse = |op, message: String| Err(Failure::unsupported(report.error_at(op, message)));
    let kinds = index.kinds();
    if let Some(&unknown) = kinds.iter().find(|op| !op.is_registered()) {
        let message =
            format!("{} cannot run: `{}` is no dialect of MLIR 22", unknown.name(), unknown.dialect());
        let help = hints::export_advice(unknown.dialect()).unwrap_or(
            "PDL patterns in a nested `module @patterns` can rewrite it into ops that can.".to_owned(),
        );
        return Err(Failure::compile_error(report.error_at(unknown, message).with_help(help)));
    }
    if let Some(op) = UNSIGNED_EXTREMA.first_in(index) {
        let (name, element) = (op.name(), op.operand(0).ty().scalar());
        return refuse(
            op,
            format!("{name} would compare {element} as signed; cast it to a wider signless type first"),
        );
    }
    for op in kinds.into_iter().filter(|op| !job.target.dialects.contains(&op.dialect())) {
        let owners = Target::labels("or", |target| target.dialects.contains(&op.dialect()));
        if !owners.is_empty() {
            return refuse(
                op,
                format!(
                    "{} is an instruction that {} does not have; run this on {owners}",
                    op.name(),
                    job.target.label
                ),
            );
        }
        if let Some((_, lacking)) = FOREIGN.iter().find(|(dialects, _)| dialects.contains(&op.dialect())) {
            return refuse(op, format!("{} cannot run here: it needs {lacking}", op.name()));
        }
    }
    if let Some(op) = TILES.first_in(index) {
        let able = Target::labels("or", |target| target.has(Capability::Tiles));
        return refuse(
            op,
            format!("{} has no vectors with two scalable dimensions; run this on {able}", job.target.label),
        );
    }
    SPARSE_FILES
        .first_in(index)
        .map_or(Ok(()), |op| refuse(op, format!("{} cannot run here: it needs a file", op.name())))
}

/// For a module in the LLVM dialect: finds what would make LLVM abort on this target, or the target compute wrongly.
pub fn check_lowered(lowering: &Lowering) -> Result<(), Failure> {
    let (index, target) = (OpIndex::new(lowering), lowering.job.target);
    let refuse = |op, message: String| Err(Failure::unsupported(lowering.report.error_at(op, message)));
    let label = target.label;
    for (predicate, capability, what) in NEEDS.iter().filter(|(_, capability, _)| !target.has(*capability)) {
        if let Some(op) = predicate.first_in(&index) {
            let able = Target::labels("or", |other| other.has(*capability));
            return refuse(op, format!("{label} has no {what}; run this on {able}"));
        }
    }
    if let Some(op) = OFFLOADING.first_in(&index) {
        return refuse(op, format!("{} cannot run here: it needs a device to offload to", op.name()));
    }
    if let Some(op) = Predicate::ops(&["omp.parallel", "omp.teams"]).first_in(&index) {
        let note =
            Diagnostic::note("OpenMP runs here with a team of one thread, so a data race does not show");
        lowering.report.say(note.at(lowering.report.position(op.location())));
    }
    if let Some(op) = MEMORY_SPACE_ONE.first_in(&index) {
        return refuse(op, format!("{label} has no memory space 1; leave the space out of the type"));
    }
    if let Some(op) = ODD_SCALABLE.first_in(&index) {
        return refuse(
            op,
            format!(
                "on {label}, a scalable dimension must be [2], [4], [8] and so on, with lanes of up to 64 bits"
            ),
        );
    }
    let prefixes = Target::ALL.map(|other| other.intrinsic_prefix);
    let foreign: Vec<_> =
        prefixes.iter().chain(FOREIGN_INTRINSICS).filter(|it| **it != target.intrinsic_prefix).collect();
    for &op in index.ops() {
        if target.has_defect(Defect::F128LibmHasF64Digits)
            && let Some(name) = double_only_function(op)
        {
            return refuse(
                op,
                format!("{label}'s libm computes {name} of an f128 with the digits of an f64 only"),
            );
        }
        let called = match op.name() {
            "llvm.call_intrinsic" => op.text("intrin"),
            "llvm.call" => op.text("callee"),
            _ => None,
        };
        if let Some(name) = called.filter(|name| foreign.iter().any(|prefix| name.starts_with(**prefix))) {
            return refuse(op, format!("{name} is an instruction that {label} does not have"));
        }
    }
    Ok(())
}

/// The function that `op` applies to an `f128`, if it is one of [`DOUBLE_ONLY`].
fn double_only_function(op: Op) -> Option<&'static str> {
    op.results().next().filter(|result| result.ty().scalar().float_bits() == Some(128))?;
    let callee = op.text("callee");
    let name = op.name().strip_prefix("llvm.intr.").or_else(|| callee.as_ref()?.strip_suffix('l'))?;
    DOUBLE_ONLY.into_iter().find(|function| *function == name)
}
