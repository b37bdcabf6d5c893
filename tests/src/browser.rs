//! A headless browser, used as a person would. Whatever looks for an element waits for it.

mod launch;

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use fantoccini::elements::Element;
use fantoccini::wd::WindowHandle;
use fantoccini::{Client, ClientBuilder, Locator};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{PATIENCE, Process, eventually, free_port, http_client};

pub use fantoccini::key::Key;
pub use launch::Engine;

/// The editor's text area.
pub const EDITOR: &str = ".editor.mlir .cm-content";

/// The selector of a `data-testid`.
pub fn testid(name: &str) -> String {
    format!("[data-testid={name}]")
}

/// Closed when dropped.
pub struct Browser {
    pub client: Client,
    engine: Engine,
    session: String,
    _driver: Process,
    folder: TempDir,
}

impl Browser {
    pub async fn open(url: &str) -> Self {
        Self::open_in(Engine::Chromium, url).await
    }

    /// The clipboard, the console's errors and the emulation of screens and quotas need Chromium.
    pub async fn open_in(engine: Engine, url: &str) -> Self {
        let (folder, port) = (TempDir::new().unwrap(), free_port());
        let driver = Process::spawn(engine.driver(port, folder.path()).stdout(Stdio::null()));
        let address = format!("http://127.0.0.1:{port}");
        eventually("the driver", async || http_client().get(format!("{address}/status")).send().await.ok())
            .await;

        let capabilities = engine.capabilities(folder.path());
        let mut builder = ClientBuilder::new(HttpConnector::new());
        let client = builder
            .capabilities(serde_json::from_value(capabilities).unwrap())
            .connect(&address)
            .await
            .unwrap();
        let session = format!("{address}/session/{}", client.session_id().await.unwrap().unwrap());
        client.goto(url).await.unwrap();
        Self { client, engine, session, _driver: driver, folder }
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
        match self.engine {
            Engine::Chromium => self.devtools("Input.insertText", json!({ "text": text })).await,
            Engine::Firefox => {
                drop(self.script("document.execCommand('insertText', false, arguments[0])", &[text]).await)
            }
        }
    }

    /// Types wherever the focus is.
    pub async fn type_on(&self, keys: &str) {
        self.client.active_element().await.unwrap().send_keys(keys).await.unwrap();
    }

    /// Opens `url` in a new tab, and returns the tab that was open.
    pub async fn open_tab(&self, url: &str) -> WindowHandle {
        let before = self.client.window().await.unwrap();
        self.switch_to(&self.client.new_window(true).await.unwrap().handle).await;
        self.client.goto(url).await.unwrap();
        before
    }

    pub async fn switch_to(&self, tab: &WindowHandle) {
        self.client.switch_to_window(tab.clone()).await.unwrap();
    }

    /// Waits until the page has handed its last edit to the browser's storage, and has the answer.
    pub async fn finish_saving(&self) {
        // When Yew has been busy, it renders the next edit from a timer. Until then no badge says "saving".
        self.client.execute_async("setTimeout(arguments[0], 10)", Vec::new()).await.unwrap();
        self.until(&testid("saving"), <[_]>::is_empty).await;
    }

    pub async fn reload(&self) {
        self.finish_saving().await;
        self.client.refresh().await.unwrap();
    }

    pub async fn go_to(&self, url: &str) {
        self.finish_saving().await;
        self.client.goto(url).await.unwrap();
    }

    /// Runs `script` in each page that this tab loads, ahead of the page's own. A window calls its
    /// listeners in the order in which they were added, so only such a script can hide an event.
    pub async fn run_before_pages(&self, script: &str) {
        self.devtools("Page.addScriptToEvaluateOnNewDocument", json!({ "source": script })).await;
    }

    pub async fn warns_before_leaving(&self) -> bool {
        self.script("return !dispatchEvent(new Event('beforeunload', { cancelable: true }))", &[]).await
            == true
    }

    /// Waits until the last match is on the screen from corner to corner, and nothing covers it.
    pub async fn has_in_sight(&self, selector: &str) {
        let script = "const element = [...document.querySelectorAll(arguments[0])].at(-1);
            const { left, top, right, bottom } = element?.getBoundingClientRect() ?? {};
            const isAt = (x, y) => element.contains(document.elementFromPoint(x, y));
            return Boolean(element) && isAt(left + 4, top + 4) && isAt(right - 4, bottom - 4);";
        let attempt = async || (self.script(script, &[selector]).await == true).then_some(());
        eventually(&format!("{selector} in sight"), attempt).await;
    }

    /// The text of each match, right now.
    pub async fn texts(&self, selector: &str) -> Vec<String> {
        let script =
            "return [...document.querySelectorAll(arguments[0])].map((e) => e.value || e.textContent)";
        // Firefox answers null if the page is replaced meanwhile.
        eventually(selector, async || serde_json::from_value(self.script(script, &[selector]).await).ok())
            .await
    }

    /// Waits until the texts of the matches satisfy `wanted`, and returns them.
    pub async fn until(&self, selector: &str, wanted: impl Fn(&[String]) -> bool) -> Vec<String> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let texts = self.texts(selector).await;
            if wanted(&texts) {
                return texts;
            }
            if Instant::now() > deadline {
                let errors = if self.engine == Engine::Chromium { self.errors().await } else { Vec::new() };
                panic!("{selector} stayed {texts:?}; errors: {errors:?}");
            }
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
        self.emulate_screen(390, 844).await;
    }

    pub async fn emulate_screen(&self, width: u32, height: u32) {
        let params =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 500 });
        self.devtools("Emulation.setDeviceMetricsOverride", params).await;
    }

    pub async fn limit_storage(&self, origin: &str, bytes: u64) {
        self.devtools("Storage.overrideQuotaForOrigin", json!({ "origin": origin, "quotaSize": bytes }))
            .await;
    }

    /// Fails the requests whose address matches one of `patterns`, and no others.
    pub async fn block(&self, patterns: &[&str]) {
        self.devtools("Network.enable", json!({})).await;
        self.devtools("Network.setBlockedURLs", json!({ "urls": patterns })).await;
    }

    /// What the console logged since the last call: exceptions, failed requests and policy violations.
    pub async fn errors(&self) -> Vec<String> {
        let entries = self.command("se/log", json!({ "type": "browser" })).await;
        entries.as_array().unwrap().iter().map(|entry| entry["message"].to_string()).collect()
    }

    async fn devtools(&self, command: &str, params: Value) {
        self.command("goog/cdp/execute", json!({ "cmd": command, "params": params })).await;
    }

    /// For chromedriver's own commands, which fantoccini lacks.
    async fn command(&self, path: &str, body: Value) -> Value {
        let reply = http_client().post(format!("{}/{path}", self.session)).json(&body).send().await.unwrap();
        reply.error_for_status().unwrap().json::<Value>().await.unwrap()["value"].take()
    }
}
