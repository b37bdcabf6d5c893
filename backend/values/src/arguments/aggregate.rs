//! Arguments of the LLVM dialect's own types: pointers, structs and arrays.

use super::error::{Problem, quoted};
use super::given::Given;
use super::scan;
use crate::layout::Abi;
use crate::type_text;
use crate::types::{Buffer, BufferKind, Slot, Type};

pub const NULL: &str = "null";

/// Reads a number or a buffer.
type Read<'a, T> = &'a dyn Fn(&Slot, Given) -> Result<T, Problem>;

pub(super) enum Parts<T> {
    Pointee(T),
    /// Each with its offset. `None` is a null pointer.
    Leaves(Vec<(u64, Option<T>)>),
}

pub(super) fn read<T>(slot: &Slot, given: Given, abi: Abi, read: Read<T>) -> Result<Parts<T>, Problem> {
    let text = given.text().trim();
    if slot.ty == Type::Pointer && !is_null(text) {
        let buffer = pointee(given, text)?;
        return read(&Slot::new(slot.name.clone(), buffer.to_string(), Type::Buffer(buffer)), given)
            .map(Parts::Pointee);
    }
    let places = abi.leaves(&slot.ty).0;
    let mut texts = Vec::new();
    if let Err(problem) = take_apart(&slot.ty, text, &mut texts) {
        // A result shows its leaves in one row, and that reads back.
        texts = items(text).filter(|items| items.len() == places.len()).ok_or(problem)?;
    }
    let mut leaves = Vec::new();
    for (place, text) in places.iter().zip(texts) {
        let leaf = match &place.element {
            Some(element) => read(
                &Slot::new(String::new(), element.to_string(), Type::Element(element.clone())),
                Given::Text(text),
            )
            .map(Some),
            None if is_null(text) => Ok(None),
            None => Err(Problem::new("a pointer inside a struct or an array can only be `null`")),
        };
        leaves.push((place.offset, leaf.map_err(|problem| problem.at(&place.path))?));
    }
    Ok(Parts::Leaves(leaves))
}

/// How a value with this many leaves is shown: arrays by their sizes, and anything with a struct in one row.
pub(crate) fn shape_of(mut ty: &Type, leaves: usize) -> Vec<u64> {
    let mut shape = Vec::new();
    while let Type::Array { count, of } = ty {
        shape.push(*count);
        ty = of;
    }
    if matches!(ty, Type::Struct(_)) { vec![leaves as u64] } else { shape }
}

fn is_null(text: &str) -> bool {
    [NULL, "nullptr"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// The memref that stands for what a pointer points at.
fn pointee(given: Given, text: &str) -> Result<Buffer, Problem> {
    let stated = match given {
        Given::Array(array) => Some((array.shape.clone(), array.element.clone())),
        Given::Text(_) => {
            let before = type_text::shaped(scan::unquoted(text).split('=').next().unwrap_or_default());
            let after = || type_text::spelled(scan::split(text, |c| c == ':').nth(1)?);
            before.or_else(after).and_then(|spelled| {
                let mut shape = spelled.shape.or(spelled.buffer.is_none().then(Vec::new))?;
                shape.truncate(shape.len() - spelled.element.shape().len());
                Some((shape, spelled.element))
            })
        }
    };
    let (shape, element) = stated.ok_or_else(|| {
        Problem::new("a pointer does not say what it points at, so its value must")
            .help("Give a buffer with its type, such as 3xi32=4 5 6, or null.")
    })?;
    Ok(Buffer {
        kind: BufferKind::Memref,
        shape: Some(shape.into_iter().map(Some).collect()),
        element,
        layout: None,
    })
}

/// What stands between the commas of `{…}` or `[…]`.
fn items(text: &str) -> Option<Vec<&str>> {
    let inside = |opening, closing| text.strip_prefix(opening)?.strip_suffix(closing);
    let inner = inside('{', '}').or_else(|| inside('[', ']')).or_else(|| inside('(', ')'))?.trim();
    let inner = inner.strip_suffix(',').unwrap_or(inner);
    Some(scan::split(inner, |c| c == ',').filter(|_| !inner.is_empty()).collect())
}

/// Adds the text of each leaf.
fn take_apart<'t>(ty: &Type, text: &'t str, texts: &mut Vec<&'t str>) -> Result<(), Problem> {
    let Some(members) = ty.members() else {
        texts.push(text);
        return Ok(());
    };
    let (kind, example) =
        if matches!(ty, Type::Struct(_)) { ("struct", "{3, 2.5}") } else { ("array", "[1, 2]") };
    let items = items(text).ok_or_else(|| {
        Problem::new(format!("{} is no {kind}", quoted(text)))
            .help(format!("List its members, as in {example}."))
    })?;
    if items.len() != members.len() {
        let (given, needed) = (items.len(), members.len());
        return Err(Problem::new(format!(
            "the {kind} has {needed} members, but {} has {given}",
            quoted(text)
        )));
    }
    members.into_iter().zip(items).try_for_each(|(member, item)| take_apart(member, item, texts))
}
