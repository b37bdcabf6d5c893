//! What a run can show besides its results.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr, VariantArray, VariantNames};

/// Something to show besides the results. Each costs time, so none is computed unasked.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    EnumString,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum View {
    Stages,
    LlvmIr,
    Assembly,
    /// Where the arguments travel. It includes `Memory`.
    Convention,
    Callers,
    /// The bytes of the call, and who owns them afterwards.
    Memory,
    /// What each line computed.
    Values,
    /// What the interpreter gives after each step of the lowering.
    StageResults,
}

impl View {
    pub const ALL: &[Self] = <Self as VariantArray>::VARIANTS;
    pub const NAMES: &[&str] = <Self as VariantNames>::VARIANTS;

    /// The spelling in requests, flags and snippet files.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether the compiler has a part in it. The others are made from the call, or by the interpreter.
    pub fn needs_compiler(self) -> bool {
        !matches!(self, Self::Memory | Self::Values | Self::StageResults)
    }
}
