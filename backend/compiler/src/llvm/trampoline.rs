//! The one way to call: a function that reads the entry's arguments from a frame, and writes its results to another.

use llvm_sys::LLVMTypeKind::*;
use mlirplay_protocol::compile::CALL_SYMBOL;
use mlirplay_targets::Target;
use mlirplay_values::layout::{Abi, Role};
use mlirplay_values::signature::{Function, Signature};
use mlirplay_values::types::{self, Element, Scalar, Slot};

use super::ir::{Builder, Module, Type, Value};

/// The layout under which `function`, as compiled, takes and returns exactly what its types say.
///
/// `index_bytes` is tried first, for a signature that does not show the width.
pub fn detect_abi(
    compiled: Value,
    function: &Function,
    target: Target,
    index_bytes: Option<u64>,
) -> Option<Abi> {
    let widths = index_bytes.into_iter().chain([target.pointer_bytes, 8, 4, 2]);
    let mut candidates = widths.flat_map(|index_bytes| {
        [false, true].map(|bare_pointers| Abi { target, index_bytes, bare_pointers })
    });
    candidates.find(|&abi| {
        let parameters: Vec<Type> = compiled.parameters().into_iter().map(Value::ty).collect();
        let results = match (function.results.len(), compiled.result_type()) {
            (0, returned) => {
                return returned.kind() == LLVMVoidTypeKind && all_fit(abi, &function.arguments, &parameters);
            }
            (1, returned) => vec![returned],
            (_, returned) => returned.as_struct().unwrap_or_default(),
        };
        let fits = |(slot, ty): (&Slot, &Type)| all_fit(abi, std::slice::from_ref(slot), &leaves(slot, *ty));
        all_fit(abi, &function.arguments, &parameters)
            && results.len() == function.results.len()
            && function.results.iter().zip(&results).all(fits)
    })
}

/// A descriptor's fields one by one; any other value whole.
fn leaves(slot: &Slot, ty: Type) -> Vec<Type> {
    let flatten = |member: Type| {
        member.as_array().map_or(vec![member], |(count, element)| vec![element; count as usize])
    };
    match (&slot.ty, ty.as_struct()) {
        (types::Type::Buffer(_), Some(members)) => members.into_iter().flat_map(flatten).collect(),
        _ => vec![ty],
    }
}

fn all_fit<'a>(abi: Abi, slots: &'a [Slot], types: &[Type]) -> bool {
    let fields = |slot: &'a Slot| {
        abi.record(&slot.ty).into_iter().flat_map(|record| record.fields).map(move |field| (slot, field.role))
    };
    let expected: Vec<(&Slot, Role)> = slots.iter().flat_map(fields).collect();
    let fits = |(&(slot, role), &ty): (&(&Slot, Role), &Type)| match (role, &slot.ty) {
        (Role::Value, whole) => value_fits(abi, whole, ty),
        (Role::Allocated | Role::Aligned | Role::Descriptor, _) => ty.is_pointer(),
        _ => scalar_fits(abi, Scalar::Index, ty),
    };
    expected.len() == types.len() && expected.iter().zip(types).all(fits)
}

fn value_fits(abi: Abi, whole: &types::Type, ty: Type) -> bool {
    match whole {
        types::Type::Element(element) => element_fits(abi, element, ty),
        types::Type::Struct(members) => ty.as_struct().is_some_and(|own| {
            own.len() == members.len()
                && members.iter().zip(own).all(|(member, ty)| value_fits(abi, member, ty))
        }),
        types::Type::Array { count, of } => {
            ty.as_array().is_some_and(|(length, ty)| length == *count && value_fits(abi, of, ty))
        }
        _ => ty.is_pointer(),
    }
}

fn element_fits(abi: Abi, element: &Element, ty: Type) -> bool {
    match element {
        Element::Scalar(scalar) => scalar_fits(abi, *scalar, ty),
        Element::Complex(part) => ty
            .as_struct()
            .is_some_and(|parts| parts.len() == 2 && parts.iter().all(|&ty| scalar_fits(abi, *part, ty))),
        Element::Vector { shape, scalar } => {
            let (&lanes, rows) = shape.split_last().unwrap_or((&1, &[]));
            let inner = |ty: Type, &count: &u64| {
                ty.as_array().filter(|&(length, _)| length == count).map(|(_, row)| row)
            };
            let row = rows.iter().try_fold(ty, inner).and_then(Type::as_vector);
            row.is_some_and(|(length, lane)| length == lanes && scalar_fits(abi, *scalar, lane))
        }
    }
}

fn scalar_fits(abi: Abi, scalar: Scalar, ty: Type) -> bool {
    match scalar {
        Scalar::Integer { .. } | Scalar::Index | Scalar::Small(_) => {
            ty.integer_bits() == Some(abi.bits(scalar))
        }
        Scalar::F16 => ty.kind() == LLVMHalfTypeKind,
        // Where LLVM has no bf16, it travels as its bits.
        Scalar::Bf16 => ty.kind() == LLVMBFloatTypeKind || ty.integer_bits() == Some(16),
        Scalar::F32 => ty.kind() == LLVMFloatTypeKind,
        Scalar::F64 => ty.kind() == LLVMDoubleTypeKind,
    }
}

pub fn add(module: &Module, entry: Value, signature: &Signature) {
    let Signature { function, abi, .. } = signature;
    let frame = |slots| abi.frame(slots).expect("every type can be passed").members;
    let trampoline = module.add_glue(CALL_SYMBOL, &[module.pointer(); 2]);
    let builder = Builder::in_new_body(module, trampoline);
    let [arguments, results] = trampoline.parameters()[..] else { unreachable!("it was given two") };

    let fields = frame(&function.arguments)
        .into_iter()
        .flat_map(|(start, record)| record.fields.into_iter().map(move |field| start + field.offset));
    let read =
        |(offset, parameter): (u64, Value)| read(&builder, parameter.ty(), builder.offset(arguments, offset));
    let returned = builder.call(entry, &fields.zip(entry.parameters()).map(read).collect::<Vec<_>>());

    for (at, (slot, (start, record))) in function.results.iter().zip(frame(&function.results)).enumerate() {
        let result = if function.results.len() == 1 { returned } else { builder.member(returned, at as u64) };
        for (field, value) in record.fields.iter().zip(split(&builder, slot, result)) {
            write(&builder, value, builder.offset(results, start + field.offset));
        }
    }
}

/// The values of [`leaves`].
fn split(builder: &Builder, slot: &Slot, result: Value) -> Vec<Value> {
    let (types::Type::Buffer(_), Some(members)) = (&slot.ty, result.ty().as_struct()) else {
        return vec![result];
    };
    let flatten = |member: Value| match member.ty().as_array() {
        Some((count, _)) => (0..count).map(|at| builder.member(member, at)).collect(),
        None => vec![member],
    };
    (0..members.len() as u64).flat_map(|at| flatten(builder.member(result, at))).collect()
}

/// An integer with its padding. LLVM says nothing of the spare bits of, say, an i4 in memory.
fn padded(builder: &Builder, ty: Type) -> Option<Type> {
    ty.integer_bits().map(|_| builder.module.integer(builder.module.occupied_bytes(ty) as u32 * 8))
}

pub(super) fn read(builder: &Builder, ty: Type, pointer: Value) -> Value {
    match padded(builder, ty) {
        Some(padded) => builder.resize(builder.load(padded, pointer), ty),
        None => builder.load(ty, pointer),
    }
}

pub(super) fn write(builder: &Builder, value: Value, pointer: Value) {
    builder.store(padded(builder, value.ty()).map_or(value, |padded| builder.resize(value, padded)), pointer);
}
