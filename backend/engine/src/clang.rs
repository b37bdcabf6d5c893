//! The worker that translates a caller, and the way in which a compiler asks for the outcome.
//!
//! It is a worker of its own so that it alone can read headers, and so that it works while the kernel is lowered.

use std::collections::HashMap;
use std::convert::Infallible;

use anyhow::{Context, Result, bail};
use mlirplay_api::caller::CallerLanguage;
use mlirplay_clang::Frontend;
use mlirplay_protocol::compiling::CompileReport;
use mlirplay_protocol::frame::{Encoded, FrameKind};
use mlirplay_protocol::order::Order;
use mlirplay_sandbox::Budget;
use mlirplay_targets::Target;

use crate::channel::{Channel, exit};

const REHEARSAL: &str = include_str!("rehearsal.c");

/// The parent makes them, since clang's driver looks around the system.
pub struct Frontends(HashMap<(Target, CallerLanguage), Frontend>);

impl Frontends {
    pub fn new() -> Self {
        let kinds =
            Target::ALL.into_iter().flat_map(|target| CallerLanguage::ALL.map(|language| (target, language)));
        Self(kinds.filter_map(|kind| Some((kind, Frontend::new(kind.0, kind.1)?))).collect())
    }

    /// Confines this process, and translates one caller.
    pub fn serve(&self, budget: Budget, channel: &mut Channel) -> Result<Infallible> {
        let mut folders: Vec<_> =
            self.0.values().flat_map(|it| it.header_folders()).filter(|it| it.is_dir()).collect();
        folders.sort();
        folders.dedup();
        mlirplay_sandbox::confine_clang(&budget, &folders.iter().map(AsRef::as_ref).collect::<Vec<_>>())?;

        let (mut kind, mut payload) = channel.receive()?;
        if Order::decode(kind, &payload) == Ok(Order::WarmUp) {
            if channel.is_idle() {
                self.get(Target::HOST, CallerLanguage::C)?.compile(REHEARSAL, true);
            }
            (kind, payload) = channel.receive()?;
        }
        let Order::Translate(job) = Order::decode(kind, &payload)? else {
            bail!("the order does not suit clang")
        };
        let translation =
            self.get(job.target, job.caller.language)?.compile(&job.caller.source, job.is_checked);
        channel.report(&CompileReport::Translated(translation.into()));
        channel.linger()
    }

    fn get(&self, target: Target, language: CallerLanguage) -> Result<Frontend> {
        self.0.get(&(target, language)).copied().context("clang's driver refuses the target's flags")
    }
}

/// Asks the server for the translation of the job's caller, and waits for it.
pub fn ask(channel: &mut Channel) -> Vec<u8> {
    channel.send(&Encoded::opaque(FrameKind::Translate, &[]));
    // Without an answer, the server has cancelled the job.
    channel.receive().map_or_else(|_| exit(1), |(_, translation)| translation)
}
