//! The checks that are added to LLVM IR: divisions, use after free, and reads of memory that was never written.
//!
//! New memory is filled with a pattern that the server chooses, and a load that finds it is reported as a suspect. Only
//! if another pattern then gives another result is it a fault. So no load or store has to keep a record.

use llvm_sys::LLVMOpcode::{
    LLVMAlloca, LLVMAtomicCmpXchg, LLVMAtomicRMW, LLVMCall, LLVMLoad, LLVMSDiv, LLVMSRem, LLVMStore,
    LLVMUDiv, LLVMURem,
};
use llvm_sys::LLVMTypeKind::{LLVMPointerTypeKind, LLVMScalableVectorTypeKind};

use super::asserts::position;
use super::ir::{Builder, Module, Value};
use crate::source::SourceText;

/// The functions that free the block at their first argument.
const FREEING: [&str; 5] = ["free", "realloc", "mlirFree", "mlirAlignedFree", "_mlir_memref_to_llvm_free"];
/// The functions that return new memory of the size in their last argument.
const ALLOCATING: [&str; 6] = [
    "malloc",
    "aligned_alloc",
    "mlirAlloc",
    "mlirAlignedAlloc",
    "_mlir_memref_to_llvm_alloc",
    "_mlir_memref_to_llvm_aligned_alloc",
];
const USE_AFTER_FREE: &str = "use after free: this memory has been deallocated";

struct Checks<'a> {
    module: &'a Module,
    source: &'a SourceText<'a>,
    frees: bool,
    allocates: bool,
}

pub fn instrument(module: &Module, source: &SourceText) {
    let instructions: Vec<Value> = module.functions().into_iter().flat_map(Value::instructions).collect();
    let is_declared = |name: &&str| module.function(name).is_some_and(Value::is_declaration);
    let has_slots = instructions.iter().any(|it| it.opcode() == Some(LLVMAlloca));
    let checks = Checks {
        module,
        source,
        frees: FREEING.iter().any(is_declared),
        allocates: has_slots || ALLOCATING.iter().any(is_declared),
    };
    // LLVM takes its own `free` to change nothing but the block, and would reuse an earlier answer to "is it freed?".
    for function in FREEING.iter().filter_map(|name| module.function(name)) {
        module.set_attribute(function, "nobuiltin", None);
    }
    // Backwards, so that splitting a block moves few instructions.
    instructions.into_iter().rev().for_each(|instruction| checks.check(instruction));
}

impl Checks<'_> {
    fn check(&self, instruction: Value) {
        match (instruction.opcode(), &instruction.operands()[..]) {
            (Some(opcode @ (LLVMSDiv | LLVMSRem | LLVMUDiv | LLVMURem)), _) => {
                self.fail(instruction.if_divisor_is_zero(), instruction, "division by zero");
                if matches!(opcode, LLVMSDiv | LLVMSRem) {
                    let message = "division overflow: the smallest integer is divided by -1";
                    self.fail(instruction.if_quotient_overflows(), instruction, message);
                }
            }
            (Some(LLVMAlloca), &[count]) => {
                let (ty, builder) = (instruction.allocated_type(), Builder::after(self.module, instruction));
                if !ty.holds(LLVMPointerTypeKind) && !ty.holds(LLVMScalableVectorTypeKind) {
                    let (word, size) = (self.module.integer(64), self.module.occupied_bytes(ty));
                    self.fill(
                        &builder,
                        instruction,
                        builder.multiply(builder.resize(count, word), word.constant(size)),
                    );
                }
            }
            // The accesses of a structured op have no line, since the op was checked as a whole.
            _ if instruction.location().is_none() && instruction.opcode() != Some(LLVMCall) => {}
            (Some(LLVMLoad | LLVMAtomicRMW | LLVMAtomicCmpXchg), &[pointer, ..]) => {
                self.watch(instruction);
                self.check_alive(instruction, pointer, USE_AFTER_FREE);
            }
            (Some(LLVMStore), &[_, pointer]) => self.check_alive(instruction, pointer, USE_AFTER_FREE),
            (Some(LLVMCall), [arguments @ .., callee]) if callee.is_function() && callee.is_declaration() => {
                self.check_call(instruction, &callee.name(), arguments);
            }
            _ => {}
        }
    }

    fn check_call(&self, call: Value, name: &str, arguments: &[Value]) {
        match arguments {
            [.., size]
                if ALLOCATING.contains(&name)
                    && call.ty().is_pointer()
                    && size.ty().integer_bits().is_some() =>
            {
                self.fill(&Builder::after(self.module, call), call, *size);
            }
            [block, ..] if FREEING.contains(&name) => {
                self.check_alive(call, *block, "double free: this memory was freed before")
            }
            _ if name.starts_with("llvm.mem") || name.starts_with("llvm.masked.") => {
                self.watch(call);
                arguments.iter().for_each(|&pointer| self.check_alive(call, pointer, USE_AFTER_FREE));
            }
            _ => {}
        }
    }

    fn query(&self, builder: &Builder, name: &str, arguments: &[Value]) -> Value {
        let answer = builder.call_runtime(name, self.module.integer(64), arguments);
        answer.callee().into_iter().for_each(|function| function.mark_query(!arguments.is_empty()));
        answer
    }

    fn pattern(&self, builder: &Builder) -> Value {
        self.query(builder, "mlirplay_fill_pattern", &[])
    }

    fn fill(&self, builder: &Builder, memory: Value, size: Value) {
        let (byte, size) = (
            builder.resize(self.pattern(builder), self.module.integer(8)),
            builder.resize(size, self.module.integer(64)),
        );
        let arguments = [builder.address(memory), byte, size, self.module.integer(1).constant(0)];
        builder.call_runtime("llvm.memset.p0.i64", self.module.void(), &arguments);
    }

    fn watch(&self, load: Value) {
        if !self.allocates || load.ty().holds(LLVMPointerTypeKind) {
            return;
        }
        if let Some(place) = load.if_holds_pattern(self.pattern(&Builder::before(self.module, load))) {
            let position = position(self.module, load, self.source);
            Builder::before(self.module, place).call_runtime(
                "mlirplay_suspect",
                self.module.void(),
                &position,
            );
        }
    }

    fn check_alive(&self, access: Value, pointer: Value, message: &str) {
        if let Some(base) =
            Some(pointer).filter(|it| self.frees && it.ty().is_pointer()).and_then(Value::heap_base)
        {
            let builder = Builder::before(self.module, access);
            let is_freed = self.query(&builder, "mlirplay_is_freed", &[builder.address(base)]);
            self.fail(access.if_nonzero(is_freed), access, message);
        }
    }

    /// Ends the run at `place`, on the line of `culprit`.
    fn fail(&self, place: Option<Value>, culprit: Value, message: &str) {
        if let Some(builder) = place.map(|place| Builder::before(self.module, place)) {
            let [line, column] = position(self.module, culprit, self.source);
            builder.call_runtime("mlirplay_fail", self.module.void(), &[builder.text(message), line, column]);
        }
    }
}
