//! Creates ops beside one that exists.

use std::cmp::Ordering;

use melior::Context;
use melior::ir::attribute::{DenseElementsAttribute, FloatAttribute};
use melior::ir::operation::{OperationBuilder, OperationLike};
use melior::ir::{Block, BlockLike, Identifier, Region, RegionLike, TypeLike};

use super::{Attribute, Op, Type, TypeExt, Value};

/// Says that the position of a `vector.extract` or `insert` is an operand.
const DYNAMIC_POSITION: (&str, &str) = ("static_position", "array<i64: -9223372036854775808>");

/// Of `arith.cmpi`, with MLIR's numbers.
#[derive(Clone, Copy)]
pub enum Predicate {
    Equal = 0,
    SignedLess = 2,
    UnsignedLess = 6,
}

/// Of `arith.cmpf`, with MLIR's numbers. Only `Unordered` holds if an operand is NaN.
#[derive(Clone, Copy)]
pub enum FloatPredicate {
    Equal = 1,
    AtLeast = 3,
    Less = 4,
    NotEqual = 6,
    Unordered = 14,
}

/// Spells an `array<i64>` attribute.
pub fn i64_array(numbers: impl IntoIterator<Item = impl ToString>) -> String {
    let numbers: Vec<String> = numbers.into_iter().map(|number| number.to_string()).collect();
    format!("array<i64: {}>", numbers.join(", "))
}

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

    /// A tensor of the shape of `like`, without an encoding.
    pub fn dense_tensor(self, like: Type, element: Type) -> Type {
        let spell = |size: Option<u64>| size.map_or("?x".to_owned(), |size| format!("{size}x"));
        let sizes = like.shape().and_then(|shape| shape.sizes);
        let sizes = sizes.map_or("*x".to_owned(), |sizes| sizes.into_iter().map(spell).collect());
        self.ty(&format!("tensor<{sizes}{element}>"))
    }

    /// An op with one result.
    pub fn value(self, name: &str, operands: &[Value], result: Type, attributes: &[(&str, &str)]) -> Value {
        self.op(name, operands, &[result], attributes).result()
    }

    /// Attributes are spelled as in MLIR.
    pub fn op(self, name: &str, operands: &[Value], results: &[Type], attributes: &[(&str, &str)]) -> Op {
        self.op_with_regions(name, operands, results, attributes, Vec::new())
    }

    fn op_with_regions(
        self,
        name: &str,
        operands: &[Value],
        results: &[Type],
        attributes: &[(&str, &str)],
        regions: Vec<Region<'static>>,
    ) -> Op {
        let attribute = |&(name, text): &(&str, &str)| {
            let parsed =
                Attribute::parse(self.context, text).unwrap_or_else(|| panic!("`{text}` is an attribute"));
            (Identifier::new(self.context, name), parsed)
        };
        let op = OperationBuilder::new(name, self.anchor.0.location())
            .add_operands(&operands.iter().map(|operand| operand.0).collect::<Vec<_>>())
            .add_results(results)
            .add_attributes(&attributes.iter().map(attribute).collect::<Vec<_>>())
            .add_regions_vec(regions)
            .build()
            .expect("no type is inferred");
        let block = self.anchor.0.block().expect("the anchor is in a block");
        Op(block.insert_operation_before(self.anchor.0, op))
    }

    /// A constant of `dialect`, which fills `ty` if that is a vector.
    pub fn constant(self, dialect: &str, number: impl std::fmt::Display, ty: Type) -> Value {
        let text = format!("{number} : {}", ty.scalar());
        let scalar =
            Attribute::parse(self.context, &text).unwrap_or_else(|| panic!("`{text}` is an attribute"));
        self.constant_of(dialect, scalar, ty)
    }

    /// An op whose result has the type of its operands.
    pub fn binary(self, name: &str, left: Value, right: Value) -> Value {
        self.value(name, &[left, right], left.ty(), &[])
    }

    /// The nearest float, which fills `ty` if that is a vector.
    pub fn float(self, number: f64, ty: Type) -> Value {
        self.constant_of("arith", FloatAttribute::new(self.context, ty.scalar(), number).into(), ty)
    }

    fn constant_of(self, dialect: &str, scalar: Attribute, ty: Type) -> Value {
        let value = if ty.is_vector() {
            DenseElementsAttribute::new(ty, &[scalar]).expect("a vector is shaped").into()
        } else {
            scalar
        };
        let constant =
            self.op(if dialect == "llvm" { "llvm.mlir.constant" } else { "arith.constant" }, &[], &[ty], &[]);
        constant.set_attribute("value", value);
        constant.result()
    }

    pub fn compare(self, predicate: Predicate, left: Value, right: Value) -> Value {
        self.comparison("arith.cmpi", predicate as u8, left, right)
    }

    pub fn compare_floats(self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        self.comparison("arith.cmpf", predicate as u8, left, right)
    }

    fn comparison(self, name: &str, predicate: u8, left: Value, right: Value) -> Value {
        let truths = left.ty().with_element(self.ty("i1"));
        self.value(name, &[left, right], truths, &[("predicate", &format!("{predicate} : i64"))])
    }

    pub fn select(self, condition: Value, then: Value, otherwise: Value) -> Value {
        self.value("arith.select", &[condition, then, otherwise], then.ty(), &[])
    }

    /// Converts a float, or a vector of them, to floats of type `element`.
    pub fn convert_float(self, value: Value, element: Type) -> Value {
        let from = value.ty().scalar();
        match from.float_bits().cmp(&element.float_bits()) {
            _ if from == element => value,
            Ordering::Less => self.cast("arith.extf", value, value.ty().with_element(element)),
            Ordering::Greater => self.cast("arith.truncf", value, value.ty().with_element(element)),
            Ordering::Equal => self.convert_float(self.convert_float(value, self.ty("f32")), element),
        }
    }

    pub fn cast(self, name: &str, value: Value, to: Type) -> Value {
        self.value(name, &[value], to, &[])
    }

    /// A private `func.func` without a body.
    pub fn declaration(self, name: &str, signature: &str) -> Op {
        let name = format!("{name:?}");
        let attributes =
            [("sym_name", &*name), ("function_type", signature), ("sym_visibility", "\"private\"")];
        self.op_with_regions("func.func", &[], &[], &attributes, vec![Region::new()])
    }

    /// An `scf.for` over the lanes of a one-dimensional vector type. `body` is given the lane and the values that the
    /// loop carries, and returns those for the next lane.
    pub fn for_each_lane<const N: usize>(
        self,
        vector: Type,
        initial: [Value; N],
        body: impl FnOnce(Self, Value, [Value; N]) -> [Value; N],
    ) -> [Value; N] {
        let (index, location) = (self.ty("index"), self.anchor.0.location());
        let lanes = vector.shape().and_then(|shape| shape.sizes?[0]).expect("it is a vector");
        let [start, mut end, step] = [0, lanes, 1].map(|number| self.constant("arith", number, index));
        if vector.is_scalable() {
            end = self.binary("arith.muli", end, self.value("vector.vscale", &[], index, &[]));
        }
        let types = initial.map(Value::ty);
        let arguments: Vec<_> = [index].into_iter().chain(types).map(|ty| (ty, location)).collect();
        let region = Region::new();
        let terminator = OperationBuilder::new("scf.yield", location).build().expect("no type is inferred");
        region.append_block(Block::new(&arguments)).append_operation(terminator);
        let operands = [&[start, end, step], &initial[..]].concat();
        let repeated = self.op_with_regions("scf.for", &operands, &types, &[], vec![region]);

        // The builder needs an anchor, so the loop starts with an empty `scf.yield`, which is then replaced.
        let (placeholder, arguments) = (repeated.children()[0], repeated.arguments());
        let inside = Self { anchor: placeholder, ..self };
        let carried = body(inside, arguments[0], std::array::from_fn(|at| arguments[at + 1]));
        inside.op("scf.yield", &carried, &[], &[]);
        placeholder.erase();
        let results: Vec<Value> = repeated.results().collect();
        std::array::from_fn(|at| results[at])
    }

    pub fn extract_lane(self, vector: Value, lane: Value) -> Value {
        self.value("vector.extract", &[vector, lane], vector.ty().scalar(), &[DYNAMIC_POSITION])
    }

    pub fn insert_lane(self, element: Value, vector: Value, lane: Value) -> Value {
        self.value("vector.insert", &[element, vector, lane], vector.ty(), &[DYNAMIC_POSITION])
    }
}
