//! How much arithmetic the contractions of one call do, as a function of the arguments' shapes.

use serde::{Deserialize, Serialize};

/// It has no terms if there is no contraction, or if the count is not certain.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OperationCount {
    pub terms: Vec<Term>,
    /// In this job, every contraction of dynamic size is known to be too small for a schedule.
    pub dynamic_ones_are_small: bool,
}

/// As many multiply-adds as the product of its sizes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Term {
    pub sizes: Vec<Size>,
    pub is_float: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Size {
    Static(u64),
    Argument { argument: usize, dimension: usize },
}

impl OperationCount {
    /// On floats, or else on integers. A multiply-add counts as two.
    pub fn total(&self, of_floats: bool, shapes: &[&[u64]]) -> Option<u64> {
        let size = |size: &Size| match *size {
            Size::Static(size) => Some(size),
            Size::Argument { argument, dimension } => shapes.get(argument)?.get(dimension).copied(),
        };
        let product =
            |term: &Term| term.sizes.iter().try_fold(2u64, |product, it| product.checked_mul(size(it)?));
        self.terms
            .iter()
            .filter(|term| term.is_float == of_floats)
            .try_fold(0u64, |sum, term| sum.checked_add(product(term)?))
    }
}
