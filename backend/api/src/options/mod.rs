//! The options of a run, declared once.
//!
//! Each entry below is at once a field of the request's JSON, a flag of `run` and `share`, a key of snippet files and,
//! if it affects the code, a part of the key under which that code is cached. A new option needs nothing else.

mod declaration;
mod text;

pub use declaration::{Affects, Declaration};

use serde::de::MapAccess;
use serde::{Deserialize, Serialize};

use declaration::declare_options;
use text::OptionText;

/// The vector lengths, in bits, that QEMU can give every emulated machine.
pub const VECTOR_LENGTHS: [u32; 4] = [128, 256, 512, 1024];
pub const MAX_REPEAT: u32 = 1000;

// The order is that of a snippet's header, from which a share's id is made. So a new option goes last.
declare_options! {
    /// `builtin.module(…)` or `mlir-opt` flags. By default it is planned from the IR.
    #[serde(skip_serializing_if = "Option::is_none")]
    pipeline: Option<String> = None, affects Code, flag "TEXT";
    /// Lower automatically whatever the pipeline leaves.
    finish: bool = false, affects Code;
    /// LLVM's optimisation level, 0 to 3.
    opt_level: u8 = 2, affects Code, flag "LEVEL" 'O';
    /// The length of scalable vectors in bits: 128, 256, 512 or 1024.
    vlen: u32 = VECTOR_LENGTHS[0], affects Call, flag "BITS";
    /// Verify the run against an interpreter, or else with checks in the code.
    checked: bool = true, affects Call;
    /// Pass memrefs as bare pointers instead of descriptors.
    bare_pointers: bool = false, affects Code;
    /// How often to make the call. The results are those of the first, and the time is the median.
    repeat: u32 = 1, affects Call, flag "COUNT";
    /// Let the interpreter go on past its budget, up to the run limit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    thorough: bool = false, affects Call;
    /// Which part, from 0, of a `// -----` file or of `IR Dump` output. By default the first that holds the entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    section: Option<u32> = None, affects Code, flag "NUMBER";
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadOption {
    #[error("`opt_level` is {0}; it must be 0 to 3")]
    OptLevel(u8),
    #[error("`vlen` is {0}; it must be 128, 256, 512 or 1024")]
    Vlen(u32),
    #[error("`repeat` is {0}; it must be 1 to {MAX_REPEAT}")]
    Repeat(u32),
}

impl Options {
    /// Checks what the field types cannot.
    pub fn validate(&self) -> Result<(), BadOption> {
        if self.opt_level > 3 {
            Err(BadOption::OptLevel(self.opt_level))
        } else if !VECTOR_LENGTHS.contains(&self.vlen) {
            Err(BadOption::Vlen(self.vlen))
        } else if !(1..=MAX_REPEAT).contains(&self.repeat) {
            Err(BadOption::Repeat(self.repeat))
        } else {
            Ok(())
        }
    }

    /// The user's own pipeline. One of nothing but space counts as none.
    pub fn own_pipeline(&self) -> Option<&str> {
        self.pipeline.as_deref().filter(|text| !text.trim().is_empty())
    }
}
