//! Keeps the entry and its arguments in step with the source.

use std::rc::Rc;

use mlirplay_api::diagnostic::Severity;
use mlirplay_api::request::Inspection;
use mlirplay_values::arguments;
use mlirplay_values::layout::Abi;
use mlirplay_values::limits::Limits;
use mlirplay_values::signature::Function;
use mlirplay_values::types::Slot;

use super::fields::State;
use super::typed::TypedArguments;

impl State {
    /// The function that a run would call.
    pub fn function(&self) -> Option<&Function> {
        self.inspection.function(self.request.entry.as_deref())
    }

    fn function_named(&self, name: &str) -> Option<&Function> {
        self.inspection.function(Some(name))
    }

    /// One text for each argument of the function: as typed, or as the server would make it up.
    pub fn args(&self) -> Vec<String> {
        let Some(function) = self.function() else { return Vec::new() };
        let mut args = self.request.args.clone().unwrap_or_else(|| arguments::made_up(function));
        args.resize(function.arguments.len(), String::new());
        args
    }

    /// What the form checks arguments against.
    pub fn abi(&self) -> Abi {
        Abi::of(self.request.targets[0])
    }

    pub(super) fn follow(&mut self, mut inspection: Inspection) {
        let is_broken =
            inspection.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error);
        if is_broken && inspection.functions.is_empty() {
            inspection.functions.clone_from(&self.inspection.functions);
        }
        let before = self.function().cloned();
        self.remember_arguments();
        self.inspection = Rc::new(inspection);
        let is_gone = |section: u32| section as usize >= self.inspection.sections.len();
        if self.revision != self.opened_revision && self.request.options.section.is_some_and(is_gone) {
            Rc::make_mut(&mut self.request).options.section = None;
            self.revision += 1;
        }
        if self.revision == self.opened_revision || self.inspection.functions.is_empty() {
            return;
        }
        if self.function().is_none() {
            Rc::make_mut(&mut self.request).entry = None;
        }
        let Some(function) = self.function() else { return };
        if before.as_ref().is_some_and(|before| is_same_call(before, function)) {
            return;
        }
        let args = self
            .remembered_arguments(&function.name)
            .or_else(|| self.carried_over(before.as_ref(), function));
        if args != self.request.args {
            Rc::make_mut(&mut self.request).args = args;
        }
    }

    /// While a function is edited or renamed, each argument stays for as long as it fits.
    fn carried_over(&self, before: Option<&Function>, now: &Function) -> Option<Vec<String>> {
        let typed = self.request.args.as_ref()?;
        let is_renamed = |before: &Function| before.arguments == now.arguments;
        if before.is_some_and(|before| before.name != now.name && !is_renamed(before)) {
            return None;
        }
        let kept = |at: usize, slot: &Slot| {
            let same_name =
                before.and_then(|before| before.arguments.iter().position(|old| old.name == slot.name));
            let text = typed.get(same_name.unwrap_or(at))?;
            let fits = text.starts_with('@') && same_name.is_some()
                || arguments::check(slot, text, self.abi(), &Limits::default()).is_ok();
            fits.then(|| text.clone())
        };
        let made_up = arguments::made_up(now);
        let slots = now.arguments.iter().zip(&made_up).enumerate();
        let args =
            slots.map(|(at, (slot, made_up))| kept(at, slot).unwrap_or_else(|| made_up.clone())).collect();
        Some(args).filter(|args| *args != made_up)
    }

    pub(super) fn remember_arguments(&mut self) {
        let Some(function) = self.function() else { return };
        let mut typed = self.other_arguments();
        typed.extend(self.request.args.clone().map(|args| TypedArguments {
            function: function.name.clone(),
            types: function.arguments.iter().map(|slot| slot.text.clone()).collect(),
            args: Rc::new(args),
        }));
        self.typed = Rc::new(typed);
    }

    pub(super) fn remembered_arguments(&self, name: &str) -> Option<Vec<String>> {
        let function = self.function_named(name)?;
        self.typed.iter().find(|typed| typed.is_for(function)).map(|typed| typed.args.to_vec())
    }

    /// What was typed for signatures other than the one in the form.
    pub(super) fn other_arguments(&self) -> Vec<TypedArguments> {
        let Some(function) = self.function() else { return self.typed.to_vec() };
        // Renaming a function would otherwise leave a copy of its arguments for each letter typed.
        let is_left_over = |typed: &TypedArguments| {
            Some(&*typed.args) == self.request.args.as_ref() && self.function_named(&typed.function).is_none()
        };
        self.typed.iter().filter(|typed| !typed.is_for(function) && !is_left_over(typed)).cloned().collect()
    }
}

fn is_same_call(a: &Function, b: &Function) -> bool {
    a.name == b.name && a.arguments.iter().map(|slot| &slot.ty).eq(b.arguments.iter().map(|slot| &slot.ty))
}
