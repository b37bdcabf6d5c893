//! Gives each argument and result a colour, and marks the selected one wherever it appears.

use yew::prelude::*;

/// Longer text may wrap, so that it fits a phone.
const UNBROKEN: usize = 36;
const COLOURS: [&str; 6] = ["hue-0", "hue-1", "hue-2", "hue-3", "hue-4", "hue-5"];

#[derive(Clone, PartialEq)]
pub struct Marks {
    pub selected: Option<usize>,
    pub onselect: Callback<Option<usize>>,
}

impl Marks {
    /// For something that stands for these slots. What several share has no colour until one is selected.
    pub fn class(&self, slots: &[usize]) -> Classes {
        let marked = self.selected.filter(|selected| slots.contains(selected));
        let only = if let [only] = slots { Some(*only) } else { marked };
        classes!("slot", only.map(|slot| COLOURS[slot % COLOURS.len()]), marked.map(|_| "marked"))
    }

    /// Selects each of the slots in turn, and then none.
    pub fn onclick(&self, slots: &[usize]) -> Callback<MouseEvent> {
        let at = slots.iter().position(|&slot| Some(slot) == self.selected);
        let next = slots.get(at.map_or(0, |at| at + 1)).copied();
        self.onselect.reform(move |_| next)
    }

    pub fn text(&self, slots: &[usize], text: &str) -> Html {
        let unbroken = (text.len() <= UNBROKEN).then_some("unbroken");
        html!(<span class={classes!("chip", unbroken, self.class(slots))} onclick={self.onclick(slots)}>{text}</span>)
    }

    pub fn button(&self, slot: usize, name: &str) -> Html {
        let pressed = (self.selected == Some(slot)).to_string();
        html!(<button class={classes!("chip", self.class(&[slot]))} aria-pressed={pressed} onclick={self.onclick(&[slot])}>{name}</button>)
    }
}
