//! Tells `runtime/checks.c` of every allocation, load and store, so that it knows which bytes were never written.

use llvm_sys::LLVMOpcode::{
    LLVMAlloca, LLVMAtomicCmpXchg, LLVMAtomicRMW, LLVMCall, LLVMLoad, LLVMRet, LLVMStore,
};
use llvm_sys::LLVMTypeKind::{LLVMPointerTypeKind, LLVMScalableVectorTypeKind};
use mlirplay_values::layout::Abi;
use mlirplay_values::types::{self, Slot};

use super::asserts::position;
use super::checks::Checks;
use super::ir::{Builder, Module, Type, Value};
use crate::entry::functions::only_reads;
use crate::source::SourceText;

/// A masked access gets a call for each lane. One with more is not followed.
const MAX_LANES: u64 = 256;

struct Shadow<'a> {
    module: &'a Module,
    checks: &'a Checks,
    source: &'a SourceText<'a>,
}

pub fn instrument(module: &Module, checks: &Checks, source: &SourceText) {
    let shadow = Shadow { module, checks, source };
    for function in module.functions() {
        let instructions = function.instructions();
        // A coroutine's frame outlives its returns.
        if !function.has_attribute("presplitcoroutine") {
            shadow.track_stack(&instructions);
        }
        instructions.into_iter().for_each(|instruction| shadow.track(instruction));
    }
}

/// Reports a result into which unwritten elements were copied.
pub fn check_result(builder: &Builder, slot: &Slot, abi: Abi, descriptor: Value) {
    let types::Type::Buffer(buffer) = &slot.ty else { return };
    // The runtime reads the usual descriptors only.
    if abi == Abi::of(abi.target) {
        let number = |number| builder.module.integer(64).constant(number);
        let rank = buffer.shape.as_ref().map_or(u64::MAX, |shape| shape.len() as u64);
        let arguments = [descriptor, number(rank), number(abi.element(&buffer.element).size)];
        builder.call_runtime("mlirplay_shadow_result", builder.module.void(), &arguments);
    }
}

impl Shadow<'_> {
    fn tell(&self, builder: &Builder, event: &str, pointers: &[Value], numbers: &[Value]) {
        let pointers = pointers.iter().map(|&pointer| builder.address(pointer));
        let numbers = numbers.iter().map(|&number| builder.resize(number, self.module.integer(64)));
        let arguments: Vec<Value> = pointers.chain(numbers).collect();
        builder.call_runtime(&format!("mlirplay_shadow_{event}"), self.module.void(), &arguments);
    }

    fn number(&self, number: u64) -> Value {
        self.module.integer(64).constant(number)
    }

    /// `size`, and then the instruction's line and column.
    fn sized_at(&self, size: Value, instruction: Value) -> [Value; 3] {
        let [line, column] = position(self.module, instruction, self.source);
        [size, line, column]
    }

    /// Descriptors hold pointers, are filled in by code that is not followed, and are not the user's data.
    fn is_data(ty: Type) -> bool {
        !ty.holds(LLVMPointerTypeKind) && !ty.holds(LLVMScalableVectorTypeKind)
    }

    fn track_stack(&self, instructions: &[Value]) {
        let with = |opcode| {
            instructions.iter().copied().filter(move |instruction| instruction.opcode() == Some(opcode))
        };
        let slots: Vec<Value> =
            with(LLVMAlloca).filter(|slot| Self::is_data(slot.allocated_type())).collect();
        if slots.is_empty() {
            return;
        }
        let depth = Builder::before(self.module, instructions[0]).call_runtime(
            "mlirplay_shadow_enter",
            self.module.integer(64),
            &[],
        );
        for slot in slots {
            let builder = Builder::after(self.module, slot);
            let count = builder.resize(slot.operands()[0], self.module.integer(64));
            let size =
                builder.multiply(count, self.number(self.module.occupied_bytes(slot.allocated_type())));
            self.tell(&builder, "stack", &[slot], &[size]);
        }
        with(LLVMRet).for_each(|exit| self.tell(&Builder::before(self.module, exit), "leave", &[], &[depth]));
    }

    /// Moving a partly written buffer is no mistake, so what passes load only to store it takes its state along.
    fn is_copy(&self, value: Value) -> bool {
        let only_stores = |user: &Value| user.opcode() == Some(LLVMStore) && user.operands()[1] != value;
        value.opcode() == Some(LLVMLoad)
            && Self::is_data(value.ty())
            && !value.location().is_some_and(|location| self.checks.written_loads.contains(&location))
            && value.users().iter().all(only_stores)
    }

    fn track(&self, instruction: Value) {
        let before = || Builder::before(self.module, instruction);
        let read = |pointer, ty| {
            let size = self.number(self.module.stored_bytes(ty));
            self.tell(&before(), "read", &[pointer], &self.sized_at(size, instruction));
        };
        match (instruction.opcode(), &instruction.operands()[..]) {
            (Some(LLVMLoad), &[pointer]) if Self::is_data(instruction.ty()) && !self.is_copy(instruction) => {
                read(pointer, instruction.ty())
            }
            (Some(LLVMStore), &[value, pointer]) if self.is_copy(value) => {
                let (builder, stored) = (before(), self.module.stored_bytes(value.ty()));
                let padding = self.number(self.module.occupied_bytes(value.ty()) - stored);
                self.tell(
                    &builder,
                    "copy",
                    &[pointer, value.operands()[0]],
                    &self.sized_at(self.number(stored), value),
                );
                if padding != self.number(0) {
                    self.tell(&builder, "write", &[builder.offset(pointer, stored)], &[padding]);
                }
            }
            (Some(LLVMStore), &[value, pointer]) if value.ty().holds(LLVMScalableVectorTypeKind) => {
                self.tell(&before(), "escape", &[pointer], &[]);
            }
            // Padding counts as written, or a row of three floats could never be read whole.
            (Some(LLVMStore), &[value, pointer]) => {
                self.tell(
                    &before(),
                    "write",
                    &[pointer],
                    &[self.number(self.module.occupied_bytes(value.ty()))],
                );
            }
            (Some(LLVMAtomicRMW | LLVMAtomicCmpXchg), &[pointer, value, ..]) => read(pointer, value.ty()),
            (Some(LLVMCall), [arguments @ .., callee]) => self.track_call(instruction, *callee, arguments),
            _ => {}
        }
    }

    fn track_call(&self, call: Value, callee: Value, arguments: &[Value]) {
        let (before, after) = (Builder::before(self.module, call), Builder::after(self.module, call));
        let name = if callee.is_function() { callee.name() } else { String::new() };
        let is_integer = |value: Value| value.ty().integer_bits().is_some();
        // An intrinsic's name ends in its types.
        let intrinsic =
            |wanted: &str| name.strip_prefix("llvm.").is_some_and(|rest| rest.starts_with(wanted));
        match (name.as_str(), arguments) {
            _ if callee.is_function() && !callee.is_declaration() && !self.is_forwarder(&name) => {}
            ("malloc", &[size]) | ("aligned_alloc", &[_, size])
                if call.ty().is_pointer() && is_integer(size) =>
            {
                self.tell(&after, "heap", &[call], &[size]);
            }
            ("free" | "realloc", &[block, ..]) if block.ty().is_pointer() => {
                self.tell(&before, "free", &[block], &[])
            }
            ("memrefCopy", &[size, from, to]) if is_integer(size) => {
                self.tell(&before, "copy_memref", &[to, from], &self.sized_at(size, call))
            }
            (_, &[to, from, size, _]) if intrinsic("memcpy") || intrinsic("memmove") => {
                self.tell(&before, "copy", &[to, from], &self.sized_at(size, call));
            }
            (_, &[to, _, size, _]) if intrinsic("memset") => self.tell(&before, "write", &[to], &[size]),
            (_, &[from, mask, _]) if intrinsic("masked.load") || intrinsic("masked.gather") => {
                for (pointer, size) in self.lanes(&before, from, mask, call.ty()) {
                    self.tell(&before, "read", &[pointer], &self.sized_at(size, call));
                }
            }
            (_, &[value, to, mask])
                if (intrinsic("masked.store") || intrinsic("masked.scatter"))
                    && Self::has_few_lanes(value.ty()) =>
            {
                for (pointer, size) in self.lanes(&before, to, mask, value.ty()) {
                    self.tell(&before, "write", &[pointer], &[size]);
                }
            }
            _ if only_reads(&name) || name.starts_with("mlirplay_") => {}
            // Code that is not followed may write to whatever it is given.
            _ => {
                for &argument in arguments {
                    let is_pointers =
                        argument.ty().holds(LLVMScalableVectorTypeKind) && intrinsic("masked.scatter");
                    if argument.ty().is_pointer() || callee.is_assembly() && is_integer(argument) {
                        self.tell(&before, "escape", &[argument], &[]);
                    } else if is_pointers && argument == arguments[1] {
                        self.tell(&before, "escape", &[before.lane(argument, 0)], &[]);
                    }
                }
            }
        }
    }

    /// Whether the function only packs descriptors for a `_mlir_ciface_` function outside the module.
    fn is_forwarder(&self, name: &str) -> bool {
        self.module.function(&format!("_mlir_ciface_{name}")).is_some_and(Value::is_declaration)
    }

    fn has_few_lanes(vector: Type) -> bool {
        vector.as_vector().is_some_and(|(count, lane)| {
            count <= MAX_LANES && lane.integer_bits().is_none_or(|bits| bits % 8 == 0)
        })
    }

    /// Each lane's address, and its size or 0 if it is masked off. `base` is one pointer, or a vector of them.
    fn lanes(&self, builder: &Builder, base: Value, mask: Value, vector: Type) -> Vec<(Value, Value)> {
        let Some((count, lane)) = vector.as_vector().filter(|_| Self::has_few_lanes(vector)) else {
            return Vec::new();
        };
        let bytes = self.module.stored_bytes(lane);
        let describe = |at| {
            let pointer = if base.ty().is_pointer() {
                builder.offset(base, at * bytes)
            } else {
                builder.lane(base, at)
            };
            let is_on = builder.resize(builder.lane(mask, at), self.module.integer(64));
            (pointer, builder.multiply(is_on, self.number(bytes)))
        };
        (0..count).map(describe).collect()
    }
}
