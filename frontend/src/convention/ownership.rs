//! Who owns each buffer after the call, and what leaked.

use mlirplay_api::convention::{Fate, Heap, Memory, Ownership};
use yew::prelude::*;

use super::inspected::Inspected;
use super::marks::Marks;
use crate::widgets::prose;
use crate::words;

pub fn list(run: &Inspected, memory: &Memory, marks: &Marks) -> Html {
    let buffer = |ownership: &Ownership| {
        let (verdict, tone) = match ownership.fate {
            Fate::Unchanged => ("unchanged", ""),
            Fate::Written => ("written to", "caution"),
            Fate::Freed => ("freed", "caution"),
            Fate::Fresh => ("fresh heap", "good"),
            Fate::Alias => ("alias", "caution"),
            Fate::Global => ("global", "caution"),
            Fate::DeadStack => ("dead stack", "bad"),
            Fate::Unknown => ("unknown", ""),
        };
        let slots = [ownership.slot];
        row(
            marks.class(&slots),
            marks.text(&slots, run.name(ownership.slot)),
            verdict,
            tone,
            &ownership.explanation,
        )
    };
    let (verdict, tone) = if memory.heap.leaked == 0 { ("no leak", "good") } else { ("leak", "bad") };
    html! {
        <ul class="owners">
            {for memory.ownership.iter().map(buffer)}
            {row(marks.class(&[]), "Heap".into(), verdict, tone, &leaks(&memory.heap))}
        </ul>
    }
}

fn row(class: Classes, name: Html, verdict: &'static str, tone: &'static str, explanation: &str) -> Html {
    html!(<li {class}><span>{name}</span><span class={classes!("badge", tone)}>{verdict}</span><p>{prose(explanation)}</p></li>)
}

fn leaks(heap: &Heap) -> String {
    let blocks = |count: u64| words::count(count as usize, "block");
    match (heap.allocations, heap.leaked) {
        (0, _) => "The call allocated nothing.".to_owned(),
        (made, 0) => format!("The call allocated {}, and freed or returned everything.", blocks(made)),
        (made, leaked) => {
            let sizes: Vec<_> = heap.leaks.iter().map(|leak| leak.size.to_string()).collect();
            let more = if leaked > sizes.len() as u64 { " + …" } else { "" };
            let sum = if leaked > 1 { format!("{}{more} = ", sizes.join(" + ")) } else { String::new() };
            format!(
                "The call allocated {}, and neither freed nor returned {leaked}: {sum}{}. \
                 The pass `buffer-deallocation-pipeline` frees temporary buffers.",
                blocks(made),
                words::count(heap.leaked_bytes as usize, "byte")
            )
        }
    }
}
