//! Rewrites of a whole module that MLIR does, outside any pass. Most are in `cpp/`.

use melior::GreedyRewriteDriverConfig;
use melior::ir::Operation;
use mlir_sys::*;

use super::module::Module;
use super::op::Op;
use super::strings::string_ref;

unsafe extern "C" {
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

impl Module {
    /// Takes the module of PDL that `find` picks out of this one, and applies it. False if that never settles.
    pub fn apply_patterns(&mut self, find: fn(Op) -> Option<Op>) -> bool {
        let Some(nested) = find(self.root()) else { return true };
        let patterns = Operation::clone(&nested.0);
        self.erase(nested);
        let config = GreedyRewriteDriverConfig::new();
        // The diff should show what the user's patterns did, and nothing else.
        config.enable_folding(false);
        config.enable_constant_cse(false);
        // For each of the driver's ten rounds: far more than patterns that settle need, and few enough to end the others.
        config.set_max_num_rewrites(1000 + 10 * self.root().descendants().len() as i64);
        // SAFETY: the pattern set takes over the copied module, and the frozen set takes over the set.
        unsafe {
            let pdl = mlirPDLPatternModuleFromModule(mlirModuleFromOperation(patterns.into_raw()));
            let frozen = mlirFreezeRewritePattern(mlirRewritePatternSetFromPDLPatternModule(pdl));
            mlirApplyPatternsAndFoldGreedily(self.inner.to_raw(), frozen, config.to_raw()).value != 0
        }
    }

    /// Runs the sequence `@__transform_main` of `script`.
    pub fn transform(&mut self, script: &Self) -> bool {
        let is_main = |op: &Op| op.symbol().as_deref() == Some("__transform_main");
        let sequence = script.root().children().into_iter().find(is_main).expect("the script has one");
        // SAFETY: all three ops are live, and the options are ours.
        unsafe {
            let options = mlirTransformOptionsCreate();
            // They find stale handles in a script, and each walks the module.
            mlirTransformOptionsEnableExpensiveChecks(options, false);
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
    pub fn convert_vectors_32(&mut self, options: &VectorOptions<&str>) -> bool {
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
    pub fn canonicalize_dialect(&mut self, dialect: &str) {
        // SAFETY: the module is live, and the name is only read.
        unsafe { mlirplay_canonicalize_dialect(self.root().raw(), string_ref(dialect)) }
    }

    /// `sparsification-and-bufferization`, with its own `options` and those of the pipeline `sparsifier`.
    pub fn sparsify(&mut self, options: &str, frees: bool, initializes: bool, only_analyses: bool) -> bool {
        // SAFETY: the module is live, and the options are only read.
        unsafe {
            mlirplay_sparsify(self.root().raw(), string_ref(options), frees, initializes, only_analyses)
        }
    }

    /// Clears `nuw` on every address of the LLVM dialect.
    pub fn allow_negative_offsets(&mut self) {
        // SAFETY: the module is live.
        unsafe { mlirplay_allow_negative_offsets(self.root().raw()) }
    }

    /// Turns every bf16 into an i16 with the same bits.
    pub fn bf16_to_bits(&mut self) {
        // SAFETY: the module is live.
        unsafe { mlirplay_bf16_to_bits(self.root().raw()) }
    }
}
