//! What a first visit transfers until its results show.

use mlirplay_targets::Target;

use crate::Server;
use crate::browser::Browser;

/// Sizes are in bytes, with the browser's allowance for headers.
pub struct File {
    pub path: String,
    pub brotli: u64,
    /// For browsers on plain HTTP to another host.
    pub gzip: u64,
}

pub async fn files(server: &Server) -> Vec<File> {
    let browser = Browser::open(&server.url).await;
    browser.sees_status(Target::X86_64, "ok").await;
    let script =
        "return performance.getEntries().filter(entry => entry.transferSize && !entry.name.includes('/api/'))
                  .map(entry => [new URL(entry.name).pathname, entry.transferSize, entry.encodedBodySize])";
    let seen: Vec<(String, u64, u64)> = serde_json::from_value(browser.script(script, &[]).await).unwrap();
    let mut files = Vec::new();
    for (path, brotli, body) in seen {
        let reply = server.get(&path).header("accept-encoding", "gzip").send().await.unwrap();
        let gzip = brotli - body + reply.bytes().await.unwrap().len() as u64;
        files.push(File { path, brotli, gzip });
    }
    files
}

/// With Brotli, and with gzip.
pub fn totals(files: &[File]) -> [u64; 2] {
    [files.iter().map(|file| file.brotli).sum(), files.iter().map(|file| file.gzip).sum()]
}
