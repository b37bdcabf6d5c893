//! The types of a random program's values.

use std::fmt;

pub type Element = &'static str;

pub const INTEGERS: [Element; 10] = ["i1", "i8", "i16", "i32", "i32", "i64", "i64", "index", "i13", "i128"];
pub const FLOATS: [Element; 7] = ["f32", "f32", "f32", "f64", "f64", "f16", "bf16"];
/// Those that buffers and reductions get.
pub const COMMON: [Element; 9] = ["i8", "i16", "i32", "i64", "f32", "f32", "f64", "f16", "bf16"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Scalar,
    Vector,
    Tensor,
    Memref,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Ty {
    pub kind: Kind,
    pub shape: Vec<usize>,
    pub element: Element,
}

pub fn scalar(element: Element) -> Ty {
    Ty { kind: Kind::Scalar, shape: Vec::new(), element }
}

pub fn vector(shape: &[usize], element: Element) -> Ty {
    Ty { kind: Kind::Vector, shape: shape.to_vec(), element }
}

pub fn tensor(shape: &[usize], element: Element) -> Ty {
    Ty { kind: Kind::Tensor, ..vector(shape, element) }
}

/// That of an `index` is the least on any target.
pub fn bits(element: Element) -> u32 {
    element.trim_start_matches(['i', 'b', 'f']).parse().unwrap_or(32)
}

/// Such as `2, 3`.
pub fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Ty {
    pub fn of(&self, element: Element) -> Self {
        Self { element, ..self.clone() }
    }

    pub fn shaped(&self, shape: &[usize]) -> Self {
        Self { shape: shape.to_vec(), ..self.clone() }
    }

    pub fn in_kind(&self, kind: Kind) -> Self {
        Self { kind, ..self.clone() }
    }

    pub fn count(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn is_float(&self) -> bool {
        self.element.contains('f')
    }

    /// `arith.addi` or `arith.addf`, for `add`.
    pub fn arith(&self, stem: &str) -> String {
        format!("arith.{stem}{}", if self.is_float() { 'f' } else { 'i' })
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let name = match self.kind {
            Kind::Scalar => return f.write_str(self.element),
            Kind::Vector => "vector",
            Kind::Tensor => "tensor",
            Kind::Memref => "memref",
        };
        write!(
            f,
            "{name}<{}{}>",
            self.shape.iter().map(|size| format!("{size}x")).collect::<String>(),
            self.element
        )
    }
}
