//! Reads the shape and element type from a type's text, where MLIR's own parser is out of reach.

use strum::VariantArray;

use crate::types::{Buffer, BufferKind, Element, MAX_INTEGER_BITS, Scalar, Signedness, SmallFloat, Type};

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Spelled {
    /// With the lanes of a vector element. `None` for a lone number, and unless every size is given.
    pub shape: Option<Vec<u64>>,
    pub element: Element,
    pub buffer: Option<BufferKind>,
}

/// Reads `f32`, `complex<f32>`, `vector<4xi8>`, or a tensor or memref of these, whatever its layout.
pub(crate) fn spelled(text: &str) -> Option<Spelled> {
    let text = text.trim();
    if text.starts_with("!torch.") {
        return match torch(text)? {
            Type::Buffer(Buffer { shape, element, kind, .. }) => {
                Some(Spelled { shape: shape?.into_iter().collect(), element, buffer: Some(kind) })
            }
            Type::Element(element) => Some(Spelled { shape: None, element, buffer: None }),
            _ => None,
        };
    }
    let kinds = [("tensor<", BufferKind::Tensor), ("memref<", BufferKind::Memref)];
    let Some((inner, kind)) =
        kinds.into_iter().find_map(|(opening, kind)| Some((enclosed(text, opening)?, kind)))
    else {
        let element = element(text)?;
        let shape = matches!(element, Element::Vector { .. }).then(|| element.shape().to_vec());
        return Some(Spelled { shape, element, buffer: None });
    };
    Some(Spelled { buffer: Some(kind), ..shaped(inner.split(',').next()?)? })
}

/// Reads `!torch.vtensor<[?,3],f32>` and torch's three kinds of number.
pub fn torch(text: &str) -> Option<Type> {
    let number = |text| element(text).map(Type::Element);
    let (sizes, dtype) = match text.strip_prefix("!torch.")? {
        "int" => return number("si64"),
        "float" => return number("f64"),
        "bool" => return number("i1"),
        tensor => enclosed(tensor, "vtensor<[")?.split_once("],")?,
    };
    let size = |size: &str| if size == "?" { Some(None) } else { size.parse().ok().map(Some) };
    let shape =
        sizes.split(',').map(str::trim).filter(|size| !size.is_empty()).map(size).collect::<Option<_>>()?;
    Some(Type::Buffer(Buffer {
        kind: BufferKind::Tensor,
        shape: Some(shape),
        element: element(dtype.trim())?,
        layout: None,
    }))
}

/// Reads `2x3xf32`.
pub(crate) fn shaped(text: &str) -> Option<Spelled> {
    let (sizes, rest) = sizes(text);
    let element = element(rest)?;
    Some(Spelled { shape: sizes.map(|sizes| [&sizes, element.shape()].concat()), element, buffer: None })
}

fn sizes(mut text: &str) -> (Option<Vec<u64>>, &str) {
    let mut sizes = Vec::new();
    while let Some((size, rest)) = text.split_once('x') {
        match size.trim() {
            "?" | "*" => sizes.push(None),
            size => match size.parse() {
                Ok(size) => sizes.push(Some(size)),
                Err(_) => break,
            },
        }
        text = rest;
    }
    (sizes.into_iter().collect(), text.trim())
}

fn element(text: &str) -> Option<Element> {
    let narrow = |text| scalar(text).filter(|scalar| !scalar.is_wide());
    if let Some(part) = enclosed(text, "complex<") {
        Some(Element::Complex(narrow(part.trim())?))
    } else if let Some(inner) = enclosed(text, "vector<") {
        let (shape, lane) = sizes(inner);
        Some(Element::Vector { shape: shape?, scalar: narrow(lane)? })
    } else {
        scalar(text).map(Element::Scalar)
    }
}

pub fn scalar(text: &str) -> Option<Scalar> {
    let named = [Scalar::Index, Scalar::F16, Scalar::Bf16, Scalar::F32, Scalar::F64];
    let small = SmallFloat::VARIANTS.iter().copied().map(Scalar::Small);
    named.into_iter().chain(small).find(|scalar| scalar.to_string() == text).or_else(|| {
        let (sign, width) = match text.split_once('i')? {
            ("", width) => (Signedness::Signless, width),
            ("s", width) => (Signedness::Signed, width),
            ("u", width) => (Signedness::Unsigned, width),
            _ => return None,
        };
        Some(Scalar::Integer { bits: width.parse().ok().filter(|&bits| bits <= MAX_INTEGER_BITS)?, sign })
    })
}

fn enclosed<'a>(text: &'a str, opening: &str) -> Option<&'a str> {
    text.strip_prefix(opening)?.strip_suffix('>')
}
