//! Starts the workers' parent, restarts it when it dies, and asks it for workers.

use std::io::{self, IoSlice};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use mlirplay_protocol::process::{Greeting, Settings, WorkerRole};
use nix::sys::socket::{ControlMessage, MsgFlags, Shutdown, sendmsg, shutdown};
use tokio::io::{AsyncBufReadExt, BufReader, Interest};
use tokio::net::UnixStream;
use tokio::process::{Child, Command};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::settings::RunnerSettings;
use super::worker::Worker;

const EXECUTABLE: &str = "mlirplay-worker";
const START_TIME: Duration = Duration::from_secs(60);
/// How long a job waits for a parent that is being restarted.
const RESTART_TIME: Duration = Duration::from_secs(10);
const RETRY_PAUSE: Duration = Duration::from_secs(1);
const EXIT_TIME: Duration = Duration::from_secs(5);

/// The running parent's socket.
pub type Control = Option<Arc<UnixStream>>;

pub struct Parent {
    greeting: Greeting,
    control: watch::Receiver<Control>,
    restarts: Arc<AtomicU64>,
    stop: DropGuard,
}

struct Process {
    child: Child,
    control: Arc<UnixStream>,
}

impl Parent {
    pub async fn start(path: PathBuf, converter: Option<PathBuf>, runner: &RunnerSettings) -> Result<Self> {
        let RunnerSettings { limits, long_lived, disabled_workaround, .. } = runner.clone();
        let settings = Settings { limits, cache: cache_folder(), converter, long_lived, disabled_workaround };

        let (process, greeting) = launch(&path, &settings).await?;
        let (publish, control) = watch::channel(Some(process.control.clone()));
        let (restarts, stop) = (Arc::<AtomicU64>::default(), CancellationToken::new());
        let supervisor = Supervisor { path, settings, publish, restarts: restarts.clone() };
        tokio::spawn(supervisor.run(process, stop.clone()));
        Ok(Self { greeting, control, restarts, stop: stop.drop_guard() })
    }

    pub fn greeting(&self) -> &Greeting {
        &self.greeting
    }

    pub fn is_running(&self) -> bool {
        self.control.borrow().is_some()
    }

    pub fn restarts(&self) -> u64 {
        self.restarts.load(Ordering::Relaxed)
    }

    /// Changes when the parent dies or comes back, and closes when it has been stopped.
    pub fn watch(&self) -> watch::Receiver<Control> {
        self.control.clone()
    }

    /// Returns before the fork has happened. An order can be sent at once, and waits in the socket.
    pub async fn fork(&self, role: WorkerRole) -> io::Result<Worker> {
        let mut running = self.watch();
        let control = timeout(RESTART_TIME, running.wait_for(Option::is_some))
            .await
            .ok()
            .and_then(|found| found.ok()?.clone());
        let control = control.ok_or_else(|| io::Error::other("the workers' parent is not running"))?;
        let role = [role.encode().ok_or(io::ErrorKind::InvalidInput)?];
        let (worker, theirs) = Worker::connect()?;
        let numbers = theirs.each_ref().map(AsRawFd::as_raw_fd);
        let send = || {
            let (data, rights) = ([IoSlice::new(&role)], [ControlMessage::ScmRights(&numbers)]);
            Ok(sendmsg::<()>(control.as_raw_fd(), &data, &rights, MsgFlags::MSG_NOSIGNAL, None)?)
        };
        timeout(RESTART_TIME, control.async_io(Interest::WRITABLE, send)).await??;
        Ok(worker)
    }

    pub async fn shut_down(&self) {
        self.stop.token().cancel();
        let mut running = self.watch();
        while running.changed().await.is_ok() {}
    }
}

struct Supervisor {
    path: PathBuf,
    settings: Settings,
    publish: watch::Sender<Control>,
    restarts: Arc<AtomicU64>,
}

impl Supervisor {
    async fn run(self, mut process: Process, stop: CancellationToken) {
        stop.run_until_cancelled(self.keep_alive(&mut process)).await;
        self.publish.send_replace(None);
        // At the end of its socket, the parent kills and reaps its workers, and exits.
        shutdown(process.control.as_raw_fd(), Shutdown::Both).ok();
        timeout(EXIT_TIME, process.child.wait()).await.ok();
    }

    async fn keep_alive(&self, process: &mut Process) {
        loop {
            let status = process.child.wait().await;
            self.publish.send_replace(None);
            tracing::warn!(?status, "the workers' parent has died; starting another");
            *process = loop {
                match launch(&self.path, &self.settings).await {
                    Ok((process, _)) => break process,
                    Err(error) => {
                        tracing::error!(error = format!("{error:#}"), "cannot restart the workers' parent")
                    }
                }
                sleep(RETRY_PAUSE).await;
            };
            self.restarts.fetch_add(1, Ordering::Relaxed);
            self.publish.send_replace(Some(process.control.clone()));
        }
    }
}

/// Returns the parent once it can fork.
async fn launch(path: &Path, settings: &Settings) -> Result<(Process, Greeting)> {
    let (mut control, theirs) = UnixStream::pair()?;
    let theirs = theirs.into_std()?;
    theirs.set_nonblocking(false)?;
    let child = Command::new(path)
        .arg(serde_json::to_string(settings)?)
        .env_clear()
        .current_dir("/")
        .stdin(OwnedFd::from(theirs))
        .stdout(Stdio::null())
        // Out of the terminal's reach, so that Ctrl+C lets runs finish.
        .process_group(0)
        .kill_on_drop(true)
        .spawn()
        .with_context(|| format!("cannot start {}", path.display()))?;
    let mut greeting = String::new();
    let greeted = timeout(START_TIME, BufReader::new(&mut control).read_line(&mut greeting)).await;
    ensure!(
        matches!(greeted, Ok(Ok(1..))),
        "{} did not start; its own message, if any, is above",
        path.display()
    );
    Ok((
        Process { child, control: Arc::new(control) },
        serde_json::from_str(&greeting).context("the worker is of another release")?,
    ))
}

pub fn find_executable() -> Result<PathBuf> {
    let server = std::env::current_exe().context("cannot find this program's own path")?;
    let places =
        [server.with_file_name(EXECUTABLE), server.with_file_name("../lib/mlirplay").join(EXECUTABLE)];
    let found = places.into_iter().find(|path| path.is_file());
    found.with_context(|| format!("{EXECUTABLE} is missing; it belongs beside {}", server.display()))
}

pub fn cache_folder() -> Option<PathBuf> {
    let configured = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let folder = configured.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("mlirplay");
    // The worker's settings are JSON, which holds only UTF-8.
    folder.to_str().is_some().then_some(folder)
}
