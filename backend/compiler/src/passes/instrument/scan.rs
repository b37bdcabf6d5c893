//! Has the runtime look at a whole memref: whether it has been freed, and whether it holds elements never written.

use melior::ir::TypeLike;

use crate::ir::{Builder, Op, TypeExt, Value};

/// The functions of `runtime/checks.c`, and how many indices each takes. The first describes one dimension of the next scan.
const DIMENSION: (&str, usize) = ("mlirplay_scan_dimension", 2);
const SCAN: (&str, usize) = ("mlirplay_scan", 6);

/// Builds in front of `op`, which `is_read` or only written by it.
pub fn scan(op: Op, memref: Value, is_read: bool, builder: Builder) {
    let (ty, index) = (memref.ty(), builder.ty("index"));
    let bits = if ty.scalar().is_index() {
        Some(0)
    } else {
        ty.scalar().integer_bits().or(ty.scalar().float_bits())
    };
    let (Some(bits), Some(at), Some((_, strides))) = (bits, op.location(), ty.strides()) else { return };
    let call = |(name, _): (&str, usize), arguments: &[Value]| builder.call(name, arguments, &[]);
    let metadata = builder.strided_metadata(memref);
    let (sizes, strides) = metadata[2..].split_at(strides.len());
    // The elements of vectors are rare, and not looked at.
    if !is_read || ty.element().is_vector() {
        call(DIMENSION, &[builder.constant(0, index); 2]);
    } else {
        sizes.iter().zip(strides).for_each(|(&size, &stride)| _ = call(DIMENSION, &[size, stride]));
    }
    let address = builder.value("memref.extract_aligned_pointer_as_index", &[memref], index, &[]);
    let parts = 1 + u32::from(ty.element().is_complex());
    let [bits, parts, line, byte] =
        [bits, parts, at.line, at.byte].map(|number| builder.constant(number, index));
    call(SCAN, &[address, metadata[1], bits, parts, line, byte]);
}

/// Declares what the scans call, in each module that has any.
pub fn declare(root: Op, builder: Builder) {
    let calls = root.descendants().into_iter().filter(|op| op.text("callee").as_deref() == Some(SCAN.0));
    let mut modules: Vec<Op> =
        calls.filter_map(|call| call.ancestors().find(|op| op.name() == "builtin.module")).collect();
    modules.dedup();
    for symbols in modules.into_iter().map(Op::children) {
        if !symbols.iter().any(|op| op.symbol().as_deref() == Some(SCAN.0)) {
            for (name, count) in [DIMENSION, SCAN] {
                builder.before(symbols[0]).declare(name, &vec![builder.ty("index"); count], &[]);
            }
        }
    }
}
