//! The table that plans a lowering, phase by phase. The first rule that has work runs, and then the table is read
//! from the top again.
//!
//! No rule runs a pass that only optimises: each such pass is a chance to change a result, and LLVM optimises anyway.
//! The schedule of large contractions is the exception, since it gains a hundredfold.
//! Each rule has a test, most of them in `tests/snippets/lowering`.

use melior::ir::TypeLike;
use mlirplay_api::pipeline::Pass;
use mlirplay_targets::{ExtensionPoint, Target};

use super::bare_pointers;
use super::rule::Task::{Check, Chosen, Internal, Stock};
use super::rule::{Rule, internal, rule, stock};
use crate::entry::{functions, linked};
use crate::ir::{Op, Type, TypeExt};
use crate::passes::expand::*;
use crate::passes::index32::{index_width, resize_casts};
use crate::passes::instrument::{accesses, structured_ops, vector_bounds};
use crate::passes::prepare::*;
use crate::passes::schedule::*;
use crate::passes::tuning::{apply, outline, transposes};
use crate::passes::workarounds::tosa_extrema::{TOSA_REASON, TOSA_TO_LINALG};
use crate::passes::workarounds::*;
use crate::passes::{Lowering, OpIndex, Predicate, import};

/// Folds ops and drops unused ones. No pattern is named `none`, so none of them runs.
const FOLDING: &str = "canonicalize{enable-patterns=none region-simplify=disabled}";
/// Also drops the blocks that nothing leads to.
const UNREACHABLE: &str = "canonicalize{enable-patterns=none}";

const TOSA_SHAPES: &str = "func.func(tosa-infer-shapes,tosa-make-broadcastable,tosa-to-scf)";
const TOSA_TO_TENSOR: &str = "func.func(tosa-to-arith{include-apply-rescale},tosa-to-tensor)";

#[rustfmt::skip]
const CALLED_BY_PASSES: [&str; 17] = [
    "abort", "aligned_alloc", "free", "malloc", "memrefCopy", "puts", "printBF16", "printClose", "printComma", "printF16",
    "printF32", "printF64", "printI64", "printNewline", "printOpen", "printString", "printU64",
];

const TENSORS: Predicate = Predicate::types(|ty| ty.is_tensor());
pub const MAIN_SCHEDULE: Predicate =
    ops(&["transform.named_sequence"]).that(|it| it.symbol().as_deref() == Some("__transform_main"));

const fn ops(names: &'static [&'static str]) -> Predicate {
    Predicate::ops(names)
}

const fn dialects(names: &'static [&'static str]) -> Predicate {
    Predicate::dialects(names)
}

// These apply to every pipeline, the user's own too.

pub fn at_start() -> Vec<Rule> {
    let passes =
        [&[&apply_pdl_patterns::PASS], import::ALL, &[&export_entry::PASS, &index_width::PASS]].concat();
    passes.into_iter().map(|pass| internal(pass).once()).collect()
}

pub fn before(pass: &Pass) -> Vec<Rule> {
    // After these, a memref no longer has its bounds.
    let conversions =
        ["convert-arm-sme-to-llvm", "convert-to-llvm", "convert-vector-to-llvm", "finalize-memref-to-llvm"];
    let makes_loops = pass.name.starts_with("convert-linalg-to-");
    let structured = makes_loops.then(|| internal(&structured_ops::PASS).once());
    structured.into_iter().chain(conversions.contains(&&*pass.name).then(bounds_checks)).collect()
}

pub fn after(pass: &Pass, lowering: &Lowering) -> Vec<Rule> {
    let has_resizing_casts = pass.name == "reconcile-unrealized-casts" && index_width::is_32_bit(lowering);
    let due = [
        (has_resizing_casts, &resize_casts::PASS),
        (bare_results::makes_pointers_bare(pass), &bare_results::PASS),
    ];
    due.into_iter().filter(|(is_due, _)| *is_due).map(|(_, pass)| internal(pass).once()).collect()
}

pub fn hoisting() -> Vec<Rule> {
    vec![internal(&hoist_module::PASS)]
}

pub fn at_end() -> Vec<Rule> {
    vec![internal(&uneven_bitcasts::PASS), internal(&bf16::PASS).once()]
}

// The rest are the planner's.

/// Settles what the program is, before it is asked whether the target can run it.
#[rustfmt::skip]
pub fn input() -> Vec<Rule> {
    vec![
        stock(Predicate::search(unapplied_schedule), "The file has a transform schedule.", "transform-interpreter"),
        stock(dialects(&["transform"]), "A schedule is no part of the program.", "test-transform-dialect-erase-schedule"),
        internal(&hoist_module::PASS),
        // Before any pass that folds.
        internal(&empty_reductions::PASS),
        stock(Predicate::search(|index| index.ops().to_vec()).that(|op| op.has_unreachable_block()),
            "Conversions skip a block that nothing leads to, so it is removed.", UNREACHABLE),
        rule([Predicate::search(uncalled_functions)], "Only what the entry reaches needs to be compiled.", vec![Chosen(pruning)]).once(),
    ]
}

pub fn lowering(target: Target) -> Vec<Rule> {
    tensors().into_iter().chain(after_bufferization(target)).collect()
}

pub fn after_bufferization(target: Target) -> Vec<Rule> {
    let extra = |point| {
        target.description().extra_passes.iter().filter(|it| it.point == point).map(Rule::from).collect()
    };
    let phases = [
        buffers(),
        extra(ExtensionPoint::BeforeVectorLowering),
        vectors_and_views(),
        numbers(),
        control_flow_and_calls(),
        extra(ExtensionPoint::VectorConversion),
        to_llvm(),
    ];
    phases.into_iter().flatten().collect()
}

#[rustfmt::skip]
fn tensors() -> Vec<Rule> {
    vec![
        stock(dialects(&["quant"]), "Quantized values become integers and the arithmetic on them.",
            "func.func(lower-quant-ops),strip-func-quant-types").then(FOLDING),
        stock(ops(&["tosa.variable"]), "TOSA's variables become globals.", "tosa-to-mlprogram"),
        stock(ops(&["tosa.transpose_conv2d"]), "A transposed convolution becomes a plain one.",
            "func.func(tosa-optional-decompositions)"),
        internal(&tosa_casts::PASS),
        rule([tosa_extrema::PASS.predicate], TOSA_REASON,
            vec![Stock(TOSA_SHAPES), Internal(&tosa_extrema::PASS), Stock(TOSA_TO_TENSOR), Stock(FOLDING)]),
        stock(dialects(&["tosa"]), TOSA_REASON, TOSA_SHAPES).then(TOSA_TO_LINALG).then(TOSA_TO_TENSOR).then(FOLDING),
        stock(ops(&["shape.num_elements"]), "A count of elements becomes a product over the shape.",
            "func.func(shape-to-shape-lowering)"),
        rule([shape_ops::PASS.predicate], "Shape computations become arithmetic on indices, and constraints become assertions.",
            vec![Stock("convert-shape-constraints"), Internal(&shape_ops::PASS), Stock("convert-shape-to-std"), Stock(FOLDING)]),
        internal(&indirect_calls::PASS),
        internal(&tensor_gathers::PASS),
        internal(&packing::PASS),
        internal(&softmax::PASS),
        stock(dialects(&["linalg"]).that(|op| op.name().starts_with("linalg.winograd_")),
            "Winograd transforms become matrix products.",
            "func.func(test-linalg-transform-patterns{test-decompose-winograd-ops})"),
        internal(&constant_loads::PASS),
        stock(ops(&["affine.apply"]).that(|op| op.attribute("map").is_some_and(|map| map.to_string().contains("floordiv"))),
            "Later passes would merge affine maps, and MLIR takes some sums with a quotient for a modulo.", "lower-affine"),
        stock(TENSORS.that(|op| matches!(op.name(), "affine.for" | "affine.if")),
            "An affine loop cannot be bufferized, and an scf loop can.", "lower-affine"),
        stock(TENSORS.that(|op| matches!(op.dialect(), "arith" | "math" | "complex") && op.name() != "arith.constant"),
            "Arithmetic on whole tensors cannot be bufferized until it is a linalg op.", "convert-elementwise-to-linalg"),
        internal(&empty_reductions::PASS),
        internal(&contractions::PASS),
        internal(&reductions::PASS),
        internal(&nested_masks::PASS),
        stock(ops(&["vector.mask"]), "A masked transfer takes its mask as an operand.", "func.func(lower-vector-mask)"),
        internal(&mark_readers::PASS),
        internal(&aliased_tensors::PASS).once(),
        internal(&returned_aliases::PASS),
        stock(Predicate::types(Type::is_sparse).that(is_named_linalg_op_on_sparse),
            "The sparsifier knows only the generic form of a linalg op.", "func.func(linalg-generalize-named-ops)"),
        internal(&sparse_zeros::PASS),
        rule([dialects(&["sparse_tensor"]), Predicate::types(Type::is_sparse)],
            "Sparse tensors become buffers of positions, coordinates and values, and their kernels become loops.",
            vec![Stock("sparsification-and-bufferization,sparse-storage-specifier-to-llvm"), Stock(FOLDING)]),
        rule([transposes::PASS.predicate.only_if(outline::is_due)], transposes::PASS.reason, vec![Internal(&transposes::PASS)]),
        internal(&tensor_chains::PASS),
        internal(&partial_writes::PASS),
        internal(&switch_results::PASS),
        stock(TENSORS, "Tensors are values, and need memory. Those in signatures get the plain row-major layout.",
            "one-shot-bufferize{bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map \
             allow-return-allocs-from-loops}"),
    ]
}

#[rustfmt::skip]
fn buffers() -> Vec<Rule> {
    vec![
        internal(&strided_casts::PASS).once(),
        internal(&free_temporaries::PASS).once(),
        stock(dialects(&["bufferization"]), "Clones and deallocations become memref ops.", "convert-bufferization-to-memref"),
        rule([outline::PASS.predicate.only_if(outline::is_due)], outline::PASS.reason,
            vec![Internal(&outline::PASS), Internal(&apply::PASS)]).once(),
        stock(dialects(&["linalg"]), "Structured ops become loops over their elements.", "convert-linalg-to-loops"),
        stock(Predicate::types(|ty| ty.is_mem_ref() && ty.strides().is_none()),
            "A descriptor can hold only offset and strides, so other layouts move into the indices.", "normalize-memrefs"),
        stock(ops(&["async.func"]), "Async functions become coroutines.", "async-func-to-async-runtime"),
        stock(dialects(&["async"]), "Async regions become coroutines, and their tokens are counted and freed.",
            "async-to-async-runtime").then(UNREACHABLE).then("async-runtime-ref-counting,convert-async-to-llvm"),
        internal(&column_reads::PASS),
        internal(&scalable_shapes::PASS),
        internal(&tile_bounds::PASS),
        internal(&tile_strides::PASS).once(),
    ]
}

#[rustfmt::skip]
fn vectors_and_views() -> Vec<Rule> {
    vec![
        stock(ops(&["vector.multi_reduction"]), "A reduction over several dimensions becomes one-dimensional ones.",
            "func.func(lower-vector-multi-reduction)"),
        stock(ops(&["vector.scan"]), "A scan becomes slices and arithmetic.", "func.func(test-vector-scan-lowering)"),
        internal(&dynamic_rows::PASS),
        internal(&vector_type_casts::PASS),
        internal(&permuted_masks::PASS),
        internal(&nd_vector_access::PASS),
        internal(&single_elements::PASS),
        internal(&printed_floats::PASS),
        stock(ops(&["vector.transfer_read", "vector.transfer_write", "vector.print"]),
            "Transfers of several dimensions, and printing, become loops.", "convert-vector-to-scf"),
        stock(ops(&["memref.reshape"]), "A reshape to a known rank becomes a cast with sizes and strides.", "memref-expand"),
        stock(ops(&["memref.realloc"]), "A reallocation becomes an allocation and a copy.", "expand-realloc"),
        stock(dialects(&["affine"]), "Affine maps, loops and accesses become arith, scf and memref ops.", "lower-affine"),
        bounds_checks(),
        internal(&collapsed_strides::PASS),
        internal(&stepped_subviews::PASS),
        stock(ops(&["memref.subview", "memref.expand_shape", "memref.collapse_shape"]),
            "A view becomes arithmetic on its offset, sizes and strides.", "expand-strided-metadata"),
        internal(&strided_masks::PASS),
        internal(&padded_elements::PASS),
    ]
}

fn bounds_checks() -> Rule {
    let tasks = vec![Internal(&vector_bounds::PASS), Internal(&accesses::PASS)];
    rule([accesses::PASS.predicate], accesses::PASS.reason, tasks).once()
}

#[rustfmt::skip]
fn numbers() -> Vec<Rule> {
    vec![
        internal(&index_division::PASS),
        internal(&wide_floor_division::PASS),
        internal(&atomic_updates::PASS),
        internal(&complex_functions::PASS),
        stock(dialects(&["complex"]), "Complex arithmetic becomes real arithmetic.", "convert-complex-to-standard"),
        internal(&flat_vectors::PASS),
        internal(&float_classes::PASS),
        internal(&narrow_fma::PASS),
        internal(&integer_powers::PASS),
        internal(&clamp::PASS),
        internal(&wide_extrema::PASS),
        internal(&scaled_conversions::PASS),
        internal(&small_floats::PASS),
        internal(&float_conversions::PASS),
        stock(ops(&["math.ipowi", "math.fpowi"]), "A power with an integer exponent becomes a function.",
            "convert-math-to-funcs"),
        internal(&sincos::PASS),
        internal(&scalable_lanes::PASS),
        internal(&rename_function::PASS),
        internal(&call_libm::PASS),
        stock(ops(&call_libm::LIBM_OPS).that(|op| !op.result().ty().is_scalable()),
            "LLVM has no intrinsic for some of these functions, so they are called in libm.",
            "convert-math-to-llvm{approximate-log1p=false},convert-math-to-libm"),
    ]
}

#[rustfmt::skip]
fn control_flow_and_calls() -> Vec<Rule> {
    vec![
        internal(&loop_stack::PASS),
        internal(&index_switch::PASS),
        // The log for a rollback grows with the square of a function's length, to gigabytes for a whole model.
        stock(dialects(&["scf"]), "Loops and conditionals become branches.", "convert-scf-to-cf{allow-pattern-rollback=false}"),
        rule([ops(&["func.func"]).only_if(|it| it.job.options.bare_pointers)],
            "Memrefs cross calls as bare pointers. One pointer must then serve both to read a buffer and to free it.",
            vec![Stock("finalize-memref-to-llvm{use-aligned-alloc},convert-func-to-llvm{use-bare-ptr-memref-call-conv}"),
                Check(bare_pointers::refuse_skipped_functions)]).once(),
        stock(ops(&["func.func"]).that(|it| !it.has_body() && it.symbol().is_some_and(|name| CALLED_BY_PASSES.contains(&&*name))),
            "Later passes call a function that the source declares, and look for it as an llvm.func.",
            "convert-func-to-llvm"),
    ]
}

#[rustfmt::skip]
fn to_llvm() -> Vec<Rule> {
    let vectors = stock(dialects(&["vector"]), "Vector ops become LLVM's, which have one dimension.",
        "convert-vector-to-llvm{force-32bit-vector-indices=false}");
    let strides = internal(&negative_strides::PASS).after_seeing(negative_strides::SIGNED_STRIDES).once();
    [vectors].into_iter().chain(last_conversions()).chain([strides]).collect()
}

/// How often these are needed depends on the target.
#[rustfmt::skip]
pub fn last_conversions() -> Vec<Rule> {
    vec![
        stock(dialects(&["arith", "cf", "complex", "func", "index", "math", "memref", "ptr", "ub"]),
            "What is left has a direct counterpart in the LLVM dialect.", "convert-to-llvm").retrying(),
        stock(ops(&[resize_casts::CAST]), "The casts between converted and unconverted ops now cancel.",
            "reconcile-unrealized-casts"),
    ]
}

fn is_named_linalg_op_on_sparse(op: Op) -> bool {
    op.dialect() == "linalg"
        && op.name() != "linalg.generic"
        && op.operands().any(|operand| operand.ty().is_sparse())
}

/// The user's own pipeline may have applied it, and left it in the module.
fn unapplied_schedule<'m>(index: &OpIndex<'m>) -> Vec<Op<'m>> {
    let applies_it = |pass: &Pass| {
        pass.name == "transform-interpreter"
            && pass.option("entry-point").is_none_or(|name| name == "__transform_main")
    };
    if index.lowering.record.planned.iter().any(applies_it) {
        Vec::new()
    } else {
        MAIN_SCHEDULE.find_in(index)
    }
}

/// None if assembly could name a function that no op refers to, or if a pass option cannot hold the entry's name.
fn uncalled_functions<'m>(index: &OpIndex<'m>) -> Vec<Op<'m>> {
    let is_plain =
        |name: &str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || "_.$%-".contains(it));
    let has_assembly = ops(&["llvm.inline_asm"]).first_in(index).is_some()
        || index.lowering.root().attribute("llvm.module_asm").is_some();
    let entries = index.lowering.entry_names();
    let can_prune = !entries.is_empty() && entries.iter().all(|name| is_plain(name)) && !has_assembly;
    if can_prune { functions::uncalled(index.ops(), &entries) } else { Vec::new() }
}

fn pruning(lowering: &Lowering) -> String {
    let others = linked::other_symbols(lowering.root(), lowering.job);
    let kept: Vec<_> = lowering.entry_names().into_iter().chain(others.iter().map(String::as_str)).collect();
    format!("symbol-privatize{{exclude={}}},symbol-dce", kept.join(","))
}
