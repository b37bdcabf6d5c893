//! The handles of the C API, and the helpers that all their methods use.

use std::ffi::{CStr, c_char};
use std::iter::successors;

use llvm_sys::core::LLVMDisposeMessage;
use llvm_sys::prelude::*;

pub const UNNAMED: *const c_char = c"".as_ptr();

pub struct Module(pub(in crate::llvm) LLVMModuleRef);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(pub(super) LLVMValueRef);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type(pub(super) LLVMTypeRef);

/// Takes over a string that LLVM allocated.
pub fn take_message(message: *mut c_char) -> String {
    let text = llvm!(CStr::from_ptr(message)).to_string_lossy().into_owned();
    llvm!(LLVMDisposeMessage(message));
    text
}

pub fn some(value: LLVMValueRef) -> Option<Value> {
    (!value.is_null()).then_some(Value(value))
}

pub fn list(first: LLVMValueRef, next: unsafe extern "C" fn(LLVMValueRef) -> LLVMValueRef) -> Vec<Value> {
    successors(some(first), |value| some(llvm!(next(value.0)))).collect()
}
