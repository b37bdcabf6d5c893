//! What the browser remembers of each lesson.

use serde::{Deserialize, Serialize};

use crate::storage;

/// Later releases must read this, so a new field needs a default and any other change a new key.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub passed: bool,
    /// The exercise's source as the reader left it.
    pub attempt: Option<String>,
}

impl Progress {
    pub fn of(slug: &str) -> Self {
        storage::read(&key(slug)).unwrap_or_default()
    }

    pub fn keep(&self, slug: &str) {
        storage::write(&key(slug), self);
    }
}

/// One key for each lesson, so that two browser tabs do not undo each other's work.
fn key(slug: &str) -> String {
    format!("lesson.v1.{slug}")
}
