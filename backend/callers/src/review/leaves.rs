//! Takes a C type apart into the numbers and pointers that lie in its bytes.

use mlirplay_protocol::translation::{CField, CShape, CType};
use mlirplay_values::arguments::MAX_RANK;

const MOST_LEAVES: usize = 4096;

#[derive(Clone, Copy)]
pub struct Leaf<'a> {
    pub offset: u64,
    pub ty: &'a CType,
    /// The field that the user would call it by.
    pub field: Option<&'a CField>,
    /// It lies in an array of no given length.
    pub is_flexible: bool,
}

impl Leaf<'_> {
    pub fn name(&self) -> &str {
        self.field.map_or("", |field| &field.name)
    }
}

pub fn leaves(ty: &CType) -> Vec<Leaf<'_>> {
    let mut found = Vec::new();
    collect(Leaf { offset: 0, ty, field: None, is_flexible: false }, &mut found);
    found
}

fn collect<'a>(whole: Leaf<'a>, found: &mut Vec<Leaf<'a>>) {
    match &whole.ty.shape {
        CShape::Record { fields, .. } => {
            for field in fields {
                // The library's own names, such as that of the array within a `std::array`, mean nothing to the user.
                let named = whole.field.filter(|_| field.name.starts_with('_')).or(Some(field));
                collect(
                    Leaf { offset: whole.offset + field.offset, ty: &field.ty, field: named, ..whole },
                    found,
                );
            }
        }
        CShape::Array { count, of } if of.size > 0 => {
            let given = count.filter(|&count| count > 0);
            for at in 0..given.unwrap_or(2 * MAX_RANK as u64) {
                let before = found.len();
                collect(
                    Leaf {
                        offset: whole.offset + at * of.size,
                        ty: of,
                        is_flexible: given.is_none(),
                        ..whole
                    },
                    found,
                );
                if found.len() == before {
                    break;
                }
            }
        }
        CShape::Array { .. } => {}
        _ if found.len() < MOST_LEAVES => found.push(whole),
        _ => {}
    }
}

pub fn pointee(ty: &CType) -> Option<&CType> {
    if let CShape::Pointer(pointee) = &ty.shape { Some(pointee) } else { None }
}

/// `float` for `float[2][3]`.
pub fn innermost(ty: &CType) -> &CType {
    if let CShape::Array { of, .. } = &ty.shape { innermost(of) } else { ty }
}

pub fn is_integer(ty: &CType) -> bool {
    matches!(ty.shape, CShape::Signed | CShape::Unsigned)
}

pub fn is_record(ty: &CType) -> bool {
    matches!(ty.shape, CShape::Record { .. })
}

/// A pointer, or the integer that is meant to hold one.
pub fn is_address(ty: &CType) -> bool {
    pointee(ty).is_some() || ty.spelling.ends_with("uintptr_t")
}

/// Its type says nothing about its bytes.
pub fn is_untyped(ty: &CType) -> bool {
    matches!(ty.shape, CShape::Void | CShape::Opaque)
}
