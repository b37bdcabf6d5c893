//! What a client asks for.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::signature::Function;
use crate::target::Target;

/// The vector lengths, in bits, that QEMU can give a RISC-V machine.
pub const VECTOR_LENGTHS: [u32; 4] = [128, 256, 512, 1024];
pub const MAX_REPEAT: u32 = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct RunRequest {
    /// MLIR 22 text.
    pub source: String,
    /// The function to call, without `@` or quotes. By default `main`, else the first public one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// One string per argument. By default they are made up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub args: Option<Vec<String>>,
    #[serde(default = "default_targets")]
    pub targets: Vec<Target>,
    /// `builtin.module(…)` or `mlir-opt` flags. By default it is planned from the IR.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pipeline: Option<String>,
    /// Lower automatically whatever `pipeline` leaves.
    #[serde(default)]
    pub finish: bool,
    /// LLVM's optimisation level, 0 to 3.
    #[serde(default = "default_opt_level")]
    pub opt_level: u8,
    /// The RISC-V vector length in bits.
    #[serde(default = "default_vlen")]
    pub vlen: u32,
    /// Check bounds, and reads of uninitialised buffers.
    #[serde(default)]
    pub checked: bool,
    /// Pass memrefs as bare pointers instead of descriptors.
    #[serde(default)]
    pub bare_pointers: bool,
    /// How often to make the call. Results are those of the first, the time is the median.
    #[serde(default = "default_repeat")]
    pub repeat: u32,
    #[serde(default)]
    pub views: Vec<View>,
}

fn default_targets() -> Vec<Target> {
    vec![Target::X86_64]
}

fn default_opt_level() -> u8 {
    2
}

fn default_vlen() -> u32 {
    VECTOR_LENGTHS[0]
}

fn default_repeat() -> u32 {
    1
}

impl RunRequest {
    pub fn new(source: impl Into<String>) -> Self {
        Self {
            source: source.into(),
            entry: None,
            args: None,
            targets: default_targets(),
            pipeline: None,
            finish: false,
            opt_level: default_opt_level(),
            vlen: default_vlen(),
            checked: false,
            bare_pointers: false,
            repeat: default_repeat(),
            views: Vec::new(),
        }
    }

    /// Checks what the field types cannot.
    pub fn validate(&self) -> Result<(), MalformedRequest> {
        let repeated = |(at, target): &(usize, &Target)| self.targets[..*at].contains(target);
        if self.targets.is_empty() {
            Err(MalformedRequest::NoTarget)
        } else if let Some((_, &target)) = self.targets.iter().enumerate().find(repeated) {
            Err(MalformedRequest::RepeatedTarget(target))
        } else if self.opt_level > 3 {
            Err(MalformedRequest::OptLevel(self.opt_level))
        } else if !VECTOR_LENGTHS.contains(&self.vlen) {
            Err(MalformedRequest::Vlen(self.vlen))
        } else if !(1..=MAX_REPEAT).contains(&self.repeat) {
            Err(MalformedRequest::Repeat(self.repeat))
        } else {
            Ok(())
        }
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum MalformedRequest {
    #[error("`targets` is empty; name at least one of x86_64, riscv64 and wasm32")]
    NoTarget,
    #[error("`targets` names {0} twice")]
    RepeatedTarget(Target),
    #[error("`opt_level` is {0}; it must be 0 to 3")]
    OptLevel(u8),
    #[error("`vlen` is {0}; it must be 128, 256, 512 or 1024")]
    Vlen(u32),
    #[error("`repeat` is {0}; it must be 1 to {MAX_REPEAT}")]
    Repeat(u32),
}

/// Something to show besides the results. Each costs time, so none is computed unasked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum View {
    Stages,
    LlvmIr,
    Assembly,
    Convention,
    Callers,
}

impl View {
    pub const ALL: [Self; 5] = [Self::Stages, Self::LlvmIr, Self::Assembly, Self::Convention, Self::Callers];

    /// The spelling in requests, flags and snippet files.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stages => "stages",
            Self::LlvmIr => "llvm_ir",
            Self::Assembly => "assembly",
            Self::Convention => "convention",
            Self::Callers => "callers",
        }
    }
}

impl FromStr for View {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|view| view.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| {
            format!("unknown view `{name}`; the views are {}", Self::ALL.map(Self::name).join(", "))
        })
    }
}

/// Asks what a source holds, without lowering or running it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct InspectRequest {
    pub source: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Inspection {
    /// The functions with a body, in source order. Empty if the source does not parse.
    pub functions: Vec<Function>,
    pub diagnostics: Vec<Diagnostic>,
    /// The `mlir-opt` flags of the source's `// RUN:` line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run_line: Option<String>,
}
