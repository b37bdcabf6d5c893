//! A running `mlirplay serve`, and calls to its API.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, ExitStatus};

use mlirplay_api::event::Event;
use mlirplay_api::reply::ShareLink;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Outcome;
use nix::sys::signal::Signal;
use nix::unistd::Pid;
use reqwest::{RequestBuilder, StatusCode};
use serde::Serialize;
use tempfile::TempDir;

use crate::{Events, Process, children, eventually, http_client, mlirplay};

/// Killed when dropped.
pub struct Server {
    /// Such as `http://127.0.0.1:40123`. A restart changes it.
    pub url: String,
    process: Process,
    command: Command,
    client: reqwest::Client,
    folder: TempDir,
}

impl Server {
    pub async fn start() -> Self {
        Self::with_flags(&[]).await
    }

    pub async fn with_flags(flags: &[&str]) -> Self {
        Self::launch(flags, &[]).await
    }

    pub async fn launch(flags: &[&str], environment: &[(&str, &str)]) -> Self {
        let mut command = mlirplay();
        command.envs(environment.iter().copied());
        Self::of(command, flags).await
    }

    /// `command` is an `mlirplay` without arguments.
    pub async fn of(mut command: Command, flags: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        command.args(["serve", "--listen", "127.0.0.1:0"]).args(flags).env("XDG_DATA_HOME", folder.path());
        let (process, url) = serve(&mut command, folder.path()).await;
        Self { url, process, command, client: http_client(), folder }
    }

    pub fn pid(&self) -> Pid {
        self.process.pid()
    }

    /// The server's one child.
    pub fn workers_parent(&self) -> Pid {
        children(self.pid())[0]
    }

    /// A temporary folder, which is the server's `XDG_DATA_HOME`.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder().join("log")).unwrap()
    }

    pub fn kill(&mut self) {
        self.process.kill();
    }

    /// Kills the server if it still runs, and starts it again on the same store.
    pub async fn restart(&mut self) {
        self.kill();
        (self.process, self.url) = serve(&mut self.command, self.folder.path()).await;
    }

    /// Sends SIGTERM, without waiting.
    pub fn terminate(&self) {
        self.process.signal(Signal::SIGTERM);
    }

    pub async fn wait(&mut self) -> ExitStatus {
        self.process.wait().await
    }

    pub fn get(&self, path: &str) -> RequestBuilder {
        self.client.get(format!("{}{path}", self.url))
    }

    pub fn post(&self, path: &str, json: &impl Serialize) -> RequestBuilder {
        self.client.post(format!("{}{path}", self.url)).json(json)
    }

    pub async fn stream(&self, request: &RunRequest) -> Events {
        Events::of(self.post("/api/v1/run", request).send().await.unwrap()).await
    }

    pub async fn run(&self, request: &RunRequest) -> Vec<Event> {
        self.stream(request).await.rest().await
    }

    /// What a request for one target comes to.
    pub async fn outcome(&self, request: &RunRequest) -> Outcome {
        assert_eq!(request.targets.len(), 1, "the request has several targets");
        let events = self.run(request).await;
        Outcome::of(0, &events).unwrap_or_else(|| panic!("the last event is not `done`: {events:?}"))
    }

    /// The id of the link.
    pub async fn share(&self, request: &RunRequest) -> String {
        let response = self.post("/api/v1/snippets", request).send().await.unwrap();
        let status = response.status();
        assert_eq!(status, StatusCode::OK, "{}\n{}", response.text().await.unwrap(), self.log());
        response.json::<ShareLink>().await.unwrap().id
    }

    /// The value of one series of `/metrics`, named with its labels. 0 if it is not there yet.
    pub async fn metric(&self, series: &str) -> f64 {
        let text = self.get("/metrics").send().await.unwrap().text().await.unwrap();
        let value = text.lines().find_map(|line| line.strip_prefix(series)?.strip_prefix(' '));
        value.map_or(0.0, |value| value.parse().unwrap())
    }
}

/// The server prints its address once it is ready.
async fn serve(command: &mut Command, folder: &Path) -> (Process, String) {
    let (stdout, log) = (folder.join("stdout"), folder.join("log"));
    command.stdout(File::create(&stdout).unwrap());
    command.stderr(File::options().create(true).append(true).open(&log).unwrap());
    let mut process = Process::spawn(command);
    let address = async || {
        if let Some(status) = process.exit_status() {
            panic!("the server ended with {status}: {}", fs::read_to_string(&log).unwrap());
        }
        let printed = fs::read_to_string(&stdout).unwrap();
        Some(printed[printed.find("http://")?..].split_once('\n')?.0.to_owned())
    };
    let url = eventually("the server to start", address).await;
    (process, url)
}
