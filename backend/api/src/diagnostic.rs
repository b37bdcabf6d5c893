//! Messages about a program, and the edits that would mend it.

use mlirplay_values::arguments::ArgumentError;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// A place in the source. Both count from 1, and columns count characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<Box<Fix>>,
    /// The request has a pipeline of its own, and would get past this error with `finish`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub finishable: bool,
    /// In a miscompiled run, the first pass whose output gives another result. It may be `parser` or `llvm`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pass: Option<String>,
    /// The text that `line` counts in, unless that is the source.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<DiagnosedFile>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum DiagnosedFile {
    Caller,
}

impl Diagnostic {
    pub fn new(severity: Severity, message: impl Into<String>) -> Self {
        let message = message.into();
        Self {
            severity,
            message,
            line: None,
            column: None,
            help: None,
            fix: None,
            finishable: false,
            pass: None,
            file: None,
        }
    }

    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message)
    }

    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message)
    }

    pub fn note(message: impl Into<String>) -> Self {
        Self::new(Severity::Note, message)
    }

    pub fn at(self, position: impl Into<Option<Position>>) -> Self {
        let position = position.into();
        Self { line: position.map(|at| at.line), column: position.map(|at| at.column), ..self }
    }

    /// Places it in the caller.
    pub fn in_caller(self, position: impl Into<Option<Position>>) -> Self {
        Self { file: Some(DiagnosedFile::Caller), ..self.at(position) }
    }

    pub fn is_in_caller(&self) -> bool {
        self.file == Some(DiagnosedFile::Caller)
    }

    pub fn with_help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub fn with_fix(self, fix: impl Into<Option<Fix>>) -> Self {
        Self { fix: fix.into().map(Box::new), ..self }
    }
}

impl From<ArgumentError> for Diagnostic {
    fn from(error: ArgumentError) -> Self {
        Self::error(error.to_string()).with_help(error.help)
    }
}

/// A mechanical rewrite. It is only ever offered: the user applies it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Fix {
    /// What the button says.
    pub title: String,
    pub field: FixedField,
    /// In ascending order and disjoint.
    pub edits: Vec<Edit>,
}

/// The field of the request that a fix rewrites.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum FixedField {
    Source,
    Pipeline,
    /// The `source` of the `caller`.
    Caller,
}

/// Replaces the UTF-8 bytes `start..end` of the field as it was sent.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Edit {
    pub start: usize,
    pub end: usize,
    pub text: String,
}

impl Fix {
    /// The rewritten text, or `None` if the edits do not fit `text`.
    pub fn apply(&self, text: &str) -> Option<String> {
        let mut fixed = String::with_capacity(text.len());
        let mut kept_from = 0;
        for edit in &self.edits {
            fixed.push_str(text.get(kept_from..edit.start)?);
            fixed.push_str(&edit.text);
            kept_from = edit.end;
        }
        fixed.push_str(text.get(kept_from..)?);
        Some(fixed)
    }
}
