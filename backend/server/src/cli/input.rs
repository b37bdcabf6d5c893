//! Reads what a command is to run: a file, standard input or a link.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use bytesize::ByteSize;
use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::request::Disassembly;
use mlirplay_api::snippet::{HeaderSpan, Snippet};
use mlirplay_values::limits::Limits;

use super::diagnostics;
use super::link::{Link, is_link};
use super::loaded::Input;
use super::verdict::misuse;
use crate::runner::{Runner, RunnerSettings};

pub const STANDARD_INPUT: &str = "-";

impl Input {
    pub async fn load(path: &Path, limits: &Limits) -> Result<Self> {
        if let Some(link) = path.to_str().filter(|text| is_link(text)) {
            let link = Link::parse(link)?;
            let share = link.open().await?;
            let (snippet, recorded) = (share.snippet(), Some(share.recorded));
            return Ok(Self {
                name: link.id.to_string(),
                snippet,
                header: HeaderSpan::default(),
                recorded,
                folder: None,
                caller_file: None,
            });
        }
        let name = if path == STANDARD_INPUT { "<stdin>".to_owned() } else { path.display().to_string() };
        let mut bytes = read(path, limits.request_bytes, "--max-request")?;
        if bytes.starts_with(Disassembly::MAGIC) {
            let runner = Runner::start(RunnerSettings::brief(*limits)).await?;
            let text = runner.disassemble(&bytes).await;
            runner.shut_down().await;
            bytes = text.map_err(|cause| anyhow!("{name}: {cause}"))?.source.into_bytes();
        }
        let (text, _, replaced) = encoding_rs::UTF_8.decode(&bytes);
        let (snippet, header) = Snippet::parse_with_span(&text).with_context(|| name.clone())?;
        let on_disk = Some(path).filter(|path| *path != STANDARD_INPUT && path.is_file());
        let folder = on_disk.and_then(|path| Some(path.canonicalize().ok()?.parent()?.to_owned()));
        let input = Self { name, snippet, header, recorded: None, folder, caller_file: None };
        if replaced {
            input.warn_of_other_bytes(&input.name);
        }
        Ok(input)
    }

    pub fn warn_of_other_bytes(&self, file: &str) {
        let warning = format!("{file} is not all UTF-8; other bytes were read as U+FFFD");
        anstream::eprint!("{}", diagnostics::render(&Diagnostic::warning(warning), self, ""));
    }

    /// A link has none: it expects what was recorded, whatever its source says.
    pub fn unread_expectation(&self) -> Option<Diagnostic> {
        self.snippet.unread_expectation().filter(|_| self.recorded.is_none())
    }
}

/// Stops reading at the limit, which `flag` sets.
pub fn read(path: &Path, limit: u64, flag: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let outcome = if path == STANDARD_INPUT {
        io::stdin().take(limit + 1).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
    };
    outcome.map_err(|error| misuse(format!("cannot read {}: {error}", path.display())))?;
    ensure!(bytes.len() as u64 <= limit, "{} is larger than {} ({flag})", path.display(), ByteSize(limit));
    Ok(bytes)
}
