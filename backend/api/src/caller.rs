//! The user's own program in C or C++, and what a run finds out about its calls.

use serde::{Deserialize, Serialize};

use crate::convention::Diagram;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::IntoStaticStr)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum CallerLanguage {
    C,
    Cpp,
}

impl CallerLanguage {
    pub const ALL: [Self; 2] = [Self::C, Self::Cpp];

    /// The spelling in requests and snippet files.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The spelling in prose.
    pub fn label(self) -> &'static str {
        match self {
            Self::C => "C",
            Self::Cpp => "C++",
        }
    }
}

/// A program that is linked with the source. Its `main` runs in place of the entry.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct CallerSource {
    pub language: CallerLanguage,
    pub source: String,
}

/// A function that both the caller and the source name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CallerDeclaration {
    pub symbol: String,
    /// The caller's line that declares it.
    pub line: u32,
    /// As the caller has it, after the structs that it points at.
    pub written: String,
    /// One that is right on this target, in the same form.
    pub right: String,
    /// Whether `written` is right too.
    pub matches: bool,
}

/// A call that the caller has made, as the function received it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CallerCall {
    pub symbol: String,
    /// The caller's line that made it, or 0.
    pub line: u32,
    pub arguments: Vec<Diagram>,
    /// Empty if the call did not return.
    pub results: Vec<Diagram>,
}
