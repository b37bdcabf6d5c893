//! The controls of the automatic schedule.

use mlirplay_api::event::CONTRACTION_SCHEDULE;
use yew::prelude::*;

use crate::state::{Action, Edit, Store};
use crate::widgets::Segmented;

/// Adds the schedule to the source, unless that has changed since, and so may need another.
pub fn edit_button(store: &Store, schedule: &str) -> Html {
    let (source, schedule) = (&store.request.source, schedule.to_owned());
    let is_current = *source == store.run.request.source && !source.contains(CONTRACTION_SCHEDULE);
    let onclick = store.with(move |store, _| {
        let source = format!("{}\n\n{schedule}", store.request.source.trim_end());
        store.dispatch(Action::ReplaceAndRun(Edit::Source(source)));
    });
    html! {
        <button
            class="quiet"
            data-testid="edit-schedule"
            title="Add the automatic schedule to the source, to change its tile sizes"
            disabled={!is_current}
            {onclick}
        >
            { "Edit schedule" }
        </button>
    }
}

/// Chooses between the schedule and the code that it makes.
pub fn switch(shows_schedule: &UseStateHandle<bool>) -> Html {
    let (options, setter) =
        (vec![(true, "Schedule".into()), (false, "Code".into())], shows_schedule.setter());
    html!(<Segmented<bool> label="Show" {options} selected={**shows_schedule} onselect={move |it| setter.set(it)} />)
}
