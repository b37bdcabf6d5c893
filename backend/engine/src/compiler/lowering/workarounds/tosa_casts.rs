//! MLIR takes a `tosa.cast` between two floats of one width, such as `bf16` and `f16`, for a truncation.

use crate::compiler::lowering::Internal;
use crate::compiler::lowering::census::Sign;
use crate::compiler::mlir::{Builder, Op, TypeExt, Value};

pub const SIGN: Sign = Sign::Where(&["tosa.cast"], |cast| {
    let (from, to) = (cast.operand(0).ty().scalar(), cast.result().ty().scalar());
    from != to && from.float_bits().is_some() && from.float_bits() == to.float_bits()
});

pub static STEP: Internal = Internal {
    name: "split-tosa-casts",
    reason: "No op converts between two floats of one width, so the cast goes by way of f32.",
    stand_in: None,
    run: |lowering| lowering.replace_each(SIGN, split),
};

fn split(cast: Op, builder: Builder) -> Value {
    let source = cast.operand(0);
    let wide = builder.cast("tosa.cast", source, builder.dense_tensor(source.ty(), builder.ty("f32")));
    builder.cast("tosa.cast", wide, cast.result().ty())
}
