//! Shares the request, and offers its link, a forum post and an embed.

use gloo::utils::window;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Recording;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::api::{self, ApiError};
use crate::effects::use_task;
use crate::state::{Action, Place, Run, use_store};
use crate::widgets::CopyButton;
use crate::{attached, markdown};

const FRAME: &str = r#"title="mlirplay" width="100%" height="480" loading="lazy" allow="clipboard-write""#;
const PROMISE: &str = "The link never changes. It holds the program, the call and the results, \
    and tells whoever opens it whether they still come out the same.";

const RAN_AGAIN: &str = "The link holds a run that the server made to record it, and that run differs from \
    the one on show. The post describes the one on show.";

/// The link's id, what was recorded with it, and the server's toolchain today.
async fn publish(request: &RunRequest) -> Result<(String, Recording, String), ApiError> {
    if let Some(file) = attached::of(request).first() {
        let message =
            format!("A link cannot hold the file {}. Download the snippet, and pass both on.", file.name());
        return Err(ApiError { message, transient: false });
    }
    let id = api::share(request).await?.id;
    let recording = api::shared(&id).await?.recorded;
    Ok((id, recording, api::info().await?.toolchain))
}

fn differs(recording: &Recording, run: &Run) -> bool {
    run.outcomes()
        .iter()
        .filter_map(|shown| recording.reproduction(shown))
        .any(|it| !it.differences.is_empty())
}

#[component]
pub fn SharePanel() -> Html {
    let store = use_store();
    let (published, attempt) = (use_state(|| None), use_state(|| 0));
    use_task((store.request.clone(), *attempt), {
        let (store, published) = (store.clone(), published.setter());
        async move {
            // The post says what the sharer saw, so there has to be something to see.
            if !store.run_is_current() {
                store.dispatch(Action::Run);
            }
            published.set(None);
            published.set(Some(publish(&store.request).await));
        }
    });
    let content = match &*published {
        None => {
            html!(<p class="faint" role="status">{ "Running it, to record its results with the link…" }</p>)
        }
        Some(Err(error)) => html! {
            <>
                <p class="complaint" role="alert" data-testid="share-error">
                    { "Not shared. " }
                    { &error.message }
                </p>
                <button onclick={move |_| attempt.set(*attempt + 1)}>{ "Try again" }</button>
            </>
        },
        Some(Ok((id, recording, toolchain))) => {
            let origin = window().location().origin().unwrap_or_default();
            let address = |place: Place| format!("{origin}{}", place.address(&store.fragment()));
            let link = address(Place::Link(id.clone()));
            let embed = format!(r#"<iframe src="{}" {FRAME}></iframe>"#, address(Place::Embed(id.clone())));
            let onfocus = |event: FocusEvent| event.target_unchecked_into::<HtmlInputElement>().select();
            html! {
                <>
                    <div>
                        <input
                            readonly=true
                            value={link.clone()}
                            aria-label="Link"
                            data-testid="share-link"
                            {onfocus}
                        />
                        <CopyButton class="primary" label="Copy link" text={link.clone()} />
                    </div>
                    <p class="faint">{ PROMISE }</p>
                    if !store.is_busy() && differs(recording, &store.run) {
                        <p class="complaint" role="status" data-testid="share-differs">{ RAN_AGAIN }</p>
                    }
                    <div>
                        if store.is_busy() {
                            <button disabled=true>{ "Waiting for the run…" }</button>
                        } else {
                            <CopyButton
                                class=""
                                label="Copy as Markdown"
                                text={markdown::post(&store.run, store.function(), &link, toolchain)}
                            />
                        }
                        <CopyButton class="" label="Copy embed" text={embed} />
                    </div>
                </>
            }
        }
    };
    html!(<div class="share">{ content }</div>)
}
