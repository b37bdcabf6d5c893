//! What the Lowering and Convention tabs share: each shows the run on one target, which the user picks.

use std::rc::Rc;

use mlirplay_targets::Target;
use yew::prelude::*;

use crate::state::{Action, Edit, Fragment, Store, VariantRun};
use crate::widgets::Segmented;

pub struct TargetView {
    target: Target,
    pub run: Option<Rc<VariantRun>>,
    /// Runs the program on that target too, if it has not been.
    pub choose_target: Callback<Target>,
}

/// Keeps the last run until the next `is_ready`, so that nothing flickers or loses the focus in between.
#[hook]
pub fn use_target_view(store: &Store, is_ready: fn(&VariantRun) -> bool) -> TargetView {
    let (shown, targets) = (use_mut_ref(|| None), &store.request.targets);
    let target = store.target.filter(|target| targets.contains(target)).unwrap_or(targets[0]);
    let current = store.run.on(target);
    if !store.run.is_running() || current.is_some_and(|run| is_ready(run)) {
        shown.replace(current.cloned());
    }
    let choose_target = store.with(|store, target| {
        store.dispatch(Action::Show(Fragment {
            target: Some(target),
            tab: store.tab,
            ..Fragment::default()
        }));
        if store.run.on(target).is_none() || !store.request.targets.contains(&target) {
            store.dispatch(Action::ReplaceAndRun(Edit::Target(target, true)));
        }
    });
    TargetView { target, run: shown.borrow().clone(), choose_target }
}

impl TargetView {
    pub fn target_picker(&self) -> Html {
        let options: Vec<_> = Target::ALL.map(|target| (target, target.label.into())).into();
        html!(<Segmented<Target> label="Target" {options} selected={self.target} onselect={&self.choose_target} />)
    }
}
