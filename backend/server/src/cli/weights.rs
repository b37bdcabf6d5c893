//! `--weights`: takes each argument that a file has an array for from that file.

use anyhow::{Result, bail, ensure};
use mlirplay_api::request::RunRequest;
use mlirplay_values::arguments::made_up;
use mlirplay_values::files;

use super::diagnostics::{DIM, harmless};
use super::files::Reader;
use crate::runner::Runner;

const NAMES_LISTED: usize = 4;

/// The request's own arguments are for the others, in order, unless there is one for every argument.
pub async fn assign(
    request: &mut RunRequest,
    weights: &[String],
    reader: Reader<'_>,
    runner: &Runner,
) -> Result<()> {
    let inspection = runner.inspect(&(&*request).into()).await;
    // The run says what is wrong with the source.
    let Some(function) = inspection.function(request.entry.as_deref()) else { return Ok(()) };
    let mut args = vec![None; function.arguments.len()];
    for file in weights {
        reader.attach_one(&mut format!("@{file}"), &mut request.files)?;
        let own = request.files.0.iter().find(|(name, _)| name == file);
        let names = own.map(|(_, arrays)| files::names(arrays)).unwrap_or_default();
        let found = files::assign(function, file, &names);
        if found.iter().all(Option::is_none) {
            let wanted: Vec<_> =
                function.arguments.iter().rev().take(NAMES_LISTED).rev().map(files::wanted_name).collect();
            bail!(
                "{file} has no array that is named like an argument of @{}, such as {}; {}",
                function.name,
                wanted.join(", "),
                files::contents(&names)
            );
        }
        args = found.into_iter().zip(args).map(|(later, earlier)| later.or(earlier)).collect();
    }
    let open: Vec<_> = (0..args.len()).filter(|&at| args[at].is_none()).collect();
    let mut names: Vec<_> =
        open.iter().take(NAMES_LISTED).map(|&at| files::wanted_name(&function.arguments[at])).collect();
    names.extend((open.len() > NAMES_LISTED).then_some("…"));
    let names = harmless(&names.join(", ")).into_owned();
    if request.args.is_none() && !open.is_empty() {
        anstream::eprintln!("{DIM}no --arg was given, so what the weights lack was made up: {names}{DIM:#}");
    }
    let given = request.args.take().unwrap_or_else(|| made_up(function));
    let others =
        if given.len() == args.len() { open.iter().map(|&at| given[at].clone()).collect() } else { given };
    ensure!(
        others.len() == open.len(),
        "the weights leave {} of the arguments open ({names}), and --arg gives {}",
        open.len(),
        others.len()
    );
    let mut others = others.into_iter();
    request.args = args.into_iter().map(|text| text.or_else(|| others.next())).collect();
    Ok(())
}
