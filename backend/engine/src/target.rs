//! Turns an object into code that runs. Each target has a module.

mod lld;
mod native;
pub mod riscv64;
mod symbols;
mod wasm32;
mod x86_64;

use std::fmt;
use std::path::Path;

use anyhow::{Result, anyhow};
use mlirplay_model::limits::Limits;
use mlirplay_model::target::Target;

pub use self::lld::flush_output;
use self::native::NativeRuntime;
use self::symbols::LinkError;
pub use self::symbols::{loaded_bytes, provided};
use crate::memory::exit_if_exhausted;

/// The program's code cannot be loaded. Any other error of [`Backend::run`] is the worker's own fault.
#[derive(Debug)]
pub struct Unloadable(pub String);

impl fmt::Display for Unloadable {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Runs a backend's loader, and sorts its failures into lack of memory and [`Unloadable`].
fn load_with<T, E: fmt::Display>(loader: impl FnOnce() -> Result<T, E>) -> Result<T> {
    exit_if_exhausted(loader).map_err(|error| anyhow!(Unloadable(format!("{error:#}"))))
}

pub trait Backend {
    /// Makes the code that the server caches, and that `run` takes in this worker or a later one.
    fn link(&mut self, object: &[u8]) -> Result<Vec<u8>, LinkError>;

    /// Loads code without running it, so that loading the job's is quick.
    fn rehearse(&mut self, code: &[u8]);

    /// Loads the code, tightens the confinement and hands the channel to the guest's runtime.
    /// Returns `Ok` only where running is left to an emulator.
    fn run(self: Box<Self>, code: &[u8]) -> Result<()>;
}

/// The runtimes that the parent loads, for its workers to inherit.
pub struct Runtimes {
    native: NativeRuntime,
    wasm32: wasm32::Runtime,
}

impl Runtimes {
    pub fn load(cache: Option<&Path>) -> Result<Self> {
        Ok(Self { native: NativeRuntime::load()?, wasm32: wasm32::Runtime::load(cache)? })
    }

    /// Call this in a worker before it is confined.
    pub fn backend(&self, target: Target, limits: &Limits) -> Result<Box<dyn Backend>> {
        Ok(match target {
            Target::X86_64 => Box::new(x86_64::Jit::new(self.native)),
            Target::Riscv64 => Box::new(riscv64::Linker::new()?),
            Target::Wasm32 => Box::new(wasm32::Machine::new(&self.wasm32, self.native, limits)?),
        })
    }
}
