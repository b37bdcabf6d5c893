//! A headless Chromium with a profile of its own. Whatever looks for an element waits for it.

use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use fantoccini::elements::Element;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{PATIENCE, Process, eventually, free_port, http_client};

pub use fantoccini::key::Key;

/// The editor's text area.
pub const EDITOR: &str = ".editor.mlir .cm-content";

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1440,900";

/// The selector of a `data-testid`.
pub fn testid(name: &str) -> String {
    format!("[data-testid={name}]")
}

/// Closed when dropped.
pub struct Browser {
    pub client: Client,
    session: String,
    _driver: Process,
    folder: TempDir,
}

impl Browser {
    pub async fn open(url: &str) -> Self {
        let (folder, port) = (TempDir::new().unwrap(), free_port());
        let mut command = Command::new("chromedriver");
        let driver = Process::spawn(
            command.arg(format!("--port={port}")).env("TMPDIR", folder.path()).stdout(Stdio::null()),
        );
        let address = format!("http://127.0.0.1:{port}");
        eventually("chromedriver", async || http_client().get(format!("{address}/status")).send().await.ok())
            .await;

        let as_root = nix::unistd::geteuid().is_root().then_some("--no-sandbox");
        let capabilities = json!({
            "goog:loggingPrefs": { "browser": "SEVERE" },
            "goog:chromeOptions": {
                "args": FLAGS.split_whitespace().chain(as_root).collect::<Vec<_>>(),
                "prefs": { "download.default_directory": folder.path() },
            },
        });
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let client = builder
            .capabilities(serde_json::from_value(capabilities).unwrap())
            .connect(&address)
            .await
            .unwrap();
        let session = format!("{address}/session/{}", client.session_id().await.unwrap().unwrap());
        client.goto(url).await.unwrap();
        Self { client, session, _driver: driver, folder }
    }

    pub async fn script(&self, script: &str, arguments: &[&str]) -> Value {
        self.client
            .execute(script, arguments.iter().map(|&argument| argument.into()).collect())
            .await
            .unwrap()
    }

    pub async fn find(&self, selector: &str) -> Element {
        eventually(selector, async || self.client.find(Locator::Css(selector)).await.ok()).await
    }

    pub async fn click(&self, selector: &str) {
        self.click_on(selector, "").await;
    }

    /// Clicks the first match that holds `text`.
    pub async fn click_on(&self, selector: &str, text: &str) {
        let attempt = async || {
            let at = self.texts(selector).await.iter().position(|found| found.contains(text))?;
            self.client.find_all(Locator::Css(selector)).await.ok()?.get(at)?.click().await.ok()
        };
        eventually(&format!("a click on {selector} with {text:?}"), attempt).await;
    }

    /// Types key by key. A modifier stays down to the end of `keys`.
    pub async fn press(&self, selector: &str, keys: &str) {
        self.find(selector).await.send_keys(keys).await.unwrap();
    }

    /// Replaces the text of a field or an editor, as pasting would.
    pub async fn fill(&self, selector: &str, text: &str) {
        self.press(selector, &(Key::Control + "a")).await;
        self.command("goog/cdp/execute", json!({ "cmd": "Input.insertText", "params": { "text": text } }))
            .await;
    }

    /// The text of each match, right now.
    pub async fn texts(&self, selector: &str) -> Vec<String> {
        let script =
            "return [...document.querySelectorAll(arguments[0])].map((e) => e.value || e.textContent)";
        serde_json::from_value(self.script(script, &[selector]).await).unwrap()
    }

    /// Waits until the texts of the matches satisfy `wanted`, and returns them.
    pub async fn until(&self, selector: &str, wanted: impl Fn(&[String]) -> bool) -> Vec<String> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let texts = self.texts(selector).await;
            if wanted(&texts) {
                return texts;
            }
            assert!(
                Instant::now() < deadline,
                "{selector} stayed {texts:?}; errors: {:?}",
                self.errors().await
            );
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    }

    /// Waits for a match that holds `text`.
    pub async fn sees(&self, selector: &str, text: &str) {
        self.until(selector, |texts| texts.iter().any(|found| found.contains(text))).await;
    }

    /// Waits for the result tables to hold exactly these cells.
    pub async fn sees_cells(&self, cells: &[&str]) {
        self.until("[data-testid=results] table td", |texts| texts == cells).await;
    }

    pub async fn sees_status(&self, target: impl std::fmt::Display, status: &str) {
        self.sees(&format!("[data-testid=status-{target}][data-status={status}]"), "").await;
    }

    /// The lines that the editor shows.
    pub async fn source(&self) -> String {
        self.texts(&format!("{EDITOR} .cm-line")).await.join("\n")
    }

    pub async fn drop_file(&self, selector: &str, name: &str, content: impl AsRef<[u8]>) {
        self.find(selector).await;
        let bytes = format!("{:?}", content.as_ref());
        let script = "const [selector, name, bytes] = arguments, dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File([Uint8Array.from(JSON.parse(bytes))], name));
            const drop = new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true });
            document.querySelector(selector).dispatchEvent(drop);";
        self.script(script, &[selector, name, &bytes]).await;
    }

    pub async fn downloaded(&self, name: &str) -> Vec<u8> {
        let read = async || fs::read(self.folder.path().join(name)).ok().filter(|bytes| !bytes.is_empty());
        eventually(name, read).await
    }

    /// Clicks the copy button that holds `label`, and returns the clipboard's text.
    pub async fn copy(&self, label: &str) -> String {
        for name in ["clipboard-read", "clipboard-write"] {
            self.command("permissions", json!({ "descriptor": { "name": name }, "state": "granted" })).await;
        }
        self.click_on("button", label).await;
        self.sees("button", &format!("{label}Copied")).await;
        serde_json::from_value(self.script("return navigator.clipboard.readText()", &[]).await).unwrap()
    }

    pub async fn emulate_phone(&self) {
        let params = json!({ "width": 390, "height": 844, "deviceScaleFactor": 1, "mobile": true });
        self.command(
            "goog/cdp/execute",
            json!({ "cmd": "Emulation.setDeviceMetricsOverride", "params": params }),
        )
        .await;
    }

    /// What the console logged since the last call: exceptions, failed requests and policy violations.
    pub async fn errors(&self) -> Vec<String> {
        let entries = self.command("se/log", json!({ "type": "browser" })).await;
        entries.as_array().unwrap().iter().map(|entry| entry["message"].to_string()).collect()
    }

    /// For chromedriver's own commands, which fantoccini lacks.
    async fn command(&self, path: &str, body: Value) -> Value {
        let reply = http_client().post(format!("{}/{path}", self.session)).json(&body).send().await.unwrap();
        reply.error_for_status().unwrap().json::<Value>().await.unwrap()["value"].take()
    }
}
