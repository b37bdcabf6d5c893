//! Drives the built playground from outside, as its users do.
//!
//! Everything runs `target/release/mlirplay`, so `./dev build` comes first. Each test starts servers of its
//! own, on free loopback ports.

pub mod arrays;
pub mod browser;
mod events;
pub mod first_load;
pub mod models;
mod process;
pub mod programs;
pub mod random;
mod server;
pub mod shell;

use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use mlirplay_api::reply::Refusal;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Snippet;
use mlirplay_targets::Target;

pub use events::Events;
pub use process::{Process, children};
pub use server::Server;

/// How long anything may take before a test gives up. It is generous, so that load fails no test.
pub const PATIENCE: Duration = Duration::from_secs(120);

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The `.mlir` files in a folder of the checkout and below it.
pub fn snippet_files(folder: impl AsRef<Path>) -> Vec<PathBuf> {
    let mut files = Vec::new();
    let mut folders = vec![root().join(&folder)];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "mlir") {
                files.push(path);
            }
        }
    }
    assert!(!files.is_empty(), "{} holds no snippet", folder.as_ref().display());
    files.sort();
    files
}

/// A snippet file of the checkout, with the text of the caller that it names.
pub fn read_snippet(file: impl AsRef<Path>) -> Snippet {
    let file = root().join(file);
    let snippet = Snippet::parse(&fs::read_to_string(&file).unwrap());
    let mut snippet = snippet.unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    if let Some(caller) = &mut snippet.request.caller
        && let Some(name) = caller.named_file()
    {
        caller.source = fs::read_to_string(file.with_file_name(name)).unwrap();
    }
    snippet
}

pub fn binary() -> PathBuf {
    let binary = root().join("target/release/mlirplay");
    assert!(binary.exists(), "{} is missing: run ./dev build", binary.display());
    binary
}

pub fn mlirplay() -> Command {
    Command::new(binary())
}

/// A request for one target. With no `args`, they are made up.
pub fn request(source: &str, target: Target, args: &[&str]) -> RunRequest {
    let args = (!args.is_empty()).then(|| args.iter().map(|&arg| arg.to_owned()).collect());
    RunRequest { args, targets: vec![target], ..RunRequest::new(source) }
}

/// A client that ignores the environment's proxies.
pub fn http_client() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().timeout(PATIENCE).build().unwrap()
}

/// Sends a request that must be refused with `status`, and returns the reply's message.
pub async fn refusal(request: reqwest::RequestBuilder, status: u16) -> String {
    let response = request.send().await.unwrap();
    assert_eq!(response.status(), status, "{}", response.url());
    response.json::<Refusal>().await.unwrap().message
}

/// For programs that cannot choose a port themselves.
pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// Polls until `attempt` gives something.
pub async fn eventually<T>(what: &str, mut attempt: impl AsyncFnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = attempt().await {
            return found;
        }
        assert!(Instant::now() < deadline, "gave up waiting for: {what}");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}

/// Text as Windows saves it under the name Unicode.
pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}
