//! One variant's run, as the sections of the tab read it.

use std::rc::Rc;

use mlirplay_api::caller::{CallerCall, CallerDeclaration};
use mlirplay_api::convention::{Convention, Memory};
use mlirplay_api::event::EventBody;
use mlirplay_values::types::Slot;
use mlirplay_values::value::Value;

use crate::state::VariantRun;

#[derive(Clone)]
pub struct Inspected(pub Rc<VariantRun>);

impl PartialEq for Inspected {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Inspected {
    pub(super) fn convention(&self) -> Option<&Convention> {
        self.0
            .views
            .iter()
            .find_map(|view| if let EventBody::Convention(found) = &**view { Some(found) } else { None })
    }

    pub(super) fn memory(&self) -> Option<&Memory> {
        self.0.memory()
    }

    pub(super) fn declarations(&self) -> &[CallerDeclaration] {
        let found = self.0.views.iter().find_map(|view| match &**view {
            EventBody::Declarations { declarations } => Some(declarations.as_slice()),
            _ => None,
        });
        found.unwrap_or_default()
    }

    pub(super) fn calls(&self) -> &[CallerCall] {
        let found = self.0.views.iter().find_map(|view| match &**view {
            EventBody::Calls { calls } => Some(calls.as_slice()),
            _ => None,
        });
        found.unwrap_or_default()
    }

    /// The arguments and then the results.
    pub(super) fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.0
            .call
            .iter()
            .flat_map(|call| call.signature.function.arguments.iter().chain(&call.signature.function.results))
    }

    /// As it crossed the call.
    pub(super) fn value(&self, slot: usize) -> Option<Rc<Value>> {
        let piece = self.memory().and_then(|memory| memory.pieces.get(slot));
        piece
            .cloned()
            .map(Rc::new)
            .or_else(|| self.0.arguments.iter().chain(&self.0.results).nth(slot).cloned())
    }

    pub(super) fn name(&self, slot: usize) -> &str {
        self.slots().nth(slot).map_or("", |slot| &slot.name)
    }
}
