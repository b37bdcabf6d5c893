//! Branches that are rarely taken, for the checks. Each `if_` method gives the instruction before which to build what
//! then happens, or `None` if it never can.

use llvm_sys::prelude::LLVMValueRef;

use super::handles::Value;

unsafe extern "C" {
    fn mlirplay_if_nonzero(value: LLVMValueRef, before: LLVMValueRef) -> LLVMValueRef;
    fn mlirplay_if_bad_division(division: LLVMValueRef, by_zero: bool) -> LLVMValueRef;
    fn mlirplay_if_holds_pattern(instruction: LLVMValueRef, pattern: LLVMValueRef) -> LLVMValueRef;
    fn mlirplay_heap_base(pointer: LLVMValueRef) -> LLVMValueRef;
    fn mlirplay_mark_query(function: LLVMValueRef, depends_on_heap: bool);
}

fn optional(value: LLVMValueRef) -> Option<Value> {
    (!value.is_null()).then_some(Value(value))
}

impl Value {
    /// The branch comes before this instruction, and does not come back.
    pub fn if_nonzero(self, value: Self) -> Option<Self> {
        // SAFETY: both are live, and this one is an instruction.
        optional(unsafe { mlirplay_if_nonzero(value.raw(), self.raw()) })
    }

    /// For a division. The branch does not come back.
    pub fn if_divisor_is_zero(self) -> Option<Self> {
        // SAFETY: the instruction is live, and has two operands.
        optional(unsafe { mlirplay_if_bad_division(self.raw(), true) })
    }

    /// For a signed division. The branch does not come back.
    pub fn if_quotient_overflows(self) -> Option<Self> {
        // SAFETY: the instruction is live, and has two operands.
        optional(unsafe { mlirplay_if_bad_division(self.raw(), false) })
    }

    /// For an instruction that does not end its block. The branch follows it, and comes back.
    pub fn if_holds_pattern(self, pattern: Self) -> Option<Self> {
        // SAFETY: both are live, and the pattern is an `i64`.
        optional(unsafe { mlirplay_if_holds_pattern(self.raw(), pattern.raw()) })
    }

    /// The pointer that this one is an offset from, unless that is on the stack or a global.
    pub fn heap_base(self) -> Option<Self> {
        // SAFETY: the value is live.
        optional(unsafe { mlirplay_heap_base(self.raw()) })
    }

    /// Tells LLVM that this function only answers a question, so that it is not asked in every iteration of a loop.
    pub fn mark_query(self, depends_on_heap: bool) {
        // SAFETY: the value is a function.
        unsafe { mlirplay_mark_query(self.raw(), depends_on_heap) }
    }
}
