//! How the user wants numbers shown.

use mlirplay_values::display::{self, Style};
use mlirplay_values::types::{Element, Scalar};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Look {
    pub precision: Precision,
    pub heat_map: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Precision {
    /// This many decimals, or below 1 this many digits, so that neither whole nor small numbers are lost.
    Decimals(u8),
    Exact,
    Hex,
}

impl Default for Precision {
    fn default() -> Self {
        Self::Decimals(4)
    }
}

impl Precision {
    pub fn show(self, element: &str, ty: Option<&Element>) -> String {
        let style = match self {
            Self::Exact => Style::Shortest,
            Self::Hex => Style::Hex,
            Self::Decimals(decimals) => {
                Style::Digits(decimals + whole_digits(display::magnitude(element).abs()))
            }
        };
        let shown = ty.map(|ty| display::styled(element, ty, style));
        // A narrow float has fewer digits than rounding would spell out.
        shown
            .filter(|shown| self == Self::Hex || shown.len() < element.len())
            .unwrap_or_else(|| element.to_owned())
    }
}

/// 0 for a number so large that it is written with an exponent.
fn whole_digits(magnitude: f64) -> u8 {
    if (1.0..1e16).contains(&magnitude) { (magnitude as u64).ilog10() as u8 + 1 } else { 0 }
}

pub(super) fn is_integer(element: &Element) -> bool {
    matches!(element.scalar(), Scalar::Integer { .. } | Scalar::Index)
}
