//! The flags that make up a request, or override a snippet's header.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueHint;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use mlirplay_api::diagnostic::{Diagnostic, Severity};
use mlirplay_api::request::RunRequest;
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use mlirplay_values::limits::Limits;

use super::files::Reader;
use super::loaded::Input;
use super::options::OptionFlags;
use super::verdict::misuse;
use super::{caller, diagnostics};

#[derive(clap::Args)]
pub struct RequestFlags {
    /// An MLIR or snippet file, - for standard input, or a shared link
    #[arg(value_name = "FILE|-|LINK", value_hint = ValueHint::FilePath)]
    input: PathBuf,
    /// The function to call [default: main, else the first public one]
    #[arg(long, short, value_name = "NAME")]
    entry: Option<String>,
    /// The next argument, such as 3, '[[1, 2], [3, 4]]', iota, @x.npy, @w.npz:NAME or @x.csv [default: made up]
    #[arg(long = "arg", short, value_name = "VALUE", allow_hyphen_values = true)]
    args: Vec<String>,
    /// A program in C or C++ to link with the source. Its main runs in place of the entry
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    caller: Option<PathBuf>,
    /// Call the entry, although the snippet has a caller
    #[arg(long, conflicts_with = "caller")]
    no_caller: bool,
    /// Where to run; may be repeated [default: x86_64]
    #[arg(long = "target", short, value_name = "NAME", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = targets())]
    targets: Vec<&'static [Target]>,
    #[command(flatten)]
    options: OptionFlags,
    /// Run the bare code, as stock tools would. The same as --checked=false
    #[arg(long, conflicts_with = "checked")]
    unchecked: bool,
    /// Something to show besides the results; may be repeated
    #[arg(long = "view", value_name = "NAME", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(View::NAMES).try_map(|name| name.parse::<View>()))]
    views: Vec<View>,
}

fn targets() -> impl TypedValueParser<Value = &'static [Target]> {
    static ALL: [Target; Target::ALL.len()] = Target::ALL;
    let names = ALL.map(|target| PossibleValue::new(target.name()).alias(target.label));
    PossibleValuesParser::new(names.into_iter().chain(["all".into()])).map(|name| {
        let is_named =
            |target: &Target| [target.name(), target.label].iter().any(|it| it.eq_ignore_ascii_case(&name));
        ALL.iter().find(|target| is_named(target)).map_or(&ALL[..], std::slice::from_ref)
    })
}

impl RequestFlags {
    /// Of the targets that a header names, the first is taken.
    pub async fn load_for_one_target(self, limits: &Limits) -> Result<(Input, RunRequest)> {
        ensure!(self.targets.concat().len() <= 1, misuse("this command takes one --target"));
        ensure!(self.views.is_empty(), misuse("this command shows no --view; `mlirplay run` does"));
        let (input, mut request) = self.load(limits, true).await?;
        request.targets.truncate(1);
        Ok((input, request))
    }

    /// These flags for another input, and then `overrides` on top of them.
    pub fn for_other(&self, input: Option<PathBuf>, overrides: Self) -> Self {
        fn either<T: Clone>(own: &[T], other: Vec<T>) -> Vec<T> {
            if other.is_empty() { own.to_vec() } else { other }
        }
        Self {
            input: input.unwrap_or_else(|| self.input.clone()),
            entry: overrides.entry.or_else(|| self.entry.clone()),
            args: either(&self.args, overrides.args),
            no_caller: overrides.no_caller || self.no_caller && overrides.caller.is_none(),
            caller: overrides.caller.or_else(|| self.caller.clone().filter(|_| !overrides.no_caller)),
            targets: either(&self.targets, overrides.targets),
            options: self.options.followed_by(overrides.options),
            unchecked: self.unchecked || overrides.unchecked,
            views: either(&self.views, overrides.views),
        }
    }

    pub fn reads_standard_input(&self) -> bool {
        self.input.as_os_str() == "-"
    }

    /// The input as it was, and the request that these flags make of it. Unless the request `is_local`, what its
    /// header names is not read: a snippet from elsewhere must not send the files beside it to a server.
    pub async fn load(self, limits: &Limits, is_local: bool) -> Result<(Input, RunRequest)> {
        let mut input = Input::load(&self.input, limits).await?;
        // Its `arg` lines are likely to be unread too.
        if let Some(unread) = input.unread_expectation() {
            let warning = Diagnostic { severity: Severity::Warning, ..unread };
            anstream::eprint!("{}", diagnostics::render(&warning, &input, ""));
        }
        let mut request = input.snippet.request.clone();
        request.caller = match &self.caller {
            Some(path) => Some(input.caller_from_flag(path, limits)?),
            None if self.no_caller => None,
            None => input.caller_from_header(limits, is_local)?,
        };
        if request.caller.is_some() {
            let shows = |view| self.views.contains(&view);
            caller::refuse(&[
                ("--arg", !self.args.is_empty()),
                ("--repeat", self.options.has("repeat")),
                ("--view callers", shows(View::Callers)),
                ("--view values", shows(View::Values)),
                ("--view stage_results", shows(View::StageResults)),
            ])?;
        }
        if let Some(entry) = self.entry {
            let entry = entry.strip_prefix('@').unwrap_or(&entry).to_owned();
            // The header's arguments are for the header's function.
            if request.entry.replace(entry.clone()).is_some_and(|named| named != entry) {
                request.args = None;
            }
        }
        if !self.args.is_empty() {
            request.args = Some(self.args);
            Reader { folder: None, limits }.attach(&mut request)?;
        } else if let Some(folder) = input.folder.as_deref().filter(|_| is_local) {
            Reader { folder: Some(folder), limits }.attach(&mut request)?;
        }
        if !self.targets.is_empty() {
            request.targets.clear();
            for &target in self.targets.concat().iter() {
                if !request.targets.contains(&target) {
                    request.targets.push(target);
                }
            }
        }
        if !self.views.is_empty() {
            request.views = self.views;
        }
        self.options.apply(&mut request.options).map_err(misuse)?;
        request.options.checked &= !self.unchecked;
        request.validate().map_err(misuse)?;
        Ok((input, request))
    }
}
