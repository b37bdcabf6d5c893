//! The numbers of the protocol as a C header, which the engine's build writes for the guest's runtime.

use mlirplay_values::arguments::MAX_RANK;
use mlirplay_values::marshal::ReadKind;
use strum::VariantArray;

use crate::compile::{CALL_SYMBOL, FINI_SYMBOL, INIT_SYMBOL};
use crate::frame::FrameKind;
use crate::process::{CHANNEL_DESCRIPTOR, CODE_DESCRIPTOR, REHEARSAL_DESCRIPTOR, STACK_BYTES};
use crate::running::{BLOCK_FREED, BLOCK_WRITTEN, Fault, MAX_LISTED, MAX_MESSAGE_BYTES, MAX_SUSPECTS};
use crate::watch::{DYNAMIC, MAX_RECORDED_BYTES, MAX_RECORDED_CALLS, MisuseKind, Part};

/// Defines each constant under its Rust name.
macro_rules! defines {
    ($($name:ident),*) => {
        [$(format!("#define {} {:?}\n", stringify!($name), $name)),*].concat()
    };
}

pub fn c_header() -> String {
    [
        "// Generated from mlirplay-protocol.\n\n#pragma once\n\n#include <stdint.h>\n\n".to_owned(),
        defines!(
            CALL_SYMBOL,
            FINI_SYMBOL,
            INIT_SYMBOL,
            CHANNEL_DESCRIPTOR,
            CODE_DESCRIPTOR,
            REHEARSAL_DESCRIPTOR
        ),
        defines!(BLOCK_FREED, BLOCK_WRITTEN, MAX_LISTED, MAX_MESSAGE_BYTES, MAX_RANK, MAX_SUSPECTS),
        defines!(DYNAMIC, MAX_RECORDED_BYTES, MAX_RECORDED_CALLS, STACK_BYTES),
        enumeration("MisuseKind", "uint64_t", "MISUSE", |kind: MisuseKind| kind as u64),
        enumeration("Part", "uint64_t", "PART", |part: Part| part as u64),
        enumeration("FrameKind", "uint8_t", "FRAME", |kind: FrameKind| kind as u64),
        enumeration("Fault", "uint64_t", "FAULT", |fault: Fault| fault as u64),
        enumeration("ReadKind", "uint64_t", "READ", |kind: ReadKind| kind as u64),
    ]
    .concat()
}

fn enumeration<E>(name: &str, representation: &str, prefix: &str, number: fn(E) -> u64) -> String
where
    E: VariantArray + Copy + Into<&'static str>,
{
    let member = |&variant: &E| format!("  {prefix}_{} = {},\n", variant.into(), number(variant));
    let members: String = E::VARIANTS.iter().map(member).collect();
    format!("\ntypedef enum : {representation} {{\n{members}}} {name};\n")
}
