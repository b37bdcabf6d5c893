//! Opens the files that are not text: arrays and bytecode. This code is fetched when the first is dropped.

use gloo::file::File;
use gloo::file::futures::read_as_bytes;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Snippet;
use mlirplay_values::files;
use mlirplay_values::import::{self, Kind};

use crate::state::{Action, Document, Edit, Origin, Store};
use crate::{api, attached};

/// A `.npy` file up to this size becomes text, which can be edited, kept in a draft and shared.
const SPELLED_OUT_BYTES: u64 = 256 * 1024;

/// `Kind::Text` stands for bytecode, which becomes text. `index` is the argument that the file was dropped on.
pub async fn open(store: &Store, file: File, kind: Kind, index: Option<usize>) -> Result<Action, String> {
    let name = file.name();
    let refused = |error: api::ApiError| format!("{name}: {}", error.message);
    if kind == Kind::Text {
        let source = api::disassemble(&file).await.map_err(refused)?.source;
        let mut document = Document::new(Snippet::new(RunRequest::new(source)), Origin::File);
        document.draft.name = Some(name.trim_end_matches("bc").to_owned());
        return Ok(Action::Open(document));
    }
    let function =
        store.function().ok_or_else(|| format!("Write or open the function that {name} is for first."))?;
    let mut args = store.args();
    let index = index.or((args.len() == 1).then_some(0));
    let names = if kind == Kind::Npy { Vec::new() } else { api::arrays(&file).await.map_err(refused)?.names };
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let found = files::assign(function, &name, &names);
    match index {
        _ if found.iter().any(Option::is_some) => {
            args = found.into_iter().zip(args).map(|(new, old)| new.unwrap_or(old)).collect();
        }
        Some(index) if kind == Kind::Npy && file.size() <= SPELLED_OUT_BYTES => {
            let bytes =
                read_as_bytes(&file).await.map_err(|_| format!("{name} cannot be read as a file."))?;
            let array = import::npy(&name, &bytes).map_err(|error| format!("{error}."))?;
            return Ok(Action::Replace(Edit::Argument(index, array.literal())));
        }
        Some(index) if names.len() <= 1 => {
            args[index] = names.iter().fold(format!("@{name}"), |text, only| format!("{text}:{only}"));
        }
        _ if kind == Kind::Npy => return Err(format!("Drop {name} on the argument that it is for.")),
        _ => {
            attached::add(file);
            return Err(format!(
                "No array in {name} is named like an argument; {}. Type @{name}:NAME into an argument to pick one.",
                files::contents(&names)
            ));
        }
    }
    attached::add(file);
    // The text may be as it was, though the file is not.
    Ok(Action::ReplaceAndRun(Edit::Arguments(Some(args))))
}
