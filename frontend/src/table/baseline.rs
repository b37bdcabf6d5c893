//! Another value that a table is compared with.

use std::rc::Rc;

use mlirplay_values::compare::{self, Comparison, Tolerance};
use mlirplay_values::value::Value;

use super::look::is_integer;
use crate::words;

#[derive(Debug, PartialEq, Eq)]
pub struct Baseline {
    /// Whose value it is: `RISC-V`, `recorded`.
    pub label: String,
    pub value: Rc<Value>,
    /// The positions that differ, ascending.
    pub cells: Vec<usize>,
}

impl Baseline {
    /// `None` unless `own` has the same shape and differs in some cell.
    pub fn new(label: String, value: Rc<Value>, own: &Value) -> Option<Self> {
        match compare::differences(&value, own, Tolerance::EXACT) {
            Comparison::Cells(cells) => Some(Self { label, value, cells }),
            Comparison::Same | Comparison::Shape => None,
        }
    }

    pub fn differs_at(&self, position: usize) -> bool {
        self.cells.binary_search(&position).is_ok()
    }

    /// `1 ULP apart`, or for integers `3 apart`. `None` if only one of the two is a NaN.
    pub fn distance(&self, own: &Value, position: usize) -> Option<String> {
        let element = own.ty.element.clone()?;
        let ulps =
            compare::ulps(&self.value.elements.get(position)?, &own.elements.get(position)?, &element)?;
        let unit = match ulps {
            _ if is_integer(&element) => "",
            1 => " ULP",
            _ => " ULPs",
        };
        Some(format!("{ulps}{unit} apart"))
    }

    /// `RISC-V: 0.5 (1 ULP apart)`.
    pub fn describe(&self, own: &Value, position: usize) -> String {
        let distance = self.distance(own, position).map(|distance| format!(" ({distance})"));
        format!("{}: {}{}", self.label, self.value.elements.at(position), distance.unwrap_or_default())
    }

    pub fn headline(&self, own: &Value) -> String {
        let verb = if self.cells.len() == 1 { "differs" } else { "differ" };
        format!(
            "{} of {} {verb} from {}",
            self.cells.len(),
            words::count(own.elements.len(), "cell"),
            self.label
        )
    }
}
