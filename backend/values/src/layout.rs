//! Sizes, alignments and offsets on each target. Marshalling, the trampoline and the inspector all use these.

use std::fmt;

use mlirplay_targets::Target;
use serde::{Deserialize, Serialize};

use crate::types::{Element, Scalar, Slot, Type};

/// Everything besides the types that decides how values are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Abi {
    pub target: Target,
    /// A pointer's size, unless the pipeline chose another `index-bitwidth`.
    pub index_bytes: u64,
    /// A memref is its aligned pointer alone.
    pub bare_pointers: bool,
}

/// The room that a type takes in an array or a struct, padding included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub size: u64,
    pub align: u64,
}

/// What a field means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// A whole scalar, complex number, vector, pointer, struct or array.
    Value,
    Allocated,
    Aligned,
    Offset,
    Size(u32),
    Stride(u32),
    Rank,
    /// An unranked memref's pointer to its ranked descriptor.
    Descriptor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub role: Role,
    pub offset: u64,
    pub size: u64,
}

/// What is left once structs and arrays are taken apart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leaf {
    /// Its positions, from the outermost: `[2][0]`.
    pub path: String,
    pub offset: u64,
    pub size: u64,
    /// `None` for a pointer.
    pub element: Option<Element>,
}

/// One value in memory. As an argument of the plain symbol, each field is one parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub fields: Vec<Field>,
    pub extent: Extent,
}

/// All the arguments or all the results of a call, as one struct.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// Each slot's offset in the frame, and its layout from there.
    pub members: Vec<(u64, Record)>,
    pub extent: Extent,
}

impl Abi {
    /// What the automatic pipeline gives.
    pub fn of(target: Target) -> Self {
        Self { target, index_bytes: target.pointer_bytes, bare_pointers: false }
    }

    pub fn bits(self, scalar: Scalar) -> u32 {
        match scalar {
            Scalar::Integer { bits, .. } => bits,
            Scalar::Index => self.index_bytes as u32 * 8,
            Scalar::F16 | Scalar::Bf16 => 16,
            Scalar::F32 => 32,
            Scalar::F64 => 64,
            Scalar::Small(float) => float.encoding().bits(),
        }
    }

    pub fn scalar(self, scalar: Scalar) -> Extent {
        let bytes = u64::from(self.bits(scalar)).div_ceil(8);
        // Past the widest integer that a data layout names, LLVM keeps that one's alignment.
        if scalar.is_wide() {
            Extent { size: bytes.next_multiple_of(16), align: 16 }
        } else {
            Extent::natural(bytes)
        }
    }

    /// The last dimension of a vector. Its lanes are packed bit to bit, and the other dimensions are arrays.
    pub fn vector_row(self, lanes: u64, scalar: Scalar) -> Extent {
        Extent::natural(lanes.saturating_mul(self.bits(scalar).into()).div_ceil(8))
    }

    /// Sizes saturate, so that an absurd type fails the caller's size limit instead of overflowing.
    pub fn element(self, element: &Element) -> Extent {
        match element {
            Element::Scalar(scalar) => self.scalar(*scalar),
            Element::Complex(part) => self.scalar(*part).times(2),
            Element::Vector { shape, scalar } => {
                let (&lanes, rows) = shape.split_last().unwrap_or((&1, &[]));
                rows.iter().fold(self.vector_row(lanes, *scalar), |extent, &count| extent.times(count))
            }
        }
    }

    /// A ranked memref's descriptor. Rank 0 keeps its offset.
    pub fn descriptor(self, rank: u32) -> Record {
        let pointers = [Role::Allocated, Role::Aligned].map(|role| (role, self.pointer()));
        let numbers =
            [Role::Offset].into_iter().chain((0..rank).map(Role::Size)).chain((0..rank).map(Role::Stride));
        Record::new(pointers.into_iter().chain(numbers.map(|role| (role, self.scalar(Scalar::Index)))))
    }

    /// How a value of this type is passed; `None` for one that cannot be.
    pub fn record(self, ty: &Type) -> Option<Record> {
        Some(match ty {
            Type::Element(element) => Record::new([(Role::Value, self.element(element))]),
            Type::Buffer(_) if self.bare_pointers => Record::new([(Role::Aligned, self.pointer())]),
            Type::Buffer(buffer) => match &buffer.shape {
                Some(shape) => self.descriptor(shape.len() as u32),
                None => Record::new([
                    (Role::Rank, self.scalar(Scalar::Index)),
                    (Role::Descriptor, self.pointer()),
                ]),
            },
            Type::Pointer | Type::Struct(_) | Type::Array { .. } => {
                Record::new([(Role::Value, self.leaves(ty).1)])
            }
            Type::Unsupported { .. } => return None,
        })
    }

    /// The elements and pointers in a value that travels whole, in order, and the room that it takes.
    pub fn leaves(self, ty: &Type) -> (Vec<Leaf>, Extent) {
        let Some(members) = ty.members() else {
            let element = ty.numeric().map(|(element, _)| element.clone());
            let extent = element.as_ref().map_or(self.pointer(), |element| self.element(element));
            return (vec![Leaf { path: String::new(), offset: 0, size: extent.size, element }], extent);
        };
        let (mut packer, mut all) = (Packer::default(), Vec::new());
        if let Type::Array { count: 0, of } = ty {
            packer.place(self.leaves(of).1.times(0));
        }
        for (position, member) in members.into_iter().enumerate() {
            let (leaves, extent) = self.leaves(member);
            let start = packer.place(extent);
            all.extend(leaves.into_iter().map(|leaf| Leaf {
                path: format!("[{position}]{}", leaf.path),
                offset: start.saturating_add(leaf.offset),
                ..leaf
            }));
        }
        (all, packer.finish())
    }

    /// For results, this is the struct that the C wrapper fills in.
    pub fn frame(self, slots: &[Slot]) -> Option<Frame> {
        let records = slots.iter().map(|slot| self.record(&slot.ty)).collect::<Option<Vec<_>>>()?;
        let mut packer = Packer::default();
        let members = records.into_iter().map(|record| (packer.place(record.extent), record)).collect();
        Some(Frame { members, extent: packer.finish() })
    }

    fn pointer(self) -> Extent {
        Extent::natural(self.target.pointer_bytes)
    }
}

impl Extent {
    /// LLVM pads integers and vectors to a power of two, and aligns them to it.
    fn natural(bytes: u64) -> Self {
        let size = bytes.checked_next_power_of_two().unwrap_or(1 << 63);
        Self { size, align: size }
    }

    fn times(self, count: u64) -> Self {
        Self { size: self.size.saturating_mul(count), ..self }
    }
}

impl Record {
    fn new(parts: impl IntoIterator<Item = (Role, Extent)>) -> Self {
        let mut packer = Packer::default();
        let place =
            |(role, extent): (Role, Extent)| Field { role, offset: packer.place(extent), size: extent.size };
        let fields = parts.into_iter().map(place).collect();
        Self { fields, extent: packer.finish() }
    }

    pub fn field(&self, role: Role) -> Option<Field> {
        self.fields.iter().copied().find(|field| field.role == role)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Value => f.write_str("value"),
            Self::Allocated => f.write_str("allocated"),
            Self::Aligned => f.write_str("aligned"),
            Self::Offset => f.write_str("offset"),
            Self::Size(dimension) => write!(f, "sizes[{dimension}]"),
            Self::Stride(dimension) => write!(f, "strides[{dimension}]"),
            Self::Rank => f.write_str("rank"),
            Self::Descriptor => f.write_str("descriptor"),
        }
    }
}

/// Lays out a struct by C's rule.
#[derive(Default)]
struct Packer {
    end: u64,
    align: u64,
}

impl Packer {
    fn place(&mut self, member: Extent) -> u64 {
        let offset = self.end.checked_next_multiple_of(member.align).unwrap_or(u64::MAX);
        self.end = offset.saturating_add(member.size);
        self.align = self.align.max(member.align);
        offset
    }

    fn finish(mut self) -> Extent {
        let align = self.align.max(1);
        Extent { size: self.place(Extent { size: 0, align }), align }
    }
}
