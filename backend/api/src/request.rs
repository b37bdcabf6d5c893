//! What a client asks for.

use std::fmt;
use std::sync::LazyLock;

use mlirplay_targets::Target;
use mlirplay_values::files::Files;
use mlirplay_values::signature::{Function, default_entry};
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::caller::CallerSource;
use crate::convention::Memory;
use crate::diagnostic::Diagnostic;
use crate::options::{BadOption, Options};
use crate::variant::{Phase, Variant};
use crate::view::View;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RunRequest {
    /// MLIR 22 text.
    pub source: String,
    /// The function to call, without `@` or quotes. By default `main`, else the first public one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// One string per argument. By default they are made up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub args: Option<Vec<String>>,
    /// What arguments such as `@weights.npz` name. They travel beside the JSON.
    #[serde(skip)]
    pub files: Files,
    /// A program in C or C++ whose `main` runs in place of the entry. `args` and `repeat` are then not used.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caller: Option<CallerSource>,
    #[serde(default)]
    pub targets: Vec<Target>,
    #[serde(flatten)]
    pub options: Options,
    #[serde(default)]
    pub views: Vec<View>,
}

impl RunRequest {
    pub fn new(source: impl Into<String>) -> Self {
        Self {
            source: source.into(),
            entry: None,
            args: None,
            files: Files::default(),
            caller: None,
            targets: vec![Target::HOST],
            options: Options::default(),
            views: Vec::new(),
        }
    }

    pub fn with_options(mut self, change: impl FnOnce(&mut Options)) -> Self {
        change(&mut self.options);
        self
    }

    /// One for each target, in order.
    pub fn variants(&self, last_phase: Phase) -> Vec<Variant> {
        self.targets
            .iter()
            .map(|&target| Variant { target, options: self.options.clone(), last_phase })
            .collect()
    }

    /// Checks what the field types cannot.
    pub fn validate(&self) -> Result<(), MalformedRequest> {
        let repeated = |(at, target): &(usize, &Target)| self.targets[..*at].contains(target);
        if self.targets.is_empty() {
            Err(MalformedRequest::NoTarget)
        } else if let Some((_, &target)) = self.targets.iter().enumerate().find(repeated) {
            Err(MalformedRequest::RepeatedTarget(target))
        } else {
            Ok(self.options.validate()?)
        }
    }
}

static FIELDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let options = Options::DECLARATIONS.iter().map(|option| option.name);
    ["source", "entry", "args", "caller", "targets"].into_iter().chain(options).chain(["views"]).collect()
});

/// Not derived, since the error for a flattened field would not name that field.
impl<'de> Deserialize<'de> for RunRequest {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("RunRequest", &FIELDS, RequestVisitor)
    }
}

struct RequestVisitor;

impl<'de> Visitor<'de> for RequestVisitor {
    type Value = RunRequest;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a run request")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<RunRequest, A::Error> {
        let (mut request, mut seen) = (RunRequest::new(""), Vec::new());
        while let Some(name) = object.next_key::<String>()? {
            match name.as_str() {
                _ if seen.contains(&name) => return Err(Error::custom(format!("duplicate field `{name}`"))),
                "source" => request.source = object.next_value()?,
                "entry" => request.entry = object.next_value()?,
                "args" => request.args = object.next_value()?,
                "caller" => request.caller = object.next_value()?,
                "targets" => request.targets = object.next_value()?,
                "views" => request.views = object.next_value()?,
                _ if request.options.read_field(&name, &mut object)? => {}
                _ => return Err(Error::unknown_field(&name, &FIELDS)),
            }
            seen.push(name);
        }
        if seen.iter().any(|name| name == "source") {
            Ok(request)
        } else {
            Err(Error::missing_field("source"))
        }
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum MalformedRequest {
    #[error("`targets` is empty; name at least one of {}", Target::ALL.map(Target::name).join(", "))]
    NoTarget,
    #[error("`targets` names {0} twice")]
    RepeatedTarget(Target),
    #[error(transparent)]
    Option(#[from] BadOption),
}

/// Asks for the views of a request without running its program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct ViewsRequest {
    pub request: RunRequest,
    /// For each variant, the `memory` event of an earlier run. Callers free what that call returned, so a variant
    /// without one gets none.
    #[serde(default)]
    pub memory: Vec<Option<Memory>>,
}

/// Asks what a source holds, without lowering or running it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct InspectRequest {
    pub source: String,
    /// As in a run. Without a `section`, the first that holds it is inspected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub section: Option<u32>,
}

impl InspectRequest {
    pub fn new(source: impl Into<String>) -> Self {
        Self { source: source.into(), entry: None, section: None }
    }
}

impl From<&RunRequest> for InspectRequest {
    fn from(run: &RunRequest) -> Self {
        Self { source: run.source.clone(), entry: run.entry.clone(), section: run.options.section }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Inspection {
    /// The functions with a body, in source order. Empty if the source does not parse.
    pub functions: Vec<Function>,
    pub diagnostics: Vec<Diagnostic>,
    /// The `mlir-opt` flags of the source's `// RUN:` line, or the pipeline of a crash reproducer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run_line: Option<String>,
    /// The parts of a `// -----` file or of `IR Dump` output. Empty unless there are several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sections: Vec<Section>,
    /// Which of them was inspected. None if they only make sense together, and were read as one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub section: Option<u32>,
}

impl Inspection {
    /// The function that a request with this `entry` would call.
    pub fn function(&self, entry: Option<&str>) -> Option<&Function> {
        match entry {
            Some(name) => self.functions.iter().find(|function| function.name == name),
            None => default_entry(&self.functions),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Section {
    /// What a dump's banner says, such as `After CSE (cse)`, or else the functions that it defines.
    pub title: String,
    /// Where it starts.
    pub line: u32,
    /// It is a stage of a compiler's log, and so should give the same result as the others.
    pub is_dump: bool,
}

/// Bytecode as text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Disassembly {
    pub source: String,
}

impl Disassembly {
    /// How a file of MLIR's bytecode starts.
    pub const MAGIC: &[u8] = b"ML\xefR";
}

/// What a file of arrays holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ArrayNames {
    pub names: Vec<String>,
}

/// The part of a `multipart/form-data` request that holds its JSON. Each other part is a file.
pub const REQUEST_PART: &str = "request";
