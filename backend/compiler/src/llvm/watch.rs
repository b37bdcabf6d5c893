//! Makes the user's own caller say where it is, and in a checked run show the runtime's `ownership.c` what it reads and
//! frees.
//!
//! The caller is not optimised, so each `descriptor.allocated[i]` is a load of that field, an address computed from it,
//! and an access. The runtime is given the pointer that the computation started from.

use llvm_sys::LLVMOpcode::*;
use mlirplay_api::diagnostic::Position;
use mlirplay_callers::review::CallerText;
use mlirplay_protocol::translation::CALLER_FILE;
use mlirplay_protocol::watch::pack;
use mlirplay_targets::{Capability, Target};

use super::ir::{Builder, Module, Value};

/// The runtime's variable.
pub const POSITION: &str = "mlirplay_position";
/// Each has a stand-in in the runtime, with this prefix.
const REPLACED: [&str; 4] = ["free", "strdup", "strndup", "memalign"];
const STAND_IN: &str = "mlirplay_watch_";
/// C++'s `new` and `new[]`.
const NEW: [&str; 2] = ["_Znwm", "_Znam"];
/// How the names of C++'s `delete` and `delete[]` start.
const DELETING: [&str; 2] = ["_ZdlPv", "_ZdaPv"];
/// How the names start of the functions that read or write through their pointers.
const ACCESSING: [&str; 5] = ["llvm.mem", "memc", "memmove", "fwrite", "qsort"];

/// Where an instruction is, unless that is in a header.
pub fn position(instruction: Value, text: &CallerText) -> Option<Position> {
    let location = instruction.location().filter(|_| instruction.is_in_file(CALLER_FILE))?;
    text.position_in_line(location.line, location.byte)
}

pub fn instrument(module: &Module, text: &CallerText, is_checked: bool, target: Target) {
    let word = module.integer(64);
    let (variable, mut stored_line) = (module.external_variable(POSITION, word), None);
    for instruction in module.functions().into_iter().flat_map(Value::instructions) {
        let (opcode, is_call) = (instruction.opcode(), instruction.called().is_some());
        let watched = if is_checked { watched(instruction, module) } else { Vec::new() };
        let may_fail = is_call
            || !watched.is_empty()
            || matches!(
                opcode,
                Some(LLVMLoad | LLVMStore | LLVMSDiv | LLVMUDiv | LLVMSRem | LLVMURem | LLVMUnreachable)
            );
        if instruction.previous().is_none() {
            stored_line = None;
        }
        if may_fail
            && (is_call || !watched.is_empty() || stored_line != Some(instruction.line()))
            && let Some(at) = position(instruction, text)
        {
            Builder::before(module, instruction).store(word.constant(pack(at)), variable);
            // A function of the caller's own stores its lines too.
            stored_line = (!is_call).then_some(at.line);
        }
        for (base, address) in watched {
            let builder = Builder::before(module, instruction);
            let [base, address] = [Some(base), address].map(|pointer| pointer.map(|it| builder.address(it)));
            let hook = if address.is_some() { "mlirplay_watch_access" } else { "mlirplay_watch_index" };
            builder.call_runtime(
                hook,
                module.void(),
                &[base, address].into_iter().flatten().collect::<Vec<_>>(),
            );
        }
        // The runner utilities read a memref where nothing watches.
        if is_checked
            && instruction.called().is_some_and(|it| {
                it.is_function() && it.is_declaration() && it.name().to_lowercase().contains("memref")
            })
        {
            Builder::before(module, instruction).call_runtime(
                "mlirplay_watch_handing_on",
                module.void(),
                &[],
            );
        }
        if is_checked && calls(instruction, &DELETING) {
            let builder = Builder::before(module, instruction);
            instruction.set_operand(
                0,
                builder.call_runtime("mlirplay_watch_delete", module.pointer(), &instruction.operands()[..1]),
            );
        }
    }
    if !is_checked {
        return;
    }
    let of_cpp = NEW.iter().filter(|_| target.has(Capability::CppLibrary)).map(|name| (*name, "new"));
    for (name, stand_in) in REPLACED.iter().map(|name| (*name, *name)).chain(of_cpp) {
        if let Some(function) = module.function(name).filter(|it| it.is_declaration()) {
            module.redirect(function, &format!("{STAND_IN}{stand_in}"));
        }
    }
}

fn calls(instruction: Value, starts: &[&str]) -> bool {
    let callee = instruction.called().filter(|it| it.is_function() && it.is_declaration());
    callee.is_some_and(|it| starts.iter().any(|start| it.name().starts_with(start)))
        && instruction.operands()[0].ty().is_pointer()
}

/// For each pointer that the instruction follows, its base and itself. For an address that is computed to be kept or
/// handed on, only its base.
fn watched(instruction: Value, module: &Module) -> Vec<(Value, Option<Value>)> {
    let operands = instruction.operands();
    let followed = match instruction.opcode() {
        Some(LLVMLoad) => &operands[..1],
        Some(LLVMStore) => &operands[1..],
        Some(LLVMCall | LLVMInvoke) if calls(instruction, &ACCESSING) => &operands[..],
        // Arithmetic in bytes is how one finds the gap between the two pointers.
        Some(LLVMGetElementPtr)
            if instruction.stepped_type() != module.integer(8) && escapes(instruction) =>
        {
            return base(instruction).map(|base| (base, None)).into_iter().collect();
        }
        _ => &[],
    };
    followed.iter().filter_map(|&pointer| Some((base(pointer)?, Some(pointer)))).collect()
}

fn escapes(address: Value) -> bool {
    address.users().into_iter().any(|user| match user.opcode() {
        Some(LLVMLoad | LLVMGetElementPtr) => false,
        Some(LLVMStore) => user.operands()[0] == address,
        _ => true,
    })
}

/// `None` for what is no pointer, or lies in a variable of the caller's own.
fn base(pointer: Value) -> Option<Value> {
    match pointer.opcode() {
        Some(LLVMGetElementPtr) => base(pointer.operands()[0]),
        Some(LLVMAlloca) => None,
        _ => Some(pointer).filter(|it| it.ty().is_pointer() && !it.is_constant()),
    }
}
