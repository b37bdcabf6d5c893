//! `printMemref*` and `verifyMemRef*`.

use std::rc::Rc;

use crate::dialects::shared::printing;
use crate::float::Format;
use crate::ir::Type;
use crate::layout::{Layout, count};
use crate::machine::{Function, Machine};
use crate::memory::Storage;
use crate::scalar::Scalar;
use crate::stop::Flow;
use crate::value::{Buffer, Value};

/// What the end of a function's name says about the elements.
#[derive(Clone, Copy)]
enum Elements {
    /// As C++ streams show an `int8_t`.
    Characters,
    Signed(u32),
    Unsigned,
    Real(&'static Format),
    Complex(&'static Format),
}

impl Elements {
    /// `None` unless the buffer's elements have the size that the suffix stands for.
    fn new(suffix: &str, buffer: &Type) -> Option<Self> {
        let (number, parts) = (buffer.number()?, buffer.element().parts());
        let (elements, bits) = match suffix {
            "I8" => (Self::Characters, 8),
            "Ind" => (Self::Unsigned, number.bits()),
            "C32" | "C64" => {
                Format::named(&suffix.replace('C', "f")).map(|it| (Self::Complex(it), it.bits()))?
            }
            _ if let Some(bits) = suffix.strip_prefix('I') => {
                bits.parse().ok().map(|bits| (Self::Signed(bits), bits))?
            }
            _ => Format::named(&suffix.to_lowercase()).map(|it| (Self::Real(it), it.bits()))?,
        };
        let is_same_float = match elements {
            Self::Real(format) | Self::Complex(format) => number.float() == Some(format),
            _ => number.float().is_none(),
        };
        let has_parts = parts == 1 + i64::from(matches!(elements, Self::Complex(_)));
        (number.bits() == bits && bits <= 64 && is_same_float && has_parts).then_some(elements)
    }

    fn print(self, m: &mut Machine, numbers: &[Scalar]) -> Flow {
        let first = numbers[0];
        match self {
            Self::Characters => {
                printing::integer(m, first, String::from_utf8_lossy(&[first.word as u8]).into_owned())
            }
            Self::Signed(bits) => printing::integer(m, first, first.signed(bits).to_string()),
            Self::Unsigned => printing::integer(m, first, first.word.to_string()),
            Self::Real(format) => printing::float(m, first, format),
            Self::Complex(format) => {
                for (before, &part) in ["(", ","].into_iter().zip(numbers) {
                    printing::text(m, before)?;
                    printing::float(m, part, format)?;
                }
                printing::text(m, ")")
            }
        }
    }

    /// Upstream's test: floats of 32 and 64 bits may differ a little, and must be finite.
    fn matches(self, actual: Scalar, expected: Scalar) -> bool {
        match self {
            Self::Real(format) if format.bits() >= 32 => {
                let (a, b) = (actual.to_f64(format), expected.to_f64(format));
                a.is_finite()
                    && b.is_finite()
                    && (a - b).abs() <= b.abs() * if format.bits() == 32 { 1e-6 } else { 1e-12 }
            }
            Self::Complex(format) => actual.to_f64(format) == expected.to_f64(format),
            _ => actual.word == expected.word,
        }
    }
}

pub fn function(name: &str, inputs: &[Rc<Type>], outputs: &[Rc<Type>]) -> Option<Function> {
    let ty = inputs.first().filter(|ty| ty.is_memref() || ty.is_tensor())?;
    let rank = ty.shape().map(|shape| shape.len());
    if let Some(suffix) = name.strip_prefix("verifyMemRef") {
        let are_unranked =
            inputs.len() == 2 && inputs.iter().all(|ty| ty.is_memref() && ty.shape().is_none());
        let elements = Elements::new(suffix, ty).and(Elements::new(suffix, inputs.last()?))?;
        let returns_word = matches!(outputs, [ty] if ty.is_number() && ty.bits() == 64);
        let verify = Function::External(Box::new(move |m, arguments| verify(m, elements, arguments)));
        return (are_unranked && returns_word).then_some(verify);
    }
    let suffix = name.strip_prefix("printMemref").filter(|_| inputs.len() == 1 && outputs.is_empty())?;
    let (title, elements) = match rank {
        None if suffix.starts_with("Shape") => ("Unranked Memref", None),
        None => ("Unranked Memref", Some(Elements::new(suffix, ty)?)),
        Some(rank) => ("Memref", Some(Elements::new(suffix.strip_prefix(&format!("{rank}d"))?, ty)?)),
    };
    Some(Function::External(Box::new(move |m, mut arguments| {
        let buffer = m.as_buffer(arguments.remove(0))?;
        print_layout(m, title, &buffer)?;
        if let Some(elements) = elements {
            let contents = buffer.contents(m)?;
            let is_scalar = contents.shape().is_empty();
            printing::text(m, if is_scalar { " data = \n[" } else { " data = \n" })?;
            print_nested(m, elements, &contents.numbers, contents.shape(), 1)?;
            printing::text(m, if is_scalar { "]" } else { "" })?;
        }
        printing::text(m, "\n").map(|()| Vec::new())
    })))
}

/// Bufferization chooses the offset and the strides of a tensor.
fn print_layout(m: &mut Machine, title: &str, buffer: &Buffer) -> Flow {
    let Layout { offset, sizes, strides } = buffer.layout();
    let is_fixed = matches!(buffer, Buffer::Memref(memref) if memref.allocation.storage != Storage::Tensor);
    let list = |m: &mut Machine, before: &str, numbers: &[i64], is_fixed: bool| {
        printing::text(m, before)?;
        numbers.iter().enumerate().try_for_each(|(at, number)| {
            printing::text(m, if at > 0 { ", " } else { "" })?;
            if is_fixed {
                printing::text(m, &number.to_string())
            } else {
                printing::unpredictable(m, number.to_string())
            }
        })
    };
    printing::text(m, &format!("{title} base@ = "))?;
    printing::unpredictable(m, "0x0".to_owned())?;
    list(m, &format!(" rank = {} offset = ", sizes.len()), &[*offset], is_fixed)?;
    list(m, " sizes = [", sizes, true)?;
    // The strides of an empty memref lead nowhere, and lowerings differ on them.
    list(m, "] strides = [", strides, is_fixed && !sizes.contains(&0))?;
    printing::text(m, "]")
}

fn print_nested(
    m: &mut Machine,
    elements: Elements,
    numbers: &[Scalar],
    shape: &[i64],
    depth: usize,
) -> Flow {
    let Some((&rows, inner)) = shape.split_first() else { return elements.print(m, numbers) };
    let (length, newline) = (numbers.len() / rows.max(1) as usize, if inner.is_empty() { "" } else { "\n" });
    printing::text(m, "[")?;
    for row in 0..rows as usize {
        if row > 0 {
            printing::text(m, &format!(", {newline}{:depth$}", ""))?;
        }
        print_nested(m, elements, &numbers[row * length..][..length], inner, depth + 1)?;
    }
    printing::text(m, "]")
}

/// How many elements differ, or -1 if the layouts do.
fn verify(m: &mut Machine, elements: Elements, mut arguments: Vec<Value>) -> Flow<Vec<Value>> {
    let (expected, actual) = (m.as_buffer(arguments.remove(1))?, m.as_buffer(arguments.remove(0))?);
    let (a, b) = (actual.layout(), expected.layout());
    if a.sizes != b.sizes || a.strides != b.strides || a.offset != b.offset && !a.sizes.is_empty() {
        return Ok(vec![Scalar::integer(-1, 64).into()]);
    }
    let (actual, expected, mut differing) = (actual.contents(m)?, expected.contents(m)?, Scalar::new(0));
    for position in 0..count(actual.shape()) {
        let pairs: Vec<_> = actual
            .element(position)
            .iter()
            .zip(expected.element(position))
            .map(|(&a, &b)| [m.read(a), m.read(b)])
            .collect();
        differing.word += u64::from(!pairs.iter().all(|&[a, b]| elements.matches(a, b)));
        differing = differing.depending_on(pairs.as_flattened());
    }
    Ok(vec![differing.into()])
}
