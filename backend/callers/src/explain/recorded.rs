//! Draws what has crossed the calls of the user's own caller.

use mlirplay_api::caller::CallerCall;
use mlirplay_api::convention::{Diagram, DiagramField};
use mlirplay_protocol::caller::BoundFunction;
use mlirplay_protocol::watch::{MAX_RECORDED_CALLS, Part, Recorded};
use mlirplay_values::arguments::MAX_RANK;
use mlirplay_values::cell::little_endian;
use mlirplay_values::layout::{Abi, Field, Record, Role};
use mlirplay_values::number::Format;
use mlirplay_values::types::{Element, Slot, Type};

use super::diagram::{diagram, diagram_field, kind};

/// The records are the guest's claims, so whatever does not fit its function is left out.
pub fn recorded_calls(records: &[Recorded], bound: &[BoundFunction]) -> Vec<CallerCall> {
    let call = |number| {
        let own = || records.iter().filter(move |record| record.call == number);
        let first = own().next()?;
        let BoundFunction { symbol, signature, .. } = bound.get(first.function as usize)?;
        let (abi, (arguments, results)) = (signature.abi, signature.passed());
        let draw = |part, slots: &[Slot], first_slot: usize| -> Option<Vec<Diagram>> {
            let frame = &own().find(|record| record.part == part)?.bytes;
            let mut diagrams = Vec::new();
            for ((number, slot), (at, record)) in (first_slot..).zip(slots).zip(abi.frame(slots)?.members) {
                let bytes = frame.get(at as usize..)?.get(..record.extent.size as usize)?;
                let fields = record.fields.iter().map(|&it| field(number, slot, it, bytes, abi));
                diagrams.push(diagram(&slot.name, kind(slot, &record), bytes, fields));
                let ranked = own().find(|record| record.part == Part::Ranked && record.slot == number as u64);
                diagrams.extend(ranked.and_then(|ranked| inner(number, slot, &ranked.bytes, abi)));
            }
            Some(diagrams)
        };
        Some(CallerCall {
            symbol: symbol.clone(),
            line: first.position.map_or(0, |at| at.line),
            arguments: draw(Part::Arguments, &arguments, 0).unwrap_or_default(),
            results: draw(Part::Results, &results, arguments.len()).unwrap_or_default(),
        })
    };
    (0..MAX_RECORDED_CALLS).filter_map(call).collect()
}

fn field(number: usize, slot: &Slot, field: Field, bytes: &[u8], abi: Abi) -> DiagramField {
    let own = &bytes[field.offset as usize..][..field.size as usize];
    let value = match &slot.ty {
        _ if field.role != Role::Value => return diagram_field(number, field, field.offset, own),
        Type::Element(Element::Scalar(scalar)) if !scalar.is_wide() => {
            let format = Format::new(*scalar, abi);
            format.text(little_endian(own) & u128::MAX >> (128 - format.bits()))
        }
        Type::Element(Element::Complex(part)) => {
            let parts = own.chunks(own.len() / 2).map(|it| Format::new(*part, abi).text(little_endian(it)));
            format!("({})", parts.collect::<Vec<_>>().join(","))
        }
        Type::Pointer => format!("{:#x}", little_endian(own)),
        // Its bytes are shown all the same.
        _ => "…".to_owned(),
    };
    DiagramField {
        slot: Some(number),
        name: field.role.to_string(),
        offset: field.offset,
        size: field.size,
        value,
        bytes: String::new(),
    }
}

fn inner(number: usize, slot: &Slot, bytes: &[u8], abi: Abi) -> Option<Diagram> {
    let mut records = (0..=MAX_RANK as u32).map(|rank| abi.descriptor(rank));
    let Record { fields, .. } = records.find(|record| record.extent.size == bytes.len() as u64)?;
    let draw = |field: &Field| diagram_field(number, *field, field.offset, &bytes[field.offset as usize..]);
    Some(diagram(
        &format!("*{}.descriptor", slot.name.replace(' ', "")),
        "ranked descriptor",
        bytes,
        fields.iter().map(draw),
    ))
}
