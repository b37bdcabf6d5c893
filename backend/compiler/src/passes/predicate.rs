//! Which ops of a module a pass or a rule is for.

use super::lowering::Lowering;
use super::op_index::OpIndex;
use crate::ir::{Op, Type, TypeExt};

#[derive(Clone, Copy)]
pub struct Predicate {
    candidates: Candidates,
    test: fn(Op) -> bool,
    condition: fn(&Lowering) -> bool,
}

/// The ops that are put to the test. All but the last are looked up, so the many rules that do not apply cost little.
#[derive(Clone, Copy)]
enum Candidates {
    Named(&'static [&'static str]),
    InDialect(&'static [&'static str]),
    WithType(fn(Type) -> bool),
    WithScalableDimensions(usize),
    Search(for<'m> fn(&OpIndex<'m>) -> Vec<Op<'m>>),
}

impl Predicate {
    const fn new(candidates: Candidates) -> Self {
        Self { candidates, test: |_| true, condition: |_| true }
    }

    pub const fn ops(names: &'static [&'static str]) -> Self {
        Self::new(Candidates::Named(names))
    }

    pub const fn dialects(names: &'static [&'static str]) -> Self {
        Self::new(Candidates::InDialect(names))
    }

    /// The ops that use, give or declare a type which passes the test.
    pub const fn types(test: fn(Type) -> bool) -> Self {
        Self::new(Candidates::WithType(test))
    }

    pub const fn scalable_dimensions(count: usize) -> Self {
        Self::new(Candidates::WithScalableDimensions(count))
    }

    /// For what cannot be told from one op alone.
    pub const fn search(find: for<'m> fn(&OpIndex<'m>) -> Vec<Op<'m>>) -> Self {
        Self::new(Candidates::Search(find))
    }

    /// Only the ops that pass the test.
    pub const fn that(self, test: fn(Op) -> bool) -> Self {
        Self { test, ..self }
    }

    /// No op at all, unless the job and the state of its lowering meet the condition.
    pub const fn only_if(self, condition: fn(&Lowering) -> bool) -> Self {
        Self { condition, ..self }
    }

    pub fn find<'m>(&self, lowering: &'m Lowering) -> Vec<Op<'m>> {
        self.find_in(&OpIndex::new(lowering))
    }

    /// In the order of the module, but for a search, which has its own.
    pub fn find_in<'m>(&self, index: &OpIndex<'m>) -> Vec<Op<'m>> {
        if !(self.condition)(index.lowering) {
            return Vec::new();
        }
        let mut found = match self.candidates {
            Candidates::Named(names) => index.named(|name| names.contains(&name)),
            Candidates::InDialect(dialects) => index
                .named(|name| name.split_once('.').is_some_and(|(dialect, _)| dialects.contains(&dialect))),
            Candidates::WithType(test) => index.with_type(test),
            Candidates::WithScalableDimensions(count) => {
                index.with_type(|ty| ty.lanes().iter().filter(|lanes| lanes.is_scalable).count() == count)
            }
            Candidates::Search(find) => find(index),
        };
        found.retain(|&op| (self.test)(op));
        found
    }

    pub fn first_in<'m>(&self, index: &OpIndex<'m>) -> Option<Op<'m>> {
        self.find_in(index).first().copied()
    }
}
