//! The edits that the page has made for the user, and that can be undone.

use std::rc::Rc;

use mlirplay_api::request::RunRequest;

use super::Edit;

#[derive(Clone, Default)]
pub struct History {
    pub(super) done: Vec<Change>,
    pub(super) undone: Vec<Change>,
}

#[derive(Clone)]
pub struct Change {
    pub(super) from: Rc<RunRequest>,
    pub(super) to: Rc<RunRequest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

impl Change {
    /// The edit that takes it back, unless the field that it changed was edited since.
    pub(super) fn inverse(&self, now: &RunRequest) -> Option<Edit> {
        let Self { from, to } = self;
        if from.source != to.source {
            (now.source == to.source).then(|| Edit::Source(from.source.clone()))
        } else if from.options.pipeline != to.options.pipeline {
            (now.options.pipeline == to.options.pipeline)
                .then(|| Edit::Pipeline(from.options.pipeline.clone()))
        } else if from.caller != to.caller {
            (now.caller == to.caller).then(|| Edit::Caller(from.caller.clone()))
        } else {
            (now.args == to.args && now.entry == to.entry).then(|| Edit::Arguments(from.args.clone()))
        }
    }

    pub(super) fn is_of_text(&self) -> bool {
        let Self { from, to } = self;
        (&from.source, &from.options.pipeline, &from.args) != (&to.source, &to.options.pipeline, &to.args)
            || from.caller != to.caller
    }
}

impl History {
    pub(super) fn stack(&mut self, direction: Direction) -> &mut Vec<Change> {
        match direction {
            Direction::Undo => &mut self.done,
            Direction::Redo => &mut self.undone,
        }
    }
}
