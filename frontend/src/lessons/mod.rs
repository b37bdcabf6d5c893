//! The course beside the editor: its contents, or one lesson.

mod content;
mod displaced;
mod exercise;
mod lesson;
mod progress;

use yew::prelude::*;

use crate::enlarge;
use crate::state::{Action, Pane, Place, Store, use_store};
use crate::widgets::{Icon, IconButton, prose};
use content::{LessonSummary, use_fetched};
use lesson::Lesson;
use progress::Progress;

#[component]
pub fn Course() -> Html {
    let store = use_store();
    let slug = if let Place::Lessons(slug) = &store.place { slug } else { &None };
    let entries = use_fetched::<Vec<LessonSummary>>("index");
    let page =
        entries.show(|entries| match entries.iter().position(|entry| Some(&entry.slug) == slug.as_ref()) {
            Some(at) => lesson(&store, entries, at),
            None => contents(&store, entries, slug.as_deref()),
        });
    html! {
        <aside class={classes!("course", enlarge::class(&store, Pane::Lesson))} aria-label="Lessons" data-testid="course">
            <header class="bar">
                {link(&store, None, Classes::new(), html!("All lessons"))}
                {enlarge::button(&store, Pane::Lesson)}
                <IconButton icon={Icon::Close} label="Close the lessons" onclick={store.act(|_| Action::Go(Place::Home))} />
            </header>
            // The key starts each page afresh, scrolled to its top.
            <article key={slug.clone().unwrap_or_default()}>{page}</article>
        </aside>
    }
}

fn contents(store: &Store, entries: &[LessonSummary], unknown: Option<&str>) -> Html {
    let passed: Vec<_> = entries.iter().map(|entry| Progress::of(&entry.slug).passed).collect();
    let count = passed.iter().filter(|&&passed| passed).count();
    let item = |(at, entry): (usize, &LessonSummary)| {
        let label = html! {
            <>
                <span class="course-number">
                    if passed[at] { {Icon::Check.html()}<span class="unseen">{"Done: "}</span> } else { {at + 1} }
                </span>
                <span><b>{&entry.title}</b><small>{prose(&entry.summary)}</small></span>
            </>
        };
        html!(<li>{link(store, Some(entry), classes!(passed[at].then_some("passed")), label)}</li>)
    };
    html! {
        <>
            if let Some(slug) = unknown { <p role="alert">{format!("There is no lesson named {slug}.")}</p> }
            <p class="course-place">{format!("{count} of {} exercises done", entries.len())}</p>
            <h1>{"Calling MLIR code"}</h1>
            <p class="course-summary">{"How values cross a call, and how to find out why one is wrong."}</p>
            <ol class="course-contents">{for entries.iter().enumerate().map(item)}</ol>
        </>
    }
}

fn lesson(store: &Store, entries: &[LessonSummary], at: usize) -> Html {
    let neighbour = |entry: Option<&LessonSummary>, word: &'static str| {
        let label = |entry: &LessonSummary| html!(<><small>{word}</small>{&entry.title}</>);
        entry.map(|entry| link(store, Some(entry), classes!(word.to_lowercase()), label(entry)))
    };
    html! {
        <>
            <p class="course-place">{format!("Lesson {} of {}", at + 1, entries.len())}</p>
            <h1>{&entries[at].title}</h1>
            <p class="course-summary">{prose(&entries[at].summary)}</p>
            <Lesson slug={entries[at].slug.clone()} />
            <nav aria-label="Other lessons">
                {neighbour(entries[..at].last(), "Previous")}
                {neighbour(entries.get(at + 1), "Next")}
            </nav>
        </>
    }
}

/// A real link, so that it can be copied or opened in a new tab. A plain click stays in the page.
fn link(store: &Store, entry: Option<&LessonSummary>, class: Classes, label: Html) -> Html {
    let place = Place::Lessons(entry.map(|entry| entry.slug.clone()));
    let href = place.address(&Default::default());
    let onclick = store.with(move |store, event: MouseEvent| {
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            store.dispatch(Action::Go(place.clone()));
        }
    });
    html!(<a {class} {href} {onclick}>{label}</a>)
}
