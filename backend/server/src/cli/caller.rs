//! Reads the user's own caller from the file that a flag or a header names.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use mlirplay_api::caller::{CallerLanguage, CallerSource};
use mlirplay_values::limits::Limits;

use super::files::Reader;
use super::input;
use super::loaded::{CallerFile, Input};
use super::verdict::misuse;

impl Input {
    /// The caller that `--caller` names, which takes the place of the header's.
    pub fn caller_from_flag(&mut self, path: &Path, limits: &Limits) -> Result<CallerSource> {
        let name = path.display().to_string();
        let unknown =
            || misuse(format!("cannot tell the language of {name}; a caller's name ends in .c or .cpp"));
        let language = CallerLanguage::of_file(&name).ok_or_else(unknown)?;
        Ok(CallerSource { language, source: self.read_caller(path, name, limits)? })
    }

    /// The header's caller, with the text of the file that it may name. Only a local run reads that.
    pub fn caller_from_header(&mut self, limits: &Limits, is_local: bool) -> Result<Option<CallerSource>> {
        let Some(mut caller) = self.snippet.request.caller.clone() else { return Ok(None) };
        if let Some(file) = caller.named_file() {
            let refusal = || {
                format!(
                    "the caller {file} is not read, since only a snippet on disk may name a file; give it with --caller"
                )
            };
            let folder = self.folder.as_deref().with_context(refusal)?;
            ensure!(
                is_local,
                "a file that a header names is not sent to a server; give {file} with --caller"
            );
            let path = Reader { folder: Some(folder), limits }.locate(file)?;
            let name = Path::new(&self.name).with_file_name(file).display().to_string();
            caller.source = self.read_caller(&path, name, limits)?;
        }
        Ok(Some(caller))
    }

    /// Line ends become `\n`, so that a file has one link wherever it was saved.
    fn read_caller(&mut self, path: &Path, name: String, limits: &Limits) -> Result<String> {
        let bytes = input::read(path, limits.request_bytes, "--max-request")?;
        let (text, _, replaced) = encoding_rs::UTF_8.decode(&bytes);
        if replaced {
            self.warn_of_other_bytes(&name);
        }
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        self.caller_file = Some(CallerFile { name, text: text.clone() });
        Ok(text)
    }
}

/// `flags` pairs each flag that is about the playground's own call with whether it was given.
pub fn refuse(flags: &[(&str, bool)]) -> Result<()> {
    let Some((flag, _)) = flags.iter().find(|(_, is_given)| *is_given) else { return Ok(()) };
    Err(misuse(format!(
        "{flag} does not apply to a run with a caller, whose `main` makes the calls. \
         Leave out --caller, or add --no-caller if the snippet has one"
    )))
}
