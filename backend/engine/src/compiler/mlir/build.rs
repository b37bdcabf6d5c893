//! Creates ops beside one that exists.

use melior::Context;
use melior::ir::operation::{OperationBuilder, OperationLike};
use melior::ir::{BlockLike, Identifier};

use super::{Attribute, Op, Type, TypeExt, Value};

/// Inserts before its anchor, and gives new ops the anchor's location.
#[derive(Clone, Copy)]
pub struct Builder {
    context: &'static Context,
    anchor: Op,
}

impl Builder {
    pub fn before(context: &'static Context, anchor: Op) -> Self {
        Self { context, anchor }
    }

    /// The anchor must not end its block.
    pub fn after(context: &'static Context, anchor: Op) -> Self {
        let next = anchor.0.next_in_block().map(Op).expect("a terminator follows");
        Self { context, anchor: next }
    }

    /// Panics on text that does not parse: it is ours, not the user's.
    pub fn ty(self, text: &str) -> Type {
        Type::parse(self.context, text).unwrap_or_else(|| panic!("`{text}` is a type"))
    }

    /// An op with one result.
    pub fn value(self, name: &str, operands: &[Value], result: Type, attributes: &[(&str, &str)]) -> Value {
        self.op(name, operands, &[result], attributes).result()
    }

    /// Attributes are spelled as in MLIR.
    pub fn op(self, name: &str, operands: &[Value], results: &[Type], attributes: &[(&str, &str)]) -> Op {
        let attribute = |&(name, text): &(&str, &str)| {
            let parsed =
                Attribute::parse(self.context, text).unwrap_or_else(|| panic!("`{text}` is an attribute"));
            (Identifier::new(self.context, name), parsed)
        };
        let op = OperationBuilder::new(name, self.anchor.0.location())
            .add_operands(&operands.iter().map(|operand| operand.0).collect::<Vec<_>>())
            .add_results(results)
            .add_attributes(&attributes.iter().map(attribute).collect::<Vec<_>>())
            .build()
            .expect("no type is inferred");
        let block = self.anchor.0.block().expect("the anchor is in a block");
        Op(block.insert_operation_before(self.anchor.0, op))
    }

    /// A constant of `dialect`, which fills `ty` if that is a vector.
    pub fn constant(self, dialect: &str, number: impl std::fmt::Display, ty: Type) -> Value {
        use melior::ir::TypeLike;
        let value =
            if ty.is_vector() { format!("dense<{number}> : {ty}") } else { format!("{number} : {ty}") };
        let name = if dialect == "llvm" { "llvm.mlir.constant" } else { "arith.constant" };
        self.value(name, &[], ty, &[("value", &value)])
    }

    /// An op whose result has the type of its operands.
    pub fn binary(self, name: &str, left: Value, right: Value) -> Value {
        self.value(name, &[left, right], left.ty(), &[])
    }

    /// Compares integers as unsigned.
    pub fn is_below(self, left: Value, right: Value) -> Value {
        self.value(
            "arith.cmpi",
            &[left, right],
            left.ty().with_element(self.ty("i1")),
            &[("predicate", "6 : i64")],
        )
    }

    pub fn cast(self, name: &str, value: Value, to: Type) -> Value {
        self.value(name, &[value], to, &[])
    }
}
