//! A buffer as a strip of memory, with `allocated`, `aligned` and `offset` pointing into it.

use mlirplay_api::convention::{BufferMap, Region};
use mlirplay_values::value::Elements;
use yew::prelude::*;

use super::cells;
use crate::words;

/// A longer buffer shows only the cells near its ends, its offset and the selection.
const DRAWN_WHOLE: i64 = 36;

pub struct Strip<'a> {
    pub buffer: &'a BufferMap,
    pub block: Option<Region>,
    /// The numbers of each cell of the view, one cell after the other.
    pub elements: &'a Elements,
    /// The same for the whole buffer, where it is known.
    pub contents: &'a [String],
    pub lanes: usize,
    pub selected: i64,
    pub onselect: &'a Callback<i64>,
}

impl Strip<'_> {
    pub fn html(&self) -> Html {
        let buffer = self.buffer;
        let (lowest, highest) = cells::reach(buffer);
        let (first, last) = (lowest.min(0), highest.max((self.contents.len() / self.lanes) as i64 - 1));
        let start = self.block.map_or(buffer.aligned, |block| block.start);
        let mut items = Vec::new();
        let gap = buffer.aligned.saturating_sub(start);
        if let Some(elsewhere) =
            buffer.allocated.filter(|&allocated| allocated != start && allocated != buffer.aligned)
        {
            items.push(html! {
                <li class="skipped elsewhere">
                    <span class="flags">{flag("allocated", true)}</span>
                    <div class="box">{format!("{elsewhere:#x}")}</div>
                </li>
            });
        }
        if gap > 0 && first == 0 {
            items.push(unused("gap", gap, flag("allocated", buffer.allocated == Some(start))));
        }
        let mut next = first;
        for position in self.positions(first, last) {
            if position > next {
                items
                    .push(html!(<li class="skipped"><span class="flags" /><div class="box">{"⋯"}</div></li>));
            }
            items.push(self.cell(position));
            next = position.saturating_add(1);
        }
        let end = self.block.map_or(0, |block| block.start.saturating_add(block.size));
        let rest =
            end.saturating_sub(buffer.aligned.wrapping_add((next as u64).wrapping_mul(buffer.element_bytes)));
        if rest > 0 || last < first {
            items.push(unused("rest", rest, if last < first { self.flags(0) } else { html!() }));
        }
        html!(<ol class="memory-row strip">{for items}</ol>)
    }

    fn positions(&self, first: i64, last: i64) -> Vec<i64> {
        let selected = cells::position(self.buffer, self.selected);
        let is_long = last.saturating_sub(first) >= DRAWN_WHOLE;
        let around = [
            (first, if is_long { 2 } else { DRAWN_WHOLE }),
            (0, 0),
            (self.buffer.offset, 1),
            (selected, 2),
            (last, 1),
        ];
        let mut positions = Vec::new();
        for (centre, radius) in around {
            for position in centre.saturating_sub(radius).max(first)..=centre.saturating_add(radius).min(last)
            {
                if let Err(at) = positions.binary_search(&position) {
                    positions.insert(at, position);
                }
            }
        }
        positions
    }

    fn flags(&self, position: i64) -> Html {
        let buffer = self.buffer;
        let is_bare = buffer.allocated.is_none();
        html! {
            <>
                {flag("allocated", position == 0 && buffer.allocated == Some(buffer.aligned))}
                {flag(if is_bare { "pointer" } else { "aligned" }, position == 0)}
                {flag("offset", position == buffer.offset && !is_bare)}
            </>
        }
    }

    fn cell(&self, position: i64) -> Html {
        let selected =
            cells::position(self.buffer, self.selected) == position && cells::count(self.buffer) > 0;
        let cell = if selected { Some(self.selected) } else { cells::at(self.buffer, position) };
        let at = usize::try_from(cell.unwrap_or(position)).ok().and_then(|at| at.checked_mul(self.lanes));
        let first = at.and_then(|at| {
            if cell.is_some() { self.elements.get(at) } else { self.contents.get(at).map(Into::into) }
        });
        let text = first.map_or_else(
            || "·".to_owned(),
            |first| format!("{first}{}", if self.lanes > 1 { ", …" } else { "" }),
        );
        let onclick = cell.map(|cell| self.onselect.reform(move |_| cell));
        html! {
            <li class={classes!(cell.is_none().then_some("outside"), selected.then_some("chosen"))} title={text.clone()} {onclick}>
                <span class="flags">{self.flags(position)}</span>
                <div class="box">{text}</div>
                <span class="at">{position}</span>
            </li>
        }
    }
}

fn flag(name: &'static str, shown: bool) -> Html {
    html!(if shown { <b class={name}>{name}</b> })
}

fn unused(name: &'static str, bytes: u64, flags: Html) -> Html {
    html! {
        <li class="padding">
            <span class="flags">{flags}</span>
            <div class="box">{words::count(bytes as usize, "byte")}</div>
            <span class="at">{name}</span>
        </li>
    }
}
