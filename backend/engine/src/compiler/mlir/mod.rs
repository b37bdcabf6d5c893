//! A safe face on melior, MLIR's C API and the C++ in `cpp/`.
//!
//! The context lives as long as the process, so handles are `'static`. An op's handle is good until a pass
//! runs or the op is erased: no caller keeps one across either.

mod build;
mod module;
mod op;
mod passes;
mod shape;

use std::ffi::c_void;
use std::sync::mpsc::{Receiver, channel};

use melior::Context;
use melior::diagnostic::DiagnosticSeverity;
use melior::dialect::DialectRegistry;
use melior::ir::Location;
use melior::utility::{register_all_dialects, register_all_llvm_translations, register_all_passes};
use mlir_sys::{MlirContext, MlirStringCallback, MlirStringRef};
use mlirplay_model::diagnostic::Severity;
use mlirplay_model::target::Target;

pub use build::{Builder, FloatPredicate, Predicate, i64_array};
pub use module::{Module, VectorOptions};
pub use op::{Op, Value};
pub use passes::Passes;
pub use shape::TypeExt;

pub type Type = melior::ir::Type<'static>;
pub type Attribute = melior::ir::Attribute<'static>;

/// The file that the user's source is said to be in locations.
pub const SOURCE_FILE: &str = "input.mlir";

unsafe extern "C" {
    safe fn mlirplay_register_test_passes();
    fn mlirplay_each_op_name(context: MlirContext, visit: MlirStringCallback, data: *mut c_void);
    fn mlirplay_set_safeguards(context: MlirContext, on: bool, index_bits: u32);
    fn mlirplay_take_withheld(visit: MlirStringCallback, data: *mut c_void);
}

/// A line and a column in the user's source, both from 1. The column counts bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub line: u32,
    pub byte: u32,
}

/// Something that MLIR said.
pub struct Message {
    pub severity: Severity,
    pub text: String,
    pub place: Option<Place>,
    pub notes: Vec<Message>,
}

pub struct Mlir {
    pub context: &'static Context,
    pub passes: Passes,
    messages: Receiver<Message>,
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
        Self { context, passes: Passes::new(context), messages }
    }

    /// What MLIR has said since the last call.
    pub fn take_messages(&self) -> Vec<Message> {
        self.messages.try_iter().collect()
    }

    /// Whether the parser and the passes are kept from the wrong simplifications that `cpp/safeguards.cpp` lists.
    pub fn set_safeguards(&self, on: bool, target: Target) {
        // SAFETY: the context is alive, and no pass is running.
        unsafe { mlirplay_set_safeguards(self.context.to_raw(), on, target.pointer_bytes() as u32 * 8) }
    }

    /// What the safeguards have kept from running since the last call, worded to follow "without".
    pub fn take_withheld(&self) -> Vec<String> {
        // SAFETY: the callback and its data come as a pair.
        collect_strings(|visit, data| unsafe { mlirplay_take_withheld(visit, data) })
    }

    /// Panics on text that does not parse: it is ours, not the user's.
    pub fn attribute(&self, text: &str) -> Attribute {
        Attribute::parse(self.context, text).unwrap_or_else(|| panic!("`{text}` is an attribute"))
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
        Self { severity, text, place: place_of(said.location()), notes: notes.collect() }
    }
}

/// The first place in the user's source that a location mentions.
fn place_of(location: Location) -> Option<Place> {
    if location.is_file_line_col_range() {
        // SAFETY: an identifier's text is owned by the context.
        let file =
            unsafe { bytes(mlir_sys::mlirIdentifierStr(location.file_line_col_range_filename().to_raw())) };
        let line = location.file_line_col_range_start_line() as u32;
        let byte = location.file_line_col_range_start_column() as u32;
        (file == SOURCE_FILE.as_bytes() && line > 0).then_some(Place { line, byte })
    } else if location.is_name() {
        place_of(location.name_child_location())
    } else if location.is_call_site() {
        place_of(location.call_site_callee()).or_else(|| place_of(location.call_site_caller()))
    } else if location.is_fused() {
        let mut parts = vec![location.to_raw(); location.fused_num_locations()];
        // SAFETY: `parts` has room for every location, and each belongs to the context.
        unsafe {
            mlir_sys::mlirLocationFusedGetLocations(location.to_raw(), parts.as_mut_ptr());
            parts.into_iter().find_map(|part| place_of(Location::from_raw(part)))
        }
    } else {
        None
    }
}

fn string_ref(text: &str) -> MlirStringRef {
    MlirStringRef { data: text.as_ptr().cast(), length: text.len() }
}

/// # Safety
/// The text must outlive `'a`.
unsafe fn bytes<'a>(text: MlirStringRef) -> &'a [u8] {
    if text.length == 0 {
        return &[];
    }
    // SAFETY: a string that is not empty has `length` bytes at `data`.
    unsafe { std::slice::from_raw_parts(text.data.cast(), text.length) }
}

/// Hands `produce` a callback with its data, and passes each piece of text that it gets to `consume`.
fn receive(produce: impl FnOnce(MlirStringCallback, *mut c_void), mut consume: impl FnMut(&[u8])) {
    unsafe extern "C" fn visit(text: MlirStringRef, data: *mut c_void) {
        // SAFETY: `data` is the closure below, and `text` lives for this call.
        unsafe { (*data.cast::<&mut dyn FnMut(&[u8])>())(bytes(text)) }
    }
    let mut consume: &mut dyn FnMut(&[u8]) = &mut consume;
    produce(Some(visit), (&raw mut consume).cast());
}

fn collect_strings(produce: impl FnOnce(MlirStringCallback, *mut c_void)) -> Vec<String> {
    let mut strings = Vec::new();
    receive(produce, |piece| strings.push(String::from_utf8_lossy(piece).into_owned()));
    strings
}

fn collect_text(produce: impl FnOnce(MlirStringCallback, *mut c_void)) -> String {
    let mut text = Vec::new();
    receive(produce, |piece| text.extend_from_slice(piece));
    String::from_utf8_lossy(&text).into_owned()
}
