//! The forms that state their own type: MLIR's attributes and IREE's inputs.

use super::error::{Problem, quoted};
use super::literal::{Literal, Outline, fill};
use super::numbers::Contents;
use super::reader::Reader;
use super::scan;
use crate::cell::{little_endian, product};
use crate::number::{Format, mask};
use crate::type_text::{self, Spelled};
use crate::types::{Element, Scalar, Signedness};

impl Reader<'_> {
    /// `value : type`.
    pub fn typed(&self, value: &str, spelled: Spelled) -> Result<Literal, Problem> {
        self.check_stated(&spelled.element)?;
        let literal = match self.attribute(value, Some(&spelled))? {
            Some(literal) => literal,
            None => self.untyped(value)?,
        };
        match spelled.shape {
            Some(shape) => literal.stating(shape),
            None => Ok(literal),
        }
    }

    /// `2x2xf32=1 2 3 4`. As in IREE, brackets are decoration, one value fills, and none means zeros.
    pub fn iree(&self, spelled: Spelled, values: Option<&str>) -> Result<Literal, Problem> {
        self.check_stated(&spelled.element)?;
        let shape = spelled.shape.ok_or_else(|| Problem::new("the shape before `=` must give every size"))?;
        let values = scan::unquoted(values.unwrap_or("0"));
        let source = match fill(values)? {
            Some(source) => source,
            None => {
                let numbers = self.flat(values)?;
                match (self.elements(&numbers), product(&shape)) {
                    (1, _) => Contents::Uniform(numbers),
                    (given, needed) if given == needed => Contents::Listed(numbers),
                    (given, needed) => {
                        let cause = format!("the shape before `=` has {needed} elements, but {given} follow");
                        return Err(Problem::new(cause));
                    }
                }
            }
        };
        Ok(Literal { source, outline: if shape.is_empty() { Outline::Open } else { Outline::Stated(shape) } })
    }

    /// `dense<…>` or `array<i32: …>`; `None` for text that is no attribute.
    pub fn attribute(&self, text: &str, spelled: Option<&Spelled>) -> Result<Option<Literal>, Problem> {
        let Some((name @ ("dense" | "array" | "sparse" | "dense_resource"), rest)) = text.split_once('<')
        else {
            return Ok(None);
        };
        let (inner, after) = rest.split_once('>').ok_or_else(|| Problem::new("`<` is never closed"))?;
        if !after.is_empty() {
            return Err(Problem::new(format!("{} is no type that can be passed", quoted(after.trim()))));
        }
        let inner = inner.trim();
        Ok(Some(match name {
            "array" => {
                let (ty, values) = inner.split_once(':').unwrap_or((inner, ""));
                let unknown = || Problem::new(format!("{} is no element type", quoted(ty)));
                self.check_stated(&type_text::spelled(ty).ok_or_else(unknown)?.element)?;
                self.list(&format!("[{values}]"))?
            }
            "dense" if inner.starts_with('"') => self.raw(scan::unquoted(inner), spelled)?,
            "dense" if inner.is_empty() => {
                let shape = spelled.and_then(|spelled| spelled.shape.clone()).filter(|s| s.contains(&0));
                Literal {
                    source: Contents::Listed(self.numbers()),
                    outline: Outline::Nested(shape.unwrap_or(vec![0])),
                }
            }
            "dense" => self.list_or_element(inner)?,
            _ => return Err(Problem::new(format!("`{name}<…>` is not read; write it as `dense<…>`"))),
        }))
    }

    /// The little-endian bytes that MLIR prints for a large constant.
    fn raw(&self, hex: &str, spelled: Option<&Spelled>) -> Result<Literal, Problem> {
        let Some(Spelled { shape: Some(shape), element, .. }) = spelled else {
            return Err(Problem::new("hexadecimal data needs its type: dense<\"0x…\"> : tensor<4xf32>"));
        };
        let digit = |digit: &u8| char::from(*digit).to_digit(16);
        let byte = |pair: &[u8]| Some((digit(pair.first()?)? << 4 | digit(pair.get(1)?)?) as u8);
        let bytes = hex.strip_prefix("0x").and_then(|digits| digits.as_bytes().chunks(2).map(byte).collect());
        let bytes: Vec<u8> =
            bytes.ok_or_else(|| Problem::new("the data is not `0x` and pairs of hex digits"))?;
        let (stored, count) = (Format::widest(element.scalar()), product(shape));
        if element.scalar().is_wide() {
            return Err(Problem::new(format!(
                "hexadecimal data is not read for {element}; list the numbers"
            )));
        }
        let mut numbers = self.numbers();
        if stored.bits() == 1 && !self.cell.complex && bytes.len() as u64 == count.div_ceil(8) {
            (0..count as usize).for_each(|at| numbers.push((bytes[at / 8] >> (at % 8) & 1).into()));
            return Ok(Literal { source: Contents::Listed(numbers), outline: Outline::Open });
        }
        let width = stored.bits().div_ceil(8).max(1) as usize;
        let element_bytes = (width as u64) << u32::from(self.cell.complex);
        let (given, needed) = (bytes.len() as u64, count.saturating_mul(element_bytes));
        if given != needed && given != element_bytes {
            return Err(Problem::new(format!("the data has {given} bytes, but its type needs {needed}")));
        }
        for number in bytes.chunks(width).map(|chunk| little_endian(chunk) & mask(stored.bits())) {
            if stored.bits() == self.cell.format.bits() {
                numbers.push(number);
            } else {
                self.push_element(&stored.text(number), &mut numbers)?;
            }
        }
        let source = if given == needed { Contents::Listed(numbers) } else { Contents::Uniform(numbers) };
        Ok(Literal { source, outline: Outline::Open })
    }

    pub fn check_stated(&self, stated: &Element) -> Result<(), Problem> {
        if self.takes(stated) {
            return Ok(());
        }
        let (stated, own) = (number_type(stated), number_type(self.element));
        Err(Problem::new(format!("the value has element type {stated}, not {own}"))
            .help(format!("Nothing is cast for you. Write {own} in its place, or leave the type out.")))
    }

    /// Signless integers match either sign, and `index` matches the integers that it is on some target.
    pub fn takes(&self, stated: &Element) -> bool {
        let same = match (stated.scalar(), self.element.scalar()) {
            (Scalar::Integer { bits, sign }, Scalar::Integer { bits: own_bits, sign: own }) => {
                bits == own_bits && (sign == own || [sign, own].contains(&Signedness::Signless))
            }
            (Scalar::Integer { bits: 32 | 64, .. }, Scalar::Index) => true,
            (stated, own) => stated == own,
        };
        same && matches!(stated, Element::Complex(_)) == self.cell.complex
    }
}

/// A vector's lane type, or the element itself.
pub(super) fn number_type(element: &Element) -> Element {
    match element {
        Element::Vector { scalar, .. } => Element::Scalar(*scalar),
        other => other.clone(),
    }
}
