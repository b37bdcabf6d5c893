//! The builds of `runtime/` that this executable carries.

use mlirplay_targets::Target;

pub struct EmbeddedRuntime {
    /// A shared library for the JIT, a program for QEMU, or a module for wasmtime.
    pub binary: &'static [u8],
    /// The library that a waiting QEMU calls. Empty for the other runners.
    pub rehearsal: &'static [u8],
    /// What a program can link against: one name a line, in ascending order.
    pub symbols: &'static str,
}

static RUNTIMES: [EmbeddedRuntime; Target::ALL.len()] = include!(concat!(env!("OUT_DIR"), "/runtimes.rs"));

pub fn runtime(target: Target) -> &'static EmbeddedRuntime {
    &RUNTIMES[target as usize]
}
