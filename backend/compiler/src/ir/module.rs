//! A whole module: parsed, printed, copied and translated.

use std::cell::RefCell;
use std::ffi::c_void;

use llvm_sys::prelude::{LLVMContextRef, LLVMModuleRef};
use melior::ir::operation::{OperationMutLike, OperationPrintingFlags};
use melior::ir::{Attribute, BlockLike, Operation, OperationRef};
use melior::{Context, IrRewriter};
use mlir_sys::{
    MlirContext, MlirModule, MlirOperation, MlirStringCallback, MlirStringRef, mlirOperationPrintWithFlags,
    mlirTranslateModuleToLLVMIR,
};
use mlirplay_api::event::Listing;

use super::op::{Op, Value};
use super::strings::{collect_text, string_ref};

unsafe extern "C" {
    fn mlirplay_parse(
        context: MlirContext,
        text: MlirStringRef,
        name: MlirStringRef,
        relocates: bool,
    ) -> MlirModule;
    fn mlirplay_read_bytecode(context: MlirContext, bytecode: MlirStringRef) -> MlirModule;
    fn mlirplay_print(
        root: MlirOperation,
        write: MlirStringCallback,
        text: *mut c_void,
        note_line: unsafe extern "C" fn(MlirOperation, u32, *mut c_void),
        lines: *mut c_void,
    );
}

pub struct Module {
    pub(super) context: &'static Context,
    pub(super) inner: melior::ir::Module<'static>,
    rewriter: IrRewriter<'static>,
    /// Ops that are no longer in the IR. They outlive `inner`, and so every handle that borrows the module.
    erased: RefCell<Vec<Operation<'static>>>,
}

impl Module {
    fn new(context: &'static Context, inner: melior::ir::Module<'static>) -> Self {
        Self { context, inner, rewriter: IrRewriter::new(context), erased: RefCell::default() }
    }

    /// Parses without verifying. `file` goes into the locations.
    pub fn parse(context: &'static Context, text: &str, file: &str) -> Option<Self> {
        // SAFETY: the text is copied.
        Self::from_raw(context, unsafe {
            mlirplay_parse(context.to_raw(), string_ref(text), string_ref(file), true)
        })
    }

    /// As [`Self::parse`], but each op keeps the `loc(…)` that the text gives it.
    pub fn parse_with_locations(context: &'static Context, text: &str) -> Option<Self> {
        // SAFETY: the text is copied.
        Self::from_raw(context, unsafe {
            mlirplay_parse(context.to_raw(), string_ref(text), string_ref("converted"), false)
        })
    }

    pub fn read_bytecode(context: &'static Context, bytecode: &[u8]) -> Option<Self> {
        let bytes = MlirStringRef { data: bytecode.as_ptr().cast(), length: bytecode.len() };
        // SAFETY: the bytes are copied.
        Self::from_raw(context, unsafe { mlirplay_read_bytecode(context.to_raw(), bytes) })
    }

    fn from_raw(context: &'static Context, parsed: MlirModule) -> Option<Self> {
        // SAFETY: the callers have just made the module, or got null for a failure.
        Some(Self::new(context, unsafe { melior::ir::Module::from_option_raw(parsed) }?))
    }

    pub fn root(&self) -> Op<'_> {
        Op(self.inner.as_operation())
    }

    pub fn duplicate(&self) -> Self {
        Self::copy_of(self.context, self.root())
    }

    /// `root` must be a module.
    pub fn copy_of(context: &'static Context, root: Op) -> Self {
        let copy = melior::ir::Module::from_operation(Operation::clone(&root.0));
        Self::new(context, copy.expect("the copy of a module is a module"))
    }

    pub fn verify(&self) -> bool {
        self.root().verify()
    }

    /// Panics on text that does not parse: it is ours, not the user's.
    pub fn attribute(&self, text: &str) -> Attribute<'static> {
        self.try_attribute(text).unwrap_or_else(|| panic!("`{text}` is an attribute"))
    }

    pub fn try_attribute(&self, text: &str) -> Option<Attribute<'static>> {
        Attribute::parse(self.context, text)
    }

    pub fn replace_uses(&self, old: Value, new: Value) {
        self.rewriter.as_rewriter_base().replace_all_uses_with(old.0, new.0);
    }

    /// Takes the op out of the IR. It loses its operands, so that it no longer counts as their user.
    pub fn erase(&self, op: Op) {
        assert!(op.parent().is_some(), "{} is in the module", op.name());
        op.descendants().into_iter().for_each(|inner| inner.mutable().set_operands(&[]));
        op.mutable().remove_from_parent();
        // SAFETY: its block owned it until now, and the assertion keeps it from being taken twice.
        self.erased.borrow_mut().push(unsafe { Operation::from_raw(op.0.to_raw()) });
    }

    /// Adds a copy of another module's op at the end.
    pub fn append_copy(&self, op: Op) {
        self.inner.body().append_operation(Operation::clone(&op.0));
    }

    /// With every op's location, in the form that any release of MLIR parses.
    pub fn generic_text(&self) -> String {
        let flags =
            OperationPrintingFlags::new().print_generic_operation_form().enable_debug_info(true, false);
        // SAFETY: the callback and its data come as a pair, and the flags outlive the call.
        collect_text(|write, text| unsafe {
            mlirOperationPrintWithFlags(self.root().raw(), flags.to_raw(), write, text)
        })
    }

    pub fn listing(&self) -> Listing {
        unsafe extern "C" fn note_line(op: MlirOperation, line: u32, lines: *mut c_void) {
            // SAFETY: `lines` is the vector below, and the op has just been printed.
            unsafe { (*lines.cast::<Vec<(Op, u32)>>()).push((Op(OperationRef::from_raw(op)), line)) }
        }
        let mut lines: Vec<(Op, u32)> = Vec::new();
        // SAFETY: each callback gets the data that it expects.
        let text = collect_text(|write, text| unsafe {
            mlirplay_print(self.root().raw(), write, text, note_line, (&raw mut lines).cast());
        });
        let mut source_lines = vec![0; text.lines().count()];
        for (op, printed) in lines {
            if let (Some(line), Some(origin)) = (source_lines.get_mut(printed as usize - 1), op.location()) {
                *line = origin.line.max(*line);
            }
        }
        Listing { text, source_lines }
    }

    /// Null on failure.
    ///
    /// # Safety
    /// `context` must be live.
    pub unsafe fn translate(&mut self, context: LLVMContextRef) -> LLVMModuleRef {
        // SAFETY: the caller's promise. The two crates name the same C types.
        unsafe { mlirTranslateModuleToLLVMIR(self.root().raw(), context.cast()).cast() }
    }
}
