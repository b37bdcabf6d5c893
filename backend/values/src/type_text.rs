//! Reads the shape and element type from a type's text, where MLIR's own parser is out of reach.

use crate::types::{BufferKind, Element, MAX_INTEGER_BITS, Scalar, Signedness};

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
    if let Some(part) = enclosed(text, "complex<") {
        Some(Element::Complex(scalar(part.trim())?))
    } else if let Some(inner) = enclosed(text, "vector<") {
        let (shape, lane) = sizes(inner);
        Some(Element::Vector { shape: shape?, scalar: scalar(lane)? })
    } else {
        scalar(text).map(Element::Scalar)
    }
}

fn scalar(text: &str) -> Option<Scalar> {
    let named = [Scalar::Index, Scalar::F16, Scalar::Bf16, Scalar::F32, Scalar::F64];
    named.into_iter().find(|scalar| scalar.to_string() == text).or_else(|| {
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
