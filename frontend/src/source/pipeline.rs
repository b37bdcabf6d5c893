//! The editor for the user's own pipeline.

use yew::prelude::*;

use super::editor::Editor;
use crate::state::{Action, Edit, Store, VariantRun, use_store};
use crate::widgets::{Check, Icon, IconButton};

/// Opens the editor on the passes that were planned for `run`, or on none and leaves the rest to the planner.
pub fn start_from(store: &Store, run: Option<&VariantRun>) {
    // The editor first takes the user's earlier pipeline, so that undo leads back to it.
    if let Some(shelved) = store.shelved_pipeline.as_deref() {
        store.dispatch(Action::Edit(Edit::Pipeline(Some(shelved.to_owned()))));
    }
    let planned = run.and_then(VariantRun::pipeline);
    store.dispatch(Action::Replace(Edit::PlannedPipeline(
        planned.map_or("builtin.module()".to_owned(), spaced),
    )));
    store.dispatch(Action::Edit(Edit::Finish(planned.is_none())));
}

/// With a space between passes, for the lines to wrap at. Commas inside options stay as they are.
fn spaced(pipeline: &str) -> String {
    let mut depth = 0;
    let mut text = String::new();
    for character in pipeline.chars() {
        depth += i32::from(character == '{') - i32::from(character == '}');
        if depth == 0 && text.ends_with(',') && !character.is_whitespace() {
            text.push(' ');
        }
        text.push(character);
    }
    text
}

#[component]
pub fn PipelineEditor() -> Html {
    let store = use_store();
    html! {
        <section class="own-pipeline" data-testid="pipeline">
            <div class="bar">
                <h2><b>{ "Pipeline" }</b></h2>
                <Check
                    label="Finish automatically"
                    testid="finish"
                    checked={store.request.options.finish}
                    onchange={store.act(|finish| Action::Edit(Edit::Finish(finish)))}
                />
                <IconButton
                    icon={Icon::Close}
                    label="Go back to the automatic pipeline"
                    onclick={store.act(|_| Action::ReplaceAndRun(Edit::Pipeline(None)))}
                />
            </div>
            <Editor
                language="pipeline"
                label="Pass pipeline"
                document={store.document.id.clone()}
                text={store.request.options.pipeline.clone().unwrap_or_default()}
                onchange={store.act(|text| Action::Edit(Edit::Pipeline(Some(text))))}
            />
        </section>
    }
}
