//! The machines that a program can run on.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum Target {
    #[serde(rename = "x86_64")]
    X86_64,
    #[serde(rename = "riscv64")]
    Riscv64,
    #[serde(rename = "wasm32")]
    Wasm32,
}

impl Target {
    pub const ALL: [Self; 3] = [Self::X86_64, Self::Riscv64, Self::Wasm32];

    /// The spelling in requests, flags and snippet files.
    pub fn name(self) -> &'static str {
        match self {
            Self::X86_64 => "x86_64",
            Self::Riscv64 => "riscv64",
            Self::Wasm32 => "wasm32",
        }
    }

    /// The spelling in prose.
    pub fn label(self) -> &'static str {
        match self {
            Self::X86_64 => "x86-64",
            Self::Riscv64 => "RISC-V",
            Self::Wasm32 => "wasm32",
        }
    }

    pub fn triple(self) -> &'static str {
        match self {
            Self::X86_64 => "x86_64-unknown-linux-gnu",
            Self::Riscv64 => "riscv64-unknown-linux-gnu",
            Self::Wasm32 => "wasm32-unknown-wasi",
        }
    }

    pub fn pointer_bytes(self) -> u64 {
        match self {
            Self::X86_64 | Self::Riscv64 => 8,
            Self::Wasm32 => 4,
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("unknown target `{0}`; the targets are x86_64, riscv64 and wasm32")]
pub struct UnknownTarget(String);

impl FromStr for Target {
    type Err = UnknownTarget;

    fn from_str(name: &str) -> Result<Self, UnknownTarget> {
        let known = Self::ALL.into_iter().find(|target| target.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| UnknownTarget(name.to_owned()))
    }
}
