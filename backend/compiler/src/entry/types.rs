//! MLIR's types as `mlirplay_values` knows them.

use melior::ir::TypeLike;
use mlirplay_values::sparse::Levels;
use mlirplay_values::type_text;
use mlirplay_values::types::{
    Buffer, BufferKind, Element, LIMB_BITS, MAX_INTEGER_BITS, Scalar, Strided, Type,
};

use crate::ir::{self, TypeExt};

/// LLVM takes a struct apart, and needs time for each member.
const MOST_MEMBERS: u64 = 1024;

pub fn convert(ty: ir::Type) -> Type {
    if let Some(converted) = ty.is_opaque().then(|| type_text::torch(&ty.to_string())).flatten() {
        return converted;
    }
    let is_buffer = ty.is_tensor() || ty.is_mem_ref() || ty.is_unranked_mem_ref();
    let converted =
        if is_buffer { buffer(ty).map(Type::Buffer) } else { by_value(ty, &mut { MOST_MEMBERS }) };
    converted.unwrap_or_else(|reason| Type::Unsupported { reason })
}

/// What the cells of a value are, whatever its layout and its lanes. `None` for a type that holds no plain numbers.
pub fn cell_type(ty: ir::Type) -> Option<Element> {
    if ty.is_opaque() {
        convert(ty).numeric().map(|(element, _)| element.clone())
    } else {
        element(ty.element()).ok().filter(|_| !ty.is_sparse())
    }
}

/// `room` is how many more members there may be.
fn by_value(ty: ir::Type, room: &mut u64) -> Result<Type, String> {
    let too_many = || {
        format!("a struct or an array crosses the call with at most {MOST_MEMBERS} members; pass a pointer")
    };
    if ty.is_llvm_pointer_type() {
        (ty.to_string() == "!llvm.ptr")
            .then_some(Type::Pointer)
            .ok_or("it is in another address space".into())
    } else if let Some((count, element)) = ty.array_length().zip(ty.array_element()) {
        let before = *room;
        let of = by_value(element, room)?.into();
        *room = before.checked_sub((before - *room + 1).saturating_mul(count)).ok_or_else(too_many)?;
        Ok(Type::Array { count, of })
    } else if let Some(members) = ty.struct_members() {
        if ty.is_packed() {
            return Err("a packed struct does not cross the call by value; pass a pointer".into());
        }
        *room = room.checked_sub(members.len() as u64).ok_or_else(too_many)?;
        members.into_iter().map(|member| by_value(member, room)).collect::<Result<_, _>>().map(Type::Struct)
    } else {
        element(ty).map(Type::Element)
    }
}

fn buffer(ty: ir::Type) -> Result<Buffer, String> {
    if ty.is_sparse() {
        Levels::parse(&ty.to_string()).transpose()?;
    }
    let shape = ty.shape().expect("tensors and memrefs are shaped");
    let layout = if ty.has_identity_layout() {
        None
    } else {
        let (offset, strides) = ty.strides().ok_or("its layout is not one of offset and strides")?;
        Some(Strided { offset, strides })
    };
    let kind = if ty.is_tensor() { BufferKind::Tensor } else { BufferKind::Memref };
    Ok(Buffer { kind, shape: shape.sizes, element: element(shape.element)?, layout })
}

fn element(ty: ir::Type) -> Result<Element, String> {
    if ty.is_scalable() {
        Err("a scalable vector has no fixed size; pass a memref and load from that".into())
    } else if let Some(shape) = ty.shape().filter(|_| ty.is_vector()) {
        let sizes = shape.sizes.into_iter().flatten().flatten().collect();
        Ok(Element::Vector { shape: sizes, scalar: narrow(shape.element)? })
    } else if let Some(part) = ty.complex_part() {
        narrow(part).map(Element::Complex)
    } else {
        scalar(ty).map(Element::Scalar)
    }
}

/// A lane, or a part of a complex number.
fn narrow(ty: ir::Type) -> Result<Scalar, String> {
    Some(scalar(ty)?)
        .filter(|it| !it.is_wide())
        .ok_or(format!("lanes and complex parts have at most {LIMB_BITS} bits"))
}

fn scalar(ty: ir::Type) -> Result<Scalar, String> {
    if let Some((bits, sign)) = ty.integer_bits().zip(ty.signedness()) {
        return match bits {
            1..=MAX_INTEGER_BITS => Ok(Scalar::Integer { bits, sign }),
            _ => Err(format!("integers cross the call with 1 to {MAX_INTEGER_BITS} bits")),
        };
    }
    type_text::scalar(&ty.to_string()).ok_or_else(|| {
        if ty.is_float() {
            format!("floats cross the call with up to 64 bits, and not as tf32; convert to {ty} inside the function")
        } else {
            format!("{ty} is no number, vector, tensor or memref")
        }
    })
}
