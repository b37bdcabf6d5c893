//! Mounts CodeMirror, and keeps it in step with the state.

use std::cell::RefCell;
use std::rc::Rc;

use mlirplay_api::diagnostic::{Diagnostic, Fix};
use wasm_bindgen::closure::Closure;
use yew::prelude::*;

use crate::bindings;

/// Lets other components command an editor.
#[derive(Clone, Default)]
pub struct EditorHandle(Rc<RefCell<Option<bindings::Editor>>>);

impl EditorHandle {
    pub fn with(&self, command: impl FnOnce(&bindings::Editor)) {
        self.0.borrow().as_ref().map(command);
    }
}

impl PartialEq for EditorHandle {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

#[derive(Clone, PartialEq, Properties)]
pub struct EditorProps {
    /// `mlir`, `pipeline` or `caller`.
    pub language: &'static str,
    pub label: &'static str,
    pub text: AttrValue,
    pub onchange: Callback<String>,
    /// When it changes, `text` is another document and not an edit.
    pub document: AttrValue,
    /// `None` while they are not known for `text`; the old underlines then move with the edits.
    #[prop_or_default]
    pub diagnostics: Option<Rc<[Diagnostic]>>,
    #[prop_or_default]
    pub marked: Option<u32>,
    /// What each line computed, as JSON.
    #[prop_or_default]
    pub notes: Option<Rc<str>>,
    /// The note of this line was clicked.
    #[prop_or_default]
    pub onnote: Callback<u32>,
    #[prop_or_default]
    pub online: Callback<u32>,
    #[prop_or_default]
    pub onfix: Callback<Fix>,
    #[prop_or_default]
    pub handle: Option<EditorHandle>,
}

#[component]
pub fn Editor(props: &EditorProps) -> Html {
    let parent = use_node_ref();
    let handle = use_memo((), |()| props.handle.clone().unwrap_or_default());
    let latest = use_mut_ref(|| props.clone());
    latest.replace(props.clone());
    use_effect_with((parent.clone(), handle.clone()), move |(parent, handle)| mount(parent, handle, latest));
    let text = props.text.clone();
    use_command(&handle, props.document.clone(), move |editor, _| editor.open(&text));
    use_command(&handle, props.text.clone(), |editor, text| editor.set_text(text));
    use_command(&handle, props.diagnostics.clone(), |editor, diagnostics| {
        if let Some(Ok(json)) = diagnostics.as_deref().map(serde_json::to_string) {
            editor.set_diagnostics(&json);
        }
    });
    use_command(&handle, props.marked, |editor, line| editor.mark(line.as_slice()));
    use_command(&handle, props.notes.clone(), |editor, notes| editor.set_notes(notes.as_deref()));
    html!(<div class={classes!("editor", props.language)} ref={parent} />)
}

#[hook]
fn use_command<T, F>(handle: &EditorHandle, input: T, command: F)
where
    T: PartialEq + 'static,
    F: FnOnce(&bindings::Editor, &T) + 'static,
{
    let handle = handle.clone();
    use_effect_with(input, move |input| handle.with(|editor| command(editor, input)));
}

/// Returns what unmounts it.
fn mount(parent: &NodeRef, handle: &EditorHandle, props: Rc<RefCell<EditorProps>>) -> impl FnOnce() + use<> {
    let EditorProps { language, label, .. } = *props.borrow();
    let [for_change, for_line, for_note] = [props.clone(), props.clone(), props.clone()];
    let on_note = Closure::new(move |line| for_note.borrow().onnote.emit(line));
    let on_change = Closure::new(move |text| for_change.borrow().onchange.emit(text));
    let on_line = Closure::new(move |line| for_line.borrow().online.emit(line));
    let on_fix = Closure::new(move |at: usize| {
        let props = props.borrow();
        if let Some(fix) = props.diagnostics.as_ref().and_then(|all| all.get(at)?.fix.clone()) {
            props.onfix.emit(*fix);
        }
    });
    let editor =
        |parent| bindings::Editor::new(&parent, language, label, &on_change, &on_line, &on_fix, &on_note);
    handle.0.replace(parent.cast().map(editor));
    let handle = handle.clone();
    move || {
        handle.0.take().inspect(bindings::Editor::destroy);
        drop((on_change, on_line, on_fix, on_note));
    }
}
