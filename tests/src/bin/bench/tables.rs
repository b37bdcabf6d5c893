//! From a click on Run until a million numbers from every target are on show, in Chromium.

use mlirplay_targets::Target;
use mlirplay_tests::Server;
use mlirplay_tests::browser::{Browser, EDITOR, testid};

use crate::client::PAUSE;
use crate::median;

const TURNS: usize = 7;
/// Counts frames, since asking the page from outside would add its own delay.
const CLICK_AND_WAIT: &str =
    "const frame = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    const count = selector => document.querySelectorAll(selector).length;
    return (async () => {
      const start = performance.now();
      document.querySelector('[data-testid=run]').click();
      do await frame(); while (count('[data-status=ok]') < Number(arguments[0]));
      await frame();
      return count('[data-testid=results] td') > 100 ? performance.now() - start : null;
    })();";

pub async fn measure() {
    let server = Server::start().await;
    let browser = Browser::open(&server.url).await;
    browser.sees_status(Target::HOST, "ok").await;
    let unchecked =
        "document.querySelectorAll('[data-testid^=target-]:not(:checked)').forEach(box => box.click())";
    browser.script(unchecked, &[]).await;
    let (ty, mut times) = ("tensor<1024x1024xf32>", Vec::new());
    for turn in 0..TURNS {
        let source = format!(
            "func.func @f{turn}(%x: {ty}) -> {ty} {{ %r = arith.mulf %x, %x : {ty} return %r : {ty} }}"
        );
        browser.fill(EDITOR, &source).await;
        browser.until(&testid("entry"), |chosen| chosen == [format!("f{turn}")]).await;
        browser.fill(&testid("arg-0"), &format!("random({turn})")).await;
        tokio::time::sleep(10 * PAUSE).await;
        let time = browser.script(CLICK_AND_WAIT, &[&Target::ALL.len().to_string()]).await;
        times.push(time.as_f64().expect("the table is on show"));
    }
    println!(
        "a 1024x1024 argument and result on every target, from Run until shown: {:.0} ms",
        median(times)
    );
}
