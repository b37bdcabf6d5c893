//! A diff of two runs' code: the source, any stage, LLVM IR or the assembly.

use std::rc::Rc;

use mlirplay_api::comparison::CompareRequest;
use mlirplay_api::event::EventBody;
use mlirplay_api::request::{RunRequest, ViewsRequest};
use web_sys::HtmlSelectElement;
use yew::prelude::*;

use crate::api::{self, ApiError};
use crate::effects::use_task;
use crate::lowering::{CodeView, steps};
use crate::state::Tab;
use crate::widgets::Listing;

const OPENING_STEP: &str = "assembly";

#[derive(PartialEq, Properties)]
pub struct CodeDiffProps {
    pub pair: Rc<CompareRequest>,
}

async fn views(request: &RunRequest) -> Result<Vec<Rc<EventBody>>, ApiError> {
    let request = RunRequest { views: Tab::Lowering.views().to_vec(), ..request.clone() };
    let events = api::views(&ViewsRequest { request, memory: Vec::new() }).await?;
    Ok(events.into_iter().map(|event| Rc::new(event.body)).collect())
}

#[component]
pub fn CodeDiff(CodeDiffProps { pair }: &CodeDiffProps) -> Html {
    let reply = use_state(|| None);
    let chosen = use_state(|| [OPENING_STEP; 2].map(str::to_owned));
    use_task(pair.clone(), {
        let (pair, reply) = (pair.clone(), reply.setter());
        async move {
            reply.set(None);
            reply
                .set(Some(async { Ok::<_, ApiError>([views(&pair.a).await?, views(&pair.b).await?]) }.await));
        }
    });
    let sides = match &*reply {
        None => return html!(<p class="empty" role="status">{ "Lowering both…" }</p>),
        Some(Err(error)) => return html!(<p class="empty" role="alert">{ &error.message }</p>),
        Some(Ok([a, b])) => [(&pair.a, a), (&pair.b, b)].map(|(request, views)| {
            [CodeView::of_source(&request.source)].into_iter().chain(steps(views)).collect::<Vec<_>>()
        }),
    };
    let [pinned, now] = [0, 1].map(|side| {
        sides[side]
            .iter()
            .find(|step| step.id == chosen[side])
            .or(sides[side].last())
            .expect("each has its source")
    });
    let picker = |side: usize, label: &'static str, selected: &CodeView| {
        let (chosen, pinned_ids) =
            (chosen.clone(), Vec::from_iter(sides[0].iter().map(|step| step.id.clone())));
        let onchange = move |event: Event| {
            let (id, mut both) =
                (event.target_unchecked_into::<HtmlSelectElement>().value(), (*chosen).clone());
            // The pinned side follows, if it has such a step.
            if pinned_ids.contains(&id) {
                both[0].clone_from(&id);
            }
            both[side] = id;
            chosen.set(both);
        };
        let option = |step: &CodeView| {
            let name = if step.stage.is_some() { &step.id } else { step.title };
            html!(<option key={step.id.clone()} value={step.id.clone()} selected={step.id == selected.id}>{ name }</option>)
        };
        html!(<label>{ label }<select data-testid={format!("diff-{}", label.to_lowercase())} {onchange}>{ for sides[side].iter().map(option) }</select></label>)
    };
    html! {
        <>
            <div class="bar diffed">
                { picker(1, "Now", now) }
                { picker(0, "Pinned", pinned) }
                if pinned.text == now.text { <span class="badge">{ "the same" }</span> }
            </div>
            <Listing
                text={now.text.to_owned()}
                original={(pinned.text != now.text).then(|| AttrValue::from(pinned.text.to_owned()))}
                language={now.language}
                label="This run's code, against the pinned one's"
            />
        </>
    }
}
