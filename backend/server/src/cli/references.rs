//! Saves what a run gave as `.npy` files, and compares it with such files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use clap::ValueHint;
use mlirplay_targets::Target;
use mlirplay_values::closeness::{self, Closeness};
use mlirplay_values::export;
use mlirplay_values::files::{Array, Files};
use mlirplay_values::limits::Limits;
use mlirplay_values::types::BufferKind;
use mlirplay_values::value::Value;

use super::diagnostics::{GREEN, RED, harmless};
use super::verdict::{Verdict, misuse};
use super::{files, input};
use crate::arrays;

#[derive(clap::Args)]
#[command(next_help_heading = "Reference files")]
pub struct ReferenceFlags {
    /// Write result0.npy and so on into this folder, and argument0.npy for a memref that the call changed
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    save: Option<PathBuf>,
    /// What the next result should be: x.npy or out.npz:NAME. Or a folder that --save wrote, for all of them
    #[arg(long = "expect", value_name = "FILE", value_hint = ValueHint::AnyPath)]
    expected: Vec<String>,
    /// A float may be off by this share of the expected one, plus --atol
    #[arg(long, value_name = "NUMBER", default_value = "1e-5", value_parser = tolerance, requires = "expected")]
    rtol: f64,
    /// A float may be off by this much, plus --rtol
    #[arg(long, value_name = "NUMBER", default_value = "1e-8", value_parser = tolerance, requires = "expected")]
    atol: f64,
}

pub struct References {
    folder: Option<PathBuf>,
    expected: Vec<Expected>,
    closeness: Closeness,
}

struct Expected {
    /// As in [`named`].
    value: String,
    file: String,
    array: Arc<Array>,
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number: &f64| number.is_finite() && *number >= 0.0)
        .ok_or("expected a number such as 1e-4")
}

/// The results and the memref arguments, under the names of their files.
pub fn named(results: &[Value], arguments: &[Value]) -> Vec<(String, Value)> {
    let results = results.iter().enumerate().map(|(at, value)| (format!("result{at}"), value.clone()));
    let memrefs =
        arguments.iter().enumerate().filter(|(_, value)| value.ty.buffer == Some(BufferKind::Memref));
    results.chain(memrefs.map(|(at, value)| (format!("argument{at}"), value.clone()))).collect()
}

impl ReferenceFlags {
    pub fn need_whole_values(&self) -> bool {
        self.save.is_some() || !self.expected.is_empty()
    }

    pub fn load(self, limits: &Limits) -> Result<References> {
        let mut expected = Vec::new();
        for (at, given) in self.expected.iter().enumerate() {
            let given = given.strip_prefix('@').unwrap_or(given);
            if Path::new(given).is_dir() {
                ensure!(
                    self.expected.len() == 1,
                    misuse("a folder holds all that is expected, so give no other --expect")
                );
                expected = saved_in(Path::new(given), limits)?;
                continue;
            }
            let (mut text, mut attached) = (format!("@{given}"), Files::default());
            files::Reader { folder: None, limits }.attach_one(&mut text, &mut attached)?;
            let array = files::array(&text, &attached)?
                .with_context(|| format!("{given} is no .npy, .npz or safetensors file"))?;
            expected.push(Expected { value: format!("result{at}"), file: given.to_owned(), array });
        }
        Ok(References {
            folder: self.save,
            expected,
            closeness: Closeness { relative: self.rtol, absolute: self.atol },
        })
    }
}

fn saved_in(folder: &Path, limits: &Limits) -> Result<Vec<Expected>> {
    let mut expected = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".npy"));
        let is_of_a_value = |name: &&str| {
            ["result", "argument"].contains(&name.trim_end_matches(|c: char| c.is_ascii_digit()))
        };
        if let Some(value) = name.filter(is_of_a_value) {
            let (file, bytes) =
                (path.display().to_string(), input::read(&path, limits.argument_bytes, "--max-arguments")?);
            let array =
                arrays::read(&file, &bytes, limits.argument_bytes)?.pop().context("it holds no array")?;
            expected.push(Expected { value: value.to_owned(), file, array });
        }
    }
    ensure!(!expected.is_empty(), misuse(format!("{} holds no file such as result0.npy", folder.display())));
    expected.sort_by(|a, b| a.value.cmp(&b.value));
    Ok(expected)
}

impl References {
    /// With several targets, each has a folder of its own.
    pub fn save(&self, values: &[(String, Value)], target: Option<Target>) -> Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        let folder = folder.join(target.map_or("", Target::name));
        fs::create_dir_all(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
        for (name, value) in values.iter().filter(|(name, value)| value.changed || name.starts_with("result"))
        {
            let path = folder.join(format!("{name}.npy"));
            let written = export::npy(value)
                .map_err(anyhow::Error::from)
                .and_then(|bytes| Ok(fs::write(&path, bytes)?));
            written.with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }

    pub fn compare(&self, values: &[(String, Value)], target: Target) -> Verdict {
        let mut verdict = Verdict::Success;
        for Expected { value, file, array } in &self.expected {
            let got =
                values.iter().find(|(name, _)| name == value).ok_or("the run has no such value".to_owned());
            let file = harmless(file);
            match got.and_then(|(_, got)| closeness::compare(got, array, self.closeness)) {
                Ok(remark) => {
                    anstream::eprintln!("{target}: {value} {GREEN}matches{GREEN:#} {file}: {remark}")
                }
                Err(difference) => {
                    verdict = Verdict::Failure;
                    anstream::eprintln!("{target}: {value} {RED}differs{RED:#} from {file}: {difference}");
                }
            }
        }
        verdict
    }
}
