//! Files that the user opens or drops, and the snippet file that they download.

use futures_util::future::LocalBoxFuture;
use gloo::file::File;
use gloo::file::futures::{read_as_bytes, read_as_text};
use mlirplay_api::caller::{CallerLanguage, CallerSource};
use mlirplay_api::request::Disassembly;
use mlirplay_api::snippet::Snippet;
use mlirplay_values::import::{self, Kind};
use mlirplay_values::limits::Limits;
use wasm_bindgen_futures::spawn_local;
use web_sys::FileList;

use crate::split::on_demand;
use crate::state::{Action, Document, Edit, Origin, State, Store};
use crate::{binary_files, bindings};

const TABLE_EXTENSIONS: [&str; 2] = [".csv", ".tsv"];

pub fn first(files: Option<FileList>) -> Option<File> {
    files?.get(0).map(File::from)
}

/// Opens a snippet, or makes a C or C++ file the caller. Data goes to the function's arguments, if there is no doubt which.
pub fn open(store: &Store, file: File) {
    read(store, file, None);
}

pub fn open_as_argument(store: &Store, file: File, index: usize) {
    read(store, file, Some(index));
}

fn program(name: &str, text: String) -> Result<Action, String> {
    if text.contains('\0') {
        return Err(format!("{name} is not UTF-8 text. Save it as UTF-8."));
    }
    if let Some(language) = CallerLanguage::of_file(name) {
        return Ok(Action::ReplaceAndRun(Edit::Caller(Some(CallerSource { language, source: text }))));
    }
    let snippet =
        Snippet::parse(&text).map_err(|error| format!("{name}, line {}: {}.", error.line, error.message))?;
    let mut document = Document::new(snippet, Origin::File);
    document.draft.name = Some(name.to_owned());
    Ok(Action::Open(document))
}

fn read(store: &Store, file: File, index: Option<usize>) {
    let store = store.clone();
    spawn_local(async move {
        let action = action(&store, file, index).await;
        // A complaint about an earlier file must not seem to be about this one.
        store.dispatch(Action::Notify(action.as_ref().err().cloned()));
        action.into_iter().for_each(|action| store.dispatch(action));
    });
}

type Opening = LocalBoxFuture<'static, Result<Action, String>>;

on_demand! {
    fn binary_file(store: Store, file: File, kind: Kind, index: Option<usize>) -> Opening {
        Box::pin(async move { binary_files::open(&store, file, kind, index).await })
    }
}

async fn action(store: &Store, file: File, index: Option<usize>) -> Result<Action, String> {
    let (name, limits) = (file.name(), Limits::default());
    let unreadable = |_| format!("{name} cannot be read as a file.");
    let start = read_as_bytes(&file.slice(0, 16)).await.map_err(unreadable)?;
    let kind = Kind::of(&name, &start);
    let limit = if kind == Kind::Text { limits.request_bytes } else { limits.argument_bytes };
    if file.size() > limit {
        return Err(format!("{name} is larger than the {} MiB that a request may hold.", limit >> 20));
    }
    let is_table = TABLE_EXTENSIONS.iter().any(|extension| name.to_ascii_lowercase().ends_with(extension));
    if (kind != Kind::Text || is_table) && store.request.caller.is_some() {
        return Err(format!("The caller passes its own arguments. Remove it to use {name}."));
    }
    let index = index.filter(|_| CallerLanguage::of_file(&name).is_none());
    if kind != Kind::Text || index.is_none() && start.starts_with(Disassembly::MAGIC) {
        let not_loaded = |_| "The part of the page that reads such a file did not load. Try again.";
        return binary_file(store.clone(), file, kind, index).await.map_err(not_loaded)?.await;
    }
    // The browser decodes it by its byte order mark.
    let text = read_as_text(&file).await.map_err(unreadable)?;
    match index.or((is_table && store.args().len() == 1).then_some(0)) {
        Some(index) => {
            let text = import::text_argument(&name, &text).map_err(|error| format!("{error}."))?;
            Ok(Action::Replace(Edit::Argument(index, text)))
        }
        None if is_table => Err(format!("Drop {name} on the argument that it is for.")),
        None => program(&name, text),
    }
}

/// Under the draft's name, or else the function's.
pub fn download_snippet(state: &State) {
    let function = state.function().map_or("snippet", |function| &function.name);
    let name = state.document.draft.name.as_deref().unwrap_or(function);
    let extension = if name.to_ascii_lowercase().ends_with(".mlir") { "" } else { ".mlir" };
    bindings::download(&format!("{name}{extension}"), state.snippet().to_string().as_bytes());
}
