//! The table that plans a lowering. The first rule that applies runs, and then the table is read from the top.
//!
//! Each rule has a test, most of them in `tests/snippets/lowering`. An internal step brings its own reason.

use super::census::Sign::{self, Dialect, Has, Op};
use super::census::Trait::*;
use super::{
    Internal, Lowering, bf16, bitcasts, blocks, branches, chains, division, gaps, library, opening, probes,
    scripts, small_floats,
};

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
    /// Every buffer comes from bufferization, so that none is the user's to free.
    BuffersAreOurs,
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

/// These settle what the program is, before it is asked whether a CPU can run it.
#[rustfmt::skip]
pub static OPENING: &[Rule] = &[
    rule(&[Has(MainSchedule)], "The file has a transform schedule.", &[Passes("transform-interpreter")]),
    rule(&[Dialect("transform")], "A schedule is no part of the program.",
        &[Passes("test-transform-dialect-erase-schedule")]),
];

#[rustfmt::skip]
pub static PRUNING: &[Rule] = &[
    only(When::NoLookupByName, rule(&[Has(Uncalled)], "Only what the entry reaches needs to be compiled.",
        &[Step::Chosen(opening::pruning)])),
];

#[rustfmt::skip]
pub static LOWERING: &[Rule] = &[
    // Whole tensors.
    rule(&[Dialect("quant")], "Quantized values become integers and the arithmetic on them.",
        &[Passes("func.func(lower-quant-ops),strip-func-quant-types,canonicalize")]),
    rule(&[Op("tosa.variable")], "TOSA's variables become globals.", &[Passes("tosa-to-mlprogram")]),
    rule(&[Dialect("tosa")], "TOSA ops become linalg, tensor, arith and scf ops.",
        &[Passes("func.func(tosa-optional-decompositions,tosa-infer-shapes,tosa-make-broadcastable,tosa-to-scf,\
            tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith{include-apply-rescale},tosa-to-tensor),canonicalize")]),
    rule(&[Op("shape.num_elements")], "A count of elements becomes a product over the shape.",
        &[Passes("func.func(shape-to-shape-lowering)")]),
    rule(&[Dialect("shape")], "Shape computations become arithmetic on indices, and constraints become assertions.",
        &[Passes("convert-shape-constraints,canonicalize,convert-shape-to-std,canonicalize")]),
    rule(&[Op("linalg.pack"), Op("linalg.unpack")], "", &[Step::Internal(&scripts::PACKING)]),
    rule(&[Op("linalg.softmax")], "", &[Step::Internal(&scripts::SOFTMAX)]),
    rule(&[Op("linalg.winograd_filter_transform"), Op("linalg.winograd_input_transform"),
        Op("linalg.winograd_output_transform")],
        "Winograd transforms become matrix products.",
        &[Passes("func.func(test-linalg-transform-patterns{test-decompose-winograd-ops})")]),
    rule(&[Op("ml_program.global_load_const")], "", &[Step::Internal(&gaps::CONSTANT_LOADS)]),
    rule(&[Has(AffineOnTensors)], "An affine loop cannot be bufferized, and an scf loop can.", &[Passes("lower-affine")]),
    rule(&[Has(TensorArithmetic)], "Arithmetic on whole tensors cannot be bufferized until it is a linalg op.",
        &[Passes("convert-elementwise-to-linalg")]),
    rule(&[Op("vector.mask")], "A masked transfer takes its mask as an operand.",
        &[Passes("func.func(lower-vector-mask)")]),
    rule(&[Has(SilentReader)], "", &[Step::Internal(&library::READERS)]),
    rule(&[Dialect("sparse_tensor"), Has(SparseTensor)],
        "Sparse tensors become buffers of positions, coordinates and values, and their kernels become loops.",
        &[Passes("func.func(linalg-generalize-named-ops,linalg-fuse-elementwise-ops),\
            sparsification-and-bufferization,sparse-storage-specifier-to-llvm,canonicalize")]),
    rule(&[Has(Crowded)], "", &[Step::Internal(&chains::CUTTING)]),
    rule(&[Has(Tensor)], "Tensors are values, and need memory. Those in signatures get the plain row-major layout.",
        &[Passes("one-shot-bufferize{bufferize-function-boundaries \
            function-boundary-type-conversion=identity-layout-map allow-return-allocs-from-loops}")]),

    // Buffers.
    only(When::BuffersAreOurs, rule(&[Has(AllocationInLoop)], "A loop would run out of memory unless its buffers are freed.",
        &[Passes("buffer-deallocation-pipeline")])),
    rule(&[Dialect("bufferization")], "Clones and deallocations become memref ops.",
        &[Passes("convert-bufferization-to-memref")]),
    rule(&[Dialect("linalg")], "Structured ops become loops over their elements.", &[Passes("convert-linalg-to-loops")]),
    rule(&[Has(MappedLayout)], "A descriptor can hold only offset and strides, so other layouts move into the indices.",
        &[Passes("normalize-memrefs")]),
    rule(&[Op("async.func")], "Async functions become coroutines.", &[Passes("async-func-to-async-runtime")]),
    rule(&[Dialect("async")], "Async regions become coroutines, and their tokens are counted and freed.",
        &[Passes("async-to-async-runtime,canonicalize,async-runtime-ref-counting,async-runtime-ref-counting-opt,\
            convert-async-to-llvm")]),
    rule(&[Op("vector.multi_reduction")], "A reduction over several dimensions becomes one-dimensional ones.",
        &[Passes("func.func(lower-vector-multi-reduction)")]),
    rule(&[Op("vector.scan")], "A scan becomes slices and arithmetic.", &[Passes("func.func(test-vector-scan-lowering)")]),
    rule(&[Has(BlockAccess)], "", &[Step::Internal(&blocks::TRANSFERS)]),
    rule(&[Op("vector.transfer_read"), Op("vector.transfer_write"), Op("vector.print")],
        "Transfers of several dimensions, and printing, become loops.", &[Passes("convert-vector-to-scf")]),
    rule(&[Op("memref.reshape")], "A reshape to a known rank becomes a cast with sizes and strides.",
        &[Passes("memref-expand")]),
    rule(&[Op("memref.realloc")], "A reallocation becomes an allocation and a copy.", &[Passes("expand-realloc")]),
    rule(&[Dialect("affine")], "Affine maps, loops and accesses become arith, scf and memref ops.", &[Passes("lower-affine")]),
    only(When::Checked, rule(&[Dialect("memref"), Dialect("vector")], probes::REASON,
        &[Step::Internal(&probes::PROBES), Passes(probes::CHECKS)])),
    rule(&[Op("memref.subview"), Op("memref.expand_shape"), Op("memref.collapse_shape")],
        "A view becomes arithmetic on its offset, sizes and strides.", &[Passes("expand-strided-metadata")]),

    // Numbers.
    rule(&[Has(WideFloorDivision)], "", &[Step::Internal(&division::FLOORING)]),
    rule(&[Op("arith.scaling_extf"), Op("arith.scaling_truncf")], "A scaled conversion becomes a conversion and a product.",
        &[Passes("arith-expand")]),
    rule(&[Has(SmallFloat)], "No CPU computes on floats this small: they are widened to f32, and stored as integers.",
        &[Passes(small_floats::WIDENING), Step::Internal(&small_floats::CONVERSIONS),
            Passes("arith-expand{include-f4e2m1 include-f8e8m0}")]),
    rule(&[Dialect("complex")], "Complex arithmetic becomes real arithmetic.", &[Passes("convert-complex-to-standard")]),
    rule(&[Op("math.ipowi"), Op("math.fpowi")], "A power with an integer exponent becomes a function.",
        &[Passes("convert-math-to-funcs")]),
    rule(&[Op("math.clampf")], "Clamping becomes a minimum and a maximum.", &[Passes("math-expand-ops{ops=clampf}")]),
    rule(&[Op("math.isinf"), Op("math.isnormal")], "", &[Step::Internal(&gaps::FLOAT_CLASSES)]),
    rule(&[Op("math.sincos")], "", &[Step::Internal(&gaps::SINCOS)]),
    rule(&[Has(NamedAsInLibm)], "", &[Step::Internal(&library::RENAMING)]),
    rule(&[Op("math.acosh"), Op("math.asinh"), Op("math.atanh"), Op("math.cbrt"), Op("math.erf"), Op("math.erfc"),
        Op("math.log1p")],
        "LLVM has no intrinsic for some of these functions, so they are called in libm.",
        &[Passes("convert-math-to-llvm{approximate-log1p=false},convert-math-to-libm")]),

    // LLVM.
    rule(&[Has(Unreachable)], "Conversions skip a block that nothing leads to, so it is removed.", &[Passes("canonicalize")]),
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
        &[Passes("convert-vector-to-llvm{enable-x86vector}")]),
    rule(&[Dialect("vector")], "Vector ops become LLVM's, which have one dimension.", &[Passes("convert-vector-to-llvm")]),
    only(When::Again, rule(&[Dialect("arith"), Dialect("cf"), Dialect("complex"), Dialect("func"), Dialect("index"), Dialect("math"),
        Dialect("memref"), Dialect("ptr"), Dialect("ub")],
        "What is left has a direct counterpart in the LLVM dialect.", &[Passes("convert-to-llvm")])),
    rule(&[Op("builtin.unrealized_conversion_cast")], "The casts between converted and unconverted ops now cancel.",
        &[Passes("reconcile-unrealized-casts")]),
];

/// These follow the user's own pipeline too.
pub static CLOSING: &[Rule] = &[
    rule(&[Has(UnevenBitcast)], "", &[Step::Internal(&bitcasts::SPLITTING)]),
    only(When::OnWasm32, rule(&[Has(Bf16)], "", &[Step::Internal(&bf16::EMULATION)])),
];
