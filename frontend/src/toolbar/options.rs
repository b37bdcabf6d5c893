//! The Options menu.

use mlirplay_api::options::VECTOR_LENGTHS;
use mlirplay_api::request::RunRequest;
use yew::prelude::*;

use crate::source::pipeline;
use crate::state::{Action, Edit, Preferences, Theme, use_store};
use crate::widgets::{Check, Segmented};
use crate::words;

const REPEATS: [u32; 4] = [1, 10, 100, 1000];

/// The menu's label, which names the options that are not at their defaults.
pub fn summary(request: &RunRequest) -> String {
    std::iter::once("Options".to_owned()).chain(words::options(request)).collect::<Vec<_>>().join(" · ")
}

#[component]
pub fn Options() -> Html {
    let store = use_store();
    let (request, preferences) = (&store.request, store.preferences);
    let (edit, prefer) = (store.act(Action::Edit), store.act(Action::Prefer));
    let set_level = edit.reform(|level| Edit::OptLevel(level as u8));
    let own_pipeline = store.with(|store, own| match (own, store.shelved_pipeline.as_deref()) {
        (true, Some(shelved)) => store.dispatch(Action::Edit(Edit::Pipeline(Some(shelved.to_owned())))),
        (true, None) => pipeline::start_from(store, store.shown().variants.first().map(AsRef::as_ref)),
        (false, _) => store.dispatch(Action::Edit(Edit::Pipeline(None))),
    });
    let has_caller = request.caller.is_some();
    let checks = if has_caller {
        "Check the caller's declarations and accesses"
    } else {
        "Verify each run against an interpreter"
    };
    let themes =
        vec![(Theme::System, "System".into()), (Theme::Light, "Light".into()), (Theme::Dark, "Dark".into())];
    html! {
        <div class="options">
            { choice("Optimisation level", &[0, 1, 2, 3], request.options.opt_level.into(), set_level) }
            { choice("Scalable vectors, in bits", &VECTOR_LENGTHS, request.options.vlen, edit.reform(Edit::Vlen)) }
            if !has_caller {
                { choice("Calls to time", &REPEATS, request.options.repeat, edit.reform(Edit::Repeat)) }
            }
            <Check
                label="Checked"
                hint={checks}
                testid="checked"
                checked={request.options.checked}
                onchange={edit.reform(Edit::Checked)}
            />
            if request.options.checked && !has_caller {
                <Check
                    label="Thorough"
                    hint="Let the interpreter go on to the run limit"
                    checked={request.options.thorough}
                    onchange={edit.reform(Edit::Thorough)}
                />
            }
            <Check
                label="Bare pointers"
                hint="Pass memrefs without their descriptors"
                checked={request.options.bare_pointers}
                onchange={edit.reform(Edit::BarePointers)}
            />
            <Check
                label="Own pipeline"
                hint="Edit the passes, starting from the automatic ones"
                testid="own-pipeline"
                checked={request.options.pipeline.is_some()}
                onchange={own_pipeline}
            />
            <hr />
            <Check
                label="Run as you type"
                testid="run-as-you-type"
                checked={preferences.run_as_you_type}
                onchange={prefer.reform(move |run_as_you_type| Preferences { run_as_you_type, ..preferences })}
            />
            if !has_caller {
                <Check
                    label="Values in the editor"
                    testid="values-in-editor"
                    checked={preferences.values_in_editor}
                    onchange={prefer.reform(move |values_in_editor| Preferences { values_in_editor, ..preferences })}
                />
            }
            <div class="option">
                { "Theme" }
                <Segmented<Theme>
                    label="Theme"
                    options={themes}
                    selected={preferences.theme}
                    onselect={prefer.reform(move |theme| Preferences { theme, ..preferences })}
                />
            </div>
        </div>
    }
}

/// A snippet may hold a number that is not among `usual`.
fn choice(label: &'static str, usual: &[u32], selected: u32, onselect: Callback<u32>) -> Html {
    let numbers = usual.iter().copied().chain((!usual.contains(&selected)).then_some(selected));
    let options: Vec<_> = numbers.map(|number| (number, number.to_string().into())).collect();
    html!(<div class="option">{ label }<Segmented<u32> {label} {options} {selected} {onselect} /></div>)
}
