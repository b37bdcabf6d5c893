//! The Convention tab: how each value of the run crossed the call.

mod buffer;
mod bytes;
mod callers;
mod cells;
mod inspected;
mod levels;
mod marks;
mod outline;
mod own_caller;
mod ownership;
mod routes;
mod strip;
mod view_editor;

use mlirplay_targets::Target;
use yew::prelude::*;

use crate::state::{Action, Edit, Store, use_store};
use crate::target_view::use_target_view;
use crate::widgets::{Check, prose};
use buffer::BufferCard;
use callers::Callers;
use inspected::Inspected;
use marks::Marks;
use outline::{BUFFERS, BYTES, CALLERS, LEVELS, OWNERSHIP, ROUTES, Section};
use routes::Routes;

#[component]
pub fn ConventionTab() -> Html {
    let store = use_store();
    let selected = use_state(|| None);
    let view = use_target_view(&store, |run| run.status.is_some());
    let run = view.run.clone().map(Inspected);
    let has_caller = store.run.request.caller.is_some();
    // The run of a caller has no call of its own to name them.
    let slots: Vec<_> = match store.function().filter(|_| has_caller) {
        Some(function) => function.arguments.iter().chain(&function.results).collect(),
        None => run.iter().flat_map(Inspected::slots).collect(),
    };
    let marks = Marks {
        selected: selected.filter(|&slot| slot < slots.len()),
        onselect: Callback::from(move |slot| selected.set(slot)),
    };
    let error = run.as_ref().and_then(|run| run.0.error_of_views());
    let waiting =
        if store.is_busy() { Some("Running…") } else { store.views_to_fetch().map(|_| "Compiling…") };
    let sections = run.as_ref().and_then(|run| match has_caller {
        true => sections_of_caller(&store, run, &marks),
        false => sections(&store, run, &marks, view.choose_target.clone()),
    });
    html! {
        <div class={classes!("convention", marks.selected.map(|_| "focused"))} data-testid="convention">
            <div class="bar">
                {view.target_picker()}
                <div class="legend" role="group" aria-label="Mark a value everywhere">
                    {for slots.iter().enumerate().map(|(number, slot)| marks.button(number, &slot.name))}
                </div>
                <Check label="Bare pointers" checked={store.request.options.bare_pointers} testid="bare-pointers"
                    onchange={store.act(|bare| Action::ReplaceAndRun(Edit::BarePointers(bare)))} />
            </div>
            <div class="scroll">
                if let Some(error) = error {
                    <div class="callout bad" role="alert"><p class="message">{prose(&error.message)}</p></div>
                }
                if let Some(sections) = sections {
                    {sections}
                } else if let Some(failure) = &store.run.views_failure {
                    <p class="empty" role="alert">{failure}</p>
                } else if error.is_none() {
                    <p class="empty">{waiting.unwrap_or("Run a function to see how it is called.")}</p>
                }
            </div>
        </div>
    }
}

fn signatures(run: &Inspected, marks: &Marks) -> Option<Vec<Section>> {
    Some(vec![
        Section::new(&LEVELS, levels::list(&run.convention()?.levels, marks)),
        Section::new(&ROUTES, html!(<Routes run={run.clone()} marks={marks.clone()} />)),
    ])
}

fn sections_of_caller(store: &Store, run: &Inspected, marks: &Marks) -> Option<Html> {
    let own = [own_caller::declarations(store, run), own_caller::calls(store, run, marks)];
    let groups =
        [own.into_iter().flatten().collect(), signatures(run, marks).unwrap_or_default(), Vec::new()];
    groups.iter().any(|group| !group.is_empty()).then(|| outline::arrange(groups))
}

fn sections(store: &Store, run: &Inspected, marks: &Marks, choose_target: Callback<Target>) -> Option<Html> {
    let (compiled, memory) = (signatures(run, marks)?, run.memory());
    let slots: Vec<_> = run.slots().collect();
    let diagrams = memory.map(|memory| &memory.diagrams).filter(|diagrams| !diagrams.is_empty());
    let cards = buffer_slots(store, run);
    let card =
        |&slot: &usize| html!(<BufferCard key={slot} run={run.clone()} {slot} marks={marks.clone()} />);
    let observed = [
        diagrams.map(|diagrams| Section::new(&BYTES, bytes::diagrams(&slots, diagrams, marks))),
        (!cards.is_empty()).then(|| Section::new(&BUFFERS, cards.iter().map(card).collect())),
        memory.map(|memory| Section::new(&OWNERSHIP, ownership::list(run, memory, marks))),
    ];
    let callers =
        memory.map(|_| Section::new(&CALLERS, html!(<Callers run={run.clone()} {choose_target} />)));
    Some(outline::arrange([
        compiled,
        observed.into_iter().flatten().collect(),
        callers.into_iter().collect(),
    ]))
}

/// After a failed run, the arguments whose views can be edited, since a view may be what made it fail.
fn buffer_slots(store: &Store, run: &Inspected) -> Vec<usize> {
    match run.memory() {
        Some(memory) => memory.buffers.iter().map(|buffer| buffer.slot).collect(),
        None => {
            let arguments = store.function().into_iter().flat_map(|function| &function.arguments).enumerate();
            arguments.filter_map(|(slot, argument)| view_editor::strided(argument).map(|_| slot)).collect()
        }
    }
}
