//! Types.

use llvm_sys::LLVMTypeKind;
use llvm_sys::core::*;

use super::handles::*;

impl Type {
    pub(super) fn function(result: Self, parameters: &[Self]) -> Self {
        let mut parameters: Vec<_> = parameters.iter().map(|ty| ty.0).collect();
        Self(llvm!(LLVMFunctionType(result.0, parameters.as_mut_ptr(), parameters.len() as u32, 0)))
    }

    pub fn kind(self) -> LLVMTypeKind {
        llvm!(LLVMGetTypeKind(self.0))
    }

    pub fn is_pointer(self) -> bool {
        self.kind() == LLVMTypeKind::LLVMPointerTypeKind
    }

    pub fn integer_bits(self) -> Option<u32> {
        (self.kind() == LLVMTypeKind::LLVMIntegerTypeKind).then(|| llvm!(LLVMGetIntTypeWidth(self.0)))
    }

    /// The length and the element.
    pub fn as_array(self) -> Option<(u64, Self)> {
        let is_array = self.kind() == LLVMTypeKind::LLVMArrayTypeKind;
        is_array.then(|| llvm!((LLVMGetArrayLength2(self.0), Self(LLVMGetElementType(self.0)))))
    }

    /// The length and the element of one that is not scalable.
    pub fn as_vector(self) -> Option<(u64, Self)> {
        let is_vector = self.kind() == LLVMTypeKind::LLVMVectorTypeKind;
        is_vector.then(|| llvm!((LLVMGetVectorSize(self.0).into(), Self(LLVMGetElementType(self.0)))))
    }

    pub fn as_struct(self) -> Option<Vec<Self>> {
        let member = |at| Self(llvm!(LLVMStructGetTypeAtIndex(self.0, at)));
        let is_struct = self.kind() == LLVMTypeKind::LLVMStructTypeKind;
        is_struct.then(|| (0..llvm!(LLVMCountStructElementTypes(self.0))).map(member).collect())
    }

    /// Whether it, or a part of it, is of that kind.
    pub fn holds(self, kind: LLVMTypeKind) -> bool {
        let parts =
            self.as_struct().or(self.as_array().map(|(_, element)| vec![element])).unwrap_or_default();
        self.kind() == kind || parts.into_iter().any(|part| part.holds(kind))
    }

    /// The type must be an integer's.
    pub fn constant(self, number: u64) -> Value {
        Value(llvm!(LLVMConstInt(self.0, number, 0)))
    }
}
