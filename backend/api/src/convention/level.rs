//! A signature as one level of the lowering spells it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Level {
    pub title: String,
    /// Joined, they are the signature. Empty if the function has no such level.
    pub spans: Vec<Span>,
    /// How the signature has changed since the level before.
    pub note: String,
    /// The types that the signature names.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub definitions: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Span {
    pub text: String,
    /// The slots that it stands for; none for punctuation.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub slots: Vec<usize>,
}

impl Span {
    pub fn new(text: impl Into<String>, slots: &[usize]) -> Self {
        Self { text: text.into(), slots: slots.to_vec() }
    }

    /// `open`, the items with commas between them, and `close`.
    pub fn list(open: &str, items: impl IntoIterator<Item = Self>, close: &str) -> Vec<Self> {
        let separated = items.into_iter().flat_map(|item| [Self::new(", ", &[]), item]).skip(1);
        [Self::new(open, &[])].into_iter().chain(separated).chain([Self::new(close, &[])]).collect()
    }
}
