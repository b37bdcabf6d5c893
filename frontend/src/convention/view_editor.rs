//! Changes the offset, sizes and strides of a strided argument, and runs again.

use mlirplay_model::arguments;
use mlirplay_model::limits::Limits;
use mlirplay_model::types::{BufferKind, Type};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::Inspected;
use crate::state::{Action, Edit, Store, use_store};
use crate::widgets::prose;

#[derive(PartialEq, Properties)]
pub struct ViewEditorProps {
    pub run: Inspected,
    pub slot: usize,
}

/// Numbers that were typed and make no view, kept so that the next one typed can complete them.
#[derive(Clone)]
struct Refused {
    run: Inspected,
    fields: Vec<String>,
    reason: String,
}

#[component]
pub fn ViewEditor(&ViewEditorProps { ref run, slot }: &ViewEditorProps) -> Html {
    let (store, refused) = (use_store(), use_state(|| None));
    editor(&store, run, slot, &refused).unwrap_or_default()
}

fn editor(
    store: &Store,
    run: &Inspected,
    slot: usize,
    refused: &UseStateHandle<Option<Refused>>,
) -> Option<Html> {
    let (signature, text) = (&run.0.call.as_ref()?.signature, store.args().into_iter().nth(slot)?);
    let argument = signature
        .function
        .arguments
        .get(slot)
        .filter(|&ran| store.function().and_then(|now| now.arguments.get(slot)) == Some(ran))?;
    let Type::Buffer(ty) = &argument.ty else { return None };
    if ty.kind != BufferKind::Memref || (ty.layout.is_none() && ty.shape.is_some()) {
        return None;
    }
    // The text is ahead of the run while a change is on its way.
    let parsed = arguments::parse(argument, &text, signature.abi, &Limits::default()).ok()?;
    let storage = parsed.storage()?;
    let contents = &run.memory()?.buffers.iter().find(|buffer| buffer.slot == slot)?.contents;
    let base = view_base(&text)
        .map(str::to_owned)
        .or_else(|| (!contents.is_empty()).then(|| format!("[{}]", contents.join(", "))))?;
    let rank = storage.sizes.len();
    let numbers = [storage.offset]
        .into_iter()
        .chain(storage.sizes.iter().map(|&size| size as i64))
        .chain(storage.strides.iter().copied());
    let pending =
        refused.as_ref().filter(|refused| refused.run == *run && refused.fields.len() == 1 + 2 * rank);
    let fields = pending
        .map_or_else(|| numbers.map(|number| number.to_string()).collect(), |refused| refused.fields.clone());
    let is_fixed = |field: usize| match (&ty.layout, &ty.shape) {
        (Some(layout), _) if field == 0 => layout.offset.is_some(),
        (_, Some(shape)) if field <= rank => shape[field - 1].is_some(),
        (Some(layout), _) => layout.strides[field - 1 - rank].is_some(),
        _ => false,
    };

    let onchange = store.with({
        let (run, refused, argument, abi, fields) =
            (run.clone(), refused.clone(), argument.clone(), signature.abi, fields.clone());
        move |store, (field, typed): (usize, String)| {
            let mut fields = fields.clone();
            fields[field] = typed;
            let (sizes, strides) = (fields[1..=rank].join(", "), fields[rank + 1..].join(", "));
            let view = format!("view({base}, offset={}, sizes=[{sizes}], strides=[{strides}])", fields[0]);
            let error = arguments::check(&argument, &view, abi, &Limits::default()).err();
            if error.is_none() {
                store.dispatch(Action::EditAndRun(Edit::Argument(slot, view)));
            }
            refused.set(error.map(|error| Refused { run: run.clone(), fields, reason: error.cause }));
        }
    });
    let group = |name: &'static str, first: usize, count: usize| {
        let input = |field: usize| {
            let label = if field == 0 { name.to_owned() } else { format!("{name}[{}]", field - first) };
            let onchange = onchange.reform(move |event: Event| {
                (field, event.target_unchecked_into::<HtmlInputElement>().value())
            });
            html! {
                <input type="number" value={fields[field].clone()} aria-label={label} disabled={is_fixed(field)}
                    title={is_fixed(field).then_some("Fixed by the type")} {onchange} />
            }
        };
        html!(if count > 0 { <span><code>{name}</code>{for (first..first + count).map(input)}</span> })
    };
    Some(html! {
        <div class="view-editor" role="group" aria-label={format!("The view of {}", argument.name)}>
            {group("offset", 0, 1)}{group("sizes", 1, rank)}{group("strides", 1 + rank, rank)}
            if let Some(refused) = pending { <p class="complaint" role="alert">{prose(&refused.reason)}</p> }
        </div>
    })
}

/// The buffer in `view(buffer, offset=…)`, as it was typed.
fn view_base(text: &str) -> Option<&str> {
    let inner = text.trim().strip_prefix("view")?.trim_start().strip_prefix('(')?.strip_suffix(')')?;
    let end = ["offset", "sizes", "strides"].iter().filter_map(|keyword| inner.find(keyword)).min();
    Some(inner[..end.unwrap_or(inner.len())].trim_end().trim_end_matches(','))
}
