//! Finds passes and runs them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::c_void;

use melior::ir::OperationRef;
use melior::pass::PassManager;
use melior::utility::parse_pass_pipeline;
use melior::{Context, Error};
use mlir_sys::{MlirContext, MlirOperation, MlirStringCallback, MlirStringRef};
use mlirplay_api::pipeline::Pass;

use super::module::Module;
use super::op::Op;
use super::strings::{collect_strings, collect_text, string_ref};

unsafe extern "C" {
    fn mlirplay_each_pass_name(visit: MlirStringCallback, data: *mut c_void);
    fn mlirplay_is_pass(name: MlirStringRef) -> bool;
    fn mlirplay_is_pipeline(name: MlirStringRef) -> bool;
    fn mlirplay_expand_pipeline(
        name: MlirStringRef,
        options: MlirStringRef,
        write: MlirStringCallback,
        data: *mut c_void,
    ) -> bool;
    fn mlirplay_watch_schedule(
        watch: Option<unsafe extern "C" fn(MlirOperation, *mut c_void)>,
        data: *mut c_void,
    );
    fn mlirplay_pass_runs_on(context: MlirContext, pass: MlirStringRef, op: MlirStringRef) -> bool;
}

pub struct PassRegistry {
    context: &'static Context,
    /// A pass builds its patterns when it first runs. Those of the warm-up are ready in every spare.
    managers: RefCell<HashMap<String, PassManager<'static>>>,
}

impl PassRegistry {
    pub(super) fn new(context: &'static Context) -> Self {
        Self { context, managers: RefCell::default() }
    }

    pub fn names(&self) -> Vec<String> {
        // SAFETY: the callback and its data come as a pair.
        collect_strings(|visit, data| unsafe { mlirplay_each_pass_name(visit, data) })
    }

    pub fn is_pass(&self, name: &str) -> bool {
        // SAFETY: the name is only read.
        unsafe { mlirplay_is_pass(string_ref(name)) }
    }

    /// Whether the name stands for several passes.
    pub fn is_pipeline(&self, name: &str) -> bool {
        // SAFETY: the name is only read.
        unsafe { mlirplay_is_pipeline(string_ref(name)) }
    }

    pub fn runs_on(&self, pass: &str, op: &str) -> bool {
        // SAFETY: the pass exists.
        self.is_pass(pass)
            && unsafe { mlirplay_pass_runs_on(self.context.to_raw(), string_ref(pass), string_ref(op)) }
    }

    /// The error is MLIR's complaint, if it made one.
    fn manager(&self, passes: &str) -> Result<PassManager<'static>, String> {
        let manager = PassManager::new(self.context);
        match parse_pass_pipeline(manager.as_operation_pass_manager(), &format!("builtin.module({passes})")) {
            Ok(()) => Ok(manager),
            Err(Error::ParsePassPipeline(complaint)) => Err(complaint),
            Err(other) => Err(other.to_string()),
        }
    }

    /// The pass with every option spelled out, or the passes that a named pipeline stands for.
    pub fn spell_out(&self, pass: &Pass) -> Result<String, String> {
        if !self.is_pipeline(&pass.name) || pass.nesting.iter().flatten().next().is_some() {
            return Ok(self.manager(&pass.to_string())?.as_operation_pass_manager().to_string());
        }
        let ([name, options], mut is_valid) =
            ([&pass.name, &pass.options].map(|text| string_ref(text)), false);
        let said = collect_text(|write, data| {
            // SAFETY: the pipeline exists, the texts are only read, and the callback and its data come as a pair.
            is_valid = unsafe { mlirplay_expand_pipeline(name, options, write, data) };
        });
        if is_valid { Ok(said) } else { Err(said) }
    }

    /// Runs what may stand inside `builtin.module(…)`. A failure's diagnostics are among the context's messages.
    pub fn run(&self, passes: &str, module: &mut Module, verify: bool) -> bool {
        let mut managers = self.managers.borrow_mut();
        if !managers.contains_key(passes) {
            let Ok(manager) = self.manager(passes) else { return false };
            managers.insert(passes.to_owned(), manager);
        }
        managers[passes].enable_verifier(verify);
        managers[passes].run(&mut module.inner).is_ok()
    }

    /// As [`Self::run`], with the verifier. Before each op of a transform schedule, `watch` is shown that op and the module's root.
    pub fn run_watched(&self, passes: &str, module: &mut Module, watch: &mut dyn FnMut(Op, Op)) -> bool {
        type Watch<'w> = &'w mut dyn FnMut(MlirOperation);
        unsafe extern "C" fn forward(op: MlirOperation, watch: *mut c_void) {
            // SAFETY: it is the closure below, which outlives the pass.
            unsafe { (*watch.cast::<Watch>())(op) }
        }
        let root = module.root().raw();
        // SAFETY: the pass waits meanwhile, so both ops are live, and `watch` cannot keep them.
        let mut watch: Watch =
            &mut |op| unsafe { watch(Op(OperationRef::from_raw(op)), Op(OperationRef::from_raw(root))) };
        // SAFETY: the callback and its data come as a pair, and are withdrawn before they end.
        unsafe { mlirplay_watch_schedule(Some(forward), (&raw mut watch).cast()) };
        let succeeded = self.run(passes, module, true);
        // SAFETY: null is allowed.
        unsafe { mlirplay_watch_schedule(None, std::ptr::null_mut()) };
        succeeded
    }
}
