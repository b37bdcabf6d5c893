//! `mlirplay share` and `mlirplay delete`.

use anyhow::{Result, ensure};
use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::event::Status;
use mlirplay_api::snippet::Share;
use mlirplay_values::limits::Limits;
use reqwest::Url;

use super::link::{Link, is_link, server_url};
use super::loaded::Input;
use super::request::RequestFlags;
use super::verdict::{Verdict, misuse, print};
use super::{diagnostics, files};
use crate::store::{Store, StoreFlags};

#[derive(clap::Args)]
pub struct ShareFlags {
    #[command(flatten)]
    request: RequestFlags,
    /// The server that is to keep it
    #[arg(long, env = "MLIRPLAY_SERVER", value_name = "URL", value_parser = server_url)]
    #[arg(default_value = "http://127.0.0.1:8080")]
    server: Url,
}

#[derive(clap::Args)]
pub struct DeleteFlags {
    /// The snippet's id, or its link
    id: String,
    #[command(flatten)]
    store: StoreFlags,
}

/// People share failing programs on purpose, so a failed run is told but is no failure of the command.
pub async fn share(flags: ShareFlags) -> Result<Verdict> {
    let (input, mut request) = flags.request.load(&Limits::default(), false).await?;
    request.args.iter_mut().flatten().try_for_each(|text| files::spell_out(text, &request.files))?;
    let link = Link::create(flags.server, &request).await?;
    print(link.url())?;
    let warn = |text: String| diagnostics::render(&Diagnostic::warning(text), &input, "");
    let told = match link.open().await {
        Ok(share) => match failures(&share, &input) {
            failures if failures.is_empty() => failures,
            failures => warn("the run that was shared failed".to_owned()) + &failures,
        },
        Err(error) => warn(format!("cannot tell how the shared run ended: {}", diagnostics::causes(&error))),
    };
    anstream::eprint!("{told}");
    Ok(Verdict::Success)
}

fn failures(share: &Share, input: &Input) -> String {
    let failure = |target| match share.recorded.on(target) {
        None => "nothing is recorded: the run timed out, or the server failed\n".to_owned(),
        Some(outcome) if outcome.status == Status::Ok => String::new(),
        Some(outcome) => {
            let said: String =
                outcome.diagnostics.iter().map(|it| diagnostics::render(it, input, "")).collect();
            format!("status: {}\n{said}", outcome.status.name())
        }
    };
    diagnostics::by_target(share.request.targets.iter().map(|&target| (target, failure(target))))
}

/// Acts on the store itself. Servers have no route that deletes, and keep no copy.
pub async fn delete(flags: DeleteFlags) -> Result<Verdict> {
    let id =
        if is_link(&flags.id) { Link::parse(&flags.id)?.id } else { flags.id.parse().map_err(misuse)? };
    let location = flags.store.location().map_err(misuse)?;
    ensure!(Store::open(&location, None)?.delete(&id).await?, "{location} holds no snippet {id}");
    print(format!("deleted {id}"))
}
