//! What the passes on memref views share.

use crate::ir::{Builder, DYNAMIC, Type, TypeExt, Value};

/// A view of `base` with this layout. `None` unless `result` is a ranked memref with strides.
pub fn reinterpret<'m>(
    builder: Builder<'m>,
    base: Value<'m>,
    result: Type,
    offset: Value<'m>,
    sizes: Vec<Value<'m>>,
    strides: Vec<Value<'m>>,
) -> Option<Value<'m>> {
    // What the result's type fixes is an attribute, and only the rest are operands.
    let (fixed_offset, fixed_strides) = result.strides()?;
    let fixed_sizes = result.shape()?.sizes?.into_iter().map(|size| size.map(|size| size as i64)).collect();
    let mut operands = vec![base];
    let [offsets, sizes, strides] =
        [(vec![fixed_offset], vec![offset]), (fixed_sizes, sizes), (fixed_strides, strides)].map(
            |(fixed, values)| {
                let before = operands.len();
                operands.extend(
                    fixed.iter().zip(values).filter_map(|(fixed, value)| fixed.is_none().then_some(value)),
                );
                (
                    builder.i64_array(fixed.iter().map(|number| number.unwrap_or(DYNAMIC))),
                    operands.len() - before,
                )
            },
        );
    let attributes = [
        ("static_offsets", offsets.0),
        ("static_sizes", sizes.0),
        ("static_strides", strides.0),
        builder.operand_counts(&[1, offsets.1, sizes.1, strides.1]),
    ];
    Some(builder.value("memref.reinterpret_cast", &operands, result, &attributes))
}
