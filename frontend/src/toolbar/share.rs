//! Shares the request, and offers its link, a forum post and an embed.

use gloo::utils::window;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Recording;
use web_sys::HtmlInputElement;
use yew::prelude::*;

use crate::api::{self, ApiError};
use crate::effects::use_task;
use crate::state::{Action, Fragment, Place, Run, Tab, use_store};
use crate::widgets::CopyButton;
use crate::{attached, markdown};

const FRAME: &str = r#"title="mlirplay" width="100%" height="480" loading="lazy" allow="clipboard-write""#;
const PROMISE: &str = "The link never changes. It holds the program, the call and the results, \
    and tells whoever opens it whether they still come out the same.";

const RAN_AGAIN: &str = "The link holds a run that the server made to record it, and that run differs from \
    the one on show. The post describes the one on show.";

struct Published {
    id: String,
    pinned: Option<String>,
    recording: Recording,
    /// The server's, today.
    toolchain: String,
}

async fn publish(request: &RunRequest, pinned: Option<&RunRequest>) -> Result<Published, ApiError> {
    if let Some(file) = [request].into_iter().chain(pinned).flat_map(attached::of).next() {
        let message =
            format!("A link cannot hold the file {}. Download the snippet, and pass both on.", file.name());
        return Err(ApiError { message, transient: false });
    }
    let id = api::share(request).await?.id;
    let pinned = match pinned {
        Some(pinned) => Some(api::share(pinned).await?.id),
        None => None,
    };
    let recording = api::shared(&id).await?.recorded;
    Ok(Published { id, pinned, recording, toolchain: api::info().await?.toolchain })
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
    // A pinned version may be private, so it is shared only from the tab that shows it.
    let pinned = store.pinned.clone().filter(|_| store.tab == Tab::Compare);
    use_task((store.request.clone(), pinned.clone(), *attempt), {
        let (store, published) = (store.clone(), published.setter());
        async move {
            // The post says what the sharer saw, so there has to be something to see.
            if !store.run_is_current() {
                store.dispatch(Action::Run);
            }
            published.set(None);
            published.set(Some(publish(&store.request, pinned.as_deref()).await));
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
        Some(Ok(Published { id, pinned, recording, toolchain })) => {
            let fragment = Fragment { pinned: pinned.clone(), ..store.fragment() };
            let origin = window().location().origin().unwrap_or_default();
            let address = |place: Place| format!("{origin}{}", place.address(&fragment));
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
                    <p class="faint">{ PROMISE }if pinned.is_some() { { " It holds the pinned version too." } }</p>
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
