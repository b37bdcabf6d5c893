//! Undoes the edits that the page makes for the user: a fix, made-up arguments, a file read into a field.
//!
//! Typing is undone by the editor or the field that was typed in.

use std::rc::Rc;

use mlirplay_model::request::RunRequest;

use super::{Edit, State};

const MOST_CHANGES: usize = 50;

#[derive(Clone, Default)]
pub struct History {
    done: Vec<Change>,
    undone: Vec<Change>,
}

#[derive(Clone)]
pub struct Change {
    from: Rc<RunRequest>,
    to: Rc<RunRequest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

impl Change {
    /// The edit that takes it back, unless the field that it changed was edited since.
    fn inverse(&self, now: &RunRequest) -> Option<Edit> {
        let Self { from, to } = self;
        if from.source != to.source {
            (now.source == to.source).then(|| Edit::Source(from.source.clone()))
        } else if from.pipeline != to.pipeline {
            (now.pipeline == to.pipeline).then(|| Edit::Pipeline(from.pipeline.clone()))
        } else {
            (now.args == to.args && now.entry == to.entry).then(|| Edit::Arguments(from.args.clone()))
        }
    }

    fn is_of_text(&self) -> bool {
        let Self { from, to } = self;
        (&from.source, &from.pipeline, &from.args) != (&to.source, &to.pipeline, &to.args)
    }
}

impl History {
    fn stack(&mut self, direction: Direction) -> &mut Vec<Change> {
        match direction {
            Direction::Undo => &mut self.done,
            Direction::Redo => &mut self.undone,
        }
    }
}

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
