//! Types, for one target: `index` has its width, and a scalable vector its length.

use std::rc::Rc;

use mlirplay_values::types::{Signedness, Strided};

use super::affine::AffineMap;
use crate::float::Format;

#[derive(Debug)]
pub enum Type {
    Number(NumberType),
    Complex(NumberType),
    Vector {
        /// The scalable dimensions are multiplied by `vscale` already.
        shape: Vec<i64>,
        scalable: Vec<bool>,
        lane: NumberType,
    },
    /// `None` stands for `*` and `?`.
    Tensor {
        shape: Option<Vec<Option<i64>>>,
        element: Rc<Type>,
    },
    Memref {
        shape: Option<Vec<Option<i64>>>,
        element: Rc<Type>,
        layout: MemrefLayout,
    },
    Function,
    /// A struct or an array of the LLVM dialect.
    Aggregate(Vec<Rc<Type>>),
    /// One that the interpreter does not know, as MLIR prints it.
    Other(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NumberType {
    Integer { bits: u32, sign: Signedness },
    Index { bits: u32 },
    Float(&'static Format),
}

#[derive(Debug)]
pub enum MemrefLayout {
    RowMajor,
    Strided(Strided),
    /// A map that no strides express.
    Map(AffineMap),
}

impl NumberType {
    pub(crate) fn bits(self) -> u32 {
        match self {
            Self::Integer { bits, .. } | Self::Index { bits } => bits,
            Self::Float(format) => format.bits(),
        }
    }

    /// The room that it takes in a memref.
    pub(crate) fn bytes(self) -> i64 {
        self.bits().div_ceil(8).next_power_of_two().into()
    }

    pub(crate) fn float(self) -> Option<&'static Format> {
        if let Self::Float(format) = self { Some(format) } else { None }
    }
}

impl Type {
    /// What a tensor or a memref holds, or else the type itself.
    pub(crate) fn element(&self) -> &Self {
        if let Self::Tensor { element, .. } | Self::Memref { element, .. } = self { element } else { self }
    }

    /// The type of the numbers inside all containers.
    pub(crate) fn number(&self) -> Option<NumberType> {
        match self.element() {
            Self::Number(number) | Self::Complex(number) | Self::Vector { lane: number, .. } => Some(*number),
            _ => None,
        }
    }

    /// The width of those numbers, for a type that is known to have some.
    pub(crate) fn bits(&self) -> u32 {
        self.number().expect("the type holds numbers").bits()
    }

    pub(crate) fn format(&self) -> &'static Format {
        self.number().and_then(NumberType::float).expect("the type holds floats")
    }

    /// How many numbers a value of this type is made of: the lanes of a vector, or the two parts of a complex number.
    pub(crate) fn parts(&self) -> i64 {
        match self {
            Self::Complex(_) => 2,
            Self::Vector { shape, .. } => shape.iter().fold(1, |product, &size| product.saturating_mul(size)),
            _ => 1,
        }
    }

    /// A vector's shape. Any other type has none.
    pub(crate) fn lanes(&self) -> Vec<i64> {
        if let Self::Vector { shape, .. } = self { shape.clone() } else { Vec::new() }
    }

    /// The sizes of a tensor, a memref or a vector; `None` if it is unranked.
    pub(crate) fn shape(&self) -> Option<Vec<Option<i64>>> {
        match self {
            Self::Tensor { shape, .. } | Self::Memref { shape, .. } => shape.clone(),
            _ => Some(self.lanes().into_iter().map(Some).collect()),
        }
    }

    pub(crate) fn rank(&self) -> usize {
        self.shape().map_or(0, |shape| shape.len())
    }

    pub(crate) fn is_number(&self) -> bool {
        matches!(self, Self::Number(_))
    }

    pub(crate) fn is_memref(&self) -> bool {
        matches!(self, Self::Memref { .. })
    }

    pub(crate) fn is_tensor(&self) -> bool {
        matches!(self, Self::Tensor { .. })
    }

    /// Why the interpreter cannot hold a value of this type, if it cannot.
    pub(crate) fn obstacle(&self) -> Option<String> {
        match self {
            Self::Other(text) => Some(format!("the type {text}")),
            Self::Aggregate(members) => members.iter().find_map(|member| member.obstacle()),
            Self::Tensor { element, .. } | Self::Memref { element, .. } if self.number().is_none() => {
                element.obstacle().or(Some("a buffer of anything but numbers".to_owned()))
            }
            _ => None,
        }
    }
}
