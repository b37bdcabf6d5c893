//! What the browser remembers of each lesson.

use mlirplay_api::caller::CallerSource;
use mlirplay_api::request::RunRequest;
use serde::{Deserialize, Serialize};

use crate::storage;

/// Later releases must read this, so a new field needs a default and any other change a new key.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub passed: bool,
    /// The source of an exercise in MLIR, as the reader left it. Where the exercise is now in C, it is of the former one.
    #[serde(rename = "attempt")]
    pub mlir_attempt: Option<String>,
    /// An attempt at an exercise in C, or one to which the reader added a caller.
    caller_attempt: Option<Attempt>,
}

/// The texts of an exercise, as the reader left them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    source: String,
    caller: Option<CallerSource>,
}

impl Attempt {
    pub fn of(request: &RunRequest) -> Self {
        Self { source: request.source.clone(), caller: request.caller.clone() }
    }

    /// The exercise with these texts in place of its own.
    pub fn at(self, given: &RunRequest) -> RunRequest {
        RunRequest { source: self.source, caller: self.caller, ..given.clone() }
    }
}

impl Progress {
    pub fn of(slug: &str) -> Self {
        storage::read(&key(slug)).unwrap_or_default()
    }

    pub fn keep(&self, slug: &str) {
        storage::write(&key(slug), self);
    }

    pub fn attempt(&self, given: &RunRequest) -> Option<Attempt> {
        let source = self.mlir_attempt.clone().filter(|_| given.caller.is_none());
        self.caller_attempt.clone().or(source.map(|source| Attempt { source, caller: None }))
    }

    pub fn set_attempt(&mut self, given: &RunRequest, attempt: &Attempt) {
        self.caller_attempt = Some(attempt.clone()).filter(|it| *it != Attempt::of(given));
        if given.caller.is_none() {
            self.mlir_attempt = self.caller_attempt.take_if(|it| it.caller.is_none()).map(|it| it.source);
        }
    }
}

/// One key for each lesson, so that two browser tabs do not undo each other's work.
fn key(slug: &str) -> String {
    format!("lesson.v1.{slug}")
}
