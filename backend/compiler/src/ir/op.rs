//! Ops and values, to be read and changed in place.

use std::borrow::Cow;
use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::iter::successors;

use melior::ir::attribute::{
    ArrayAttribute, DenseElementsAttribute, DenseI64ArrayAttribute, FloatAttribute, IntegerAttribute,
    StringAttribute, TypeAttribute,
};
use melior::ir::operation::{OperationLike, OperationMutLike, OperationRefMut, OperationResult};
use melior::ir::{
    AttributeLike, BlockLike, BlockRef, Location, OperationRef, RegionLike, TypeLike, ValueLike,
};
use mlir_sys::*;

use super::location::SourceLocation;
use super::strings::{bytes, string_ref};
use super::types::{Attribute, Type};

unsafe extern "C" {
    fn mlirplay_append_argument(function: MlirOperation, ty: MlirType);
    fn mlirplay_missing_resource(attribute: MlirAttribute) -> MlirStringRef;
}

/// An op of the module that `'m` borrows.
#[derive(Clone, Copy, PartialEq)]
pub struct Op<'m>(pub(super) OperationRef<'static, 'm>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Value<'m>(pub(super) melior::ir::Value<'static, 'm>);

/// What one block holds at the moment.
pub struct Block<'m> {
    /// Which of its op's regions it is in.
    pub region: usize,
    /// It is the first of that region.
    pub is_entry: bool,
    pub arguments: Vec<Value<'m>>,
    pub ops: Vec<Op<'m>>,
}

/// Recognises a value after a pass that has kept it, and gives no access to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ValueId(usize);

impl Hash for Value<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id().hash(state);
    }
}

impl<'m> Op<'m> {
    pub(super) fn raw(self) -> MlirOperation {
        self.0.to_raw()
    }

    pub(super) fn mutable(self) -> OperationRefMut<'static, 'm> {
        // SAFETY: the op lives for `'m`, there is only one thread, and no change made through this frees anything.
        unsafe { OperationRefMut::from_raw(self.raw()) }
    }

    pub fn name(self) -> &'static str {
        // SAFETY: names are owned by the context.
        let name = unsafe { bytes(self.0.name().as_string_ref().to_raw()) };
        std::str::from_utf8(name).unwrap_or("an op whose name is not text")
    }

    pub fn dialect(self) -> &'static str {
        self.name().split('.').next().unwrap_or_default()
    }

    pub fn is_registered(self) -> bool {
        self.0.type_id().is_some()
    }

    pub fn verify(self) -> bool {
        self.0.verify()
    }

    pub fn location(self) -> Option<SourceLocation> {
        SourceLocation::of(self.0.location())
    }

    pub fn set_location(self, location: Location<'static>) {
        self.mutable().set_location(location);
    }

    pub fn take_location_of(self, other: Op) {
        self.set_location(other.0.location());
    }

    pub fn parent(self) -> Option<Self> {
        self.0.parent_operation().map(Self)
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        successors(self.parent(), |op| op.parent())
    }

    /// The ops of the first block of the first region.
    pub fn children(self) -> Vec<Self> {
        self.region_ops(0)
    }

    /// The ops of the first block of a region.
    pub fn region_ops(self, region: usize) -> Vec<Self> {
        let first = self.first_block(region).and_then(|block| block.first_operation());
        successors(first, |op| op.next_in_block()).map(Self).collect()
    }

    /// This op and all inside it, in the order of the text.
    pub fn descendants(self) -> Vec<Self> {
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(op) = pending.pop() {
            found.push(op);
            let start = pending.len();
            for first in op.first_blocks() {
                for block in successors(Some(first), |block| block.next_in_region()) {
                    pending.extend(successors(block.first_operation(), |op| op.next_in_block()).map(Self));
                }
            }
            pending[start..].reverse();
        }
        found
    }

    /// Those of all its regions, in order.
    pub fn blocks(self) -> Vec<Block<'m>> {
        let of_region = |region| {
            let blocks = successors(self.first_block(region), |block| block.next_in_region());
            blocks.enumerate().map(move |(at, block)| Block {
                region,
                is_entry: at == 0,
                arguments: arguments_of(block).collect(),
                ops: successors(block.first_operation(), |op| op.next_in_block()).map(Self).collect(),
            })
        };
        (0..self.0.region_count()).flat_map(of_region).collect()
    }

    /// The first block of each region that has one.
    fn first_blocks(self) -> impl Iterator<Item = BlockRef<'static, 'm>> {
        (0..self.0.region_count()).filter_map(move |at| self.0.region(at).ok()?.first_block())
    }

    fn first_block(self, region: usize) -> Option<BlockRef<'static, 'm>> {
        // melior's error for a missing region prints the op, which verifies its whole function.
        (region < self.0.region_count()).then(|| self.0.region(region).ok()?.first_block())?
    }

    /// Whether a region has a block that no path from its first block leads to.
    pub fn has_unreachable_block(self) -> bool {
        self.first_blocks().filter(|first| first.next_in_region().is_some()).any(|first| {
            let (mut reached, mut pending) = (HashSet::new(), vec![first]);
            while let Some(block) = pending.pop() {
                if let (true, Some(end)) = (reached.insert(block.to_raw().ptr), block.terminator()) {
                    pending.extend((0..end.successor_count()).filter_map(|at| end.successor(at).ok()));
                }
            }
            successors(Some(first), |block| block.next_in_region()).count() > reached.len()
        })
    }

    pub fn has_body(self) -> bool {
        self.first_block(0).is_some()
    }

    /// The arguments of the first block of the first region.
    pub fn arguments(self) -> Vec<Value<'m>> {
        self.region_arguments(0)
    }

    pub fn region_arguments(self, region: usize) -> Vec<Value<'m>> {
        self.first_block(region).into_iter().flat_map(arguments_of).collect()
    }

    /// Its results, and the arguments of all the blocks of its regions.
    pub fn defined_values(self) -> Vec<Value<'m>> {
        let blocks =
            self.first_blocks().flat_map(|first| successors(Some(first), |block| block.next_in_region()));
        self.results().chain(blocks.flat_map(arguments_of)).collect()
    }

    /// Gives a function with a body one more argument.
    pub fn append_argument(self, ty: Type) -> Value<'m> {
        assert!(self.name() == "func.func" && self.has_body(), "it is a function with a body");
        // SAFETY: the op is live, and of the kind that is needed.
        unsafe { mlirplay_append_argument(self.raw(), ty.to_raw()) };
        self.arguments().pop().expect("one was added")
    }

    pub fn operands(self) -> impl Iterator<Item = Value<'m>> {
        (0..self.0.operand_count()).map(move |at| self.operand(at))
    }

    /// Panics if there is none: the verifier has vouched for the ops that callers know by name.
    pub fn operand(self, at: usize) -> Value<'m> {
        Value(self.0.operand(at).expect("the op has that operand"))
    }

    pub fn set_operand(self, at: usize, value: Value<'m>) {
        self.mutable().set_operand(at, value.0);
    }

    pub fn set_operands(self, values: &[Value<'m>]) {
        self.mutable().set_operands(&values.iter().map(|value| value.0).collect::<Vec<_>>());
    }

    pub fn results(self) -> impl Iterator<Item = Value<'m>> {
        (0..self.0.result_count()).filter_map(move |at| self.0.result(at).ok()).map(|it| Value(it.into()))
    }

    /// The first one; panics like [`Self::operand`].
    pub fn result(self) -> Value<'m> {
        self.results().next().expect("the op has a result")
    }

    /// The block argument that a branch's operand becomes. The successors' operands must come last, in order.
    pub fn successor_argument(self, operand: usize) -> Option<Value<'m>> {
        let blocks = (0..self.0.successor_count()).filter_map(|at| self.0.successor(at).ok());
        let arguments: Vec<_> =
            blocks.flat_map(|block| (0..block.argument_count()).map(move |at| block.argument(at))).collect();
        let position = (operand + arguments.len()).checked_sub(self.0.operand_count())?;
        arguments.into_iter().nth(position)?.ok().map(|it| Value(it.into()))
    }

    pub fn attribute(self, name: &str) -> Option<Attribute> {
        self.0.attribute(name).ok()
    }

    pub fn set_attribute(self, name: &str, attribute: Attribute) {
        self.mutable().set_attribute(name, attribute);
    }

    pub fn remove_attribute(self, name: &str) {
        // One that is not there is as good as removed.
        let _ = self.mutable().remove_attribute(name);
    }

    /// A string attribute, or the symbol that a reference names.
    pub fn text(self, name: &str) -> Option<Cow<'static, str>> {
        let attribute = self.attribute(name)?;
        // SAFETY: each getter is given its own kind of attribute, whose text the context owns.
        let text = unsafe {
            if attribute.is_string() {
                bytes(mlirStringAttrGetValue(attribute.to_raw()))
            } else if attribute.is_flat_symbol_ref() {
                bytes(mlirFlatSymbolRefAttrGetValue(attribute.to_raw()))
            } else {
                return None;
            }
        };
        Some(String::from_utf8_lossy(text))
    }

    /// The symbol that an attribute names, if it is a reference.
    pub fn reference(self, name: &str) -> Option<Cow<'static, str>> {
        self.attribute(name).filter(|attribute| attribute.is_flat_symbol_ref()).and(self.text(name))
    }

    /// The name of the `dense_resource` among its attributes that has no data.
    pub fn missing_resource(self) -> Option<Cow<'static, str>> {
        ["value", "values", "initial_value", "torch.onnx.value"].into_iter().find_map(|name| {
            // SAFETY: the attribute is live, and the context owns the name.
            let key = unsafe { bytes(mlirplay_missing_resource(self.attribute(name)?.to_raw())) };
            (!key.is_empty()).then(|| String::from_utf8_lossy(key))
        })
    }

    pub fn integer(self, name: &str) -> Option<i64> {
        IntegerAttribute::try_from(self.attribute(name)?).ok().map(|integer| integer.value())
    }

    /// The elements of an `array<i64>`, of a `dense<…>` of `i64`, or of a list of integers.
    pub fn integers(self, name: &str) -> Vec<i64> {
        if let Some(list) =
            self.attribute(name).and_then(|attribute| ArrayAttribute::try_from(attribute).ok())
        {
            let items =
                (0..list.len()).filter_map(|at| IntegerAttribute::try_from(list.element(at).ok()?).ok());
            return items.map(|item| item.value()).collect();
        }
        if let Some(dense) =
            self.attribute(name).and_then(|attribute| DenseElementsAttribute::try_from(attribute).ok())
        {
            return (0..dense.len()).filter_map(|at| dense.i64_element(at).ok()).collect();
        }
        let array =
            self.attribute(name).and_then(|attribute| DenseI64ArrayAttribute::try_from(attribute).ok());
        array
            .into_iter()
            .flat_map(|array| (0..array.len()).filter_map(move |at| array.element(at).ok()))
            .collect()
    }

    pub fn float(self, name: &str) -> Option<f64> {
        FloatAttribute::try_from(self.attribute(name)?).ok().map(|float| float.value())
    }

    pub fn type_attribute(self, name: &str) -> Option<Type> {
        TypeAttribute::try_from(self.attribute(name)?).ok().map(|it| it.value())
    }

    /// The name of the symbol that this op defines.
    pub fn symbol(self) -> Option<Cow<'static, str>> {
        self.text("sym_name")
    }

    /// Renames the symbol that this op defines, and the references to it.
    pub fn rename(self, name: &str) {
        let (Some(old), Some(table)) = (self.symbol(), self.parent()) else { return };
        // SAFETY: the table is live, and the strings are copied.
        unsafe { mlirSymbolTableReplaceAllSymbolUses(string_ref(&old), string_ref(name), table.raw()) };
        let context = self.0.context();
        // SAFETY: the reference points at the variable above, whatever its lifetime says, and ends with this statement.
        self.set_attribute("sym_name", StringAttribute::new(unsafe { context.to_ref() }, name).into());
    }

    pub fn move_before(self, other: Self) {
        assert!(self.parent().and(other.parent()).is_some(), "both ops are in the module");
        self.mutable().move_before(other.0);
    }
}

impl<'m> Value<'m> {
    pub fn id(self) -> ValueId {
        ValueId(self.0.to_raw().ptr as usize)
    }

    pub fn ty(self) -> Type {
        self.0.r#type()
    }

    pub fn set_type(self, ty: Type) {
        self.0.set_type(ty);
    }

    pub fn location(self) -> Option<SourceLocation> {
        SourceLocation::of(self.0.location())
    }

    /// `None` for a block's argument.
    pub fn definition(self) -> Option<Op<'m>> {
        OperationResult::try_from(self.0).ok().map(|result| Op(result.owner()))
    }

    /// Each op that uses the value, and as which operand.
    pub fn uses(self) -> Vec<(Op<'m>, usize)> {
        let mut uses = Vec::new();
        // SAFETY: the list ends in a null, and nothing changes it meanwhile.
        unsafe {
            let mut operand = mlirValueGetFirstUse(self.0.to_raw());
            while !mlirOpOperandIsNull(operand) {
                let user = Op(OperationRef::from_raw(mlirOpOperandGetOwner(operand)));
                uses.push((user, mlirOpOperandGetOperandNumber(operand) as usize));
                operand = mlirOpOperandGetNextUse(operand);
            }
        }
        uses
    }

    /// Gives the value another type. Its users get what `convert_back` makes of it instead.
    pub fn retype(self, ty: Type, convert_back: impl FnOnce(Self) -> Self) {
        let uses = self.uses();
        self.set_type(ty);
        let converted = convert_back(self);
        uses.into_iter().for_each(|(user, at)| user.set_operand(at, converted));
    }
}

fn arguments_of<'m>(block: BlockRef<'static, 'm>) -> impl Iterator<Item = Value<'m>> {
    (0..block.argument_count()).filter_map(move |at| block.argument(at).ok()).map(|it| Value(it.into()))
}
