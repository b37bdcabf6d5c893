//! The parts of the page whose code is fetched when they are first shown, to keep the first load small.
//!
//! Nothing else may name these components, or the first load has them too. What must work without the server does not
//! belong here.

use yew::prelude::*;

use crate::caller::{CallerItems, CallerPane};
use crate::clues::Clues;
use crate::compare::CompareTab;
use crate::convention::ConventionTab;
use crate::effects::use_task;
use crate::lessons::Course;
use crate::lowering::Lowering;
use crate::output::Output;
use crate::results::Verdict;
use crate::source::Sections;
use crate::split::on_demand;
use crate::state::{Action, use_store};
use crate::toolbar::{Help, Options, SharePanel};
use crate::values::ValuesTab;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Caller,
    CallerItems,
    Convention,
    Lowering,
    Output,
    Values,
    Clues,
    Compare,
    Lessons,
    Sections,
    Share,
    Verdict,
    Help,
    Options,
}

on_demand! {
    fn caller() -> Html { html!(<CallerPane />) }
    fn caller_items() -> Html { html!(<CallerItems />) }
    fn convention() -> Html { html!(<ConventionTab />) }
    fn lowering() -> Html { html!(<Lowering />) }
    fn output() -> Html { html!(<Output />) }
    fn values() -> Html { html!(<ValuesTab />) }
    fn clues() -> Html { html!(<Clues />) }
    fn compare() -> Html { html!(<CompareTab />) }
    fn lessons() -> Html { html!(<Course />) }
    fn share() -> Html { html!(<SharePanel />) }
    fn verdict() -> Html { html!(<Verdict />) }
    fn help() -> Html { html!(<Help />) }
    fn options() -> Html { html!(<Options />) }
    fn sections() -> Html { html!(<Sections />) }
}

#[derive(PartialEq, Properties)]
pub struct LazyProps {
    pub part: Part,
}

#[component]
pub fn Lazy(&LazyProps { part }: &LazyProps) -> Html {
    let (loaded, attempt) = (use_state(|| None), use_state(|| 0u32));
    let set_loaded = loaded.setter();
    // What fetches the tab's views may not have loaded either, and showing the tab retries that.
    let retry = use_store().with({
        let attempt = attempt.clone();
        move |store, _| {
            attempt.set(*attempt + 1);
            store.dispatch(Action::ShowTab(store.tab));
        }
    });
    use_task((part, *attempt), async move {
        let content = match part {
            Part::Caller => caller().await,
            Part::CallerItems => caller_items().await,
            Part::Convention => convention().await,
            Part::Lowering => lowering().await,
            Part::Output => output().await,
            Part::Values => values().await,
            Part::Clues => clues().await,
            Part::Compare => compare().await,
            Part::Lessons => lessons().await,
            Part::Sections => sections().await,
            Part::Verdict => verdict().await,
            Part::Help => help().await,
            Part::Options => options().await,
            Part::Share => share().await,
        };
        set_loaded.set(Some((part, content)));
    });
    match loaded.as_ref().filter(|(loaded, _)| *loaded == part) {
        Some((_, Ok(content))) => content.clone(),
        Some((_, Err(_))) => html! {
            <p class="empty" role="alert" data-testid="not-loaded">
                { "This part of the page did not load. If the server was updated, reload the page. " }
                <button onclick={retry}>{ "Try again" }</button>
            </p>
        },
        None => html!(<p class="empty delayed" role="status">{ "Loading…" }</p>),
    }
}
