//! Turns an object into code that runs. Each target has a module.

mod lld;
mod native;
pub mod riscv64;
mod symbols;
mod wasm32;
mod x86_64;

use std::path::PathBuf;

use anyhow::{Context, Result};
use mlirplay_model::limits::Limits;
use mlirplay_model::target::Target;

pub use self::lld::flush_output;
use self::native::NativeRuntime;
use self::symbols::LinkError;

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
    cache: Option<PathBuf>,
    /// Loaded when first needed, since a single run on another target should not wait for that.
    wasm32: Option<wasm32::Runtime>,
}

impl Runtimes {
    pub fn new(cache: Option<PathBuf>) -> Result<Self> {
        Ok(Self { native: NativeRuntime::load()?, cache, wasm32: None })
    }

    pub fn prepare(&mut self, target: Target) -> Result<()> {
        if target == Target::Wasm32 && self.wasm32.is_none() {
            self.wasm32 = Some(wasm32::Runtime::load(self.cache.as_deref())?);
        }
        Ok(())
    }

    /// Call this in a worker before it is confined, after `prepare` in the parent.
    pub fn backend(&self, target: Target, limits: &Limits) -> Result<Box<dyn Backend>> {
        Ok(match target {
            Target::X86_64 => Box::new(x86_64::Jit::new(self.native)),
            Target::Riscv64 => Box::new(riscv64::Linker::new()?),
            Target::Wasm32 => {
                let runtime = self.wasm32.as_ref().context("the wasm32 runtime is not loaded")?;
                Box::new(wasm32::Machine::new(runtime, self.native, limits)?)
            }
        })
    }
}
