//! What the compiler is told about the installation that it serves.

use std::collections::HashMap;

use mlirplay_protocol::convert::{Conversion, Converted};
use mlirplay_targets::Target;

type Convert = dyn Fn(&Conversion) -> Converted;

#[derive(Default)]
pub struct Environment {
    /// How deep brackets may nest in a source.
    pub nesting_limit: u32,
    /// For each target, the symbols of the libraries that programs are linked with.
    pub library_symbols: HashMap<Target, Vec<&'static str>>,
    /// The version of a target's QEMU, if that may compute some instructions wrongly and has told its version.
    pub emulator_versions: HashMap<Target, Option<[u32; 3]>>,
    /// A workaround to do without, to see whether it is still needed.
    pub disabled_workaround: Option<String>,
    /// Has IREE's converter do something, in another process.
    pub converter: Option<Box<Convert>>,
    /// Waits for what clang has made of the job's caller, in another process.
    pub translation: Option<Box<dyn Fn() -> Vec<u8>>>,
}

impl Environment {
    /// Closes the ways to other processes, before a program runs.
    pub fn hang_up(&mut self) {
        (self.converter, self.translation) = (None, None);
    }
}
