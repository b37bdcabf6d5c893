//! Mounts a component, and uses it as a person would.

use gloo::timers::future::TimeoutFuture;
use gloo::utils::{body, document};
use mlirplay_frontend::state::{State, Store, use_new_store};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::AppHandle;
use yew::prelude::*;

#[derive(Properties)]
struct HostProps {
    state: State,
    content: Html,
}

impl PartialEq for HostProps {
    fn eq(&self, _: &Self) -> bool {
        false
    }
}

#[component]
fn Host(props: &HostProps) -> Html {
    let store = use_new_store(|| props.state.clone());
    html!(<ContextProvider<Store> context={store}>{props.content.clone()}</ContextProvider<Store>>)
}

pub struct Page {
    root: Element,
    app: Option<AppHandle<Host>>,
}

impl Page {
    pub async fn show(state: State, content: Html) -> Self {
        let root = document().create_element("div").unwrap();
        body().append_child(&root).unwrap();
        let app =
            yew::Renderer::<Host>::with_root_and_props(root.clone(), HostProps { state, content }).render();
        rendered().await;
        Self { root, app: Some(app) }
    }

    pub fn all(&self, selector: &str) -> Vec<HtmlElement> {
        let nodes = self.root.query_selector_all(selector).unwrap();
        (0..nodes.length()).map(|at| nodes.get(at).unwrap().unchecked_into()).collect()
    }

    /// The text of each match, or the value of a field.
    pub fn texts(&self, selector: &str) -> Vec<String> {
        let value = |element: &HtmlElement| js_sys::Reflect::get(element, &"value".into()).ok()?.as_string();
        let text = |element| value(&element).filter(|value| !value.is_empty()).or(element.text_content());
        self.all(selector).into_iter().filter_map(text).collect()
    }

    pub fn text(&self, selector: &str) -> String {
        self.texts(selector).join(" ")
    }

    /// Clicks the first match that holds `text`.
    pub async fn click(&self, selector: &str, text: &str) {
        let at = self.texts(selector).iter().position(|found| found.contains(text));
        self.all(selector)[at.unwrap_or_else(|| panic!("no {selector} holds {text}"))].click();
        rendered().await;
    }

    pub async fn fill(&self, selector: &str, text: &str) {
        let field = self.all(selector).remove(0);
        js_sys::Reflect::set(&field, &"value".into(), &text.into()).unwrap();
        for name in ["input", "change"] {
            field.dispatch_event(&InputEvent::new(name).unwrap()).unwrap();
        }
        rendered().await;
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        self.app.take().unwrap().destroy();
        self.root.remove();
    }
}

/// Yew may yield to the browser in the middle of its work, so this lets several turns pass.
pub async fn rendered() {
    for _ in 0..5 {
        TimeoutFuture::new(0).await;
    }
}
