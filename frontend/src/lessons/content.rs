//! Lessons as `www/scripts/lessons.ts` builds them, fetched when they are first shown.

use std::rc::Rc;

use mlirplay_api::snippet::Snippet;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use yew::prelude::*;

use super::progress::Attempt;
use crate::api;
use crate::effects::use_task;
use crate::state::{Document, Origin, State};

/// A line of the contents.
#[derive(Deserialize)]
pub struct LessonSummary {
    pub slug: String,
    pub title: String,
    pub summary: String,
}

/// Its HTML was made from the project's own Markdown.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Block {
    Text(Rc<str>),
    Step(Rc<LessonSnippet>),
    Exercise { step: Rc<LessonSnippet>, solution: Rc<str> },
}

/// A snippet that the reader can open.
#[derive(PartialEq, Deserialize)]
pub struct LessonSnippet {
    name: String,
    pub label: String,
    file: String,
    /// The text of the file that its header names.
    caller: Option<String>,
}

impl LessonSnippet {
    pub fn snippet(&self) -> Snippet {
        let mut snippet = Snippet::parse(&self.file).expect("the tests run every snippet of the lessons");
        if let (Some(caller), Some(text)) = (&mut snippet.request.caller, &self.caller) {
            caller.source.clone_from(text);
        }
        snippet
    }

    /// With the texts of `attempt` in place of its own.
    pub fn document(&self, slug: &str, attempt: Option<Attempt>) -> Document {
        let mut snippet = self.snippet();
        if let Some(attempt) = attempt {
            snippet.request = attempt.at(&snippet.request);
        }
        snippet.title = Some(self.label.clone());
        let mut document = Document::new(snippet, Origin::BuiltIn);
        (document.id, document.is_exercise) = (self.id(slug), self.name == "exercise.mlir");
        document
    }

    pub fn is_open(&self, slug: &str, state: &State) -> bool {
        state.document.id == self.id(slug)
    }

    fn id(&self, slug: &str) -> String {
        format!("{slug}/{}", self.name)
    }
}

pub struct Fetched<T> {
    reply: UseStateHandle<Option<Result<T, String>>>,
    retry: Callback<MouseEvent>,
}

#[hook]
pub fn use_fetched<T>(name: &str) -> Fetched<T>
where
    T: DeserializeOwned + 'static,
{
    let (reply, attempt) = (use_state(|| None), use_state(|| 0u32));
    let (url, setter) = (format!("/assets/lessons/{name}.json"), reply.setter());
    use_task(
        *attempt,
        async move { setter.set(Some(api::get_json(&url).await.map_err(|error| error.message))) },
    );
    Fetched { reply, retry: Callback::from(move |_| attempt.set(*attempt + 1)) }
}

impl<T> Fetched<T> {
    pub fn get(&self) -> Option<&T> {
        self.reply.as_ref()?.as_ref().ok()
    }

    pub fn show(&self, view: impl FnOnce(&T) -> Html) -> Html {
        match &*self.reply {
            Some(Ok(content)) => view(content),
            Some(Err(message)) => failure(message, &self.retry),
            None => html!(<p role="status">{"Loading…"}</p>),
        }
    }
}

fn failure(message: &str, retry: &Callback<MouseEvent>) -> Html {
    html!(<p role="alert">{"The lessons cannot be loaded. "}{message}{" "}<button onclick={retry}>{"Try again"}</button></p>)
}
