//! `mlirplay serve`: puts the server together, and stops it gently.

use std::io::{self, IsTerminal};
use std::net::{SocketAddr, ToSocketAddrs};
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use super::limits::{LimitFlags, size, time};
use super::verdict::{Verdict, cores, misuse, print};
use crate::admission::{Queue, RateLimit};
use crate::http::{self, App, Guard, Page, Threads, Uploads};
use crate::metrics::Metrics;
use crate::runner::{Runner, RunnerSettings};
use crate::store::{Store, StoreFlags};

const RUNS_PER_MINUTE: u32 = 600;
const SHARES_PER_MINUTE: u32 = 20;

#[derive(clap::Args)]
pub struct Flags {
    /// The address to listen on; port 0 takes a free one
    #[arg(long, env = "MLIRPLAY_LISTEN", value_name = "HOST:PORT", value_parser = address, default_value = "127.0.0.1:8080")]
    listen: SocketAddr,
    /// The form of the log on standard error [default: text in a terminal, else json]
    #[arg(long, value_name = "FORMAT")]
    log_format: Option<LogFormat>,
    /// How long requests may take to finish after SIGTERM
    #[arg(long, value_name = "TIME", value_parser = time, default_value = "30s")]
    drain_timeout: Duration,
    /// Serve the page from this folder instead of the embedded one
    #[arg(long, env = "MLIRPLAY_PAGE", value_name = "DIR")]
    page: Option<PathBuf>,
    #[command(flatten)]
    guard: Guard,
    #[command(flatten)]
    store: StoreFlags,
    /// The size past which new shares are refused [default: none]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    max_store: Option<u64>,
    #[command(flatten)]
    load: LoadFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Load")]
struct LoadFlags {
    /// How many requests run at once [default: two for each core]
    #[arg(long, value_name = "COUNT")]
    jobs: Option<NonZeroUsize>,
    /// How many requests may wait; one client gets half of these places at most
    #[arg(long, value_name = "COUNT", default_value = "256")]
    max_queue: usize,
    /// Runs a minute for one client [default: 600, and no limit for this machine]
    #[arg(long, value_name = "COUNT")]
    run_rate: Option<NonZeroU32>,
    /// Shares a minute for one client [default: 20, and no limit for this machine]
    #[arg(long, value_name = "COUNT")]
    share_rate: Option<NonZeroU32>,
    /// How many clients' rates one address gets in all
    #[arg(long, value_name = "COUNT", default_value = "20")]
    clients_per_address: NonZeroU32,
    /// How many warm workers wait for each target
    #[arg(long, value_name = "COUNT", default_value_t = RunnerSettings::default().spares)]
    spares: usize,
    /// The size of the cache of compiled code
    #[arg(long, value_name = "SIZE", value_parser = size, default_value = "64MiB")]
    max_cache: u64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum LogFormat {
    Text,
    Json,
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let first = text.to_socket_addrs().ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    first.ok_or("expected an address and a port, such as 127.0.0.1:8080")
}

pub async fn serve(flags: Flags) -> Result<Verdict> {
    start_log(flags.log_format);
    // Every connection and worker takes descriptors, and the usual soft limit is only 1024.
    let (_, most) = getrlimit(Resource::RLIMIT_NOFILE)?;
    setrlimit(Resource::RLIMIT_NOFILE, most, most)?;
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let mut told_to_stop = async || {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
    };

    let (listen, drain_timeout) = (flags.listen, flags.drain_timeout);
    let listener =
        TcpListener::bind(listen).await.with_context(|| format!("cannot listen on {listen} (--listen)"))?;
    let app = Arc::new(start_app(flags).await?);
    print(format!("mlirplay is serving at http://{}", listener.local_addr()?))?;

    let stop = CancellationToken::new();
    let serving = tokio::spawn(http::serve(listener, app.clone(), stop.clone()));
    told_to_stop().await;
    tracing::info!(running = app.runs.running(), waiting = app.runs.waiting(), "draining");
    stop.cancel();
    let drained = tokio::select! {
        served = serving => served.is_ok(),
        () = tokio::time::sleep(drain_timeout) => false,
        () = told_to_stop() => false,
    };
    tracing::info!(drained, "stopped");
    app.runner.shut_down().await;
    Ok(Verdict::Success)
}

fn start_log(format: Option<LogFormat>) {
    let is_terminal = io::stderr().is_terminal();
    let log = tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).with_ansi(is_terminal);
    match format.unwrap_or(if is_terminal { LogFormat::Text } else { LogFormat::Json }) {
        LogFormat::Text => log.init(),
        LogFormat::Json => log.json().flatten_event(true).with_span_list(false).init(),
    }
}

async fn start_app(flags: Flags) -> Result<App> {
    let (limits, load) = (flags.limits.limits(), flags.load);
    let location = flags.store.location().map_err(misuse)?;
    let store = Store::open(&location, flags.max_store)
        .with_context(|| format!("cannot use the store {location}"))?;
    let runner = Runner::start(RunnerSettings {
        limits,
        spares: load.spares,
        cache_bytes: load.max_cache,
        ..RunnerSettings::default()
    })
    .await?;
    // More than one a core, so that a few endless loops slow the others down instead of stopping them.
    let jobs = load.jobs.map_or(2 * cores(), usize::from);
    tracing::info!(toolchain = runner.greeting().toolchain, store = %location, jobs, "started");
    Ok(App {
        runner,
        limits,
        store,
        page: flags.page.map_or(Page::Embedded, Page::Folder),
        guard: flags.guard,
        uploads: Uploads::new(limits.request_bytes),
        files: Uploads::for_files(limits.argument_bytes + limits.request_bytes),
        runs: Queue::new(jobs, load.max_queue),
        inspections: Queue::new(jobs, load.max_queue),
        formatters: Threads::new(jobs),
        exporters: Threads::new(jobs),
        unpackers: Threads::new(1),
        run_rate: RateLimit::new(load.run_rate, RUNS_PER_MINUTE, load.clients_per_address),
        share_rate: RateLimit::new(load.share_rate, SHARES_PER_MINUTE, load.clients_per_address),
        metrics: Metrics::default(),
    })
}
