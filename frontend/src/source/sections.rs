//! The picker for a source with several sections, and the run of every stage of a compiler's log.

use std::cell::RefCell;
use std::rc::Rc;

use mlirplay_api::request::{RunRequest, Section};
use mlirplay_api::snippet::{Outcome, SectionRuns, SectionVerdict};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::api;
use crate::effects::use_task;
use crate::state::{Action, Edit, Store, use_store};
use crate::widgets::{Icon, prose};

/// What the run of every section has found so far, and why it broke off if it did.
type Progress = (Vec<SectionVerdict>, Option<String>);

#[component]
pub fn Sections() -> Html {
    let (store, select) = (use_store(), use_node_ref());
    let (asked, progress) = (use_state(|| None::<Rc<RunRequest>>), use_state(Progress::default));
    let sections = &store.inspection.sections;
    // Picking a section keeps the findings, and any other edit ends them.
    let without_section =
        |request: &RunRequest| request.clone().with_options(|options| options.section = None);
    let asked_now =
        (*asked).clone().filter(|asked| without_section(asked) == without_section(&store.request));
    let runs =
        asked_now.as_deref().zip(store.function()).map(|(request, it)| SectionRuns::new(request.clone(), it));
    use_task(asked_now.as_ref().map(Rc::as_ptr), run_all(runs, sections.len(), progress.setter()));
    let (verdicts, failure) = if asked_now.is_some() { (*progress).clone() } else { Progress::default() };

    let chosen = store.inspection.section.map(|number| number.to_string()).unwrap_or_default();
    // Once the user has picked, the browser ignores the options' `selected` attribute.
    use_effect({
        let (select, chosen) = (select.clone(), chosen.clone());
        move || select.cast::<HtmlSelectElement>().iter().for_each(|select| select.set_value(&chosen))
    });
    let onchange = store.with(|store, event: Event| {
        event
            .target_unchecked_into::<HtmlSelectElement>()
            .value()
            .parse()
            .into_iter()
            .for_each(|it| pick(store, it));
    });
    let option = |(number, section): (usize, &Section)| {
        let mark = match verdicts.get(number) {
            None | Some(SectionVerdict::First) => "",
            Some(SectionVerdict::Same) => " (same)",
            Some(SectionVerdict::Changed(_)) => " (changed)",
            Some(SectionVerdict::NotRun(_)) => " (does not run)",
        };
        html!(<option value={number.to_string()}>{ format!("{number}: {}{mark}", section.title) }</option>)
    };
    let is_running = asked_now.is_some() && verdicts.len() < sections.len() && failure.is_none();
    let toggle =
        store.with(move |store, _| asked.set((!is_running).then(|| Rc::new((*store.request).clone()))));
    html! {
        <>
            <div class="notice offer sections" data-testid="sections">
                <label for="section">{ "Section" }</label>
                <select id="section" ref={select} data-testid="section" {onchange}>
                    if chosen.is_empty() {
                        <option value="" disabled=true>{ "All as one" }</option>
                    }
                    { for sections.iter().enumerate().map(option) }
                </select>
                if sections.iter().any(|section| section.is_dump) {
                    <button data-testid="run-sections" disabled={store.function().is_none()} onclick={toggle}>
                        { if is_running { "Stop" } else { "Run every section" } }
                    </button>
                }
            </div>
            if asked_now.is_some() {
                { finding(&store, &verdicts, failure) }
            }
        </>
    }
}

fn pick(store: &Store, number: usize) {
    store.dispatch(Action::Edit(Edit::Section(number as u32)));
    store.dispatch(Action::Run);
}

async fn run_all(runs: Option<SectionRuns>, count: usize, show: UseStateSetter<Progress>) {
    let Some(mut runs) = runs else { return };
    let mut verdicts = Vec::new();
    for number in 0..count {
        show.set((verdicts.clone(), None));
        match run_one(&mut runs, number).await {
            Ok(verdict) => verdicts.push(verdict),
            Err(failure) => return show.set((verdicts, Some(failure))),
        }
    }
    show.set((verdicts, None));
}

async fn run_one(runs: &mut SectionRuns, number: usize) -> Result<SectionVerdict, String> {
    let inspection = api::inspect(&runs.inspection(number)).await.map_err(|error| error.message)?;
    let request = match runs.request(number, &inspection) {
        Ok(request) => request,
        Err(verdict) => return Ok(verdict),
    };
    let events = RefCell::new(Vec::new());
    api::run(&request, |more| events.borrow_mut().extend(more)).await.map_err(|error| error.message)?;
    Ok(runs.judge(Outcome::of(0, &events.take()).ok_or("The run broke off.")?))
}

fn finding(store: &Store, verdicts: &[SectionVerdict], failure: Option<String>) -> Html {
    let sections = &store.inspection.sections;
    let changed =
        verdicts.iter().zip(sections).enumerate().find_map(|(number, (verdict, section))| match verdict {
            SectionVerdict::Changed(difference) => Some((number, section, difference)),
            _ => None,
        });
    let (all, ran) =
        (sections.len(), verdicts.iter().filter(|it| !matches!(it, SectionVerdict::NotRun(_))).count());
    let (icon, words) = match (changed, failure) {
        (Some((number, section, difference)), _) => (
            Icon::Error,
            format!("The result first changes in section {number}, {}: {difference}", section.title),
        ),
        (None, Some(failure)) => (Icon::Error, failure),
        _ if verdicts.len() < all => {
            (Icon::Note, format!("Running section {} of {all}…", verdicts.len() + 1))
        }
        _ if ran < 2 => {
            (Icon::Note, format!("{ran} of the {all} sections ran, so there is nothing to compare."))
        }
        _ if ran < all => (
            Icon::Check,
            format!("The {ran} sections that run give the same result. The picker marks the others."),
        ),
        _ => (Icon::Check, format!("All {all} sections give the same result.")),
    };
    html! {
        <div class={classes!("notice", if changed.is_some() { "bad" } else { "offer" })} role="status" data-testid="sections-finding">
            { icon.html() }
            <span>{ prose(&words) }</span>
            if let Some((number, ..)) = changed {
                <button onclick={store.with(move |store, _| pick(store, number))}>{ "Go to it" }</button>
            }
        </div>
    }
}
