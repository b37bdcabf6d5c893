//! A whole module: parsed, printed, rewritten and translated.

use std::ffi::c_void;

use llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef};
use melior::Context;
use melior::ir::operation::OperationLike;
use mlir_sys::*;
use mlirplay_model::event::Listing;

use super::{Op, collect_text, string_ref};

type PlaceCallback = unsafe extern "C" fn(MlirOperation, u32, *mut c_void);

unsafe extern "C" {
    fn mlirplay_parse(context: MlirContext, text: MlirStringRef, name: MlirStringRef) -> MlirModule;
    fn mlirplay_print(
        root: MlirOperation,
        write: MlirStringCallback,
        text: *mut c_void,
        place: PlaceCallback,
        places: *mut c_void,
    );
    fn mlirplay_convert_vectors_32(root: MlirOperation, options: &VectorOptions<MlirStringRef>) -> bool;
    fn mlirplay_canonicalize_dialect(root: MlirOperation, dialect: MlirStringRef);
    fn mlirplay_allow_negative_offsets(root: MlirOperation);
    fn mlirplay_sparsify(
        root: MlirOperation,
        options: MlirStringRef,
        frees: bool,
        initializes: bool,
        only_analyses: bool,
    ) -> bool;
    fn mlirplay_bf16_to_bits(root: MlirOperation);
    fn mlirplay_lower_scf_backwards(root: MlirOperation);
}

/// The options of `convert-vector-to-llvm`.
#[repr(C)]
pub struct VectorOptions<Text> {
    pub reassociates_reductions: bool,
    pub forces_32_bit_indices: bool,
    pub uses_vector_alignment: bool,
    pub contract_lowering: Text,
    pub transpose_lowering: Text,
}

pub struct Module(pub(super) melior::ir::Module<'static>);

impl Module {
    /// Parses without verifying. `file` goes into the locations.
    pub fn parse(context: &'static Context, text: &str, file: &str) -> Option<Self> {
        // SAFETY: the text is copied, and a failure comes back as null.
        unsafe {
            let raw = mlirplay_parse(context.to_raw(), string_ref(text), string_ref(file));
            melior::ir::Module::from_option_raw(raw).map(Self)
        }
    }

    pub fn root(&self) -> Op {
        // SAFETY: a module is an op.
        unsafe { Op::from_raw(mlirModuleGetOperation(self.0.to_raw())) }
    }

    pub fn duplicate(&self) -> Self {
        // SAFETY: the copy of a module is a module, and belongs to nothing else.
        Self(unsafe {
            melior::ir::Module::from_raw(mlirModuleFromOperation(mlirOperationClone(self.root().raw())))
        })
    }

    pub fn verify(&self) -> bool {
        self.root().0.verify()
    }

    pub fn listing(&self) -> Listing {
        unsafe extern "C" fn place(op: MlirOperation, line: u32, places: *mut c_void) {
            // SAFETY: `places` is the vector below, and the op has just been printed.
            unsafe { (*places.cast::<Vec<(Op, u32)>>()).push((Op::from_raw(op), line)) }
        }
        let mut places: Vec<(Op, u32)> = Vec::new();
        // SAFETY: each callback gets the data that it expects.
        let text = collect_text(|write, text| unsafe {
            mlirplay_print(self.root().raw(), write, text, place, (&raw mut places).cast());
        });
        let mut source_lines = vec![0; text.lines().count()];
        for (op, printed) in places {
            if let (Some(line), Some(place)) = (source_lines.get_mut(printed as usize - 1), op.place()) {
                *line = place.line.max(*line);
            }
        }
        Listing { text, source_lines }
    }

    /// Takes `patterns`, a module of PDL inside this one, out and applies it. False if that never settles.
    pub fn apply_patterns(&self, patterns: Op) -> bool {
        // SAFETY: the pattern set takes over the detached module, and the frozen set takes over the set.
        unsafe {
            mlirOperationRemoveFromParent(patterns.raw());
            let pdl = mlirPDLPatternModuleFromModule(mlirModuleFromOperation(patterns.raw()));
            let frozen = mlirFreezeRewritePattern(mlirRewritePatternSetFromPDLPatternModule(pdl));
            let config = mlirGreedyRewriteDriverConfigCreate();
            // The diff should show what the user's patterns did, and nothing else.
            mlirGreedyRewriteDriverConfigEnableFolding(config, false);
            mlirGreedyRewriteDriverConfigEnableConstantCSE(config, false);
            // Far more than patterns that settle need, and few enough to end those that do not.
            let rewrites = 10_000 + 100 * self.root().descendants().len() as i64;
            mlirGreedyRewriteDriverConfigSetMaxNumRewrites(config, rewrites / 10);
            mlirApplyPatternsAndFoldGreedily(self.0.to_raw(), frozen, config).value != 0
        }
    }

    /// Runs the transform script that is the first op of `script`.
    pub fn transform(&self, script: &Self) -> bool {
        let sequence = script.root().children()[0];
        // SAFETY: all three ops are live, and the options are ours.
        unsafe {
            let options = mlirTransformOptionsCreate();
            let outcome = mlirTransformApplyNamedSequence(
                self.root().raw(),
                sequence.raw(),
                script.root().raw(),
                options,
            );
            mlirTransformOptionsDestroy(options);
            outcome.value != 0
        }
    }

    /// `convert-vector-to-llvm` for a 32-bit `index`.
    pub fn convert_vectors_32(&self, options: &VectorOptions<&str>) -> bool {
        let raw = VectorOptions {
            reassociates_reductions: options.reassociates_reductions,
            forces_32_bit_indices: options.forces_32_bit_indices,
            uses_vector_alignment: options.uses_vector_alignment,
            contract_lowering: string_ref(options.contract_lowering),
            transpose_lowering: string_ref(options.transpose_lowering),
        };
        // SAFETY: the module is live, and the options are only read.
        unsafe { mlirplay_convert_vectors_32(self.root().raw(), &raw) }
    }

    /// Folds, and applies the canonicalization patterns of that dialect's ops alone.
    pub fn canonicalize_dialect(&self, dialect: &str) {
        // SAFETY: the module is live, and the name is only read.
        unsafe { mlirplay_canonicalize_dialect(self.root().raw(), string_ref(dialect)) }
    }

    /// `sparsification-and-bufferization`, with its own `options` and those of the pipeline `sparsifier`.
    pub fn sparsify(&self, options: &str, frees: bool, initializes: bool, only_analyses: bool) -> bool {
        // SAFETY: the module is live, and the options are only read.
        unsafe {
            mlirplay_sparsify(self.root().raw(), string_ref(options), frees, initializes, only_analyses)
        }
    }

    /// Clears `nuw` on every address of the LLVM dialect.
    pub fn allow_negative_offsets(&self) {
        // SAFETY: the module is live.
        unsafe { mlirplay_allow_negative_offsets(self.root().raw()) }
    }

    /// Turns loops and conditionals into branches, except parallel loops and what they hold.
    pub fn lower_scf_backwards(&self) {
        // SAFETY: the module is live.
        unsafe { mlirplay_lower_scf_backwards(self.root().raw()) }
    }

    /// Turns every bf16 into an i16 with the same bits.
    pub fn bf16_to_bits(&self) {
        // SAFETY: the module is live.
        unsafe { mlirplay_bf16_to_bits(self.root().raw()) }
    }

    /// Null on failure.
    ///
    /// # Safety
    /// `context` must be live.
    pub unsafe fn translate(&self, context: LLVMContextRef) -> LLVMModuleRef {
        // SAFETY: the caller's promise. The two crates name the same C types.
        unsafe { mlirTranslateModuleToLLVMIR(self.root().raw(), context.cast()).cast() }
    }
}
