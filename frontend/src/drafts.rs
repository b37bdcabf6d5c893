//! The user's drafts. Each document that is edited gets its own, so opening one never overwrites another.

use mlirplay_model::request::RunRequest;
use serde::{Deserialize, Serialize};

use crate::storage;

const FOLDER: &str = "draft.";
const VERSION: u32 = 1;
const KEPT: usize = 30;

/// Browsers store this, so a new field needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    version: u32,
    pub id: String,
    pub title: String,
    /// Milliseconds since 1970.
    pub saved: u64,
    /// It began as someone's link, so it does not take the place of the user's own work.
    pub from_link: bool,
    pub request: RunRequest,
}

impl Draft {
    pub fn new(id: String, title: String, from_link: bool, request: RunRequest) -> Self {
        Self { version: VERSION, id, title, saved: js_sys::Date::now() as u64, from_link, request }
    }

    /// Whether the browser kept it.
    pub fn save(&self) -> bool {
        let key = format!("{FOLDER}{}", self.id);
        if !storage::keys().contains(&key) {
            forget_oldest(self.from_link);
        }
        storage::write(&key, self)
    }
}

/// Links and the user's own work are counted apart, so that one never pushes out the other.
fn forget_oldest(from_link: bool) {
    for draft in all().iter().filter(|draft| draft.from_link == from_link).skip(KEPT - 1) {
        storage::remove(&format!("{FOLDER}{}", draft.id));
    }
}

/// A draft from a later release is left alone.
pub fn find(id: &str) -> Option<Draft> {
    storage::read::<Draft>(&format!("{FOLDER}{id}")).filter(|draft| draft.version <= VERSION)
}

/// The newest first.
pub fn all() -> Vec<Draft> {
    let mut drafts: Vec<_> =
        storage::keys().iter().filter_map(|key| find(key.strip_prefix(FOLDER)?)).collect();
    drafts.sort_unstable_by_key(|draft| std::cmp::Reverse(draft.saved));
    drafts
}

/// The one that the page opens on.
pub fn latest() -> Option<Draft> {
    all().into_iter().min_by_key(|draft| draft.from_link)
}
