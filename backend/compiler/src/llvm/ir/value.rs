//! Constants, globals and instructions.

use std::iter::successors;

use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMCallConv, LLVMLinkage, LLVMOpcode, LLVMVisibility};

use super::handles::*;
use crate::ir::SourceLocation;

impl Value {
    pub fn raw(self) -> LLVMValueRef {
        self.0
    }

    pub fn ty(self) -> Type {
        Type(llvm!(LLVMTypeOf(self.0)))
    }

    pub fn name(self) -> String {
        let mut length = 0;
        let name = llvm!(LLVMGetValueName2(self.0, &mut length));
        if length == 0 {
            return String::new();
        }
        String::from_utf8_lossy(llvm!(std::slice::from_raw_parts(name.cast(), length))).into_owned()
    }

    pub fn set_name(self, name: &str) {
        llvm!(LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()));
    }

    pub fn users(self) -> Vec<Self> {
        let present = |found: LLVMUseRef| (!found.is_null()).then_some(found);
        let uses =
            successors(present(llvm!(LLVMGetFirstUse(self.0))), |&last| present(llvm!(LLVMGetNextUse(last))));
        uses.map(|found| Self(llvm!(LLVMGetUser(found)))).collect()
    }

    /// Of an instruction or a constant. A call's last is its callee, and a variable's only one its initialiser.
    pub fn operands(self) -> Vec<Self> {
        let count = if llvm!(LLVMIsAUser(self.0)).is_null() { 0 } else { llvm!(LLVMGetNumOperands(self.0)) };
        (0..count as u32).filter_map(|at| some(llvm!(LLVMGetOperand(self.0, at)))).collect()
    }

    pub fn as_integer(self) -> Option<u64> {
        some(llvm!(LLVMIsAConstantInt(self.0))).map(|_| llvm!(LLVMConstIntGetZExtValue(self.0)))
    }

    /// The text of a constant array of bytes.
    pub fn as_text(self) -> Option<String> {
        some(llvm!(LLVMIsAConstantDataArray(self.0))).filter(|_| llvm!(LLVMIsConstantString(self.0)) != 0)?;
        let mut length = 0;
        let text = llvm!(std::slice::from_raw_parts(LLVMGetAsString(self.0, &mut length).cast(), length));
        Some(String::from_utf8_lossy(text).trim_end_matches('\0').to_owned())
    }

    pub fn is_assembly(self) -> bool {
        !llvm!(LLVMIsAInlineAsm(self.0)).is_null()
    }

    pub fn is_function(self) -> bool {
        !llvm!(LLVMIsAFunction(self.0)).is_null()
    }
}

/// Functions and variables.
impl Value {
    pub fn is_declaration(self) -> bool {
        llvm!(LLVMIsDeclaration(self.0)) != 0
    }

    pub fn set_linkage(self, linkage: LLVMLinkage, visibility: LLVMVisibility) {
        llvm!(llvm_sys::comdat::LLVMSetComdat(self.0, std::ptr::null_mut()));
        llvm!(LLVMSetLinkage(self.0, linkage));
        llvm!(LLVMSetVisibility(self.0, visibility));
    }

    pub fn share_between_threads(self) {
        llvm!(LLVMSetThreadLocal(self.0, 0));
    }

    pub fn erase_variable(self) {
        llvm!(LLVMDeleteGlobal(self.0));
    }

    /// Gives this function LLVM's convention `fastcc` if `model` has it. Any other convention that an `llvm.func` may
    /// name belongs to one machine, and would abort the code generators of the rest.
    pub fn copy_portable_calling_convention(self, model: Self) {
        let fast = LLVMCallConv::LLVMFastCallConv as u32;
        if llvm!(LLVMGetFunctionCallConv(model.0)) == fast {
            llvm!(LLVMSetFunctionCallConv(self.0, fast));
        }
    }

    pub fn parameters(self) -> Vec<Self> {
        list(llvm!(LLVMGetFirstParam(self.0)), LLVMGetNextParam)
    }

    pub fn result_type(self) -> Type {
        Type(llvm!(LLVMGetReturnType(LLVMGlobalGetValueType(self.0))))
    }

    pub fn remove_attribute(self, name: &str) {
        let kind = llvm!(LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()));
        llvm!(LLVMRemoveEnumAttributeAtIndex(self.0, LLVMAttributeFunctionIndex, kind));
    }

    pub fn instructions(self) -> Vec<Self> {
        let present = |block: LLVMBasicBlockRef| (!block.is_null()).then_some(block);
        let first = present(llvm!(LLVMGetFirstBasicBlock(self.0)));
        let blocks = successors(first, |&block| present(llvm!(LLVMGetNextBasicBlock(block))));
        blocks.flat_map(|block| list(llvm!(LLVMGetFirstInstruction(block)), LLVMGetNextInstruction)).collect()
    }

    /// Of a function or an instruction, from its debug information; 0 if it has none.
    pub fn line(self) -> u32 {
        llvm!(LLVMGetDebugLocLine(self.0))
    }
}

/// Instructions.
impl Value {
    /// `None` for what is no instruction.
    pub fn opcode(self) -> Option<LLVMOpcode> {
        some(llvm!(LLVMIsAInstruction(self.0))).map(|_| llvm!(LLVMGetInstructionOpcode(self.0)))
    }

    pub fn callee(self) -> Option<Self> {
        (self.opcode() == Some(LLVMOpcode::LLVMCall)).then(|| Self(llvm!(LLVMGetCalledValue(self.0))))
    }

    pub fn allocated_type(self) -> Type {
        Type(llvm!(LLVMGetAllocatedType(self.0)))
    }

    pub fn location(self) -> Option<SourceLocation> {
        (self.line() > 0)
            .then(|| SourceLocation { line: self.line(), byte: llvm!(LLVMGetDebugLocColumn(self.0)) })
    }

    pub fn previous(self) -> Option<Self> {
        some(llvm!(LLVMGetPreviousInstruction(self.0)))
    }

    pub fn erase(self) {
        llvm!(LLVMInstructionEraseFromParent(self.0));
    }
}
