//! The user's drafts. Each document that is edited gets its own, so opening one never overwrites another.
//!
//! `www/src/drafts.ts` keeps them in IndexedDB. Browsers hold both types below, so a new field needs a default.

use std::rc::Rc;

use js_sys::Array;
use mlirplay_api::caller::CallerSource;
use mlirplay_api::request::RunRequest;
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, UnwrapThrowExt};

use crate::bindings;
use crate::state::TypedArguments;

/// What the File menu lists of a draft, and what keeps two tabs from overwriting each other.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub id: String,
    /// Its function, such as `@add`.
    pub title: String,
    /// That of its file, or the one that the user gave it.
    pub name: Option<String>,
    /// Milliseconds since 1970.
    pub saved: u64,
    pub lines: usize,
    /// It began as someone's link, so it does not take the place of the user's own work.
    pub from_link: bool,
    /// Names one opening of the draft in one tab.
    pub writer: String,
    /// Every write changes it. A writer sends the one that it read, and gets a copy if another has written since.
    pub stamp: String,
    /// The browser refused it, so only this tab has it.
    #[serde(default)]
    pub unsaved: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Earlier drafts have none, or 1. Runs were unchecked by default then.
    #[serde(default)]
    pub version: u32,
    pub request: RunRequest,
    /// The title, description and expectations of the file that it came from, as a snippet with no source.
    #[serde(default)]
    pub header: Option<String>,
    /// Those of the functions that are not in the form.
    #[serde(default)]
    pub arguments: Vec<TypedArguments>,
    #[serde(default)]
    pub shelved_pipeline: Option<String>,
    #[serde(default)]
    pub shelved_callers: Vec<CallerSource>,
    #[serde(default)]
    pub pinned: Option<Rc<RunRequest>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub summary: Summary,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Saved {
    /// Under another id if it had to become a copy.
    As(String),
    /// A later save of the same draft took its place.
    Superseded,
    Refused,
}

impl Body {
    pub const VERSION: u32 = 2;

    pub fn new(request: RunRequest) -> Self {
        let (header, arguments, shelved_pipeline, shelved_callers, pinned) = Default::default();
        Self { version: Self::VERSION, request, header, arguments, shelved_pipeline, shelved_callers, pinned }
    }
}

impl Summary {
    pub fn new(from_link: bool) -> Self {
        Self { id: unique_id(), writer: unique_id(), from_link, ..Self::default() }
    }

    pub fn label(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.title)
    }
}

impl Draft {
    pub async fn save(&self) -> Saved {
        let summary = Summary { saved: js_sys::Date::now() as u64, ..self.summary.clone() };
        let (summary, body) = (serde_json::to_string(&summary), serde_json::to_string(&self.body));
        match bindings::write_draft(&summary.unwrap_throw(), &body.unwrap_throw()).await {
            Ok(id) => id.as_string().map_or(Saved::Superseded, Saved::As),
            Err(_) => Saved::Refused,
        }
    }
}

/// `None` if there is none that this release can read.
pub async fn find(id: &str) -> Option<Draft> {
    let parts: Array = bindings::read_draft(id).await.ok()?.unchecked_into();
    let mut summary: Summary = serde_json::from_slice(parts.get(0).as_string()?.as_bytes()).ok()?;
    if !summary.unsaved {
        summary.writer = unique_id();
    }
    let mut body: Body = serde_json::from_slice(parts.get(1).as_string()?.as_bytes()).ok()?;
    body.request.options.checked |= body.version < 2;
    Some(Draft { summary, body })
}

/// The newest first.
pub async fn all() -> Vec<Summary> {
    let json = bindings::list_drafts().await.as_string().unwrap_or_default();
    serde_json::from_slice(json.as_bytes()).unwrap_or_default()
}

/// The one that the page opens on.
pub async fn latest() -> Option<Draft> {
    find(&all().await.into_iter().min_by_key(|summary| summary.from_link)?.id).await
}

pub fn unique_id() -> String {
    format!("{:x}-{:x}", js_sys::Date::now() as u64, (js_sys::Math::random() * 1e9) as u32)
}
