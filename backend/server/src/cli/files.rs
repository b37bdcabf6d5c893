//! The files that arguments, expectations and a caller name with `@`.
//!
//! A flag may name any file. A snippet on disk may name those beside it. A link names none, or running it could read
//! the user's files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::{Claim, Snippet};
use mlirplay_values::files::{self, Array, Files};
use mlirplay_values::import::{self, Kind};
use mlirplay_values::limits::Limits;
use mlirplay_values::types::{Slot, Type};

use super::input;
use crate::arrays;

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    /// `None` for what a flag names.
    pub folder: Option<&'a Path>,
    pub limits: &'a Limits,
}

impl Reader<'_> {
    /// Text files take the place of the arguments that name them, and arrays are added to the request's files.
    pub fn attach(self, request: &mut RunRequest) -> Result<()> {
        request.args.iter_mut().flatten().try_for_each(|text| self.attach_one(text, &mut request.files))
    }

    /// The snippet with all that its header names.
    pub fn complete(self, snippet: &Snippet) -> Result<Snippet> {
        let mut snippet = snippet.clone();
        self.attach(&mut snippet.request)?;
        for expectation in &mut snippet.expected {
            if let Claim::Result(text) | Claim::Argument(_, text) = &mut expectation.claim {
                let mut files = Files::default();
                self.attach_one(text, &mut files)?;
                spell_out(text, &files)?;
            }
        }
        Ok(snippet)
    }

    pub fn attach_one(self, text: &mut String, files: &mut Files) -> Result<()> {
        let Some(whole) = text.strip_prefix('@') else { return Ok(()) };
        let exists = |file: &str| self.folder.unwrap_or(Path::new("")).join(file).exists();
        let (file, array) = files::reference(text, exists).unwrap_or((whole, None));
        if files.0.iter().any(|(name, _)| name == file) {
            return Ok(());
        }
        let limit = self.limits.argument_bytes;
        let bytes = input::read(&self.locate(file)?, limit, "--max-arguments")?;
        if Kind::of(file, &bytes) == Kind::Text && array.is_none() {
            *text = import::text_argument(file, &encoding_rs::UTF_8.decode(&bytes).0)?;
        } else {
            files.0.push((file.to_owned(), arrays::read(file, &bytes, limit.saturating_sub(files.bytes()))?));
        }
        Ok(())
    }

    pub fn locate(self, file: &str) -> Result<PathBuf> {
        let Some(folder) = self.folder else { return Ok(file.into()) };
        let path = folder.join(file).canonicalize().with_context(|| format!("cannot read {file}"))?;
        ensure!(
            path.starts_with(folder) && path.is_file(),
            "a snippet may name only files in its own folder or below it, and {file} is none"
        );
        Ok(path)
    }
}

/// The array that `text` names, where no argument's name could pick one.
pub fn array(text: &str, files: &Files) -> Result<Option<Arc<Array>>> {
    let nameless = Slot::new(String::new(), String::new(), Type::Pointer);
    let names: Vec<_> = files.0.iter().flat_map(|(_, arrays)| files::names(arrays)).collect();
    let unclear =
        |_| anyhow!("{text} is not one array; name one as FILE:NAME, where {}", files::contents(&names));
    Ok(files.find(text, &nameless, usize::MAX).map_err(unclear)?.cloned())
}

/// Puts the numbers of the array that `text` names in its place.
pub fn spell_out(text: &mut String, files: &Files) -> Result<()> {
    if let Some(array) = array(text, files)? {
        *text = array.literal();
    }
    Ok(())
}
