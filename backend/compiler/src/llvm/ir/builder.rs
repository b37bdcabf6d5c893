//! Creates instructions.

use std::ffi::CString;

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::handles::*;

pub struct Builder<'m> {
    raw: LLVMBuilderRef,
    pub module: &'m Module,
}

impl<'m> Builder<'m> {
    fn new(module: &'m Module) -> Self {
        Self { raw: llvm!(LLVMCreateBuilderInContext(module.context())), module }
    }

    pub fn before(module: &'m Module, instruction: Value) -> Self {
        let builder = Self::new(module);
        llvm!(LLVMPositionBuilderBefore(builder.raw, instruction.0));
        builder
    }

    /// The instruction must not end its block.
    pub fn after(module: &'m Module, instruction: Value) -> Self {
        Self::before(module, Value(llvm!(LLVMGetNextInstruction(instruction.0))))
    }

    /// Gives a function without a body one that only returns nothing, and builds before that.
    pub fn in_new_body(module: &'m Module, function: Value) -> Self {
        let builder = Self::in_empty_body(module, function);
        llvm!(LLVMPositionBuilderBefore(builder.raw, LLVMBuildRetVoid(builder.raw)));
        builder
    }

    /// Gives a function without a body an empty one, which has to end in [`Self::ret`].
    pub fn in_empty_body(module: &'m Module, function: Value) -> Self {
        let builder = Self::new(module);
        let block = llvm!(LLVMAppendBasicBlockInContext(module.context(), function.0, UNNAMED));
        llvm!(LLVMPositionBuilderAtEnd(builder.raw, block));
        builder
    }

    /// A value of the type `void` returns nothing.
    pub fn ret(&self, value: Value) {
        let is_void = value.ty() == self.module.void();
        llvm!(if is_void { LLVMBuildRetVoid(self.raw) } else { LLVMBuildRet(self.raw, value.0) });
    }

    /// Room on the stack.
    pub fn frame(&self, bytes: u64) -> Value {
        let ty = llvm!(LLVMArrayType2(self.module.integer(64).0, bytes.div_ceil(8).max(1)));
        Value(llvm!(LLVMBuildAlloca(self.raw, ty, UNNAMED)))
    }

    pub fn copy(&self, to: Value, from: Value, bytes: u64) {
        llvm!(LLVMBuildMemCpy(self.raw, to.0, 1, from.0, 1, self.module.integer(32).constant(bytes).0));
    }

    pub fn call(&self, function: Value, arguments: &[Value]) -> Value {
        self.call_with_type(function, Type(llvm!(LLVMGlobalGetValueType(function.0))), arguments)
    }

    /// As if the function returned `result`.
    pub fn call_as(&self, function: Value, result: Type, arguments: &[Value]) -> Value {
        let types: Vec<Type> = arguments.iter().map(|argument| argument.ty()).collect();
        self.call_with_type(function, Type::function(result, &types), arguments)
    }

    fn call_with_type(&self, function: Value, Type(ty): Type, arguments: &[Value]) -> Value {
        let mut raw: Vec<_> = arguments.iter().map(|argument| argument.0).collect();
        let call =
            llvm!(LLVMBuildCall2(self.raw, ty, function.0, raw.as_mut_ptr(), raw.len() as u32, UNNAMED));
        llvm!(LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function.0)));
        Value(call)
    }

    /// Calls a function that is not in the module, and declares it by what it is given.
    pub fn call_runtime(&self, name: &str, result: Type, arguments: &[Value]) -> Value {
        let types: Vec<Type> = arguments.iter().map(|argument| argument.ty()).collect();
        let function =
            self.module.function(name).unwrap_or_else(|| self.module.add_function(name, result, &types));
        self.call_as(function, result, arguments)
    }

    pub fn text(&self, text: &str) -> Value {
        let text = CString::new(text.replace('\0', " ")).expect("there is no NUL left");
        Value(llvm!(LLVMBuildGlobalString(self.raw, text.as_ptr(), UNNAMED)))
    }

    pub fn offset(&self, pointer: Value, bytes: u64) -> Value {
        let mut index = self.module.integer(64).constant(bytes).0;
        Value(llvm!(LLVMBuildGEP2(self.raw, self.module.integer(8).0, pointer.0, &mut index, 1, UNNAMED)))
    }

    /// Assumes no alignment.
    pub fn load(&self, ty: Type, pointer: Value) -> Value {
        let load = llvm!(LLVMBuildLoad2(self.raw, ty.0, pointer.0, UNNAMED));
        llvm!(LLVMSetAlignment(load, 1));
        Value(load)
    }

    /// Assumes no alignment.
    pub fn store(&self, value: Value, pointer: Value) {
        llvm!(LLVMSetAlignment(LLVMBuildStore(self.raw, value.0, pointer.0), 1));
    }

    /// Truncates an integer, or extends it with zeros.
    pub fn resize(&self, value: Value, to: Type) -> Value {
        Value(llvm!(LLVMBuildIntCast2(self.raw, value.0, to.0, 0, UNNAMED)))
    }

    pub fn extend_sign(&self, value: Value, to: Type) -> Value {
        Value(llvm!(LLVMBuildIntCast2(self.raw, value.0, to.0, 1, UNNAMED)))
    }

    /// A pointer into the default address space, from any pointer or integer.
    pub fn address(&self, value: Value) -> Value {
        let build = if value.ty().is_pointer() { LLVMBuildPointerCast } else { LLVMBuildIntToPtr };
        Value(llvm!(build(self.raw, value.0, self.module.pointer().0, UNNAMED)))
    }

    pub fn multiply(&self, left: Value, right: Value) -> Value {
        Value(llvm!(LLVMBuildMul(self.raw, left.0, right.0, UNNAMED)))
    }

    /// Of a struct or an array.
    pub fn member(&self, aggregate: Value, at: u64) -> Value {
        Value(llvm!(LLVMBuildExtractValue(self.raw, aggregate.0, at as u32, UNNAMED)))
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        llvm!(LLVMDisposeBuilder(self.raw));
    }
}
