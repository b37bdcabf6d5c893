//! MLIR's types as `mlirplay_values` knows them.

use melior::ir::TypeLike;
use mlirplay_values::types::{Buffer, BufferKind, Element, MAX_INTEGER_BITS, Scalar, Strided, Type};

use crate::ir::{self, TypeExt};

pub fn convert(ty: ir::Type) -> Type {
    let is_buffer = ty.is_tensor() || ty.is_mem_ref() || ty.is_unranked_mem_ref();
    let converted = if is_buffer { buffer(ty).map(Type::Buffer) } else { element(ty).map(Type::Element) };
    converted.unwrap_or_else(|reason| Type::Unsupported { reason })
}

fn buffer(ty: ir::Type) -> Result<Buffer, String> {
    if ty.is_sparse() {
        return Err(
            "a sparse tensor is several buffers; take or return a dense one, and use sparse_tensor.convert"
                .into(),
        );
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
        Ok(Element::Vector { shape: sizes, scalar: scalar(shape.element)? })
    } else if let Some(part) = ty.complex_part() {
        scalar(part).map(Element::Complex)
    } else {
        scalar(ty).map(Element::Scalar)
    }
}

fn scalar(ty: ir::Type) -> Result<Scalar, String> {
    if let Some((bits, sign)) = ty.integer_bits().zip(ty.signedness()) {
        return match bits {
            1..=MAX_INTEGER_BITS => Ok(Scalar::Integer { bits, sign }),
            _ => Err(format!("integers cross the call with 1 to {MAX_INTEGER_BITS} bits")),
        };
    }
    let known = [
        (ty.is_index(), Scalar::Index),
        (ty.is_f16(), Scalar::F16),
        (ty.is_bf16(), Scalar::Bf16),
        (ty.is_f32(), Scalar::F32),
        (ty.is_f64(), Scalar::F64),
    ];
    known.into_iter().find_map(|(matches, scalar)| matches.then_some(scalar)).ok_or_else(|| {
        if ty.is_float() {
            format!("floats cross the call as f16, bf16, f32 or f64; convert to {ty} inside the function")
        } else if ty.is_llvm_pointer_type() {
            "a pointer does not say what it points at, or how many; use a memref in a func.func".into()
        } else {
            format!("{ty} is no number, vector, tensor or memref")
        }
    })
}
