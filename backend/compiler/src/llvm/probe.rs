//! Asks a code generator in which registers and stack slots a function's pieces travel, through `cpp/llvm/convention.cpp`.

use std::ffi::c_void;

use llvm_sys::prelude::LLVMValueRef;
use llvm_sys::target_machine::LLVMTargetMachineRef;
use mlirplay_protocol::compile::Locations;
use mlirplay_targets::Target;
use mlirplay_values::prototype::Prototype;

use super::ir::Value;
use super::machine::Machine;

#[repr(u32)]
#[expect(dead_code, reason = "C++ makes them")]
enum Kind {
    HiddenPointer,
    Parameter,
    Result,
}

type Report = extern "C" fn(*mut c_void, Kind, u32, *const u8, usize);

unsafe extern "C" {
    fn mlirplay_locate(
        machine: LLVMTargetMachineRef,
        function: LLVMValueRef,
        report: Report,
        receiver: *mut c_void,
    );
}

/// `function` is only read, and `prototype` describes it.
pub fn locate(machine: &Machine, function: Value, prototype: &Prototype) -> Locations {
    let mut found = locate_pieces(
        machine,
        function,
        [prototype.parameter_pieces().count(), prototype.result_pieces().count()],
    );
    if let Some(pointer) = &found.hidden_pointer {
        found.results =
            prototype.result_pieces().map(|piece| vec![format!("[{pointer}+{}]", piece.offset)]).collect();
    }
    found
}

/// For a function with so many pieces in its parameters, and in its result.
pub fn locate_pieces(machine: &Machine, function: Value, [parameters, results]: [usize; 2]) -> Locations {
    assert!(function.is_function());
    let mut found = Locations {
        hidden_pointer: None,
        parameters: vec![Vec::new(); parameters],
        results: vec![Vec::new(); results],
    };
    // SAFETY: LLVM's objects are live, and `receive` gets the receiver that it expects.
    unsafe { mlirplay_locate(machine.raw(), function.raw(), receive, (&raw mut found).cast()) };
    for location in found.parameters.iter_mut().chain(&mut found.results).flatten() {
        *location = whole_register(location, machine.target);
    }
    found
}

/// `x0` for `w0`, on a target whose registers have a name for each width. Any other location stays as it is.
fn whole_register(location: &str, target: Target) -> String {
    let renamed = target.register_prefixes.iter().find_map(|(part, whole)| {
        let number: u8 = location.strip_prefix(part)?.parse().ok()?;
        Some(format!("{whole}{number}"))
    });
    renamed.unwrap_or_else(|| location.to_owned())
}

extern "C" fn receive(receiver: *mut c_void, kind: Kind, piece: u32, text: *const u8, length: usize) {
    // SAFETY: `locate` passed its `Locations`, and the text is a string that outlives this call.
    let (found, text) =
        unsafe { (&mut *receiver.cast::<Locations>(), std::slice::from_raw_parts(text, length)) };
    let location = String::from_utf8_lossy(text).into_owned();
    let pieces = match kind {
        Kind::HiddenPointer => return found.hidden_pointer = Some(location),
        Kind::Parameter => &mut found.parameters,
        Kind::Result => &mut found.results,
    };
    if let Some(places) = pieces.get_mut(piece as usize) {
        places.push(location);
    }
}
