//! The ways to go from one step to another.

use mlirplay_values::trace::{Pause, ValueTrace};
use yew::prelude::*;

use crate::state::State;

#[derive(Clone, Copy)]
pub enum Move {
    First,
    Back,
    Forward,
    End,
    /// To just before the innermost loop or call, and to just after it.
    BackOut,
    ForwardOut,
    /// To the step on the selected line that comes before, and after.
    EarlierVisit,
    LaterVisit,
}

/// The step that was last asked for. Its values may still be on their way, as when a key is held down.
pub fn step(state: &State, trace: &ValueTrace) -> u64 {
    match state.pause {
        Some(Pause::Step(step)) => step.min(trace.steps),
        _ => trace.position.as_ref().map_or(trace.steps, |position| position.step),
    }
}

impl Move {
    pub fn of_key(event: &KeyboardEvent) -> Option<Self> {
        let has_modifier = event.ctrl_key() || event.meta_key() || event.alt_key();
        Some(match (event.key().as_str(), event.shift_key()) {
            _ if has_modifier => return None,
            ("ArrowLeft", false) => Self::Back,
            ("ArrowRight", false) => Self::Forward,
            ("ArrowLeft", true) => Self::BackOut,
            ("ArrowRight", true) => Self::ForwardOut,
            ("ArrowUp", _) => Self::EarlierVisit,
            ("ArrowDown", _) => Self::LaterVisit,
            ("Home", _) => Self::First,
            ("End", _) => Self::End,
            _ => return None,
        })
    }

    pub fn from(self, state: &State, trace: &ValueTrace) -> Option<Pause> {
        let (step, frame) = (step(state, trace), trace.position.as_ref().and_then(|it| it.frames.last()));
        Some(Pause::Step(match self {
            Self::End => return None,
            Self::First => 1,
            // From the end, forwards can only mean from the start.
            Self::Forward if state.pause.is_none() && step == trace.steps => 1,
            Self::Forward => trace.steps.min(step + 1),
            Self::Back if state.pause.is_none() && trace.position.is_none() => step,
            Self::Back => step.max(2) - 1,
            Self::BackOut => frame.map_or(1, |frame| frame.since),
            Self::ForwardOut => frame.map_or(trace.steps, |frame| frame.until),
            Self::EarlierVisit | Self::LaterVisit => return self.visit(state, trace).or(state.pause.clone()),
        }))
    }

    fn visit(self, state: &State, trace: &ValueTrace) -> Option<Pause> {
        let is_later = matches!(self, Self::LaterVisit);
        let line = state.line.or(trace.position.as_ref().map(|it| it.line))?;
        let visit = match trace.position.as_ref().filter(|it| it.line == line && state.pause.is_some()) {
            Some(at) => {
                let asked = if let Some(Pause::Visit { visit, .. }) = state.pause {
                    visit.min(at.visits)
                } else {
                    at.visit
                };
                if is_later { at.visits.min(asked + 1) } else { asked.max(2) - 1 }
            }
            // Another line is selected, whose count says how often it has been passed.
            None => {
                let passed =
                    trace.values.iter().find(|value| value.line == line).map_or(0, |value| value.count);
                match (is_later, &state.pause) {
                    (true, None) => 1,
                    (true, Some(_)) => passed + 1,
                    (false, _) => passed.max(1),
                }
            }
        };
        Some(Pause::Visit { line, visit })
    }
}
