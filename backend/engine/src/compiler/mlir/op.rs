//! Ops and values, to be read and changed in place.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ffi::c_void;
use std::hash::{Hash, Hasher};

use melior::ir::attribute::{DenseI64ArrayAttribute, FloatAttribute, IntegerAttribute};
use melior::ir::operation::{OperationLike, OperationMutLike, OperationRefMut};
use melior::ir::{AttributeLike, BlockLike, Location, OperationRef, RegionLike, ValueLike};
use mlir_sys::*;

use super::{Attribute, Place, Type, bytes, place_of, string_ref};

#[derive(Clone, Copy, PartialEq)]
pub struct Op(pub(super) OperationRef<'static, 'static>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Value(pub(super) melior::ir::Value<'static, 'static>);

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.to_raw().ptr.hash(state);
    }
}

impl Op {
    /// # Safety
    /// `raw` must be a live op.
    pub(super) unsafe fn from_raw(raw: MlirOperation) -> Self {
        // SAFETY: the caller's promise.
        Self(unsafe { OperationRef::from_raw(raw) })
    }

    pub(super) fn raw(self) -> MlirOperation {
        self.0.to_raw()
    }

    fn mutable(self) -> OperationRefMut<'static, 'static> {
        // SAFETY: the op is live, and there is only one thread.
        unsafe { OperationRefMut::from_raw(self.raw()) }
    }

    pub fn name(self) -> &'static str {
        // SAFETY: names are owned by the context.
        let name = unsafe { bytes(mlirIdentifierStr(mlirOperationGetName(self.raw()))) };
        std::str::from_utf8(name).unwrap_or("an op whose name is not text")
    }

    pub fn dialect(self) -> &'static str {
        self.name().split('.').next().unwrap_or_default()
    }

    pub fn is_registered(self) -> bool {
        self.0.type_id().is_some()
    }

    pub fn place(self) -> Option<Place> {
        place_of(self.0.location())
    }

    pub fn set_location(self, location: Location<'static>) {
        self.mutable().set_location(location);
    }

    pub fn parent(self) -> Option<Self> {
        self.0.parent_operation().map(Self)
    }

    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |op| op.parent())
    }

    /// The ops of the first block of the first region.
    pub fn children(self) -> Vec<Self> {
        let first = self.entry_block().and_then(|block| block.first_operation());
        std::iter::successors(first, |op| op.next_in_block()).map(Self).collect()
    }

    /// This op and all inside it, in the order of the text.
    pub fn descendants(self) -> Vec<Self> {
        unsafe extern "C" fn visit(op: MlirOperation, found: *mut c_void) -> MlirWalkResult {
            // SAFETY: `found` is the vector below, and the walk hands out live ops.
            unsafe { (*found.cast::<Vec<Op>>()).push(Op::from_raw(op)) };
            MlirWalkResult_MlirWalkResultAdvance
        }
        let mut found: Vec<Self> = Vec::new();
        // SAFETY: `visit` gets the data that it expects.
        unsafe {
            mlirOperationWalk(
                self.raw(),
                Some(visit),
                (&raw mut found).cast(),
                MlirWalkOrder_MlirWalkPreOrder,
            );
        }
        found
    }

    fn entry_block(self) -> Option<melior::ir::BlockRef<'static, 'static>> {
        self.0.region(0).ok()?.first_block()
    }

    /// Whether a region has a block that no path from its first block leads to.
    pub fn has_unreachable_block(self) -> bool {
        let firsts = (0..self.0.region_count()).filter_map(|at| self.0.region(at).ok()?.first_block());
        firsts.filter(|first| first.next_in_region().is_some()).any(|first| {
            let (mut reached, mut pending) = (HashSet::new(), vec![first]);
            while let Some(block) = pending.pop() {
                if let (true, Some(end)) = (reached.insert(block.to_raw().ptr), block.terminator()) {
                    pending.extend((0..end.successor_count()).filter_map(|at| end.successor(at).ok()));
                }
            }
            std::iter::successors(Some(first), |block| block.next_in_region()).count() > reached.len()
        })
    }

    pub fn has_body(self) -> bool {
        self.entry_block().is_some()
    }

    /// The arguments of the first block of the first region.
    pub fn arguments(self) -> Vec<Value> {
        let Some(block) = self.entry_block() else { return Vec::new() };
        (0..block.argument_count())
            .filter_map(|at| block.argument(at).ok())
            .map(|it| Value(it.into()))
            .collect()
    }

    pub fn operands(self) -> impl Iterator<Item = Value> {
        (0..self.0.operand_count()).map(move |at| self.operand(at))
    }

    /// Panics if there is none: the verifier has vouched for the ops that callers know by name.
    pub fn operand(self, at: usize) -> Value {
        Value(self.0.operand(at).expect("the op has that operand"))
    }

    pub fn set_operand(self, at: usize, value: Value) {
        self.mutable().set_operand(at, value.0);
    }

    pub fn results(self) -> impl Iterator<Item = Value> {
        (0..self.0.result_count()).filter_map(move |at| self.0.result(at).ok()).map(|it| Value(it.into()))
    }

    /// The first one; panics like [`Self::operand`].
    pub fn result(self) -> Value {
        self.results().next().expect("the op has a result")
    }

    /// The block argument that a branch's operand becomes. The successors' operands must come last, in order.
    pub fn successor_argument(self, operand: usize) -> Option<Value> {
        let blocks = (0..self.0.successor_count()).filter_map(|at| self.0.successor(at).ok());
        let arguments: Vec<_> =
            blocks.flat_map(|block| (0..block.argument_count()).map(move |at| block.argument(at))).collect();
        let position = (operand + arguments.len()).checked_sub(self.0.operand_count())?;
        arguments.into_iter().nth(position)?.ok().map(|it| Value(it.into()))
    }

    pub fn attribute(self, name: &str) -> Option<Attribute> {
        // SAFETY: the op is live, and a missing attribute comes back as null.
        unsafe { Attribute::from_option_raw(mlirOperationGetAttributeByName(self.raw(), string_ref(name))) }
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

    pub fn integer(self, name: &str) -> Option<i64> {
        IntegerAttribute::try_from(self.attribute(name)?).ok().map(|integer| integer.value())
    }

    /// The elements of an `array<i64>`.
    pub fn integers(self, name: &str) -> Vec<i64> {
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
        melior::ir::attribute::TypeAttribute::try_from(self.attribute(name)?).ok().map(|it| it.value())
    }

    /// The name of the symbol that this op defines.
    pub fn symbol(self) -> Option<Cow<'static, str>> {
        self.text("sym_name")
    }

    /// Renames the symbol that this op defines, and the references to it.
    pub fn rename(self, name: &str) {
        let (Some(old), Some(table)) = (self.symbol(), self.parent()) else { return };
        // SAFETY: both ops are live, and the strings are copied.
        unsafe {
            mlirSymbolTableReplaceAllSymbolUses(string_ref(&old), string_ref(name), table.raw());
            let attribute = mlirStringAttrGet(mlirOperationGetContext(self.raw()), string_ref(name));
            mlirOperationSetAttributeByName(self.raw(), string_ref("sym_name"), attribute);
        }
    }

    pub fn move_before(self, other: Self) {
        self.mutable().move_before(other.0);
    }

    /// Its results must have no uses.
    pub fn erase(self) {
        // SAFETY: the op is live, and by this module's rule its handle is not used again.
        unsafe { mlirOperationDestroy(self.raw()) }
    }

    /// Erases an op with one result, whose users get `value` instead.
    pub fn replace_with(self, value: Value) {
        self.result().replace_uses(value);
        self.erase();
    }
}

impl Value {
    pub fn ty(self) -> Type {
        self.0.r#type()
    }

    pub fn set_type(self, ty: Type) {
        self.0.set_type(ty);
    }

    pub fn place(self) -> Option<Place> {
        place_of(self.0.location())
    }

    /// `None` for a block's argument.
    pub fn definition(self) -> Option<Op> {
        // SAFETY: a result has an owner.
        self.0.is_operation_result().then(|| unsafe { Op::from_raw(mlirOpResultGetOwner(self.0.to_raw())) })
    }

    /// Each op that uses the value, and as which operand.
    pub fn uses(self) -> Vec<(Op, usize)> {
        let mut uses = Vec::new();
        // SAFETY: the list ends in a null, and nothing changes it meanwhile.
        unsafe {
            let mut operand = mlirValueGetFirstUse(self.0.to_raw());
            while !mlirOpOperandIsNull(operand) {
                let user = Op::from_raw(mlirOpOperandGetOwner(operand));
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

    pub fn replace_uses(self, with: Self) {
        // SAFETY: both values are live.
        unsafe { mlirValueReplaceAllUsesOfWith(self.0.to_raw(), with.0.to_raw()) }
    }
}
