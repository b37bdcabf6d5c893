//! What a run has established about its own result.

use mlirplay_values::compare::{self, Tolerance};
use mlirplay_values::expected::{Bounded, Expected};
use mlirplay_values::types::BufferKind;
use mlirplay_values::value::Value;
use serde::{Deserialize, Serialize};

/// Said of an agreement that leaves out what the interpreter cannot predict.
pub const NOT_COMPARED: &str =
    "What depends on an address, a clock or a choice of bufferization was not compared.";

/// The call as the interpreter made it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Reference {
    pub results: Vec<Value>,
    /// As they are after the call.
    pub arguments: Vec<Value>,
    pub stdout: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct Verification {
    /// A checked run that does not end `ok` has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verified: Option<Verified>,
    /// One sentence on the details: why the interpreter gave up, or where the result is not exactly the reference's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
    /// The result is not the reference's, and rounding that MLIR allows could explain that.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rounding: bool,
    /// The interpreter used up its budget, and would go on with `thorough`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub over_budget: bool,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr, strum::VariantNames,
)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Verified {
    /// The interpreter ran the program as written and found nothing undefined, and the compiled code agrees.
    Source,
    /// The same, from the first stage of the lowering whose ops it knows.
    Lowered,
    /// The interpreter could not run it. Checks compiled into the code found nothing.
    Checks,
    None,
}

impl Reference {
    /// The results, and the memrefs among the arguments. What bufferization leaves in a tensor is not the program's to see.
    pub fn visible(&self) -> Vec<(String, &Value)> {
        let results = self.results.iter().enumerate().map(|(at, value)| (format!("result {at}"), value));
        let memrefs =
            self.arguments.iter().enumerate().filter(|(_, it)| it.ty.buffer == Some(BufferKind::Memref));
        results.chain(memrefs.map(|(at, value)| (format!("argument {at}"), value))).collect()
    }

    /// As far as their values are known.
    pub fn is_same_as(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.visible(), other.visible());
        ours.len() == theirs.len()
            && ours.iter().zip(&theirs).all(|(a, b)| a.0 == b.0 && compare::same_value(a.1, b.1))
            && compare::same_output(&self.stdout, &other.stdout, Tolerance::EXACT)
    }
}

impl From<&Expected> for Reference {
    fn from(expected: &Expected) -> Self {
        let values = |list: &[Bounded]| list.iter().map(|it| it.value.clone()).collect();
        Self {
            results: values(&expected.results),
            arguments: values(&expected.arguments),
            stdout: expected.printed(),
        }
    }
}

impl Verification {
    pub fn new(verified: Verified) -> Self {
        Self { verified: Some(verified), ..Self::default() }
    }

    /// The interpreter ran the program to its end, and the compiled code agrees.
    pub fn is_interpreted(&self) -> bool {
        matches!(self.verified, Some(Verified::Source | Verified::Lowered))
    }

    /// What was established, in a few words.
    pub fn summary(&self) -> Option<&'static str> {
        Some(match (self.verified?, self.rounding) {
            (Verified::Source, false) => "verified",
            (Verified::Source, true) => "verified up to rounding",
            (Verified::Lowered, false) => "verified after lowering",
            (Verified::Lowered, true) => "verified after lowering, up to rounding",
            (Verified::Checks, _) => "passed compiled checks",
            (Verified::None, _) => "unchecked",
        })
    }
}
