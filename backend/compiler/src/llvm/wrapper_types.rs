//! Recovers a function's memrefs from its C wrapper, for a source that is in the LLVM dialect already.
//!
//! The wrapper loads each descriptor whole, and stores its results whole. That gives the ranks, but no static size or layout.

use llvm_sys::LLVMOpcode::{LLVMGetElementPtr, LLVMLoad, LLVMStore};
use llvm_sys::LLVMTypeKind::{LLVMBFloatTypeKind, LLVMDoubleTypeKind, LLVMFloatTypeKind, LLVMHalfTypeKind};
use mlirplay_values::signature::Function;
use mlirplay_values::types::{self, Buffer, BufferKind, Element, Scalar, Signedness, Slot, Strided};

use super::ir::{Type, Value};

const BYTE: Scalar = Scalar::Integer { bits: 8, sign: Signedness::Signless };

pub struct Recovered {
    pub function: Function,
    /// Otherwise they are given as bytes.
    pub knows_elements: bool,
}

/// `written` is the wrapper as the source has it, and `plain` the function that it calls.
pub fn recover(wrapper: Value, written: &Function, plain: Value) -> Option<Recovered> {
    let element = only_element(plain);
    let memref = |name: String, ty: Type| {
        let shape = descriptor_rank(ty)?.map(|rank| vec![None; rank]);
        let sizes = shape.as_ref().map_or("*x".to_owned(), |shape| "?x".repeat(shape.len()));
        let text = format!("memref<{sizes}{}>", element.map_or("…".to_owned(), |it| it.to_string()));
        let layout = shape.as_ref().map(|shape| Strided { offset: None, strides: vec![None; shape.len()] });
        let element = Element::Scalar(element.unwrap_or(BYTE));
        Some(Slot::new(
            name,
            text,
            types::Type::Buffer(Buffer { kind: BufferKind::Memref, shape, element, layout }),
        ))
    };
    let parameters = wrapper.parameters();
    let is_stored_to = |pointer: &&Value| {
        pointer.users().iter().any(|it| it.opcode() == Some(LLVMStore) && it.operands()[1] == **pointer)
    };
    let has_room = parameters.first().filter(is_stored_to).is_some();

    let argument = |(parameter, slot): (&Value, &Slot)| {
        let loaded = parameter.users().into_iter().find(|user| user.opcode() == Some(LLVMLoad));
        loaded.and_then(|load| memref(slot.name.clone(), load.ty())).unwrap_or_else(|| slot.clone())
    };
    let arguments = parameters.iter().zip(&written.arguments).skip(has_room.into()).map(argument).collect();
    let result = |(at, ty): (usize, Type)| {
        let name = format!("result {at}");
        let number = || {
            scalar(ty)
                .map(|it| Slot::new(name.clone(), it.to_string(), types::Type::Element(Element::Scalar(it))))
        };
        memref(name.clone(), ty).or_else(number)
    };
    let results = match (has_room, plain.result_type()) {
        (false, _) => written.results.clone(),
        (true, ty) if descriptor_rank(ty).is_some() => vec![result((0, ty))?],
        (true, ty) => ty.as_struct()?.into_iter().enumerate().map(result).collect::<Option<_>>()?,
    };
    Some(Recovered {
        function: Function { name: plain.name(), arguments, results, ..written.clone() },
        knows_elements: element.is_some(),
    })
}

/// `Some(None)` for an unranked descriptor.
fn descriptor_rank(ty: Type) -> Option<Option<usize>> {
    match ty.as_struct()?[..] {
        [rank, pointer] if rank.integer_bits().is_some() && pointer.is_pointer() => Some(None),
        [allocated, aligned, offset, ref lists @ ..]
            if allocated.is_pointer() && aligned.is_pointer() && offset.integer_bits().is_some() =>
        {
            match lists {
                [] => Some(Some(0)),
                [sizes, strides] if sizes == strides => Some(Some(sizes.as_array()?.0 as usize)),
                _ => None,
            }
        }
        _ => None,
    }
}

/// The type that all of the function's addresses step over, if there is just one.
fn only_element(function: Value) -> Option<Scalar> {
    let stepped = function
        .instructions()
        .into_iter()
        .filter(|it| it.opcode() == Some(LLVMGetElementPtr))
        .map(Value::stepped_type);
    let mut elements = stepped.map(scalar);
    // An integer may as well be a size of a descriptor, or a byte of a view.
    elements.next()?.filter(|first| {
        matches!(first, Scalar::F32 | Scalar::F64) && elements.all(|other| other == Some(*first))
    })
}

fn scalar(ty: Type) -> Option<Scalar> {
    Some(match ty.kind() {
        LLVMHalfTypeKind => Scalar::F16,
        LLVMBFloatTypeKind => Scalar::Bf16,
        LLVMFloatTypeKind => Scalar::F32,
        LLVMDoubleTypeKind => Scalar::F64,
        _ => Scalar::Integer { bits: ty.integer_bits()?, sign: Signedness::Signless },
    })
}
