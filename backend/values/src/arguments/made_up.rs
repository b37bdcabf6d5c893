//! Arguments for a function whose caller gave none, chosen so that most programs run sensibly on them.

use super::aggregate::NULL;
use super::storage::Storage;
use crate::cell::product;
use crate::number::{Float, Format};
use crate::signature::Function;
use crate::types::{Buffer, Element, Scalar, Type};
use crate::value::nested;

const DYNAMIC_SIZE: u64 = 4;
/// A larger value is a fill, so that its text stays short.
const MOST_LISTED: u64 = 36;
/// Dynamic sizes follow a static one only while no argument grows past this many elements.
const MOST_FOLLOWED: u64 = 1 << 16;

/// What the arguments have to agree on.
struct Setting {
    dynamic_size: u64,
    /// The largest index that is in range for every dimension; `None` without buffers.
    last_index: Option<u64>,
    /// Beside float buffers, integers are likely to be indices or labels.
    has_floats: bool,
}

/// One text for each argument, the same on every target. Dynamic sizes are equal, numbers that may be
/// indices are in range, and no number is 0 unless it has to be.
pub fn made_up(function: &Function) -> Vec<String> {
    let buffers = function.arguments.iter().filter_map(|slot| match &slot.ty {
        Type::Buffer(buffer) => Some(buffer),
        _ => None,
    });
    let setting = Setting::new(&buffers.collect::<Vec<_>>());
    (0..).zip(&function.arguments).map(|(at, slot)| setting.of_type(at, &slot.ty)).collect()
}

fn sizes(buffer: &Buffer, dynamic_size: u64) -> Vec<u64> {
    let shape = buffer.shape.as_deref().unwrap_or(&[None, None]);
    let filled = |size| shape.iter().map(|fixed| fixed.unwrap_or(size)).collect::<Vec<_>>();
    // High ranks, and layouts that run backwards from a fixed offset, have room for less.
    let fits = |sizes: &Vec<u64>| {
        let grown = product(sizes) / product(&filled(1)).max(1);
        grown <= MOST_FOLLOWED && Storage::for_layout(sizes, buffer.layout.as_ref()).is_ok()
    };
    [dynamic_size, 2].into_iter().map(filled).find(fits).unwrap_or_else(|| filled(1))
}

impl Setting {
    fn new(buffers: &[&Buffer]) -> Self {
        let mut fixed = buffers.iter().flat_map(|buffer| buffer.shape.iter().flatten().flatten());
        let only = fixed.by_ref().find(|&&size| size > 1).filter(|&only| fixed.all(|n| n == only || *n <= 1));
        let is_modest = |size: &u64| {
            let with = |buffer: &Buffer| -> Vec<_> {
                buffer.shape.iter().flatten().map(|fixed| fixed.unwrap_or(*size)).collect()
            };
            buffers.iter().all(|buffer| product(&with(buffer)) <= MOST_FOLLOWED)
        };
        let dynamic_size = only.copied().filter(is_modest).unwrap_or(DYNAMIC_SIZE);
        let smallest = buffers.iter().flat_map(|buffer| sizes(buffer, dynamic_size)).min();
        let is_float = |buffer: &&Buffer| matches!(Format::widest(buffer.element.scalar()), Format::Float(_));
        let last_index = smallest.map(|size| size.saturating_sub(1));
        Self { dynamic_size, last_index, has_floats: buffers.iter().any(is_float) }
    }

    fn of_type(&self, argument: u64, ty: &Type) -> String {
        let member = |(at, member): (u64, &Type)| match member {
            Type::Pointer => NULL.to_owned(),
            _ => self.of_type(at, member),
        };
        let members =
            || (argument..).zip(ty.members().unwrap_or_default()).map(member).collect::<Vec<_>>().join(", ");
        match ty {
            Type::Element(element) => self.text(argument, element, None),
            Type::Buffer(buffer) => self.text(argument, &buffer.element, Some(buffer)),
            // Zeros are valid as any type that the function may read there.
            Type::Pointer => "64xi32=0".to_owned(),
            Type::Struct(_) => format!("{{{}}}", members()),
            Type::Array { .. } => format!("[{}]", members()),
            Type::Unsupported { .. } => String::new(),
        }
    }

    fn text(&self, argument: u64, element: &Element, buffer: Option<&Buffer>) -> String {
        let sizes = buffer.map(|buffer| sizes(buffer, self.dynamic_size)).unwrap_or_default();
        let shape = [&sizes, element.shape()].concat();
        let number = |at| self.number(argument, element.scalar(), (!shape.is_empty()).then_some(at));
        let one = |at| match element {
            Element::Complex(_) => format!("({},{})", number(at), number(at + 1)),
            _ => number(at),
        };
        let layout = buffer.and_then(|buffer| buffer.layout.as_ref());
        let shares = Storage::completing(&sizes, layout).may_overlap();
        if (1..=MOST_LISTED).contains(&product(&shape)) && !shares {
            return nested(&shape, (0..product(&shape)).map(one), " ");
        }
        let fill = if shares || self.index_limit(element.scalar(), true).is_some() {
            one(0)
        } else {
            format!("random({})", argument + 1)
        };
        let is_static = |buffer: &Buffer| buffer.shape.as_ref().is_some_and(|shape| !shape.contains(&None));
        match buffer {
            Some(buffer) if !is_static(buffer) => {
                let prefix: String = sizes.iter().map(|size| format!("{size}x")).collect();
                format!("{prefix}{element}={fill}")
            }
            _ => fill,
        }
    }

    /// The largest value for a type whose numbers may be used as indices.
    fn index_limit(&self, scalar: Scalar, in_buffer: bool) -> Option<u64> {
        match scalar {
            Scalar::Index => self.last_index,
            Scalar::Integer { bits: 32 | 64, .. } if self.has_floats || !in_buffer => {
                self.last_index.map(|last| last.max(1))
            }
            _ => None,
        }
    }

    /// Element `at` of an argument, or with `None` the argument itself.
    fn number(&self, argument: u64, scalar: Scalar, at: Option<u64>) -> String {
        // Lone numbers start with a large one, so that a quotient or a difference is interesting.
        let free = at.map_or([7, 3, 2, 5][argument as usize % 4], |at| (at + argument) % 9 + 1);
        match Format::widest(scalar) {
            // Every small float has these.
            Format::Float(Float::Small(_)) => (1 << (free % 3)).to_string(),
            Format::Float(_) if at.is_none() => format!("{}.5", argument % 9 + 1),
            Format::Float(_) => free.to_string(),
            Format::Integer(integer) if integer.is_bool() => at.unwrap_or(0).is_multiple_of(2).to_string(),
            Format::Integer(integer) => {
                let limit = self.index_limit(scalar, at.is_some()).unwrap_or(9);
                let limit = integer.largest().min(limit.into()) as u64;
                (free - 1).checked_rem(limit).map_or(0, |below| below + 1).to_string()
            }
        }
    }
}
