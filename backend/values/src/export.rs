//! Values as files and attributes for other tools.

use std::borrow::Cow;

use crate::arguments::SHAPE_COMMENT;
use crate::dtype::Dtype;
use crate::import::NPY_MAGIC;
use crate::number::{Format, parts};
use crate::types::{Element, Scalar, Signedness};
use crate::value::{Value, nested, tuple};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ExportError {
    #[error("the value was cut at the server's limit (--max-elements), so it cannot be saved whole")]
    Cut,
    #[error("NumPy has no type for the elements of {0}; save it as CSV or dense<…>")]
    NoDtype(String),
    #[error("a value of type {0} is no array of numbers")]
    NoNumbers(String),
    #[error("the value's elements do not fit its type {0}")]
    Malformed(String),
}

/// A version 1 `.npy` file. Types that NumPy lacks are widened: `bf16` to `float32`, `i4` to `int8`.
pub fn npy(value: &Value) -> Result<Vec<u8>, ExportError> {
    let element = whole_element(value)?;
    let dtype = Dtype::holding(&element).ok_or_else(|| ExportError::NoDtype(value.ty.to_string()))?;
    let (own, stored) = (Format::widest(element.scalar()), Format::widest(dtype.element().scalar()));
    let order = if dtype.size == 1 { '|' } else { '<' };
    let (kind, size, shape) = (dtype.kind, dtype.size, tuple(&value.shape));
    let header = format!("{{'descr': '{order}{kind}{size}', 'fortran_order': False, 'shape': {shape}, }}");
    // The data starts at a multiple of 64, after the magic, the version, the header's length and a newline.
    let length = (NPY_MAGIC.len() + 4 + header.len() + 1).next_multiple_of(64) - NPY_MAGIC.len() - 4;
    let header = format!("{header:0$}\n", length - 1);
    let mut bytes = [NPY_MAGIC, &[1, 0], &(length as u16).to_le_bytes(), header.as_bytes()].concat();
    for element in value.elements.iter() {
        for part in parts(&element) {
            let bits = match own {
                // The shortest text of a narrow float is another number in a wider type.
                Format::Float(float) if own != stored => {
                    own.parse(part).map(|bits| (float.value(bits as u64) as f32).to_bits().into())
                }
                _ => stored.parse(part),
            };
            let bits = bits.map_err(|_| ExportError::Malformed(value.ty.to_string()))?;
            bytes.extend_from_slice(&bits.to_le_bytes()[..stored.bits().div_ceil(8) as usize]);
        }
    }
    Ok(bytes)
}

/// One line for each row of the last dimension. A value that is cut ends in a line of `...`.
///
/// Where the rows would read back with another shape, a comment above them states it: `# shape: 2x3x4`.
pub fn csv(value: &Value) -> String {
    let columns = value.shape.last().map_or(1, |&size| usize::try_from(size).unwrap_or(usize::MAX).max(1));
    let mut text = String::new();
    // One cell reads as a lone number, and one row as rank 1.
    if value.shape.len() > 2 || value.shape.first() == Some(&1) || value.shape.contains(&0) {
        for (at, size) in value.shape.iter().enumerate() {
            text += if at == 0 { SHAPE_COMMENT } else { "x" };
            text += &size.to_string();
        }
        text += "\n";
    }
    for (count, element) in (1..).zip(value.elements.iter()) {
        let quote = if element.contains(',') { "\"" } else { "" };
        let end = if count % columns == 0 || count == value.elements.len() { "\n" } else { "," };
        text.extend([quote, &element, quote, end]);
    }
    if value.cut { text + "...\n" } else { text }
}

/// An attribute that `arith.constant` takes: a tensor's or a vector's `dense<…>`, or a lone number's `1 : i32`.
pub fn dense(value: &Value) -> Result<String, ExportError> {
    let element = whole_element(value)?;
    let scalar = element.scalar();
    let format = Format::widest(scalar);
    let number = |text: &str| match (format, format.parse(text)) {
        (Format::Float(float), Ok(bits)) if !float.value(bits as u64).is_finite() => format!("0x{bits:X}"),
        // MLIR takes a float only with a point.
        (Format::Float(_), _) if !text.contains('.') => {
            let (digits, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
            format!("{digits}.0{exponent}")
        }
        _ => text.to_owned(),
    };
    let (complex, lane) = match element {
        Element::Complex(_) => (true, element.to_string()),
        _ => (false, scalar.to_string()),
    };
    let spelled = |element: Cow<str>| match parts(&element).map(number).collect::<Vec<_>>().join(",") {
        both if complex => format!("({both})"),
        one => one,
    };
    let empty = value.elements.is_empty();
    let body =
        if empty { String::new() } else { nested(&value.shape, value.elements.iter().map(spelled), " ") };
    let sizes: String = value.shape.iter().map(|size| format!("{size}x")).collect();
    Ok(match (value.ty.buffer, &element) {
        (None, Element::Scalar(Scalar::Integer { bits: 1, sign: Signedness::Signless })) => body,
        (None, Element::Scalar(_)) => format!("{body} : {lane}"),
        (None, Element::Vector { .. }) => format!("dense<{body}> : {}", value.ty),
        _ => format!("dense<{body}> : tensor<{sizes}{lane}>"),
    })
}

fn whole_element(value: &Value) -> Result<Element, ExportError> {
    if value.cut {
        return Err(ExportError::Cut);
    }
    let element = value.ty.element.clone().ok_or_else(|| ExportError::NoNumbers(value.ty.to_string()))?;
    if value.is_whole() { Ok(element) } else { Err(ExportError::Malformed(value.ty.to_string())) }
}
