//! The attributes that carry an op's meaning.

use std::rc::Rc;

use super::affine::AffineMap;
use super::types::Type;

#[derive(Debug)]
pub enum Attribute {
    /// An integer, a float, a complex number, or an array or the elements of those.
    Numbers(Numbers),
    /// A string, the name of a symbol, or any other attribute as MLIR prints it.
    Text(String),
    Map(AffineMap),
    /// An integer set: each result of the map must be 0 if its flag is set, and else at least 0.
    Set(AffineMap, Vec<bool>),
    List(Vec<Rc<Attribute>>),
    Type(Rc<Type>),
}

/// Bit patterns in row-major order. Those of a splat are given once.
#[derive(Debug)]
pub struct Numbers {
    /// Little-endian. An integer is extended by its sign to fill its words.
    pub words: Vec<u64>,
    pub words_each: usize,
}

impl Attribute {
    pub(crate) fn integers(&self) -> Vec<i64> {
        match self {
            Self::Numbers(numbers) => {
                numbers.words.iter().step_by(numbers.words_each).map(|&it| it as i64).collect()
            }
            Self::List(items) => items.iter().flat_map(|item| item.integers()).collect(),
            _ => Vec::new(),
        }
    }

    pub(crate) fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub(crate) fn map(&self) -> Option<&AffineMap> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    /// What stands between the angle brackets of an enum, such as `nsw` and `nuw` of `#arith.overflow<nsw, nuw>`.
    pub(crate) fn keywords(&self) -> impl Iterator<Item = &str> {
        let inside = self.text().split_once('<').map_or("", |(_, rest)| rest);
        inside.split([',', ' ', '>']).filter(|word| !word.is_empty())
    }
}
