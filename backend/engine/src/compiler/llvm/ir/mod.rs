//! As much of LLVM's C API as the compiler needs.
//!
//! Types live as long as the process. A value is good while its module is, and until it is erased.

use std::ffi::{CStr, CString, c_char};
use std::iter::successors;

use llvm_sys::core::*;
use llvm_sys::debuginfo::LLVMStripModuleDebugInfo;
use llvm_sys::prelude::*;
use llvm_sys::target::{LLVMABISizeOfType, LLVMGetModuleDataLayout, LLVMStoreSizeOfType};
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMLinkage, LLVMOpcode, LLVMTypeKind, LLVMVisibility};

use crate::compiler::mlir::Place;

macro_rules! llvm {
    ($call:expr) => {
        // SAFETY: every handle is live by this module's rule, strings come with their length or a NUL, and a
        // function that takes one kind of value or type is called only with that kind.
        unsafe { $call }
    };
}

mod builder;
mod module;
mod ty;
mod value;

pub use builder::Builder;

const UNNAMED: *const c_char = c"".as_ptr();

pub struct Module(pub(super) LLVMModuleRef);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(LLVMValueRef);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type(LLVMTypeRef);

/// Takes over a string that LLVM allocated.
pub(super) fn take_message(message: *mut c_char) -> String {
    let text = llvm!(CStr::from_ptr(message)).to_string_lossy().into_owned();
    llvm!(LLVMDisposeMessage(message));
    text
}

fn some(value: LLVMValueRef) -> Option<Value> {
    (!value.is_null()).then_some(Value(value))
}

fn list(first: LLVMValueRef, next: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef) -> Vec<Value> {
    successors(some(first), |value| some(llvm!(next(value.0)))).collect()
}
