//! The choices that an op leaves to the compiler.

use crate::ir::Op;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Freedom {
    /// The terms of a sum may be added in another order.
    pub reorders: bool,
    /// A result may keep more digits than its type has, as the product in a fused multiply-add does.
    pub fuses: bool,
    /// A quotient may be a product with a reciprocal, and a function an approximation.
    pub approximates: bool,
    pub ignores_sign_of_zero: bool,
    /// A NaN or an infinity among the operands and the result makes it poison.
    pub forbids_nan: bool,
    pub forbids_infinity: bool,
}

impl Freedom {
    /// What its `fastmath` flags allow.
    pub fn of(op: &Op) -> Self {
        let flags = op.keywords("fastmath");
        let has = |flag| flags.contains(&flag) || flags.contains(&"fast");
        Self {
            reorders: has("reassoc"),
            fuses: has("contract") || has("reassoc"),
            approximates: has("arcp") || has("afn"),
            ignores_sign_of_zero: has("nsz") || has("reassoc"),
            forbids_nan: has("nnan"),
            forbids_infinity: has("ninf"),
        }
    }

    /// For a step of a reduction, whose order MLIR does not fix.
    pub fn in_reduction(self) -> Self {
        Self { reorders: true, ignores_sign_of_zero: true, ..self.fused() }
    }

    pub fn fused(self) -> Self {
        Self { fuses: true, ..self }
    }
}
