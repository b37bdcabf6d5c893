//! MLIR takes a `tosa.cast` between two floats of one width, such as `bf16` and `f16`, for a truncation.
//!
//! Upstream: no report is known. The fault is in or near
//! <https://github.com/llvm/llvm-project/blob/llvmorg-22.1.8/mlir/lib/Conversion/TosaToLinalg/TosaToLinalg.cpp>

use crate::ir::{Builder, Op, TypeExt, Value};
use crate::passes::{Action, InternalPass, Predicate};

pub static PASS: InternalPass = InternalPass {
    name: "split-tosa-casts",
    reason: "No op converts between two floats of one width, so the cast goes by way of f32.",
    predicate: Predicate::ops(&["tosa.cast"]).that(|cast| {
        let (from, to) = (cast.operand(0).ty().scalar(), cast.result().ty().scalar());
        from != to && from.float_bits().is_some() && from.float_bits() == to.float_bits()
    }),
    stand_in: None,
    action: Action::Replace(split),
};

fn split<'m>(cast: Op<'m>, builder: Builder<'m>) -> Value<'m> {
    let source = cast.operand(0);
    let wide = builder.cast("tosa.cast", source, builder.dense_tensor(source.ty(), builder.ty("f32")));
    builder.cast("tosa.cast", wide, cast.result().ty())
}

#[cfg(test)]
mod tests {
    use super::PASS;
    use crate::testing::assert_rewrites;

    #[test]
    fn it_goes_by_way_of_f32() {
        let source = "func.func @f(%x: tensor<2xbf16>) -> tensor<2xf16> {
              %r = tosa.cast %x : (tensor<2xbf16>) -> tensor<2xf16>
              return %r : tensor<2xf16>
            }";
        assert_rewrites(&PASS, source, &["-> tensor<2xf32>", "-> tensor<2xf16>"]);
    }
}
