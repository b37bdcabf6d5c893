//! Files that the user opens or drops, and the snippet file that they download.

use gloo::file::File;
use gloo::file::futures::{read_as_bytes, read_as_text};
use mlirplay_api::snippet::Snippet;
use mlirplay_values::import;
use mlirplay_values::limits::Limits;
use wasm_bindgen_futures::spawn_local;
use web_sys::FileList;

use crate::bindings;
use crate::state::{Action, Document, Edit, Origin, State, Store};

const DATA_EXTENSIONS: [&str; 4] = [".npy", ".npz", ".csv", ".tsv"];

pub fn first(files: Option<FileList>) -> Option<File> {
    files?.get(0).map(File::from)
}

/// Opens a snippet. Data goes to the function's argument, if there is no doubt which.
pub fn open(store: &Store, file: File) {
    let name = file.name();
    if !DATA_EXTENSIONS.iter().any(|extension| name.to_ascii_lowercase().ends_with(extension)) {
        read(store, file, snippet);
    } else if store.args().len() == 1 {
        open_as_argument(store, file, 0);
    } else {
        store.dispatch(Action::Notify(Some(format!("Drop {name} on the argument that it is for."))));
    }
}

pub fn open_as_argument(store: &Store, file: File, index: usize) {
    read(store, file, move |name, bytes, text| {
        let array = import::binary_argument(name, bytes).transpose();
        let text = array.unwrap_or_else(|| import::text_argument(name, text));
        let text = text.map_err(|error| format!("{error}."))?;
        Ok(Action::Replace(Edit::Argument(index, text)))
    });
}

fn snippet(name: &str, bytes: &[u8], text: &str) -> Result<Action, String> {
    if bytes.starts_with(b"ML\xefR") {
        return Err(format!("{name} is MLIR bytecode. Turn it into text with mlir-opt first."));
    }
    if text.contains('\0') {
        return Err(format!("{name} is not UTF-8 text. Save it as UTF-8."));
    }
    let snippet =
        Snippet::parse(text).map_err(|error| format!("{name}, line {}: {}.", error.line, error.message))?;
    let mut document = Document::new(snippet, Origin::File);
    document.draft.name = Some(name.to_owned());
    Ok(Action::Open(document))
}

/// `action` gets the file's name, its bytes, and its text as the browser decodes it by the byte order mark.
fn read(
    store: &Store,
    file: File,
    action: impl FnOnce(&str, &[u8], &str) -> Result<Action, String> + 'static,
) {
    let store = store.clone();
    spawn_local(async move {
        let (name, limit) = (file.name(), Limits::default().request_bytes);
        let action = if file.size() > limit {
            Err(format!("{name} is larger than the {} MiB that a request may hold.", limit >> 20))
        } else {
            match (read_as_bytes(&file).await, read_as_text(&file).await) {
                (Ok(bytes), Ok(text)) => action(&name, &bytes, &text),
                _ => Err(format!("{name} cannot be read as a file.")),
            }
        };
        // A complaint about an earlier file must not seem to be about this one.
        store.dispatch(Action::Notify(action.as_ref().err().cloned()));
        action.into_iter().for_each(|action| store.dispatch(action));
    });
}

/// Under the draft's name, or else the function's.
pub fn download_snippet(state: &State) {
    let function = state.function().map_or("snippet", |function| &function.name);
    let name = state.document.draft.name.as_deref().unwrap_or(function);
    let extension = if name.to_ascii_lowercase().ends_with(".mlir") { "" } else { ".mlir" };
    bindings::download(&format!("{name}{extension}"), state.snippet().to_string().as_bytes());
}
