//! The table that plans a lowering. The first rule that applies runs, and then the table is read from the top.
//!
//! No rule runs a pass that only optimises: each such pass is a chance to change a result, and LLVM optimises anyway.
//! Each rule has a test, most of them in `tests/snippets/lowering`. An internal step brings its own reason.

use super::census::Sign::{self, Dialect, Has, Op, Where};
use super::census::Trait::*;
use super::workarounds::*;
use super::{
    Internal, Lowering, atomics, bf16, blocks, branches, chains, deallocation, floats, gaps, libm, library,
    opening, probes, scripts,
};
use crate::compiler::mlir::TypeExt;

pub struct Rule {
    pub when: When,
    /// Any one of them is enough.
    pub signs: &'static [Sign],
    pub reason: &'static str,
    pub steps: &'static [Step],
}

/// All but the first two apply at most once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    Always,
    /// Also for what it has just left behind itself.
    Again,
    Checked,
    BarePointers,
    OnWasm32,
    /// It can be told when a buffer that bufferization made is no longer used.
    TemporariesAreTracked,
    /// The module has had a memref whose stride may be negative.
    AfterSignedStrides,
    /// Only symbol references, and no text in assembly or strings, can name a function.
    NoLookupByName,
}

pub enum Step {
    /// Stock passes, spelled as in a pipeline.
    Passes(&'static str),
    /// Stock passes with options that depend on the job.
    Chosen(fn(&Lowering) -> String),
    Internal(&'static Internal),
}

const fn rule(signs: &'static [Sign], reason: &'static str, steps: &'static [Step]) -> Rule {
    Rule { when: When::Always, signs, reason, steps }
}

const fn only(when: When, rule: Rule) -> Rule {
    Rule { when, ..rule }
}

use Step::Passes;

/// Folds ops and drops unused ones. No pattern is named `none`, so none of them runs.
const FOLDING: &str = "canonicalize{enable-patterns=none region-simplify=disabled}";
/// Also drops the blocks that nothing leads to.
const UNREACHABLE: &str = "canonicalize{enable-patterns=none}";

const TOSA_SHAPES: &str = "func.func(tosa-infer-shapes,tosa-make-broadcastable,tosa-to-scf)";
pub const TOSA_TO_LINALG: &str = "func.func(tosa-to-linalg-named,tosa-to-linalg)";
const TOSA_TO_TENSOR: &str = "func.func(tosa-to-arith{include-apply-rescale},tosa-to-tensor)";
pub const TOSA_REASON: &str = "TOSA ops become linalg, tensor, arith and scf ops.";

/// These settle what the program is, before it is asked whether a CPU can run it.
#[rustfmt::skip]
pub static OPENING: &[Rule] = &[
    rule(&[Has(MainSchedule)], "The file has a transform schedule.", &[Passes("transform-interpreter")]),
    rule(&[Dialect("transform")], "A schedule is no part of the program.",
        &[Passes("test-transform-dialect-erase-schedule")]),
];

#[rustfmt::skip]
pub static PRUNING: &[Rule] = &[
    rule(&[Has(Unreachable)], "Conversions skip a block that nothing leads to, so it is removed.",
        &[Passes(UNREACHABLE)]),
    only(When::NoLookupByName, rule(&[Has(Uncalled)], "Only what the entry reaches needs to be compiled.",
        &[Step::Chosen(opening::pruning)])),
];

#[rustfmt::skip]
pub static LOWERING: &[Rule] = &[
    // Whole tensors.
    rule(&[Dialect("quant")], "Quantized values become integers and the arithmetic on them.",
        &[Passes("func.func(lower-quant-ops),strip-func-quant-types"), Passes(FOLDING)]),
    rule(&[Op("tosa.variable")], "TOSA's variables become globals.", &[Passes("tosa-to-mlprogram")]),
    rule(&[Op("tosa.transpose_conv2d")], "A transposed convolution becomes a plain one.",
        &[Passes("func.func(tosa-optional-decompositions)")]),
    rule(&[tosa_casts::SIGN], "", &[Step::Internal(&tosa_casts::STEP)]),
    rule(&[tosa_extrema::SIGN], TOSA_REASON,
        &[Passes(TOSA_SHAPES), Step::Internal(&tosa_extrema::STEP), Passes(TOSA_TO_TENSOR), Passes(FOLDING)]),
    rule(&[Dialect("tosa")], TOSA_REASON,
        &[Passes(TOSA_SHAPES), Passes(TOSA_TO_LINALG), Passes(TOSA_TO_TENSOR), Passes(FOLDING)]),
    rule(&[Op("shape.num_elements")], "A count of elements becomes a product over the shape.",
        &[Passes("func.func(shape-to-shape-lowering)")]),
    rule(&[Dialect("shape")], "Shape computations become arithmetic on indices, and constraints become assertions.",
        &[Passes("convert-shape-constraints"), Step::Internal(&gaps::SHAPES), Passes("convert-shape-to-std"),
            Passes(FOLDING)]),
    rule(&[Op("linalg.pack"), Op("linalg.unpack")], "", &[Step::Internal(&scripts::PACKING)]),
    rule(&[Op("linalg.softmax")], "", &[Step::Internal(&scripts::SOFTMAX)]),
    rule(&[Op("linalg.winograd_filter_transform"), Op("linalg.winograd_input_transform"),
        Op("linalg.winograd_output_transform")],
        "Winograd transforms become matrix products.",
        &[Passes("func.func(test-linalg-transform-patterns{test-decompose-winograd-ops})")]),
    rule(&[Op("ml_program.global_load_const")], "", &[Step::Internal(&gaps::CONSTANT_LOADS)]),
    rule(&[Where(&["affine.apply"], |apply| apply.attribute("map").is_some_and(|map| map.to_string().contains("floordiv")))],
        "Later passes would merge affine maps, and MLIR takes some sums with a quotient for a modulo.",
        &[Passes("lower-affine")]),
    rule(&[Has(AffineOnTensors)], "An affine loop cannot be bufferized, and an scf loop can.", &[Passes("lower-affine")]),
    rule(&[Has(TensorArithmetic)], "Arithmetic on whole tensors cannot be bufferized until it is a linalg op.",
        &[Passes("convert-elementwise-to-linalg")]),
    rule(&[empty_reductions::SIGN], "", &[Step::Internal(&empty_reductions::STEP)]),
    rule(&[contractions::SIGN], "", &[Step::Internal(&contractions::STEP)]),
    rule(&[reductions::SIGN], "", &[Step::Internal(&reductions::STEP)]),
    rule(&[nested_masks::SIGN], "", &[Step::Internal(&nested_masks::STEP)]),
    rule(&[Op("vector.mask")], "A masked transfer takes its mask as an operand.",
        &[Passes("func.func(lower-vector-mask)")]),
    rule(&[Has(SilentReader)], "", &[Step::Internal(&library::READERS)]),
    rule(&[Has(SparseNamedOp)], "The sparsifier knows only the generic form of a linalg op.",
        &[Passes("func.func(linalg-generalize-named-ops)")]),
    rule(&[sparse_zeros::SIGN], "", &[Step::Internal(&sparse_zeros::STEP)]),
    rule(&[Dialect("sparse_tensor"), Has(SparseTensor)],
        "Sparse tensors become buffers of positions, coordinates and values, and their kernels become loops.",
        &[Passes("sparsification-and-bufferization,sparse-storage-specifier-to-llvm"), Passes(FOLDING)]),
    rule(&[Has(Crowded)], "", &[Step::Internal(&chains::CUTTING)]),
    rule(&[Has(Tensor)], "Tensors are values, and need memory. Those in signatures get the plain row-major layout.",
        &[Passes("one-shot-bufferize{bufferize-function-boundaries \
            function-boundary-type-conversion=identity-layout-map allow-return-allocs-from-loops}")]),

    // Buffers.
    only(When::TemporariesAreTracked, rule(&[deallocation::SIGN], "", &[Step::Internal(&deallocation::STEP)])),
    rule(&[Dialect("bufferization")], "Clones and deallocations become memref ops.",
        &[Passes("convert-bufferization-to-memref")]),
    rule(&[Dialect("linalg")], "Structured ops become loops over their elements.", &[Passes("convert-linalg-to-loops")]),
    rule(&[Has(MappedLayout)], "A descriptor can hold only offset and strides, so other layouts move into the indices.",
        &[Passes("normalize-memrefs")]),
    rule(&[Op("async.func")], "Async functions become coroutines.", &[Passes("async-func-to-async-runtime")]),
    rule(&[Dialect("async")], "Async regions become coroutines, and their tokens are counted and freed.",
        &[Passes("async-to-async-runtime"), Passes(UNREACHABLE), Passes("async-runtime-ref-counting,convert-async-to-llvm")]),
    rule(&[Op("vector.multi_reduction")], "A reduction over several dimensions becomes one-dimensional ones.",
        &[Passes("func.func(lower-vector-multi-reduction)")]),
    rule(&[Op("vector.scan")], "A scan becomes slices and arithmetic.", &[Passes("func.func(test-vector-scan-lowering)")]),
    rule(&[padded_elements::TYPE_CAST], "", &[Step::Internal(&padded_elements::UNCASTING)]),
    rule(&[Has(BlockAccess)], "", &[Step::Internal(&blocks::TRANSFERS)]),
    rule(&[floats::SMALL_PRINT], "", &[Step::Internal(&floats::PRINTING)]),
    rule(&[Op("vector.transfer_read"), Op("vector.transfer_write"), Op("vector.print")],
        "Transfers of several dimensions, and printing, become loops.", &[Passes("convert-vector-to-scf")]),
    rule(&[Op("memref.reshape")], "A reshape to a known rank becomes a cast with sizes and strides.",
        &[Passes("memref-expand")]),
    rule(&[Op("memref.realloc")], "A reallocation becomes an allocation and a copy.", &[Passes("expand-realloc")]),
    rule(&[Dialect("affine")], "Affine maps, loops and accesses become arith, scf and memref ops.", &[Passes("lower-affine")]),
    only(When::Checked, rule(probes::SIGNS, probes::REASON,
        &[Step::Internal(&probes::PROBES), Passes(probes::CHECKS)])),
    rule(&[collapsed_strides::SIGN], "", &[Step::Internal(&collapsed_strides::STEP)]),
    rule(&[Op("memref.subview"), Op("memref.expand_shape"), Op("memref.collapse_shape")],
        "A view becomes arithmetic on its offset, sizes and strides.", &[Passes("expand-strided-metadata")]),
    rule(&[strided_masks::SIGN], "", &[Step::Internal(&strided_masks::STEP)]),
    rule(&[padded_elements::ACCESS], "", &[Step::Internal(&padded_elements::WIDENING)]),

    // Numbers.
    rule(&[index_division::SIGN], "", &[Step::Internal(&index_division::STEP)]),
    rule(&[wide_floor_division::SIGN], "", &[Step::Internal(&wide_floor_division::STEP)]),
    rule(&[atomics::SIGN], "", &[Step::Internal(&atomics::STEP)]),
    rule(&[complex_functions::SIGN], "", &[Step::Internal(&complex_functions::STEP)]),
    rule(&[Dialect("complex")], "Complex arithmetic becomes real arithmetic.", &[Passes("convert-complex-to-standard")]),
    rule(&[floats::classes::SIGN], "", &[Step::Internal(&floats::classes::STEP)]),
    rule(&[floats::fma::SIGN], "", &[Step::Internal(&floats::fma::STEP)]),
    rule(&[integer_powers::SIGN], "", &[Step::Internal(&integer_powers::STEP)]),
    rule(&[clamp::SIGN], "", &[Step::Internal(&clamp::STEP)]),
    rule(&[wide_extrema::SIGN], "", &[Step::Internal(&wide_extrema::STEP)]),
    rule(&[floats::SCALED], "", &[Step::Internal(&floats::SCALING)]),
    rule(&[floats::widening::SIGN], "", &[Step::Internal(&floats::widening::STEP)]),
    rule(&[floats::INEXACT], "", &[Step::Internal(&floats::CONVERSIONS)]),
    rule(&[Op("math.ipowi"), Op("math.fpowi")], "A power with an integer exponent becomes a function.",
        &[Passes("convert-math-to-funcs")]),
    rule(&[Op("math.sincos")], "", &[Step::Internal(&gaps::SINCOS)]),
    rule(&[Has(NamedAsInLibm)], "", &[Step::Internal(&library::RENAMING)]),
    rule(&[libm::SIGN], "", &[Step::Internal(&libm::STEP)]),
    rule(&[Where(&libm::OPS, |op| !op.result().ty().is_scalable())],
        "LLVM has no intrinsic for some of these functions, so they are called in libm.",
        &[Passes("convert-math-to-llvm{approximate-log1p=false},convert-math-to-libm")]),

    // LLVM.
    rule(&[loop_stack::SIGN], "", &[Step::Internal(&loop_stack::STEP)]),
    rule(&[index_switch::SIGN], "", &[Step::Internal(&index_switch::STEP)]),
    rule(&[Has(MuchControlFlow)], "Loops and conditionals become branches. For this many, a log to undo that would be huge.",
        &[Step::Internal(&branches::BACKWARDS), Passes("convert-scf-to-cf{allow-pattern-rollback=false}")]),
    rule(&[Dialect("scf")], "Loops and conditionals become branches.", &[Passes("convert-scf-to-cf")]),
    only(When::BarePointers, rule(&[Op("func.func")],
        "Memrefs cross calls as bare pointers. One pointer must then serve both to read a buffer and to free it.",
        &[Passes("finalize-memref-to-llvm{use-aligned-alloc},convert-func-to-llvm{use-bare-ptr-memref-call-conv}")])),
    rule(&[Has(DeclaredForPasses)], "Later passes call a function that the source declares, and look for it as an llvm.func.",
        &[Passes("convert-func-to-llvm")]),
    rule(&[Has(ManyCalls)], "Functions and calls become LLVM's. For this many, only this pass finds each callee quickly.",
        &[Passes("convert-func-to-llvm")]),
    rule(&[Dialect("x86vector")], "Vector ops become LLVM's, and those of x86 become its intrinsics.",
        &[Passes("convert-vector-to-llvm{enable-x86vector force-32bit-vector-indices=false}")]),
    rule(&[Dialect("vector")], "Vector ops become LLVM's, which have one dimension.",
        &[Passes("convert-vector-to-llvm{force-32bit-vector-indices=false}")]),
    CONVERSION,
    RECONCILING,
    only(When::AfterSignedStrides, rule(&[Op("llvm.getelementptr")], "", &[Step::Internal(&negative_strides::STEP)])),
];

#[rustfmt::skip]
const CONVERSION: Rule = only(When::Again, rule(
    &[Dialect("arith"), Dialect("cf"), Dialect("complex"), Dialect("func"), Dialect("index"), Dialect("math"),
        Dialect("memref"), Dialect("ptr"), Dialect("ub")],
    "What is left has a direct counterpart in the LLVM dialect.", &[Passes("convert-to-llvm")]));

#[rustfmt::skip]
const RECONCILING: Rule = rule(&[Op("builtin.unrealized_conversion_cast")],
    "The casts between converted and unconverted ops now cancel.", &[Passes("reconcile-unrealized-casts")]);

/// How often these are needed depends on the target.
pub static LAST_CONVERSIONS: &[Rule] = &[CONVERSION, RECONCILING];

/// These follow the user's own pipeline too.
pub static CLOSING: &[Rule] = &[
    rule(&[uneven_bitcasts::SIGN], "", &[Step::Internal(&uneven_bitcasts::STEP)]),
    only(When::OnWasm32, rule(&[Has(Bf16)], "", &[Step::Internal(&bf16::EMULATION)])),
];
