//! Builds the image of a call from its signature and the text of its arguments.

use super::image::{Content, Image, ReadKind};
use super::plan::{Member, Plan, Side};
use super::returned::{Block, BlockKind};
use crate::arguments::{self, Argument, ArgumentError, Problem, Storage, check_size};
use crate::cancellation::Cancellation;
use crate::cell::{Cell, product};
use crate::layout::{Abi, Record, Role};
use crate::limits::Limits;
use crate::signature::{Function, Signature};
use crate::types::{Buffer, Slot, Type};

/// A cache line, and what MLIR's bufferization gives its own allocations.
const BLOCK_ALIGN: u64 = 64;
/// A reply has at most this many times `--max-elements` in all, however many buffers the call has.
const FULL_VALUES_PER_REPLY: u64 = 8;

/// The image for the guest, and the plan for reading its reply.
pub fn prepare(
    signature: &Signature,
    args: &[String],
    limits: &Limits,
    cancellation: &Cancellation,
) -> Result<(Image, Plan), ArgumentError> {
    let Signature { function, abi, .. } = signature;
    check_count(function, args.len())?;
    let (slots, result_slots) = signature.passed();
    let mut values = Vec::new();
    let mut bytes = 0u64;
    for (slot, text) in slots.iter().zip(args) {
        let value =
            arguments::read(slot, text, *abi, limits, cancellation).map_err(|problem| problem.of(slot))?;
        bytes = bytes.saturating_add(value.bytes());
        check_size(bytes, limits).map_err(|problem| problem.of(slot))?;
        values.push(value);
    }
    let mut plan = Plan {
        blocks: Vec::new(),
        arguments: side(&slots, *abi)?,
        results: side(&result_slots, *abi)?,
        element_limit: limits.elements,
    };
    check_size(plan.arguments.frame.extent.size.max(plan.results.frame.extent.size), limits)?;
    plan.share_elements(&values);

    let mut image = Builder::default();
    let frame = &plan.arguments.frame;
    image.block(BlockKind::Frame, None, frame.extent.size, frame.extent.align);
    for (argument, (value, (at, record))) in values.iter().zip(&frame.members).enumerate() {
        image.argument(argument, value, &plan.arguments.members[argument], (*at, record), *abi);
    }
    for (number, (side, slots)) in (0..).zip([(&plan.arguments, &slots), (&plan.results, &result_slots)]) {
        for ((member, (at, record)), slot) in side.members.iter().zip(&side.frame.members).zip(slots) {
            if let Type::Buffer(buffer) = &slot.ty {
                image.read(number, member, (*at, record), buffer)?;
            }
        }
    }
    let results = plan.results.frame.extent;
    plan.blocks = image.blocks.iter().map(|&(block, _)| block).collect();
    Ok((image.finish([abi.index_bytes, results.size, results.align], values), plan))
}

fn check_count(function: &Function, given: usize) -> Result<(), Problem> {
    let (name, wanted) = (&function.name, function.arguments.len());
    if given == wanted {
        return Ok(());
    }
    let (plural, verb) = (if wanted == 1 { "" } else { "s" }, if given == 1 { "was" } else { "were" });
    let slots: Vec<_> =
        function.arguments.iter().map(|slot| format!("{}: {}", slot.name, slot.text)).collect();
    Err(Problem::new(format!("@{name} takes {wanted} argument{plural}, but {given} {verb} given"))
        .help(format!("Its signature is @{name}({}).", slots.join(", "))))
}

fn side(slots: &[Slot], abi: Abi) -> Result<Side, Problem> {
    let member = |slot: &Slot| {
        let (element, buffer) = match &slot.ty {
            Type::Element(element) => (element, None),
            Type::Buffer(buffer) => (&buffer.element, Some(buffer)),
            Type::Unsupported { .. } => return None,
        };
        Some(Member {
            name: slot.name.clone(),
            ty: slot.into(),
            cell: Cell::new(element, abi),
            lanes: element.shape().to_vec(),
            max_cells: buffer.map(|_| 0),
            sizes: buffer.map_or(Some(Vec::new()), |buffer| buffer.shape.clone()),
        })
    };
    let side = abi.frame(slots).zip(slots.iter().map(member).collect());
    let (frame, members) =
        side.ok_or_else(|| Problem::new("the function has a type that cannot be passed"))?;
    Ok(Side { frame, members })
}

impl Plan {
    /// Sets how many cells of each buffer come back. Small buffers come whole, and large ones share the rest.
    fn share_elements(&mut self, arguments: &[Argument]) {
        let known = |member: &Member| {
            let sizes: Option<Vec<_>> = member.sizes.as_ref()?.iter().copied().collect();
            Some(product(&sizes?).saturating_mul(member.cell.lanes))
        };
        let results =
            self.results.members.iter_mut().map(|member| (known(member).unwrap_or(u64::MAX), member));
        let arguments = arguments.iter().map(|value| product(value.shape())).zip(&mut self.arguments.members);
        let mut buffers: Vec<_> =
            results.chain(arguments).filter(|(_, member)| member.max_cells.is_some()).collect();
        buffers.sort_by_key(|&(elements, _)| elements);
        let mut left = self.element_limit.saturating_mul(FULL_VALUES_PER_REPLY);
        for (sharers, (elements, member)) in (1..=buffers.len() as u64).rev().zip(buffers) {
            let granted = elements.min(self.element_limit).min(left / sharers);
            left -= granted;
            member.max_cells = Some(granted / member.cell.lanes.max(1));
        }
    }
}

#[derive(Default)]
struct Builder {
    /// Each with its alignment.
    blocks: Vec<(Block, u64)>,
    relocations: Vec<[u64; 3]>,
    reads: Vec<Vec<u64>>,
    /// A block, an offset in it, and the content.
    contents: Vec<(usize, u64, Content)>,
}

impl Builder {
    fn block(&mut self, kind: BlockKind, argument: Option<usize>, size: u64, align: u64) -> usize {
        self.blocks.push((Block { address: 0, size, argument, kind }, align.max(BLOCK_ALIGN)));
        self.blocks.len() - 1
    }

    fn argument(
        &mut self,
        number: usize,
        value: &Argument,
        member: &Member,
        place: (u64, &Record),
        abi: Abi,
    ) {
        let (at, record) = place;
        let Some(storage) = value.storage() else {
            return self.contents.push((0, at, Content::Argument(number)));
        };
        let data = self.block(BlockKind::Data, Some(number), value.bytes(), member.cell.align);
        self.contents.push((data, 0, Content::Argument(number)));
        let mut inner = data;
        if record.field(Role::Descriptor).is_some() {
            let ranked = abi.descriptor(storage.sizes.len() as u32);
            inner = self.block(BlockKind::Descriptor, Some(number), ranked.extent.size, ranked.extent.align);
            self.descriptor(inner, (0, &ranked), storage, [data, inner]);
        }
        self.descriptor(0, place, storage, [data, inner]);
    }

    fn descriptor(
        &mut self,
        block: usize,
        (at, record): (u64, &Record),
        storage: &Storage,
        targets: [usize; 2],
    ) {
        for field in &record.fields {
            let number = match field.role {
                Role::Value | Role::Allocated | Role::Aligned | Role::Descriptor => {
                    let target = targets[usize::from(field.role == Role::Descriptor)];
                    self.relocations.push([block as u64, at + field.offset, target as u64]);
                    continue;
                }
                Role::Rank => storage.sizes.len() as i64,
                Role::Offset => storage.offset,
                Role::Size(dimension) => storage.sizes[dimension as usize] as i64,
                Role::Stride(dimension) => storage.strides[dimension as usize],
            };
            let bytes = i128::from(number).to_le_bytes()[..field.size as usize].to_vec();
            self.contents.push((block, at + field.offset, Content::Bytes(bytes)));
        }
    }

    fn read(
        &mut self,
        frame: u64,
        member: &Member,
        place: (u64, &Record),
        buffer: &Buffer,
    ) -> Result<(), Problem> {
        let (at, record) = place;
        let offset = |role| record.field(role).map(|field| at + field.offset);
        let rank = buffer.shape.as_ref().map_or(0, Vec::len) as u64;
        let read = |kind: ReadKind, at, extra| {
            vec![frame, kind as u64, at, extra, member.cell.size, member.max_cells.unwrap_or(0)]
        };
        self.reads.push(match (offset(Role::Allocated), offset(Role::Descriptor).zip(offset(Role::Rank))) {
            (Some(_), _) => read(ReadKind::Ranked, at, rank),
            (None, Some((pointer, rank))) => read(ReadKind::Unranked, pointer, rank),
            (None, None) => {
                let sizes: Option<Vec<_>> =
                    buffer.shape.as_ref().and_then(|shape| shape.iter().copied().collect());
                let dynamic =
                    || Problem::new(format!("a bare pointer cannot carry the dynamic sizes of {buffer}"));
                let fixed = Storage::for_layout(&sizes.ok_or_else(dynamic)?, buffer.layout.as_ref())?;
                let strides = fixed.strides.iter().map(|&stride| stride as u64).collect();
                [read(ReadKind::Bare, at, rank), vec![fixed.offset as u64], fixed.sizes, strides].concat()
            }
        });
        Ok(())
    }

    fn finish(self, header: [u64; 3], arguments: Vec<Argument>) -> Image {
        let counts = [self.blocks.len(), self.relocations.len(), self.reads.len()].map(|count| count as u64);
        let blocks = self.blocks.iter().flat_map(|(block, align)| [block.size, *align]);
        let tables = blocks.chain(self.relocations.concat()).chain(self.reads.concat());
        let head: Vec<u8> =
            header.into_iter().chain(counts).chain(tables).flat_map(u64::to_le_bytes).collect();
        let mut starts = vec![head.len() as u64];
        self.blocks.iter().for_each(|(block, _)| starts.push(starts[starts.len() - 1] + block.size));
        let placed = self.contents.into_iter().map(|(block, at, content)| (starts[block] + at, content));
        Image::new(starts[self.blocks.len()], placed.chain([(0, Content::Bytes(head))]), arguments)
    }
}
