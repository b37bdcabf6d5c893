//! Whole programs that make this call, and the commands that build them.

use mlirplay_api::convention::{Caller, Language};
use mlirplay_api::event::EventBody;
use mlirplay_targets::Target;
use yew::prelude::*;

use super::inspected::Inspected;
use crate::bindings;
use crate::caller::adopt;
use crate::state::use_store;
use crate::widgets::{CopyButton, Icon, Listing, Segmented};

#[derive(PartialEq, Properties)]
pub struct CallersProps {
    pub run: Inspected,
    pub choose_target: Callback<Target>,
}

#[component]
pub fn Callers(CallersProps { run, choose_target }: &CallersProps) -> Html {
    let (language, chosen_file) = (use_state(|| 0), use_state(|| 0));
    let store = use_store();
    let views = run.0.views.iter();
    let callers: Vec<&Caller> = views
        .filter_map(|view| if let EventBody::Caller(caller) = &**view { Some(caller) } else { None })
        .collect();
    let selected = if *language < callers.len() { *language } else { 0 };
    let Some(caller) = callers.get(selected) else {
        if run.0.target.runs_linux() {
            return html!(<p class="aside">{"No caller was written for this call. A note under the source says why."}</p>);
        }
        return html! {
            <p class="aside">
                {format!("Callers are written for {}. ", Target::labels("and", |target| target.runs_linux()))}
                <button onclick={choose_target.reform(|_| Target::HOST)}>{"Show "}{Target::HOST.label}</button>
            </p>
        };
    };
    let label = |caller: &&Caller| match caller.language {
        Language::C => AttrValue::from("C"),
        Language::Rust => "Rust, melior".into(),
        Language::Python => "Python, NumPy".into(),
    };
    let files = caller.all_files();
    let shown = if *chosen_file < files.len() { *chosen_file } else { 0 };
    let file = &files[shown];
    let syntax = match file.name.rsplit('.').next() {
        _ if shown == 0 => caller.language.name(),
        Some("mlir") => "mlir",
        Some("ll") => "llvm",
        _ => "text",
    };
    let script = AttrValue::from(caller.script());
    let download = {
        let script = script.clone();
        move |_| bindings::download("caller.sh", script.as_bytes())
    };
    let edit = (caller.language == Language::C).then(|| {
        let (caller, target) = (Caller::clone(caller), run.0.target);
        store.with(move |store, _| adopt(store, &caller, target))
    });
    let choose_language = {
        let chosen_file = chosen_file.clone();
        move |selected| {
            language.set(selected);
            chosen_file.set(0);
        }
    };
    html! {
        <div class="callers">
            <div class="tools">
                <Segmented<usize> label="Language" options={callers.iter().map(label).enumerate().collect::<Vec<_>>()} {selected} onselect={choose_language} />
                if let Some(onclick) = edit {
                    <button class="quiet" data-testid="edit-caller" {onclick}>{Icon::Pencil.html()}{"Edit and run it here"}</button>
                }
                <CopyButton text={script} label="Copy as one shell script" />
                <button class="quiet" onclick={download}>{Icon::Download.html()}{"caller.sh"}</button>
            </div>
            <div class="file">
                <div class="tools">
                    <Segmented<usize> label="File" selected={shown} onselect={move |file| chosen_file.set(file)}
                        options={files.iter().map(|file| AttrValue::from(file.name.clone())).enumerate().collect::<Vec<_>>()} />
                    <CopyButton text={file.text.clone()} />
                </div>
                <Listing text={file.text.clone()} language={syntax} label="The caller's file" />
            </div>
            <pre class="commands" aria-label="The commands that build and run it">{caller.commands.join("\n")}</pre>
        </div>
    }
}
