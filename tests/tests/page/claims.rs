//! The page says only what happened: in verdicts, badges, labels, posts and downloads.

use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::{Claim, Snippet};
use mlirplay_targets::Target;
use mlirplay_tests::browser::{Browser, EDITOR, Key, testid};
use mlirplay_tests::programs::ADD;
use mlirplay_tests::{Server, request};

use crate::{all_targets_end, enter, patient_server, run, visit};

/// A 256×256 result, whose last cell is the time if the argument is true.
const LARGE: &str = "func.func private @rtclock() -> f64
func.func @large(%timed: i1) -> tensor<256x256xf64> {
  %third = arith.constant 0.3333333333333333 : f64
  %time = call @rtclock() : () -> f64
  %cell = arith.select %timed, %time, %third : f64
  %last = arith.constant 255 : index
  %all = tensor.splat %third : tensor<256x256xf64>
  %result = tensor.insert %cell into %all[%last, %last] : tensor<256x256xf64>
  return %result : tensor<256x256xf64>
}";

const SILENT_LOOP: &str = "func.func @spin(%x: i32) {
  cf.br ^again
^again:
  cf.br ^again
}";

async fn open_large(server: &Server, timed: &str) -> Browser {
    let id = server
        .share(&RunRequest { targets: Target::ALL.into(), ..request(LARGE, Target::X86_64, &[timed]) })
        .await;
    Browser::open(&format!("{}/s/{id}", server.url)).await
}

#[tokio::test]
async fn what_a_link_could_not_record_is_compared_by_its_digest() {
    let server = patient_server().await;
    open_large(&server, "true").await.sees("[data-verdict=differs]", "the checksum of the rest is not").await;
    open_large(&server, "false")
        .await
        .sees("[data-verdict=reproduced]", "x86-64, RISC-V, wasm32 and AArch64")
        .await;
}

#[tokio::test]
async fn a_value_that_the_server_cut_is_said_to_be_compared_in_part() {
    let server = Server::with_flags(&["--max-elements", "100", "--compile-timeout", "100s"]).await;
    let browser = open_large(&server, "true").await;
    browser.sees("[data-verdict=partial]", "only the first 100 of 65536 elements of result 0").await;
    assert_eq!(
        browser.texts(".value .badge").await,
        ["all targets: the same in the first 100 of 65536 elements"]
    );
}

#[tokio::test]
async fn the_post_of_a_timeout_says_what_the_sharer_saw() {
    let server = Server::with_flags(&["--run-timeout", "1s", "--compile-timeout", "100s"]).await;
    let browser = Browser::open(&server.url).await;
    browser.sees(EDITOR, "@softmax").await;
    enter(&browser, SILENT_LOOP, "spin", &[]).await;
    browser.click(&testid("options")).await;
    browser.click_on("[aria-label='Optimisation level'] button", "1").await;
    browser.click(&testid("share")).await;
    let post = browser.copy("Copy as Markdown").await;
    let call = format!("@spin(%x = {})", browser.texts(&testid("arg-0")).await[0]);
    let said = browser.texts("[data-testid=failure] .message").await;
    assert!(!said.is_empty());
    for part in [call.as_str(), "Options: O1", ":** timed out"]
        .into_iter()
        .chain(said.iter().map(|it| &it[it.len() - 12..]))
    {
        assert!(post.replace('`', "").contains(part), "no {part} in {post}");
    }
}

#[tokio::test]
async fn a_slice_box_holds_the_index_of_the_slice_on_show() {
    let (_server, browser) = visit().await;
    run(
        &browser,
        "func.func @id(%x: memref<2x1x1xi8>) -> memref<2x1x1xi8> { return %x : memref<2x1x1xi8> }",
        "id",
        &["iota"],
    )
    .await;
    browser.sees_cells(&["0"]).await;
    for typed in ["1", "7", "-"] {
        browser.press(".slice input", &(Key::Control + "a")).await;
        browser.type_on(typed).await;
        browser.sees_cells(&["1"]).await;
        assert_eq!(browser.texts(".slice input").await, ["1"], "after {typed}");
    }
}

#[tokio::test]
async fn a_grid_cell_never_changes_the_length_of_its_argument() {
    let source = "func.func @length(%x: memref<?xf32>) -> index {
      %zero = arith.constant 0 : index
      %length = memref.dim %x, %zero : memref<?xf32>
      return %length : index
    }";
    let (_server, browser) = visit().await;
    enter(&browser, source, "length", &["[1, 2, 3]"]).await;
    browser.click("[aria-label='Edit as a grid']").await;
    let last = "[aria-label='%x [2]']";
    for typed in ["2,5", " ", "4 5", "1], [2"] {
        browser.fill(last, typed).await;
        browser.sees(".cells .complaint", "Cell [2] must hold one number").await;
        browser.click(&testid("run")).await;
        all_targets_end(&browser, "invalid_arguments").await;
        assert_eq!(browser.texts(last).await, [typed]);
        browser.fill(last, "2.5").await;
        browser.click(&testid("run")).await;
        browser.sees_cells(&["3"]).await;
    }
}

#[tokio::test]
async fn a_stopped_run_leaves_no_table_of_the_program_before() {
    let (_server, browser) = visit().await;
    browser.sees(&testid("results"), "all targets agree").await;
    run(&browser, SILENT_LOOP, "spin", &[]).await;
    browser.sees(&testid("stale"), "from the run before").await;
    browser.click(&testid("stop")).await;
    browser.until(&testid("results"), |text| text == ["Stopped."]).await;
}

async fn download(browser: &Browser, name: &str) -> Snippet {
    all_targets_end(browser, "ok").await;
    browser.type_on(&(Key::Control + "s")).await;
    Snippet::parse(str::from_utf8(&browser.downloaded(name).await).unwrap()).unwrap()
}

#[tokio::test]
async fn a_download_has_no_title_or_expectation_of_what_it_no_longer_is() {
    let (_server, browser) = visit().await;
    run(&browser, ADD, "add", &["1", "2"]).await;
    browser.sees_cells(&["3"]).await;
    let saved = download(&browser, "add.mlir").await;
    assert_eq!((saved.title, saved.description), (None, None));

    let file = format!("// mlirplay 1\n// targets: all\n// arg: 2\n// arg: 2\n// expect result: 5\n\n{ADD}");
    browser.drop_file(EDITOR, "stale.mlir", file).await;
    browser.find("[data-verdict=differs]").await;
    let saved = download(&browser, "stale.mlir").await;
    assert_eq!((saved.title, &saved.expected[0].claim), (None, &Claim::Result("4".to_owned())));
}

#[tokio::test]
async fn a_complaint_about_a_file_goes_when_a_good_one_opens() {
    let (_server, browser) = visit().await;
    for (field, name, content) in [(EDITOR, "sum.mlir", ADD), ("[data-testid=arg-1]", "b.csv", "5")] {
        browser.drop_file(EDITOR, "bytes.mlir", b"ML\xefR").await;
        browser.sees(&testid("notice"), "bytecode").await;
        browser.drop_file(field, name, content).await;
        browser.until(&testid("notice"), <[_]>::is_empty).await;
    }
}

#[tokio::test]
async fn a_verdict_says_when_only_the_status_was_expected_and_goes_with_an_edit() {
    let (_server, browser) = visit().await;
    browser.drop_file(EDITOR, "sum.mlir", format!("// mlirplay 1\n// expect status: ok\n\n{ADD}")).await;
    browser.sees("[data-verdict=partial]", "only the status").await;
    browser.fill(&testid("arg-0"), "100").await;
    browser.until(&testid("verdict"), <[_]>::is_empty).await;
}

#[tokio::test]
async fn share_says_when_the_link_holds_another_result_than_the_one_on_show() {
    let (_server, browser) = visit().await;
    for (timed, differs) in [("false", false), ("true", true)] {
        run(&browser, &LARGE.replace("256", "2").replace("255", "1"), "large", &[timed]).await;
        browser.click(&testid("share")).await;
        browser.sees("button", "Copy as Markdown").await;
        assert_eq!(browser.texts(&testid("share-differs")).await.len(), usize::from(differs));
        browser.click(&testid("share")).await;
    }
}
