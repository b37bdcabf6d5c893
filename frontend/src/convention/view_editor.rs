//! Changes the offset, sizes and strides of a strided argument, and runs again.

use mlirplay_values::arguments;
use mlirplay_values::limits::Limits;
use mlirplay_values::types::{Buffer, BufferKind, Slot, Type};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::inspected::Inspected;
use crate::state::{Action, Edit, Store, use_store};
use crate::widgets::prose;

#[derive(PartialEq, Properties)]
pub struct ViewEditorProps {
    pub run: Inspected,
    pub slot: usize,
}

/// The fields as typed: half a number, or numbers that make no view until the next one completes them.
#[derive(Clone)]
struct Typed {
    /// The argument that they were typed over. They are dropped when it changes.
    argument: String,
    fields: Vec<String>,
    refusal: Option<String>,
}

/// The type of an argument that can be passed as a view.
pub fn strided(argument: &Slot) -> Option<&Buffer> {
    let Type::Buffer(ty) = &argument.ty else { return None };
    (ty.kind == BufferKind::Memref && (ty.layout.is_some() || ty.shape.is_none())).then_some(ty)
}

#[component]
pub fn ViewEditor(&ViewEditorProps { ref run, slot }: &ViewEditorProps) -> Html {
    let (store, typed) = (use_store(), use_state(|| None));
    editor(&store, run, slot, &typed).unwrap_or_default()
}

/// It edits the argument's text and not the run, so it stays when a view makes the run fail.
fn editor(
    store: &Store,
    run: &Inspected,
    slot: usize,
    typed: &UseStateHandle<Option<Typed>>,
) -> Option<Html> {
    let (argument, text) = (store.function()?.arguments.get(slot)?, store.args().into_iter().nth(slot)?);
    let (ty, abi) = (strided(argument)?, run.0.call.as_ref().map_or(store.abi(), |call| call.signature.abi));
    let parsed = arguments::parse(argument, &text, abi, &Limits::default()).ok()?;
    let storage = parsed.storage()?;
    let base = view_base(&text).map(str::to_owned).or_else(|| {
        let contents = &run.memory()?.buffers.iter().find(|buffer| buffer.slot == slot)?.contents;
        let was_run = store.run.request.args == store.request.args;
        (was_run && !contents.is_empty()).then(|| format!("[{}]", contents.join(", ")))
    })?;
    let rank = storage.sizes.len();
    let numbers = [storage.offset]
        .into_iter()
        .chain(storage.sizes.iter().map(|&size| size as i64))
        .chain(storage.strides.iter().copied());
    let shown =
        (**typed).clone().filter(|typed| typed.argument == text && typed.fields.len() == 1 + 2 * rank);
    let shown = shown.unwrap_or_else(|| Typed {
        argument: text,
        fields: numbers.map(|number| number.to_string()).collect(),
        refusal: None,
    });
    let is_fixed = |field: usize| match (&ty.layout, &ty.shape) {
        (Some(layout), _) if field == 0 => layout.offset.is_some(),
        (_, Some(shape)) if field <= rank => shape[field - 1].is_some(),
        (Some(layout), _) => layout.strides[field - 1 - rank].is_some(),
        _ => false,
    };

    // Every key is noted, since the next render sets the fields. Only a finished number is run.
    let onedit = store.with({
        let (shown, typed, argument) = (shown.clone(), typed.setter(), argument.clone());
        move |store, (field, event): (usize, Event)| {
            let mut shown = shown.clone();
            shown.fields[field] = event.target_unchecked_into::<HtmlInputElement>().value();
            if event.type_() == "change" {
                let fields = &shown.fields;
                let (sizes, strides) = (fields[1..=rank].join(", "), fields[rank + 1..].join(", "));
                let view =
                    format!("view({base}, offset={}, sizes=[{sizes}], strides=[{strides}])", fields[0]);
                shown.refusal = match fields.iter().all(|field| field.parse::<i64>().is_ok()) {
                    true => {
                        arguments::check(&argument, &view, abi, &Limits::default()).err().map(|it| it.cause)
                    }
                    false => Some("Each field takes a whole number.".to_owned()),
                };
                if shown.refusal.is_none() {
                    store.dispatch(Action::ReplaceAndRun(Edit::Argument(slot, view)));
                    return typed.set(None);
                }
            }
            typed.set(Some(shown));
        }
    });
    let group = |name: &'static str, first: usize, count: usize| {
        let input = |field: usize| {
            let label = if field == 0 { name.to_owned() } else { format!("{name}[{}]", field - first) };
            let onchange = onedit.reform(move |event| (field, event));
            let oninput = onchange.reform(InputEvent::into);
            let value = shown.fields[field].clone();
            html! {
                <input type="number" {value} aria-label={label} disabled={is_fixed(field)}
                    title={is_fixed(field).then_some("Fixed by the type")} {oninput} {onchange} />
            }
        };
        html!(if count > 0 { <span><code>{name}</code>{for (first..first + count).map(input)}</span> })
    };
    Some(html! {
        <div class="view-editor" role="group" aria-label={format!("The view of {}", argument.name)}>
            {group("offset", 0, 1)}{group("sizes", 1, rank)}{group("strides", 1 + rank, rank)}
            if let Some(refusal) = &shown.refusal { <p class="complaint" role="alert">{prose(refusal)}</p> }
        </div>
    })
}

/// The buffer in `view(buffer, offset=…)`, as it was typed.
fn view_base(text: &str) -> Option<&str> {
    let inner = text.trim().strip_prefix("view")?.trim_start().strip_prefix('(')?.strip_suffix(')')?;
    let end = ["offset", "sizes", "strides"].iter().filter_map(|keyword| inner.find(keyword)).min();
    Some(inner[..end.unwrap_or(inner.len())].trim_end().trim_end_matches(','))
}
