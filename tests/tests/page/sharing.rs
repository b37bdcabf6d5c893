//! Links, posts, embeds and snippet files.

use mlirplay_api::snippet::{Claim, Snippet};
use mlirplay_targets::Target;
use mlirplay_tests::browser::{Browser, EDITOR, testid};
use mlirplay_tests::programs::ADD;
use mlirplay_tests::request;

use crate::{SCALE, all_targets_end, enter, patient_server, visit};

#[tokio::test]
async fn a_link_restores_everything_in_a_clean_profile_and_is_reproduced() {
    let (_server, author) = visit().await;
    enter(&author, &format!("{ADD}{SCALE}"), "add", &[]).await;
    author.find(&testid("entry")).await.select_by_value("scale").await.unwrap();
    author.fill(&testid("arg-0"), "[[1, 2], [3, 4]]").await;
    author.fill(&testid("arg-1"), "0.5").await;
    author.click(&testid("target-x86_64")).await;
    author.click(&testid("options")).await;
    author.click_on("[aria-label='Scalable vectors, in bits'] button", "512").await;
    author.click(&testid("tab-lowering")).await;
    author.click(&testid("share")).await;
    let link = author.copy("Copy link").await;
    let post = author.copy("Copy as Markdown").await;
    assert!(post.contains("| **1** | 1.5 | 2 |") && post.contains(SCALE) && post.contains(&link), "{post}");
    assert!(author.copy("Copy embed").await.contains(&link.replace("/s/", "/embed/")));
    drop(author);

    let visitor = Browser::open(&link).await;
    visitor.sees("[role=tab][aria-selected=true]", "Lowering").await;
    visitor.sees(&testid("verdict"), "reproduced: RISC-V and wasm32").await;
    visitor.click(&testid("tab-results")).await;
    visitor.sees_cells(&["0.5", "1", "1.5", "2"]).await;
    assert_eq!(visitor.source().await, format!("{ADD}{SCALE}"));
    assert_eq!(
        visitor.texts("[data-testid=entry], .argument textarea").await,
        ["scale", "[[1, 2], [3, 4]]", "0.5"]
    );
    visitor.sees(&testid("options"), "VLEN 512").await;
    assert!(!visitor.find(&testid("target-x86_64")).await.is_selected().await.unwrap());
}

#[tokio::test]
async fn a_recorded_result_that_differs_is_reported() {
    let clock = "func.func private @rtclock() -> f64
    func.func @now() -> tensor<2xf64> {
      %one = arith.constant 1.0 : f64
      %time = call @rtclock() : () -> f64
      %both = tensor.from_elements %one, %time : tensor<2xf64>
      return %both : tensor<2xf64>
    }";
    let server = patient_server().await;
    let id = server.share(&request(clock, Target::X86_64, &[])).await;
    let visitor = Browser::open(&format!("{}/s/{id}", server.url)).await;
    visitor.sees("[data-verdict=differs]", "1 of 2 cells differs from recorded").await;
    assert_eq!(visitor.texts("[data-verdict=differs] td:not(.differs)").await, ["1"]);
    visitor.until("[data-verdict=differs] dd", |both| both.len() == 2 && both[0].contains("22.")).await;
}

#[tokio::test]
async fn a_link_leaves_the_visitors_draft_alone_even_when_edited() {
    let (server, visitor) = visit().await;
    enter(&visitor, SCALE, "scale", &["1", "9"]).await;
    let id = server.share(&request(ADD, Target::X86_64, &["1", "2"])).await;
    visitor.go_to(&format!("{}/s/{id}", server.url)).await;
    visitor.sees(&testid("verdict"), "reproduced").await;
    visitor.fill(&testid("arg-0"), "100").await;
    visitor.reload().await;
    visitor.sees_cells(&["102"]).await;

    visitor.go_to(&format!("{}/s/{}", server.url, "a".repeat(id.len()))).await;
    visitor.sees(&testid("notice"), "cannot be opened").await;
    visitor.go_to(&server.url).await;
    visitor.sees_cells(&["9"; 4]).await;
}

#[tokio::test]
async fn an_embed_runs_and_hands_its_edits_to_the_playground() {
    let server = patient_server().await;
    let id = server.share(&request(ADD, Target::X86_64, &["1", "2"])).await;
    let reader = Browser::open(&format!("{}/embed/{id}", server.url)).await;
    reader.sees_cells(&["3"]).await;
    reader.find(&format!("a[href='/s/{id}']")).await;
    let source = format!("// 100% & #more\n{}", ADD.replace("addi", "muli"));
    reader.fill(EDITOR, &source).await;
    reader.fill(&testid("arg-1"), "5").await;
    reader.click(&testid("run")).await;
    reader.sees_cells(&["5"]).await;
    assert_eq!(reader.script("return indexedDB.databases()", &[]).await, serde_json::json!([]));

    let link = reader.find("a[title='Open in the playground']").await.prop("href").await.unwrap().unwrap();
    let playground = Browser::open(&link).await;
    playground.sees_cells(&["5"]).await;
    playground.reload().await;
    playground.sees(".source-pane h2", "Your copy of a shared snippet").await;
    assert_eq!(playground.source().await, source);
    assert_eq!(playground.client.current_url().await.unwrap().fragment(), None);
}

#[tokio::test]
async fn a_snippet_file_is_dropped_checked_and_downloaded() {
    let (_server, browser) = visit().await;
    let file =
        format!("// mlirplay 1\n// targets: all\n// arg: 20\n// arg: 22\n// expect result: 42\n\n{ADD}");
    browser.drop_file(EDITOR, "sum.mlir", mlirplay_tests::utf16(&file.replace('\n', "\r\n"))).await;
    browser.sees(&testid("verdict"), "gave what the file expects").await;

    browser.drop_file(EDITOR, "later.mlir", &file.replace("mlirplay 1", "mlirplay 99")).await;
    browser.sees(&testid("notice"), "later.mlir, line 1").await;
    assert_eq!(browser.source().await, ADD);

    browser.fill(&testid("arg-0"), "1").await;
    browser.click(&testid("run")).await;
    browser.sees_cells(&["23"]).await;
    all_targets_end(&browser, "ok").await;
    browser.click(&testid("file")).await;
    browser.click(&testid("download")).await;
    let saved = Snippet::parse(str::from_utf8(&browser.downloaded("sum.mlir").await).unwrap()).unwrap();
    assert_eq!(saved.request.args.unwrap(), ["1", "22"]);
    assert_eq!(saved.expected[0].claim, Claim::Result("23".to_owned()));
}
