//! Writes new expectations into a snippet file, and leaves every other byte as it was.

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs::{UTF_8, UTF_16BE};
use mlirplay_api::snippet::Snippet;

/// Replaces the file in one step, so that a full disk cannot cost its source.
pub fn write_expectations(path: &Path, snippet: &Snippet) -> Result<()> {
    ensure!(path.is_file(), "it is not a file");
    let path = path.canonicalize()?;
    let bytes = rewritten(&fs::read(&path)?, snippet)?;
    let mut replacement = tempfile::NamedTempFile::new_in(path.parent().context("it is in no folder")?)?;
    replacement.write_all(&bytes)?;
    replacement.as_file().set_permissions(path.metadata()?.permissions())?;
    replacement.persist(path)?;
    Ok(())
}

fn rewritten(original: &[u8], snippet: &Snippet) -> Result<Vec<u8>> {
    let (text, encoding, is_damaged) = UTF_8.decode(original);
    let text = snippet.write_expectations_into(&text)?;
    let (mark, body) = original.split_at(encoding_rs::Encoding::for_bom(original).map_or(0, |bom| bom.1));
    let mut bytes = mark.to_vec();
    if encoding == UTF_8 {
        restore_lines(&text, body, &mut bytes);
    } else {
        ensure!(!is_damaged, "it is not valid UTF-16, so writing it would change its source");
        let order = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
        bytes.extend(text.encode_utf16().flat_map(order));
    }
    Ok(bytes)
}

/// Appends `text`, in which each line that was not UTF-8, such as a comment in Latin-1, gets its bytes back.
fn restore_lines(text: &str, original: &[u8], bytes: &mut Vec<u8>) {
    let mut undecoded: HashMap<_, VecDeque<_>> = HashMap::new();
    for line in original.split(|byte| b"\r\n".contains(byte)).filter(|line| str::from_utf8(line).is_err()) {
        undecoded.entry(String::from_utf8_lossy(line).into_owned()).or_default().push_back(line);
    }
    for ended in text.split_inclusive(['\r', '\n']) {
        let (line, end) = ended.split_at(ended.trim_end_matches(['\r', '\n']).len());
        bytes.extend(undecoded.get_mut(line).and_then(VecDeque::pop_front).unwrap_or(line.as_bytes()));
        bytes.extend(end.as_bytes());
    }
}
