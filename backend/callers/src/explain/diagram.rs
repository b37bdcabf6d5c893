//! Draws bytes as a row of fields, with the padding between them.

use mlirplay_api::convention::{Diagram, DiagramField};
use mlirplay_values::cell::little_endian;
use mlirplay_values::layout::{Field, Record, Role};
use mlirplay_values::types::Slot;

const BYTES_SHOWN: usize = 32;

pub fn kind<'a>(slot: &'a Slot, record: &Record) -> &'a str {
    match record.fields[0].role {
        Role::Value => &slot.text,
        Role::Aligned => "bare pointer",
        Role::Rank => "unranked descriptor",
        _ => "descriptor",
    }
}

pub fn diagram_field(slot: usize, field: Field, offset: u64, bytes: &[u8]) -> DiagramField {
    let bytes = &bytes[..field.size as usize];
    let number = little_endian(bytes);
    let unused = 128 - 8 * bytes.len().clamp(1, 16);
    let value = match field.role {
        Role::Allocated | Role::Aligned | Role::Descriptor => format!("{number:#x}"),
        _ => ((number << unused) as i128 >> unused).to_string(),
    };
    DiagramField {
        slot: Some(slot),
        name: field.role.to_string(),
        offset,
        size: field.size,
        value,
        bytes: String::new(),
    }
}

fn padding(offset: u64, end: u64) -> Option<DiagramField> {
    let (name, value, bytes) = ("padding".to_owned(), String::new(), String::new());
    (end > offset).then(|| DiagramField { slot: None, name, offset, size: end - offset, value, bytes })
}

pub fn diagram(
    title: &str,
    kind: &str,
    bytes: &[u8],
    members: impl Iterator<Item = DiagramField>,
) -> Diagram {
    let (mut fields, mut end) = (Vec::new(), 0);
    for field in members {
        fields.extend(padding(end, field.offset));
        end = field.offset + field.size;
        fields.push(field);
    }
    let size = bytes.len() as u64;
    fields.extend(padding(end, size));
    for field in &mut fields {
        let shown = bytes[field.offset as usize..][..field.size as usize].iter().take(BYTES_SHOWN);
        field.bytes = shown.map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(" ");
    }
    Diagram { title: title.to_owned(), kind: kind.to_owned(), size, fields }
}
