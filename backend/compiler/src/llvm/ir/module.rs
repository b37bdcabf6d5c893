//! Modules.

use std::ffi::CString;

use llvm_sys::LLVMAttributeFunctionIndex;
use llvm_sys::core::*;
use llvm_sys::debuginfo::LLVMStripModuleDebugInfo;
use llvm_sys::prelude::*;
use llvm_sys::target::{LLVMABISizeOfType, LLVMGetModuleDataLayout};

use super::handles::*;

impl Module {
    pub fn raw(&self) -> LLVMModuleRef {
        self.0
    }

    pub(super) fn context(&self) -> LLVMContextRef {
        llvm!(LLVMGetModuleContext(self.0))
    }

    pub fn functions(&self) -> Vec<Value> {
        list(llvm!(LLVMGetFirstFunction(self.0)), LLVMGetNextFunction)
    }

    pub fn variables(&self) -> Vec<Value> {
        list(llvm!(LLVMGetFirstGlobal(self.0)), LLVMGetNextGlobal)
    }

    pub fn function(&self, name: &str) -> Option<Value> {
        some(llvm!(LLVMGetNamedFunctionWithLength(self.0, name.as_ptr().cast(), name.len())))
    }

    /// The function of that name, if it has a body.
    pub fn definition(&self, name: &str) -> Option<Value> {
        self.function(name).filter(|function| !function.is_declaration())
    }

    /// Adds a function with external linkage and no body yet.
    pub fn add_function(&self, name: &str, result: Type, parameters: &[Type]) -> Value {
        let name = CString::new(name).expect("our names have no NUL");
        Value(llvm!(LLVMAddFunction(self.0, name.as_ptr(), Type::function(result, parameters).0)))
    }

    /// The names of the functions and variables that are used and not defined.
    pub fn externals(&self) -> Vec<String> {
        let is_needed = |global: &Value| global.is_declaration() && !global.users().is_empty();
        let names =
            [self.functions(), self.variables()].concat().into_iter().filter(is_needed).map(Value::name);
        names.filter(|name| !name.starts_with("llvm.")).collect()
    }

    pub fn block_count(&self) -> u32 {
        self.functions().into_iter().map(|function| llvm!(LLVMCountBasicBlocks(function.0))).sum()
    }

    /// Whether passes name the values and blocks that they create, in all modules. It costs time.
    pub fn keep_names(&self, keep: bool) {
        llvm!(LLVMContextSetDiscardValueNames(self.context(), (!keep).into()));
    }

    /// Adds a function that runs once, so that optimising it would cost more than it saves.
    pub fn add_glue(&self, name: &str, parameters: &[Type]) -> Value {
        let function = self.add_function(name, self.void(), parameters);
        self.set_attribute(function, "noinline", None);
        self.set_attribute(function, "optnone", None);
        function
    }

    pub fn has_assembly(&self) -> bool {
        let mut length = 0;
        llvm!(LLVMGetModuleInlineAsm(self.0, &mut length));
        let calls_assembly = |instruction: Value| instruction.callee().is_some_and(Value::is_assembly);
        length > 0 || self.functions().into_iter().flat_map(Value::instructions).any(calls_assembly)
    }

    /// A module for the same target, with nothing in it.
    pub fn emptied(&self) -> Self {
        let empty = Self(llvm!(LLVMModuleCreateWithNameInContext(UNNAMED, self.context())));
        llvm!(LLVMSetTarget(empty.0, LLVMGetTarget(self.0)));
        empty
    }

    pub fn set_assembly(&self, text: &str) {
        llvm!(LLVMSetModuleInlineAsm2(self.0, text.as_ptr().cast(), text.len()));
    }

    pub fn strip_debug_info(&self) {
        llvm!(LLVMStripModuleDebugInfo(self.0));
    }

    pub fn text(&self) -> String {
        take_message(llvm!(LLVMPrintModuleToString(self.0)))
    }

    pub fn void(&self) -> Type {
        Type(llvm!(LLVMVoidTypeInContext(self.context())))
    }

    pub fn pointer(&self) -> Type {
        Type(llvm!(LLVMPointerTypeInContext(self.context(), 0)))
    }

    pub fn integer(&self, bits: u32) -> Type {
        Type(llvm!(LLVMIntTypeInContext(self.context(), bits)))
    }

    /// The bytes that an element of an array takes, with its padding.
    pub fn occupied_bytes(&self, ty: Type) -> u64 {
        llvm!(LLVMABISizeOfType(LLVMGetModuleDataLayout(self.0), ty.0))
    }

    /// Such as `noinline`, or with a value `probe-stack`.
    pub fn set_attribute(&self, function: Value, name: &str, value: Option<&str>) {
        let (key, length) = (name.as_ptr().cast(), name.len());
        let attribute = llvm!(match value {
            Some(text) => LLVMCreateStringAttribute(
                self.context(),
                key,
                length as u32,
                text.as_ptr().cast(),
                text.len() as u32
            ),
            None => LLVMCreateEnumAttribute(self.context(), LLVMGetEnumAttributeKindForName(key, length), 0),
        });
        llvm!(LLVMAddAttributeAtIndex(function.0, LLVMAttributeFunctionIndex, attribute));
    }
}

impl Clone for Module {
    fn clone(&self) -> Self {
        Self(llvm!(LLVMCloneModule(self.0)))
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        llvm!(LLVMDisposeModule(self.0));
    }
}
