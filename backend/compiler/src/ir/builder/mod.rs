//! Creates ops beside one that exists, and replaces ops.

mod control;
mod tensors;

use std::cmp::Ordering;

use melior::Context;
use melior::dialect::arith::{CmpfPredicate, CmpiPredicate};
use melior::dialect::{arith, func, llvm};
use melior::ir::attribute::{
    DenseElementsAttribute, DenseI32ArrayAttribute, DenseI64ArrayAttribute, FlatSymbolRefAttribute,
    FloatAttribute, StringAttribute, TypeAttribute,
};
use melior::ir::operation::{OperationBuilder, OperationLike};
use melior::ir::r#type::FunctionType;
use melior::ir::{BlockLike, Identifier, Location, Operation, Region, TypeLike};

use super::module::Module;
use super::op::{Op, Value};
use super::types::{Attribute, Type, TypeExt};

/// Inserts ops before its anchor.
#[derive(Clone, Copy)]
pub struct Builder<'m> {
    module: &'m Module,
    anchor: Op<'m>,
    /// That of the op which is being rewritten, so that new ops can be traced to its line.
    location: Location<'static>,
}

fn unwrapped<'m>(values: &[Value<'m>]) -> Vec<melior::ir::Value<'static, 'm>> {
    values.iter().map(|value| value.0).collect()
}

impl<'m> Builder<'m> {
    pub fn at(module: &'m Module, op: Op<'m>) -> Self {
        Self { module, anchor: op, location: op.0.location() }
    }

    pub fn before(self, op: Op<'m>) -> Self {
        Self::at(self.module, op)
    }

    /// The op must not end its block.
    pub fn after(self, op: Op<'m>) -> Self {
        Self { anchor: op.0.next_in_block().map(Op).expect("a terminator follows"), ..self.before(op) }
    }

    pub fn erase(self, op: Op) {
        self.module.erase(op);
    }

    pub fn replace_uses(self, old: Value, new: Value) {
        self.module.replace_uses(old, new);
    }

    /// Erases an op with one result, whose users get `value` instead.
    pub fn replace(self, op: Op, value: Value) {
        self.replace_uses(op.result(), value);
        self.erase(op);
    }

    /// As [`Self::replace`], for any number of results.
    pub fn replace_all(self, op: Op<'m>, values: impl IntoIterator<Item = Value<'m>>) {
        op.results().zip(values).for_each(|(old, new)| self.replace_uses(old, new));
        self.erase(op);
    }

    fn context(self) -> &'static Context {
        self.module.context
    }

    fn insert(self, op: Operation<'static>) -> Op<'m> {
        let block = self.anchor.0.block().expect("the anchor is in the module");
        Op(block.insert_operation_before(self.anchor.0, op))
    }

    /// Spelled as in MLIR.
    pub fn attribute(self, text: &str) -> Attribute {
        self.module.attribute(text)
    }

    pub fn i64_array(self, numbers: impl IntoIterator<Item = i64>) -> Attribute {
        DenseI64ArrayAttribute::new(self.context(), &Vec::from_iter(numbers)).into()
    }

    /// The attribute that says how many operands each of an op's lists has.
    pub fn operand_counts(self, counts: &[usize]) -> (&'static str, Attribute) {
        let counts: Vec<_> = counts.iter().map(|&count| count as i32).collect();
        ("operandSegmentSizes", DenseI32ArrayAttribute::new(self.context(), &counts).into())
    }

    /// Panics on text that does not parse: it is ours, not the user's.
    pub fn ty(self, text: &str) -> Type {
        Type::parse(self.context(), text).unwrap_or_else(|| panic!("`{text}` is a type"))
    }

    /// A tensor of the shape of `like`, without an encoding.
    pub fn dense_tensor(self, like: Type, element: Type) -> Type {
        let sizes = like.shape().and_then(|shape| shape.sizes);
        sizes.map_or_else(
            || self.ty(&format!("tensor<*x{element}>")),
            |sizes| self.tensor_type(&sizes, element),
        )
    }

    /// An op with one result.
    pub fn value(
        self,
        name: &str,
        operands: &[Value],
        result: Type,
        attributes: &[(&str, Attribute)],
    ) -> Value<'m> {
        self.op(name, operands, &[result], attributes).result()
    }

    pub fn op(
        self,
        name: &str,
        operands: &[Value],
        results: &[Type],
        attributes: &[(&str, Attribute)],
    ) -> Op<'m> {
        let named =
            attributes.iter().map(|&(name, attribute)| (Identifier::new(self.context(), name), attribute));
        let op = OperationBuilder::new(name, self.location)
            .add_operands(&unwrapped(operands))
            .add_results(results)
            .add_attributes(&named.collect::<Vec<_>>());
        self.insert(op.build().expect("no type is inferred"))
    }

    /// An `arith.constant`, which fills `ty` if that is a vector.
    pub fn constant(self, number: impl std::fmt::Display, ty: Type) -> Value<'m> {
        let value = splat(self.attribute(&format!("{number} : {}", ty.scalar())), ty);
        self.insert(arith::constant(self.context(), value, self.location)).result()
    }

    /// An `llvm.mlir.constant`, which fills `ty` if that is a vector.
    pub fn llvm_constant(self, number: impl std::fmt::Display, ty: Type) -> Value<'m> {
        let value = splat(self.attribute(&format!("{number} : {}", ty.scalar())), ty);
        self.value("llvm.mlir.constant", &[], ty, &[("value", value)])
    }

    pub fn llvm_poison(self, ty: Type) -> Value<'m> {
        self.insert(llvm::poison(ty, self.location)).result()
    }

    /// An op whose result has the type of its operands.
    pub fn binary(self, name: &str, left: Value, right: Value) -> Value<'m> {
        self.value(name, &[left, right], left.ty(), &[])
    }

    /// The nearest float, which fills `ty` if that is a vector.
    pub fn float(self, number: f64, ty: Type) -> Value<'m> {
        let value = splat(FloatAttribute::new(self.context(), ty.scalar(), number).into(), ty);
        self.insert(arith::constant(self.context(), value, self.location)).result()
    }

    pub fn compare(self, predicate: CmpiPredicate, left: Value, right: Value) -> Value<'m> {
        self.insert(arith::cmpi(self.context(), predicate, left.0, right.0, self.location)).result()
    }

    pub fn compare_floats(self, predicate: CmpfPredicate, left: Value, right: Value) -> Value<'m> {
        self.insert(arith::cmpf(self.context(), predicate, left.0, right.0, self.location)).result()
    }

    pub fn select(self, condition: Value, then: Value, otherwise: Value) -> Value<'m> {
        self.insert(arith::select(condition.0, then.0, otherwise.0, self.location)).result()
    }

    pub fn call(self, callee: &str, arguments: &[Value], results: &[Type]) -> Op<'m> {
        let callee = FlatSymbolRefAttribute::new(self.context(), callee);
        self.insert(func::call(self.context(), callee, &unwrapped(arguments), results, self.location))
    }

    /// Converts a float, or a vector of them, to floats of type `element`.
    pub fn convert_float(self, value: Value<'m>, element: Type) -> Value<'m> {
        let from = value.ty().scalar();
        match from.float_bits().cmp(&element.float_bits()) {
            _ if from == element => value,
            Ordering::Less => self.cast("arith.extf", value, value.ty().with_element(element)),
            Ordering::Greater => self.cast("arith.truncf", value, value.ty().with_element(element)),
            Ordering::Equal => self.convert_float(self.convert_float(value, self.ty("f32")), element),
        }
    }

    pub fn cast(self, name: &str, value: Value, to: Type) -> Value<'m> {
        self.value(name, &[value], to, &[])
    }

    /// The size of a memref's dimension.
    pub fn dim(self, memref: Value, dimension: usize) -> Value<'m> {
        let index = self.ty("index");
        self.value("memref.dim", &[memref, self.constant(dimension, index)], index, &[])
    }

    /// A ranked memref's base buffer, its offset, its sizes and then its strides.
    pub fn strided_metadata(self, memref: Value) -> Vec<Value<'m>> {
        let rank = memref.ty().shape().and_then(|shape| shape.sizes).expect("it is ranked").len();
        let types = [vec![memref.ty().base_buffer()], vec![self.ty("index"); 1 + 2 * rank]].concat();
        self.op("memref.extract_strided_metadata", &[memref], &types, &[]).results().collect()
    }

    pub fn assert(self, holds: Value, message: &str) {
        self.op("cf.assert", &[holds], &[], &[("msg", StringAttribute::new(self.context(), message).into())]);
    }

    /// A private `func.func` without a body.
    pub fn declare(self, name: &str, arguments: &[Type], results: &[Type]) -> Op<'m> {
        let context = self.context();
        let ty = TypeAttribute::new(FunctionType::new(context, arguments, results).into());
        let private =
            (Identifier::new(context, "sym_visibility"), StringAttribute::new(context, "private").into());
        self.insert(func::func(
            context,
            StringAttribute::new(context, name),
            ty,
            Region::new(),
            &[private],
            self.location,
        ))
    }
}

fn splat(scalar: Attribute, ty: Type) -> Attribute {
    if ty.is_vector() {
        DenseElementsAttribute::new(ty, &[scalar]).expect("a vector is shaped").into()
    } else {
        scalar
    }
}
