//! Draws the bytes of a call that has returned.

use mlirplay_api::convention::{BufferMap, Diagram, DiagramField, Heap, Memory, Ownership};
use mlirplay_values::arguments::Argument;
use mlirplay_values::cell::little_endian;
use mlirplay_values::layout::{Abi, Field, Record, Role};
use mlirplay_values::marshal::Descriptor;
use mlirplay_values::types::{Element, Slot, Type};
use mlirplay_values::value::{Value, literal};

use super::diagram::{diagram, diagram_field, kind};
use super::finished::FinishedCall;
use super::ownership::{self, inner_descriptor};

/// The largest argument whose whole buffer is sent along, in numbers.
const CONTENTS_LIMIT: u64 = 1024;
/// Bounds the contents of all buffers together.
const ARGUMENTS_WITH_CONTENTS: usize = 256;
const NUMBERS_SHOWN: usize = 8;
const LEAKS_SHOWN: usize = 16;

/// One slot as it lay in its frame.
struct Member<'a> {
    number: usize,
    slot: &'a Slot,
    at: u64,
    record: Record,
    frame: &'a [u8],
    value: &'a Value,
    descriptor: Option<&'a Descriptor>,
}

pub fn memory(call: &FinishedCall) -> Memory {
    let ownership = ownership::observe(call);
    let (abi, returned, memory) = (call.signature.abi, call.returned, &call.returned.memory);
    let (argument_slots, result_slots) = call.signature.passed();
    let (passed, given_back) = match returned.pieces.split_at_checked(argument_slots.len()) {
        Some(pieces) if !returned.pieces.is_empty() => pieces,
        _ => (&returned.arguments[..], &returned.results[..]),
    };
    let arguments = members(abi, 0, &argument_slots, &memory.arguments_frame, passed, &memory.arguments);
    let results =
        members(abi, arguments.len(), &result_slots, &memory.results_frame, given_back, &memory.results);

    let mut diagrams = Vec::new();
    for member in &arguments {
        diagrams.push(member.diagram(abi));
        diagrams.extend(member.inner_diagram(abi));
    }
    match results.as_slice() {
        [] => {}
        [only] => diagrams.push(only.diagram(abi)),
        several => {
            let fields = several.iter().flat_map(|member| member.fields(abi, 0));
            diagrams.push(diagram("results", "one struct", &memory.results_frame, fields));
        }
    }
    diagrams.extend(results.iter().filter_map(|member| member.inner_diagram(abi)));

    let buffers = arguments.iter().chain(&results).filter_map(|member| member.buffer(call)).collect();
    let abridge = |piece: &Value| {
        Value::new(
            piece.ty.clone(),
            piece.shape.clone(),
            piece.elements.iter().take(CONTENTS_LIMIT as usize).map(String::from).collect(),
        )
    };
    let pieces = returned.pieces.iter().map(abridge).collect();
    Memory { diagrams, buffers, heap: heap(call, &ownership), ownership, pieces }
}

fn members<'a>(
    abi: Abi,
    first: usize,
    slots: &'a [Slot],
    frame: &'a [u8],
    values: &'a [Value],
    descriptors: &'a [Option<Descriptor>],
) -> Vec<Member<'a>> {
    let places = abi.frame(slots).into_iter().flat_map(|frame| frame.members).enumerate();
    let member = |(index, (at, record)): (usize, _)| Member {
        number: first + index,
        slot: &slots[index],
        at,
        record,
        frame,
        value: &values[index],
        descriptor: descriptors[index].as_ref(),
    };
    places.map(member).collect()
}

impl Member<'_> {
    fn diagram(&self, abi: Abi) -> Diagram {
        let kind = kind(self.slot, &self.record);
        let bytes = &self.frame[self.at as usize..][..self.record.extent.size as usize];
        diagram(&self.slot.name, kind, bytes, self.fields(abi, self.at))
    }

    /// With offsets from `origin` in the frame.
    fn fields(&self, abi: Abi, origin: u64) -> impl Iterator<Item = DiagramField> {
        let leaves = self.slot.ty.members().map(|_| abi.leaves(&self.slot.ty).0);
        let whole = self.record.fields.iter().take(if leaves.is_some() { 0 } else { usize::MAX });
        let members =
            leaves.into_iter().flatten().zip(self.value.elements.iter()).map(move |(leaf, text)| {
                DiagramField {
                    slot: Some(self.number),
                    name: leaf.path,
                    offset: self.at + leaf.offset - origin,
                    size: leaf.size,
                    value: text.into_owned(),
                    bytes: String::new(),
                }
            });
        members.chain(whole.map(move |field| {
            let at = self.at + field.offset;
            let mut drawn = diagram_field(self.number, *field, at - origin, &self.frame[at as usize..]);
            if let Type::Element(element) = &self.slot.ty {
                drawn.size = used_bytes(element, abi);
                drawn.value = abridged(self.value);
            } else if self.slot.ty == Type::Pointer {
                drawn.value =
                    format!("{:#x}", little_endian(&self.frame[at as usize..][..field.size as usize]));
            }
            drawn
        }))
    }

    /// The ranked descriptor behind an unranked one.
    fn inner_diagram(&self, abi: Abi) -> Option<Diagram> {
        let descriptor = self.record.field(Role::Descriptor).and(self.descriptor)?;
        let record = abi.descriptor(descriptor.sizes.len() as u32);
        let pointers = [descriptor.allocated as i64, descriptor.aligned as i64, descriptor.offset];
        let numbers = pointers.iter().chain(&descriptor.sizes).chain(&descriptor.strides);
        let mut bytes = vec![0; record.extent.size as usize];
        for (field, &number) in record.fields.iter().zip(numbers) {
            let size = field.size as usize;
            bytes[field.offset as usize..][..size].copy_from_slice(&i128::from(number).to_le_bytes()[..size]);
        }
        let draw =
            |field: &Field| diagram_field(self.number, *field, field.offset, &bytes[field.offset as usize..]);
        let title = format!("*{}.descriptor", self.slot.name.replace(' ', ""));
        Some(diagram(&title, "ranked descriptor", &bytes, record.fields.iter().map(draw)))
    }

    fn buffer(&self, call: &FinishedCall) -> Option<BufferMap> {
        let (Type::Buffer(buffer), Some(descriptor)) = (&self.slot.ty, self.descriptor) else { return None };
        let abi = call.signature.abi;
        let element_bytes = abi.element(&buffer.element).size;
        let argument = call.arguments.get(self.number).filter(|_| self.number < ARGUMENTS_WITH_CONTENTS);
        let lanes = buffer.element.shape().iter().product::<u64>();
        let small = |argument: &&Argument| {
            argument.storage().is_some_and(|storage| storage.cells.saturating_mul(lanes) <= CONTENTS_LIMIT)
        };
        let contents =
            argument.filter(small).and_then(|argument| argument.storage_elements(call.cancellation).ok());
        Some(BufferMap {
            slot: self.number,
            element_bytes,
            allocated: (!abi.bare_pointers).then_some(descriptor.allocated),
            aligned: descriptor.aligned,
            offset: descriptor.offset,
            sizes: descriptor.sizes.clone(),
            strides: descriptor.strides.clone(),
            contents: contents.unwrap_or_default(),
        })
    }
}

/// The element's size without the padding at its end.
fn used_bytes(element: &Element, abi: Abi) -> u64 {
    let (lanes, scalar) = (element.shape().last().copied().unwrap_or(1), element.scalar());
    let row = if scalar.is_wide() { abi.scalar(scalar) } else { abi.vector_row(lanes, scalar) };
    let padding = row.size - (lanes * u64::from(abi.bits(scalar))).div_ceil(8);
    abi.element(element).size.saturating_sub(padding)
}

fn abridged(value: &Value) -> String {
    literal(&value.shape, value.elements.iter().take(NUMBERS_SHOWN), " ")
}

fn heap(call: &FinishedCall, ownership: &[Ownership]) -> Heap {
    let buffers = ownership.iter().filter_map(|ownership| Some(ownership.block?.start));
    let descriptors =
        (0..call.returned.memory.results.len()).filter_map(|result| inner_descriptor(call, result));
    let returned: Vec<_> = buffers.chain(descriptors).collect();
    let made = call.heap_blocks().filter(|block| block.passed.is_none()).map(|block| block.region);
    let (kept, leaks): (Vec<_>, Vec<_>) = made.partition(|region| returned.contains(&region.start));
    Heap {
        allocations: call.observed.allocations,
        leaked: call.observed.live_count.saturating_sub(kept.len() as u64),
        leaked_bytes: kept
            .iter()
            .fold(call.observed.live_bytes, |left, region| left.saturating_sub(region.size)),
        leaks: leaks.into_iter().take(LEAKS_SHOWN).collect(),
    }
}
