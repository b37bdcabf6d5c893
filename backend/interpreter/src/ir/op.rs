//! Ops, regions and values.
//!
//! MLIR has verified them, so the accessors panic on an operand or an attribute that an op of that name always has.

use std::rc::Rc;

use super::affine::AffineMap;
use super::attribute::Attribute;
use super::types::Type;

/// A line of the source and a byte in it, both from 1. Line 0 stands for unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    pub line: u32,
    pub byte: u32,
}

/// Where an SSA value lives while its function runs.
#[derive(Clone, Copy, Debug)]
pub struct Register {
    pub(crate) index: u32,
    /// Nothing reads the value after this use, so a tensor can be updated in place.
    pub(crate) is_last_use: bool,
}

#[derive(Clone, Debug)]
pub struct Value {
    pub register: Register,
    pub ty: Rc<Type>,
}

#[derive(Debug)]
pub struct Op {
    pub name: &'static str,
    pub location: Location,
    pub operands: Vec<Value>,
    pub results: Vec<Value>,
    pub attributes: Vec<(&'static str, Rc<Attribute>)>,
    pub regions: Vec<Region>,
    /// Positions among the blocks of the op's own region.
    pub successors: Vec<usize>,
}

pub type Region = Vec<Block>;

#[derive(Debug)]
pub struct Block {
    pub arguments: Vec<Value>,
    pub ops: Vec<Op>,
}

impl Value {
    /// The values of one function are numbered from 0.
    pub fn new(number: u32, ty: Rc<Type>) -> Self {
        Self { register: Register { index: number, is_last_use: false }, ty }
    }
}

impl Op {
    /// The name without its dialect.
    pub(crate) fn mnemonic(&self) -> &'static str {
        self.name.split_once('.').map_or(self.name, |(_, mnemonic)| mnemonic)
    }

    pub(crate) fn operand(&self, at: usize) -> Register {
        self.operands[at].register
    }

    /// The first `N`.
    pub(crate) fn inputs<const N: usize>(&self) -> [Register; N] {
        std::array::from_fn(|at| self.operand(at))
    }

    pub(crate) fn result(&self) -> Register {
        self.results[0].register
    }

    /// The operands of an op that has several lists of them, list by list.
    pub(crate) fn segments(&self) -> Vec<&[Value]> {
        let mut rest = &self.operands[..];
        let take = |count| rest.split_off(..count as usize).expect("the sizes add up to the operands");
        self.integers("operandSegmentSizes").into_iter().map(take).collect()
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&Rc<Attribute>> {
        self.attributes.iter().find(|(own, _)| *own == name).map(|(_, attribute)| attribute)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.attribute(name).is_some()
    }

    pub(crate) fn integer(&self, name: &str) -> i64 {
        self.integers(name)[0]
    }

    pub(crate) fn integers(&self, name: &str) -> Vec<i64> {
        self.attribute(name).map(|attribute| attribute.integers()).unwrap_or_default()
    }

    /// Integers that are positions of dimensions.
    pub(crate) fn dimensions(&self, name: &str) -> Vec<usize> {
        self.integers(name).into_iter().map(|at| at as usize).collect()
    }

    pub(crate) fn text(&self, name: &str) -> &str {
        self.attribute(name).map_or("", |attribute| attribute.text())
    }

    pub(crate) fn keywords(&self, name: &str) -> Vec<&str> {
        self.attribute(name).map(|attribute| attribute.keywords().collect()).unwrap_or_default()
    }

    pub(crate) fn list(&self, name: &str) -> &[Rc<Attribute>] {
        if let Some(Attribute::List(items)) = self.attribute(name).map(Rc::as_ref) { items } else { &[] }
    }

    pub(crate) fn map(&self, name: &str) -> AffineMap {
        self.attribute(name).and_then(|attribute| attribute.map()).expect("the op has that map").clone()
    }

    pub(crate) fn indexing_maps(&self) -> Vec<AffineMap> {
        self.list("indexing_maps").iter().filter_map(|map| map.map().cloned()).collect()
    }

    /// The last op of the first block of a region.
    pub(crate) fn terminator(&self, region: usize) -> &Self {
        self.regions[region][0].ops.last().expect("a block has a terminator")
    }

    /// Visits this op and all inside it.
    pub(crate) fn walk<'o>(&'o self, visit: &mut impl FnMut(&'o Self)) {
        visit(self);
        self.regions.iter().flatten().flat_map(|block| &block.ops).for_each(|op| op.walk(visit));
    }
}
