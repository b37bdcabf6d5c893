//! What joining two modules needs: their globals by name, and the calls between them.

use std::ffi::CString;

use llvm_sys::core::*;
use llvm_sys::linker::LLVMLinkModules2;
use llvm_sys::prelude::LLVMAttributeRef;
use llvm_sys::{LLVMAttributeReturnIndex, LLVMLinkage, LLVMOpcode};

use super::handles::*;

impl Module {
    /// False if the two define one symbol, and LLVM has said so.
    pub fn absorb(&self, other: Self) -> bool {
        // The linker disposes of it.
        llvm!(LLVMLinkModules2(self.0, std::mem::ManuallyDrop::new(other).0)) == 0
    }

    pub fn variable(&self, name: &str) -> Option<Value> {
        some(llvm!(LLVMGetNamedGlobalWithLength(self.0, name.as_ptr().cast(), name.len())))
    }

    /// Makes a declaration stand for another symbol. Two may do so, and only one of them can have its name.
    pub fn redirect(&self, declaration: Value, name: &str) {
        match self.function(name).or_else(|| self.variable(name)) {
            Some(named) if named == declaration => {}
            Some(named) => declaration.replace_uses(named),
            None => declaration.set_name(name),
        }
    }

    /// A variable that is defined elsewhere.
    pub fn external_variable(&self, name: &str, ty: Type) -> Value {
        let text = CString::new(name).expect("our names have no NUL");
        self.variable(name).unwrap_or_else(|| Value(llvm!(LLVMAddGlobal(self.0, ty.0, text.as_ptr()))))
    }

    /// A variable that only this module sees.
    pub fn add_variable(&self, initial: Value) -> Value {
        let variable = Value(llvm!(LLVMAddGlobal(self.0, initial.ty().0, UNNAMED)));
        llvm!(LLVMSetInitializer(variable.0, initial.0));
        llvm!(LLVMSetLinkage(variable.0, LLVMLinkage::LLVMPrivateLinkage));
        variable
    }

    pub fn words(&self, words: &[i64]) -> Value {
        let ty = self.integer(64);
        let mut constants: Vec<_> = words.iter().map(|&word| ty.constant(word as u64).0).collect();
        Value(llvm!(LLVMConstArray2(ty.0, constants.as_mut_ptr(), constants.len() as u64)))
    }

    /// Adds a function that is called as `model` is, and is never optimised.
    pub fn add_glue_like(&self, name: &str, model: Value, result: Type) -> Value {
        let parameters: Vec<_> = model.parameters().into_iter().map(Value::ty).collect();
        let function = self.add_function(name, result, &parameters);
        llvm!(LLVMSetFunctionCallConv(function.0, LLVMGetFunctionCallConv(model.0)));
        model.operand_attributes().for_each(|(at, it)| llvm!(LLVMAddAttributeAtIndex(function.0, at, it)));
        self.set_attribute(function, "noinline", None);
        self.set_attribute(function, "optnone", None);
        function
    }
}

/// Functions and variables.
impl Value {
    /// Another module cannot name it.
    pub fn is_local(self) -> bool {
        matches!(
            llvm!(LLVMGetLinkage(self.0)),
            LLVMLinkage::LLVMInternalLinkage | LLVMLinkage::LLVMPrivateLinkage
        )
    }

    pub fn is_weak_import(self) -> bool {
        llvm!(LLVMGetLinkage(self.0)) == LLVMLinkage::LLVMExternalWeakLinkage
    }

    pub fn is_variadic(self) -> bool {
        llvm!(LLVMIsFunctionVarArg(LLVMGlobalGetValueType(self.0))) != 0
    }

    /// Whether the two functions surely pass everything in the same places.
    pub fn is_called_like(self, other: Self) -> bool {
        let passing =
            |function: Self| llvm!((LLVMGlobalGetValueType(function.0), LLVMGetFunctionCallConv(function.0)));
        let moves_operand = |function: Self| {
            let kinds = ["byval", "sret", "inreg"]
                .map(|name| llvm!(LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len())));
            function.operand_attributes().any(|(_, it)| {
                llvm!(LLVMIsStringAttribute(it) == 0 && kinds.contains(&LLVMGetEnumAttributeKind(it)))
            })
        };
        passing(self) == passing(other) && !moves_operand(self) && !moves_operand(other)
    }

    pub fn has_result_attribute(self, name: &str) -> bool {
        let kind = llvm!(LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()));
        !llvm!(LLVMGetEnumAttributeAtIndex(self.0, LLVMAttributeReturnIndex, kind)).is_null()
    }

    pub fn replace_uses(self, new: Self) {
        llvm!(LLVMReplaceAllUsesWith(self.0, new.0));
    }

    /// Of the result and the parameters, each with LLVM's index for it.
    fn operand_attributes(self) -> impl Iterator<Item = (u32, LLVMAttributeRef)> {
        (0..=llvm!(LLVMCountParams(self.0))).flat_map(move |at| {
            let mut found =
                vec![std::ptr::null_mut(); llvm!(LLVMGetAttributeCountAtIndex(self.0, at)) as usize];
            llvm!(LLVMGetAttributesAtIndex(self.0, at, found.as_mut_ptr()));
            found.into_iter().map(move |attribute| (at, attribute))
        })
    }
}

/// Instructions.
impl Value {
    /// Gives a call the attributes that the function has for its result and its parameters.
    pub fn pass_like(self, function: Self) {
        function.operand_attributes().for_each(|(at, it)| llvm!(LLVMAddCallSiteAttribute(self.0, at, it)));
    }

    /// Of a call, also of one that C++ may unwind from.
    pub fn called(self) -> Option<Self> {
        matches!(self.opcode(), Some(LLVMOpcode::LLVMCall | LLVMOpcode::LLVMInvoke))
            .then(|| Self(llvm!(LLVMGetCalledValue(self.0))))
    }

    /// Whether a call has the type of the function that it names.
    pub fn has_type_of(self, function: Self) -> bool {
        llvm!(LLVMGetCalledFunctionType(self.0) == LLVMGlobalGetValueType(function.0))
    }

    pub fn set_operand(self, at: usize, value: Self) {
        llvm!(LLVMSetOperand(self.0, at as u32, value.0));
    }

    /// What an address computation steps over.
    pub fn stepped_type(self) -> Type {
        Type(llvm!(LLVMGetGEPSourceElementType(self.0)))
    }

    pub fn is_constant(self) -> bool {
        llvm!(LLVMIsConstant(self.0)) != 0
    }

    /// Whether its debug information is of a file whose path ends so.
    pub fn is_in_file(self, path: &str) -> bool {
        let mut length = 0;
        let name = llvm!(LLVMGetDebugLocFilename(self.0, &mut length));
        length > 0
            && llvm!(std::slice::from_raw_parts(name.cast::<u8>(), length as usize))
                .ends_with(path.as_bytes())
    }
}
