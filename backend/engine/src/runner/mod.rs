//! Turns an object into code that runs. There is one module for each kind of `mlirplay_targets::Runner`.
//!
//! Each is a [`Backend`], with two steps. Linking checks what the object imports, and gives the bytes that the server
//! caches. Running loads those bytes beside the C runtime, perhaps in a later worker.

mod backend;
mod embedded;
mod jit;
mod lld;
mod native;
pub mod qemu;
mod symbols;
mod wasm;

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use mlirplay_targets::{Runner, Target};
use mlirplay_values::limits::Limits;

pub use self::backend::{Backend, Unloadable};
pub use self::lld::flush_output;
use self::native::NativeRuntime;
pub use self::symbols::{loaded_bytes, provided};

/// The runtimes that the parent loads, for its workers to inherit.
pub struct Runtimes {
    native: NativeRuntime,
    wasm: HashMap<Target, wasm::Runtime>,
}

impl Runtimes {
    pub fn load(cache: Option<&Path>) -> Result<Self> {
        let in_wasmtime = Target::ALL.into_iter().filter(|target| matches!(target.runner, Runner::Wasmtime));
        let wasm = in_wasmtime.map(|target| Ok((target, wasm::Runtime::load(target, cache)?)));
        Ok(Self { native: NativeRuntime::load()?, wasm: wasm.collect::<Result<_>>()? })
    }

    /// Call this in a worker before it is confined.
    pub fn backend(&self, target: Target, limits: &Limits) -> Result<Box<dyn Backend>> {
        Ok(match &target.description().runner {
            Runner::Jit => Box::new(jit::Jit::new(self.native)),
            Runner::Qemu(qemu) => Box::new(qemu::Linker::new(target, qemu)?),
            Runner::Wasmtime => Box::new(wasm::Machine::new(&self.wasm[&target], self.native, limits)?),
        })
    }
}
