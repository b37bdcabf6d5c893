//! A caller, from the clipboard to what it prints.

use std::process::Command;

use mlirplay_tests::browser::testid;
use tempfile::TempDir;

use crate::{run, visit};

/// Its name is libm's, and only a fused multiply-add gives anything but 0.
const SOURCE: &str = "func.func @exp(%a: f32, %b: f32, %c: f32, %x: f64) -> (f32, f64) {
  %as = vector.broadcast %a : f32 to vector<1xf32>
  %bs = vector.broadcast %b : f32 to vector<1xf32>
  %cs = vector.broadcast %c : f32 to vector<1xf32>
  %fused = vector.fma %as, %bs, %cs : vector<1xf32>
  %rest = vector.extract %fused[0] : f32 from vector<1xf32>
  %power = math.exp %x : f64
  return %rest, %power : f32, f64
}";

#[tokio::test]
async fn the_copied_script_prints_what_the_page_shows() {
    let (_server, browser) = visit().await;
    run(&browser, SOURCE, "exp", &["0.1", "10", "-1", "1"]).await;
    browser.sees(&testid("results"), "1.4901161e-8").await;
    browser.click(&testid("tab-convention")).await;
    browser.sees(&testid("levels"), "func.func @exp(").await;
    let script = browser.copy("Copy as one shell script").await;

    let folder = TempDir::new().unwrap();
    let mut shell = Command::new("timeout");
    shell.args(["--signal=KILL", "100", "bash", "-c", &script]).env("TMPDIR", folder.path());
    let output = shell.output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert_eq!(printed, "result 0 = 1.49011612e-08\nresult 1 = 2.7182818284590451\n", "{output:?}");
}
