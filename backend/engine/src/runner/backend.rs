//! What every kind of runner does in the worker that compiles.

use std::fmt;

use anyhow::{Result, anyhow};

use super::symbols::LinkError;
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
pub fn load_with<T, E: fmt::Display>(loader: impl FnOnce() -> Result<T, E>) -> Result<T> {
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
