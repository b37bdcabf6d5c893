//! Builds the image of a call from its signature and the text of its arguments.

use super::arguments::read_arguments;
use super::image::{Content, Image, ReadKind};
use super::plan::{Member, Plan, Side, WEIGHT_ELEMENTS};
use super::returned::{Block, BlockKind};
use crate::arguments::{Argument, ArgumentError, Problem, Storage, check_size, shape_of};
use crate::cancellation::Cancellation;
use crate::cell::{Cell, product};
use crate::files::Files;
use crate::layout::{Abi, Leaf, Record, Role};
use crate::limits::Limits;
use crate::signature::Signature;
use crate::types::{Buffer, BufferKind, Element, Scalar, Slot, Type};

/// A cache line, and what MLIR's bufferization gives its own allocations.
const BLOCK_ALIGN: u64 = 64;
/// A reply has at most this many times `--max-elements` in all, however many buffers the call has.
const FULL_VALUES_PER_REPLY: u64 = 8;

/// The image for the guest, and the plan for reading its reply.
pub fn prepare(
    signature: &Signature,
    given: (&[String], &Files),
    limits: &Limits,
    cancellation: &Cancellation,
) -> Result<(Image, Plan), ArgumentError> {
    let (abi, (slots, result_slots)) = (&signature.abi, signature.passed());
    let (values, weights): (Vec<_>, Vec<_>) =
        read_arguments(signature, given, limits, cancellation)?.into_iter().unzip();
    let mut plan = Plan {
        blocks: Vec::new(),
        arguments: side(&slots, *abi)?,
        results: side(&result_slots, *abi)?,
        element_limit: limits.elements,
        sparse: signature.sparse.clone(),
    };
    for ((member, value), is_weight) in plan.arguments.members.iter_mut().zip(&values).zip(weights) {
        member.is_weight = is_weight;
        if member.leaves.is_some() && value.leaves().is_none() {
            member.point_at(value);
        }
    }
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
            match &slot.ty {
                Type::Buffer(buffer) => image.read(number, member, (*at, record), buffer)?,
                Type::Pointer if member.max_cells.is_some() => {
                    image.read(number, member, (*at, record), &member.pointee())?
                }
                _ => {}
            }
        }
    }
    let results = plan.results.frame.extent;
    plan.blocks = image.blocks.iter().map(|&(block, _)| block).collect();
    Ok((image.finish([abi.index_bytes, results.size, results.align], values), plan))
}

fn side(slots: &[Slot], abi: Abi) -> Result<Side, Problem> {
    let member = |slot: &Slot| {
        let numeric = slot.ty.numeric();
        let (element, buffer) = numeric.unwrap_or((&Element::Scalar(Scalar::Index), None));
        let leaves = numeric.is_none().then(|| abi.leaves(&slot.ty).0);
        let lanes =
            leaves.as_ref().map_or(element.shape().to_vec(), |leaves| shape_of(&slot.ty, leaves.len()));
        let with_cell = |leaf: Leaf| (leaf.element.as_ref().map(|element| Cell::new(element, abi)), leaf);
        Some(Member {
            leaves: leaves.map(|leaves| leaves.into_iter().map(with_cell).collect()),
            is_weight: false,
            name: slot.name.clone(),
            ty: slot.into(),
            cell: Cell::new(element, abi),
            lanes,
            max_cells: buffer.map(|_| 0),
            sizes: buffer.map_or(Some(Vec::new()), |buffer| buffer.shape.clone()),
        })
    };
    let side = abi.frame(slots).zip(slots.iter().map(member).collect());
    let (frame, members) =
        side.ok_or_else(|| Problem::new("the function has a type that cannot be passed"))?;
    Ok(Side { frame, members })
}

impl Member {
    /// Makes a pointer come back as the buffer that it was given.
    fn point_at(&mut self, buffer: &Argument) {
        let sizes = buffer.storage().map(|storage| storage.sizes.clone()).unwrap_or_default();
        (self.ty, self.cell, self.lanes) =
            (buffer.ty().clone(), buffer.cell(), buffer.shape()[sizes.len()..].to_vec());
        (self.leaves, self.max_cells, self.sizes) =
            (None, Some(0), Some(sizes.into_iter().map(Some).collect()));
    }

    fn pointee(&self) -> Buffer {
        let element = self.ty.element.clone().expect("a buffer has elements");
        Buffer { kind: BufferKind::Memref, shape: self.sizes.clone(), element, layout: None }
    }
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
            // What a call leaves in a tensor means nothing.
            let is_unwanted = member.is_weight && member.ty.buffer == Some(BufferKind::Tensor);
            let elements = if is_unwanted { elements.min(WEIGHT_ELEMENTS) } else { elements };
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
        if let Some(leaves) = value.leaves() {
            // A null pointer is the zeros that are there already.
            let numbers = leaves.iter().filter_map(|(offset, leaf)| Some((at + offset, leaf.as_ref()?)));
            let bytes = |leaf: &Argument| {
                leaf.read(0..leaf.bytes(), &Cancellation::default()).expect("nothing cancels it")
            };
            return self.contents.extend(numbers.map(|(at, leaf)| (0, at, Content::Bytes(bytes(leaf)))));
        }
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
