//! A lesson's text, with a button for each of its snippets.

use std::rc::Rc;

use yew::prelude::*;

use super::content::{Block, LessonSnippet, use_fetched};
use super::exercise::Exercise;
use crate::state::{Action, Store, use_store};
use crate::widgets::Icon;

#[derive(PartialEq, Properties)]
pub struct LessonProps {
    pub slug: AttrValue,
}

#[component]
pub fn Lesson(LessonProps { slug }: &LessonProps) -> Html {
    let store = use_store();
    let blocks = use_fetched::<Vec<Block>>(slug);
    let first = blocks.get().into_iter().flatten().find_map(|block| match block {
        Block::Step(step) => Some(step.clone()),
        _ => None,
    });
    use_effect_with(first, {
        let (store, slug) = (store.clone(), slug.clone());
        move |first| first.iter().for_each(|step| store.dispatch(Action::Open(step.document(&slug, None))))
    });
    let show = |block: &Block| match block {
        Block::Text(text) => Html::from_html_unchecked(text.clone().into()),
        Block::Step(step) => button(&store, slug, step),
        Block::Exercise { step, solution } => html!(<Exercise {slug} {step} solution={solution.clone()} />),
    };
    blocks.show(|blocks| blocks.iter().map(show).collect())
}

fn button(store: &Store, slug: &AttrValue, step: &Rc<LessonSnippet>) -> Html {
    let onclick = store.with({
        let (slug, step) = (slug.clone(), step.clone());
        move |store, _| {
            store.dispatch(Action::Open(step.document(&slug, None)));
            store.dispatch(Action::Reveal);
        }
    });
    let current = step.is_open(slug, store).then_some("true");
    html!(<button class="course-step" aria-current={current} {onclick}>{Icon::Play.html()}{&step.label}</button>)
}
