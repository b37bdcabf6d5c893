//! `view(buffer, offset=…, sizes=[…], strides=[…])`: a descriptor spelled out.

use super::error::{Problem, quoted};
use super::literal::Outline;
use super::numbers::Contents;
use super::reader::Reader;
use super::scan;
use super::storage::Storage;
use crate::cell::product;
use crate::types::{Buffer, BufferKind};

const EXAMPLE: &str = "A view looks like view([10, 20, 30, 40, 50], offset=1, sizes=[2, 2], strides=[1, 2]).";

/// The buffer's numbers, and the way through them. What the view leaves out comes from the type.
pub(super) fn read(reader: &Reader, inner: &str, buffer: &Buffer) -> Result<(Contents, Storage), Problem> {
    let mut pieces = scan::split(inner, |c| c == ',');
    let base = reader.literal(pieces.next().unwrap_or_default())?;
    let (mut offset, mut sizes, mut strides) = (None, None, None);
    for piece in pieces.filter(|piece| !piece.is_empty()) {
        let unexpected = || Problem::new(format!("{} is unexpected in a view", quoted(piece))).help(EXAMPLE);
        match scan::keyword(piece).ok_or_else(unexpected)? {
            ("offset", number) if offset.is_none() => {
                offset = Some(number.parse().map_err(|_| unexpected())?)
            }
            ("sizes", list) if sizes.is_none() => sizes = Some(scan::integers(list).ok_or_else(unexpected)?),
            ("strides", list) if strides.is_none() => {
                strides = Some(scan::integers(list).ok_or_else(unexpected)?)
            }
            _ => return Err(unexpected()),
        }
    }
    let sizes: Vec<u64> = sizes
        .or_else(|| buffer.shape.as_ref()?.iter().copied().collect())
        .ok_or_else(|| Problem::new("the type has dynamic sizes, so the view needs `sizes`").help(EXAMPLE))?;
    super::check_rank(sizes.len())?;
    let layout = buffer.layout.as_ref().filter(|_| buffer.kind == BufferKind::Memref);
    let mut view = Storage::completing(&sizes, layout);
    view.offset = offset.unwrap_or(view.offset);
    view.strides = strides.unwrap_or(view.strides);
    if view.strides.len() != sizes.len() {
        let (sizes, strides) = (sizes.len(), view.strides.len());
        return Err(Problem::new(format!("the view has {sizes} sizes but {strides} strides")));
    }

    let (lowest, highest) = view.reach().unwrap_or((0, -1));
    let elements = match &base.outline {
        Outline::Open => None,
        Outline::Nested(shape) | Outline::Stated(shape) => Some(product(shape)),
        Outline::Table(rows, columns) => Some(rows * columns),
    };
    let lanes = reader.cell.lanes.max(1);
    view.cells = match elements {
        None => u64::try_from(highest + 1).unwrap_or(if highest < 0 { 0 } else { u64::MAX }),
        Some(elements) if elements % lanes == 0 => elements / lanes,
        Some(elements) => {
            return Err(Problem::new(format!(
                "the view's buffer has {elements} numbers, not vectors of {lanes}"
            )));
        }
    };
    if lowest < 0 || highest >= view.cells.into() {
        let (outside, cells) = (if lowest < 0 { lowest } else { highest }, view.cells);
        return Err(Problem::new(format!(
            "the view leaves its buffer: it reaches position {outside}, out of bounds for {cells} elements"
        )));
    }
    Ok((base.source, view))
}
