//! Undoes the edits that the page makes for the user: a fix, made-up arguments, a file read into a field, a caller that
//! was replaced or removed.
//!
//! Typing is undone by the editor or the field that was typed in.

use std::rc::Rc;

use super::Edit;
use super::fields::State;
use super::history::{Change, Direction, History};

const MOST_CHANGES: usize = 50;

impl State {
    pub(super) fn replace(&mut self, edit: Edit) {
        let change = self.change(edit);
        if change.is_of_text() {
            let History { done, undone } = Rc::make_mut(&mut self.history);
            done.drain(..done.len().saturating_sub(MOST_CHANGES));
            done.push(change);
            undone.clear();
        }
    }

    /// What a step in that direction would do.
    pub fn next_step(&self, direction: Direction) -> Option<Edit> {
        let stack = if direction == Direction::Undo { &self.history.done } else { &self.history.undone };
        stack.last()?.inverse(&self.request)
    }

    pub(super) fn step(&mut self, direction: Direction) {
        let Some(edit) = self.next_step(direction) else { return };
        let change = self.change(edit);
        let history = Rc::make_mut(&mut self.history);
        history.stack(direction).pop();
        history
            .stack(if direction == Direction::Undo { Direction::Redo } else { Direction::Undo })
            .push(change);
    }

    fn change(&mut self, edit: Edit) -> Change {
        let from = self.request.clone();
        self.edit(edit);
        Change { from, to: self.request.clone() }
    }
}
