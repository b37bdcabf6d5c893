//! The one MLIR context of the process, and what MLIR says in it.

use std::ffi::c_void;
use std::sync::mpsc::{Receiver, channel};

use melior::Context;
use melior::diagnostic::DiagnosticSeverity;
use melior::dialect::DialectRegistry;
use melior::utility::{register_all_dialects, register_all_llvm_translations, register_all_passes};
use mlir_sys::{MlirContext, MlirStringCallback};
use mlirplay_api::diagnostic::Severity;
use mlirplay_targets::Target;

use super::location::SourceLocation;
use super::registry::PassRegistry;
use super::strings::collect_strings;

unsafe extern "C" {
    safe fn mlirplay_register_test_passes();
    fn mlirplay_each_op_name(context: MlirContext, visit: MlirStringCallback, data: *mut c_void);
    fn mlirplay_set_safeguards(context: MlirContext, on: bool, index_bits: u32);
    fn mlirplay_take_withheld(visit: MlirStringCallback, data: *mut c_void);
}

/// Something that MLIR said.
pub struct Message {
    pub severity: Severity,
    pub text: String,
    pub location: Option<SourceLocation>,
    pub notes: Vec<Message>,
}

pub struct Mlir {
    pub context: &'static Context,
    pub passes: PassRegistry,
    messages: Receiver<Message>,
}

impl Default for Mlir {
    fn default() -> Self {
        Self::new()
    }
}

impl Mlir {
    /// Loads every dialect. It starts no thread, so the process can still fork.
    pub fn new() -> Self {
        register_all_passes();
        mlirplay_register_test_passes();
        let registry = DialectRegistry::new();
        register_all_dialects(&registry);
        let context: &'static Context = Box::leak(Box::new(Context::new_with_registry(&registry, false)));
        register_all_llvm_translations(context);
        context.load_all_available_dialects();
        // They are the input of the user's PDL patterns. Those that remain get a diagnostic of ours.
        context.set_allow_unregistered_dialects(true);
        let (sender, messages) = channel();
        context.attach_diagnostic_handler(move |said| sender.send(Message::from(&said)).is_ok());
        Self { context, passes: PassRegistry::new(context), messages }
    }

    /// What MLIR has said since the last call.
    pub fn take_messages(&self) -> Vec<Message> {
        self.messages.try_iter().collect()
    }

    /// Sets whether the parser and the passes are kept from the wrong simplifications that `cpp/safeguards.cpp` lists.
    pub fn set_safeguards(&self, on: bool, target: Target) {
        // SAFETY: the context is alive, and no pass is running.
        unsafe { mlirplay_set_safeguards(self.context.to_raw(), on, target.index_bits()) }
    }

    /// What the safeguards have kept from running since the last call, worded to follow "without".
    pub fn take_withheld(&self) -> Vec<String> {
        // SAFETY: the callback and its data come as a pair.
        collect_strings(|visit, data| unsafe { mlirplay_take_withheld(visit, data) })
    }

    pub fn op_names(&self) -> Vec<String> {
        // SAFETY: the callback and its data come as a pair, and the context is alive.
        collect_strings(|visit, data| unsafe { mlirplay_each_op_name(self.context.to_raw(), visit, data) })
    }
}

impl From<&melior::diagnostic::Diagnostic<'_>> for Message {
    fn from(said: &melior::diagnostic::Diagnostic) -> Self {
        let severity = match said.severity() {
            DiagnosticSeverity::Error => Severity::Error,
            DiagnosticSeverity::Warning => Severity::Warning,
            DiagnosticSeverity::Note | DiagnosticSeverity::Remark => Severity::Note,
        };
        let notes = (0..said.note_count()).filter_map(|at| said.note(at).ok()).map(|note| Self::from(&note));
        // melior's `Display` fails on the bytes that a string attribute can hold, and then says less.
        let mut text = String::new();
        let _ = std::fmt::write(&mut text, format_args!("{said}"));
        Self { severity, text, location: SourceLocation::of(said.location()), notes: notes.collect() }
    }
}
