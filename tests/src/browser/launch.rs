//! Starts a headless browser behind its WebDriver, with a profile of its own and no traffic but the test's.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

const CHROMIUM_FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync --disable-dev-shm-usage \
    --window-size=1440,900";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    Chromium,
    Firefox,
}

impl Engine {
    /// The profile goes into `folder`.
    pub(super) fn driver(self, port: u16, folder: &Path) -> Command {
        let mut command = Command::new(if self == Self::Chromium { "chromedriver" } else { "geckodriver" });
        command.arg(format!("--port={port}")).env("TMPDIR", folder);
        if self == Self::Firefox {
            command.args(["--log=fatal", "--websocket-port=0"]).env("HOME", folder);
        }
        command
    }

    /// Downloads go into `folder`.
    pub(super) fn capabilities(self, folder: &Path) -> Value {
        let as_root = nix::unistd::geteuid().is_root().then_some("--no-sandbox");
        match self {
            Self::Chromium => json!({
                "goog:loggingPrefs": { "browser": "SEVERE" },
                "goog:chromeOptions": {
                    "args": CHROMIUM_FLAGS.split_whitespace().chain(as_root).collect::<Vec<_>>(),
                    "prefs": { "download.default_directory": folder },
                },
            }),
            Self::Firefox => json!({
                "moz:firefoxOptions": {
                    "args": ["--headless", "--width=1440", "--height=900"],
                    "prefs": {
                        "browser.download.dir": folder,
                        "browser.download.folderList": 2,
                        // Tests go to addresses, so this stops only Firefox's own calls home.
                        "network.dns.disabled": true,
                        "network.proxy.type": 0,
                    },
                },
            }),
        }
    }
}
