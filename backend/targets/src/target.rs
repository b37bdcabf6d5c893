//! The list of targets.

use std::ops::Deref;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumCount, IntoStaticStr, VariantArray, VariantNames};

use crate::description::Description;
use crate::{aarch64, riscv64, wasm32, x86_64};

/// A new target goes last: the API lists a call's locations in this order.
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
    Display,
    EnumCount,
    IntoStaticStr,
    VariantArray,
    VariantNames,
)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Target {
    X86_64,
    Riscv64,
    Wasm32,
    Aarch64,
}

impl Deref for Target {
    type Target = Description;

    fn deref(&self) -> &Description {
        self.description()
    }
}

impl Target {
    pub const ALL: [Self; Self::COUNT] = *<Self as VariantArray>::VARIANTS.first_chunk().unwrap();
    /// The machine that the server itself runs on, and where a request that names no target runs.
    pub const HOST: Self = Self::X86_64;

    pub fn description(self) -> &'static Description {
        match self {
            Self::X86_64 => &x86_64::DESCRIPTION,
            Self::Riscv64 => &riscv64::DESCRIPTION,
            Self::Wasm32 => &wasm32::DESCRIPTION,
            Self::Aarch64 => &aarch64::DESCRIPTION,
        }
    }

    /// The spelling in requests, flags and snippet files.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The targets that pass the test, in prose: `x86-64, RISC-V and wasm32`. `conjunction` is the `and`.
    pub fn labels(conjunction: &str, test: impl Fn(Self) -> bool) -> String {
        let labels: Vec<_> = Self::ALL.into_iter().filter(|&it| test(it)).map(|it| it.label).collect();
        match labels.split_last() {
            Some((last, rest @ [_, ..])) => format!("{} {conjunction} {last}", rest.join(", ")),
            _ => labels.concat(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("unknown target `{0}`; the targets are {names}", names = <Target as VariantNames>::VARIANTS.join(", "))]
pub struct UnknownTarget(String);

impl FromStr for Target {
    type Err = UnknownTarget;

    fn from_str(name: &str) -> Result<Self, UnknownTarget> {
        let known = Self::ALL.into_iter().find(|target| target.name().eq_ignore_ascii_case(name));
        known.ok_or_else(|| UnknownTarget(name.to_owned()))
    }
}
