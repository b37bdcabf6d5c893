//! Finds passes and runs them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::c_void;

use melior::Context;
use melior::pass::PassManager;
use mlir_sys::*;

use super::{Module, collect_strings, collect_text, string_ref};

unsafe extern "C" {
    fn mlirplay_each_pass_name(visit: MlirStringCallback, data: *mut c_void);
    fn mlirplay_is_pass(name: MlirStringRef) -> bool;
    fn mlirplay_is_pipeline(name: MlirStringRef) -> bool;
    fn mlirplay_pass_runs_on(context: MlirContext, pass: MlirStringRef, op: MlirStringRef) -> bool;
}

pub struct Passes {
    context: &'static Context,
    /// A pass builds its patterns when it first runs. Those of the warm-up are ready in every spare.
    managers: RefCell<HashMap<String, PassManager<'static>>>,
}

impl Passes {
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
        let text = format!("builtin.module({passes})");
        let mut parsed = false;
        // SAFETY: the manager is live, and the callback and its data come as a pair.
        let complaint = collect_text(|write, data| unsafe {
            let target = manager.as_operation_pass_manager().to_raw();
            parsed = mlirParsePassPipeline(target, string_ref(&text), write, data).value != 0;
        });
        if parsed { Ok(manager) } else { Err(complaint) }
    }

    /// The pipeline with named pipelines expanded and every option spelled out.
    pub fn spell_out(&self, passes: &str) -> Result<String, String> {
        Ok(self.manager(passes)?.as_operation_pass_manager().to_string())
    }

    /// Runs what may stand inside `builtin.module(…)`. A failure's diagnostics are among the context's messages.
    pub fn run(&self, passes: &str, module: &mut Module, verify: bool) -> bool {
        let mut managers = self.managers.borrow_mut();
        if !managers.contains_key(passes) {
            let Ok(manager) = self.manager(passes) else { return false };
            managers.insert(passes.to_owned(), manager);
        }
        managers[passes].enable_verifier(verify);
        managers[passes].run(&mut module.0).is_ok()
    }
}
