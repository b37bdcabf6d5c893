//! One buffer: its memory, its table, and the arithmetic that leads from one to the other.

use mlirplay_api::convention::{BufferMap, Fate};
use yew::prelude::*;

use super::cells;
use super::inspected::Inspected;
use super::marks::Marks;
use super::strip::Strip;
use super::view_editor::ViewEditor;
use crate::state::use_store;
use crate::table::ValueTable;
use crate::widgets::prose;
use crate::words;

#[derive(PartialEq, Properties)]
pub struct BufferCardProps {
    pub run: Inspected,
    pub slot: usize,
    pub marks: Marks,
}

#[component]
pub fn BufferCard(&BufferCardProps { ref run, slot, ref marks }: &BufferCardProps) -> Html {
    let (store, chosen) = (use_store(), use_state_eq(|| None));
    // A run that was refused before the call has no slots of its own.
    let ty = run.slots().nth(slot).or_else(|| store.function()?.arguments.get(slot));
    let buffer = run.memory().and_then(|memory| memory.buffers.iter().find(|buffer| buffer.slot == slot));
    html! {
        <figure class={classes!("buffer", marks.class(&[slot]))} data-testid={format!("buffer-{slot}")}>
            <figcaption>
                if let Some(ty) = ty { {marks.text(&[slot], &ty.name)}<code class="type">{&ty.text}</code> }
                if let Some(buffer) = buffer {
                    <span class="faint">{words::count(buffer.element_bytes as usize, "byte")}{" an element"}</span>
                }
            </figcaption>
            <ViewEditor run={run.clone()} {slot} />
            if let Some(contents) = contents(run, slot, &chosen) {
                {contents}
            } else if let Some(error) = run.0.error() {
                <p class="complaint">{prose(&error.message)}</p>
            }
        </figure>
    }
}

/// `chosen` is a position in the value's elements.
fn contents(run: &Inspected, slot: usize, chosen: &UseStateHandle<Option<usize>>) -> Option<Html> {
    let memory = run.memory()?;
    let buffer_of = |slot| memory.buffers.iter().find(|buffer| buffer.slot == slot);
    let ownership_of = |slot| memory.ownership.iter().find(|ownership| ownership.slot == slot);
    let (buffer, ownership) = (buffer_of(slot)?, ownership_of(slot)?);
    let value = run.value(slot)?;
    let lanes = value.shape.get(buffer.sizes.len()..)?.iter().product::<u64>().max(1) as usize;
    // A view of an argument shows what it skips, if that is still what was passed.
    let is_same =
        |owner: &&BufferMap| (owner.aligned, owner.element_bytes) == (buffer.aligned, buffer.element_bytes);
    let owner = ownership
        .alias_of
        .filter(|&owner| ownership_of(owner).is_some_and(|owner| owner.fate == Fate::Unchanged));
    let contents = &owner.and_then(buffer_of).filter(is_same).unwrap_or(buffer).contents;

    // The second cell of each dimension puts every stride to work.
    let telling = cells::number(buffer, buffer.sizes.iter().map(|&size| i64::from(size > 1)));
    let telling = usize::try_from(telling).ok().and_then(|cell| cell.checked_mul(lanes));
    let exists = |&position: &usize| position < value.elements.len();
    let position = chosen.filter(exists).or(telling.filter(exists)).unwrap_or(0);
    let selected = (position / lanes) as i64;
    let chosen = chosen.clone();
    let onselect = Callback::from(move |position| chosen.set(Some(position)));
    let onselect_cell = onselect.reform(move |cell: i64| (cell as usize).saturating_mul(lanes));
    let strip = Strip {
        buffer,
        block: ownership.block,
        elements: &value.elements,
        contents,
        lanes,
        selected,
        onselect: &onselect_cell,
    };
    let name = run.name(slot);
    Some(html! {
        <>
            {strip.html()}
            if cells::count(buffer) > 0 {
                <div class="table-and-address">
                    <ValueTable value={value.clone()} label={name.to_owned()} selected={Some(position)} {onselect} />
                    {arithmetic(name, buffer, selected)}
                </div>
            }
        </>
    })
}

fn arithmetic(name: &str, buffer: &BufferMap, cell: i64) -> Html {
    let (index, position) = (cells::index(buffer, cell), cells::position(buffer, cell));
    let (mut named, mut numbers) = (String::new(), String::new());
    for (axis, (at, stride)) in index.iter().zip(&buffer.strides).enumerate() {
        named += &format!(" + {at}×strides[{axis}]");
        numbers += &format!(" + {at}×{stride}");
    }
    let (size, aligned) = (buffer.element_bytes, buffer.aligned);
    let address = aligned.wrapping_add((position as u64).wrapping_mul(size));
    let base = if buffer.allocated.is_some() { "aligned" } else { "pointer" };
    html! {
        <div class="address" aria-live="polite">
            <p>{"Address of "}<code>{format!("{}{index:?}", name.replace(' ', ""))}</code></p>
            <pre>{"= "}<b class="aligned">{base}</b>{" + ("}<b class="offset">{"offset"}</b>{format!("{named}) × {size}")}</pre>
            <pre>{"= "}<b class="aligned">{format!("{aligned:#x}")}</b>{" + ("}<b class="offset">{buffer.offset}</b>{format!("{numbers}) × {size}")}</pre>
            <pre>{"= "}<mark>{format!("{address:#x}")}</mark><span class="faint">{format!(" (position {position})")}</span></pre>
        </div>
    }
}
