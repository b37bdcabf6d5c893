//! The user's own C or C++ caller: its editor, its diagnostics, and what carries it.

use mlirplay_api::caller::CallerLanguage;
use mlirplay_api::snippet::Snippet;
use mlirplay_targets::Target;
use mlirplay_tests::Server;
use mlirplay_tests::browser::{Browser, EDITOR, Key, testid};
use mlirplay_tests::programs::ADD;

use crate::{SCALE, all_targets_end, enter, visit};

const CALLER: &str = ".editor.caller .cm-content";
const OUTPUT: &str = "[data-testid=results] [data-testid=output] pre";
const LANGUAGE: &str = "[data-testid=caller] .segmented [aria-pressed=true]";
const COMPLAINT: &str = "[data-testid=caller] [data-testid=diagnostics] .error";

const SOFTMAX: &str =
    "func.func @softmax(%x: tensor<4xf32>) -> tensor<4xf32> attributes {llvm.emit_c_interface} {
  %empty = tensor.empty() : tensor<4xf32>
  %shares = linalg.softmax dimension(0) ins(%x : tensor<4xf32>) outs(%empty : tensor<4xf32>) -> tensor<4xf32>
  return %shares : tensor<4xf32>
}";

const READS_ALLOCATED: &str = r#"#include <cstdint>
#include <cstdio>
#include <vector>
struct Row { float *allocated, *aligned; int64_t offset, size, stride; };
extern "C" void _mlir_ciface_softmax(Row *shares, Row *scores);
int main() {
  std::vector<float> scores{1, 2, 3, 4};
  Row in{scores.data(), scores.data(), 0, 4, 1}, out;
  _mlir_ciface_softmax(&out, &in);
  for (int i = 0; i < 4; i++)
    std::printf("%.4f ", out.allocated[i]);
}"#;

const HALVE: &str = "func.func @halve(%x: f32) -> f32 {
  %half = arith.constant 0.5 : f32
  %y = arith.mulf %x, %half : f32
  return %y : f32
}";

const TAKES_A_DOUBLE: &str = r#"#include <stdio.h>
float halve(double x);
int main(void) { printf("%g\n", halve(5)); }"#;

const ADDS: &str = r#"#include <stdio.h>
int add(int a, int b);
int main(void) { printf("sum <b>%d</b>\n", add(40, 2)); }"#;

async fn paste_caller(browser: &Browser, text: &str) {
    browser.click(&testid("add-caller")).await;
    browser.click(&testid("blank-caller")).await;
    browser.fill(CALLER, text).await;
}

/// A first visit, with this program and caller pasted and run.
async fn running(source: &str, entry: &str, caller: &str) -> (Server, Browser) {
    let (server, browser) = visit().await;
    enter(&browser, source, entry, &[]).await;
    paste_caller(&browser, caller).await;
    browser.click(&testid("run")).await;
    (server, browser)
}

async fn holds(browser: &Browser, caller: &str) {
    browser.until(&format!("{CALLER} .cm-line"), |lines| lines.join("\n") == caller).await;
}

#[tokio::test]
async fn reading_a_softmax_through_allocated_is_explained_on_its_line_and_mended() {
    let (_server, browser) = running(SOFTMAX, "softmax", READS_ALLOCATED).await;
    browser.until(LANGUAGE, |chosen| chosen == ["C++"]).await;
    browser.sees_status(Target::X86_64, "crashed").await;
    browser.click_on(&testid("offer"), "Run only on x86-64").await;
    browser.until(".statuses .status", |targets| targets.len() == 1).await;
    browser.sees_status(Target::X86_64, "crashed").await;

    browser.sees(COMPLAINT, "aligned").await;
    browser.sees(&testid("failure"), "Caller, line 11").await;
    browser.sees(&format!("{CALLER} .cm-line:has(.cm-lintRange-error)"), "out.allocated[i]").await;
    assert!(browser.texts(&format!("{EDITOR} .cm-lintRange-error")).await.is_empty());
    browser.click_on(&format!("{COMPLAINT} .link"), "11:").await;
    browser.sees(".editor.caller .cm-focused .cm-activeLine", "out.allocated[i]").await;

    browser.fill(CALLER, &READS_ALLOCATED.replace("out.allocated[i]", "out.aligned[i]")).await;
    browser.sees(&testid("stale"), "edited since").await;
    browser.until(COMPLAINT, <[_]>::is_empty).await;
    browser.click(&testid("run")).await;
    browser.sees_status(Target::X86_64, "ok").await;
    browser.sees(OUTPUT, "0.0321 0.0871 0.2369 0.6439").await;
    assert!(browser.texts("[data-testid=results] table, [data-testid=tab-values]").await.is_empty());

    browser.click(&testid("tab-convention")).await;
    browser.sees(&testid("declaration"), "matches").await;
    browser.sees(&format!("{} .memory-row", testid("own-call")), "aligned").await;
    browser.click_on(&format!("{} .link", testid("own-call")), "line 9").await;
    browser.sees(".editor.caller .cm-focused .cm-activeLine", "(&out, &in)").await;
    assert_eq!(browser.errors().await, [""; 0]);
}

#[tokio::test]
async fn a_wrong_declaration_is_shown_beside_the_right_one_and_its_fix_can_be_undone() {
    let (_server, browser) = running(HALVE, "halve", TAKES_A_DOUBLE).await;
    all_targets_end(&browser, "compile_error").await;
    browser.click(&testid("tab-convention")).await;
    let sides = browser.until(".declaration.bad pre", |sides| sides.len() == 2).await;
    assert!(sides[0].contains("double") && !sides[1].contains("double"), "{sides:?}");

    browser.click(&testid("tab-results")).await;
    browser.click(&format!("{COMPLAINT} {}", testid("fix"))).await;
    all_targets_end(&browser, "ok").await;
    browser.until(OUTPUT, |printed| printed == ["2.5\n"]).await;
    assert_eq!(browser.source().await, HALVE);
    browser.type_on(&(Key::Control + "z")).await;
    holds(&browser, TAKES_A_DOUBLE).await;
}

#[tokio::test]
async fn the_generated_caller_can_be_started_from_in_both_places() {
    let (_server, browser) = visit().await;
    enter(&browser, SCALE, "scale", &["[[1, 2], [3, 4]]", "0.5"]).await;
    browser.click(&testid("add-caller")).await;
    browser.click(&testid("generate-caller")).await;
    browser.sees(OUTPUT, "1.5").await;
    browser.click("[aria-label='Remove the caller']").await;
    browser.sees_cells(&["0.5", "1", "1.5", "2"]).await;

    browser.fill(&testid("arg-1"), "11").await;
    browser.click(&testid("run")).await;
    browser.sees_cells(&["11", "22", "33", "44"]).await;
    browser.click(&testid("tab-convention")).await;
    browser.click(&testid("edit-caller")).await;
    browser.sees(&testid("declaration"), "matches").await;
    browser.click(&testid("tab-results")).await;
    browser.sees(OUTPUT, "33").await;
    browser.until(".statuses [data-status=ok]", |ended| ended.len() == 2).await;
    assert_eq!(browser.texts(".statuses .status b").await, ["x86-64", "RISC-V"]);
    assert!(browser.texts(&format!("{} li", testid("diagnostics"))).await.is_empty());
}

#[tokio::test]
async fn a_call_that_fails_gives_no_caller_and_says_why() {
    let (_server, browser) = visit().await;
    enter(&browser, &ADD.replace("addi", "divsi"), "add", &["1", "0"]).await;
    browser.click(&testid("add-caller")).await;
    browser.click(&testid("generate-caller")).await;
    browser.sees(&testid("notice"), "zero").await;
    browser.until(".argument textarea", |args| args == ["1", "0"]).await;
}

#[tokio::test]
async fn a_draft_keeps_its_caller_its_arguments_and_the_callers_that_were_displaced() {
    let (_server, browser) = visit().await;
    enter(&browser, ADD, "add", &["7", "8"]).await;
    paste_caller(&browser, ADDS).await;
    browser.reload().await;
    browser.sees(OUTPUT, "sum <b>42</b>").await;
    assert!(browser.texts(&testid("call")).await.is_empty());

    browser.click("[aria-label='Remove the caller']").await;
    browser.sees_cells(&["15"]).await;
    browser.click(&testid("undo")).await;
    holds(&browser, ADDS).await;

    browser.drop_file(CALLER, "other.c", ADDS.replace("40", "1")).await;
    browser.sees(OUTPUT, "sum <b>3</b>").await;
    browser.click("[aria-label='Remove the caller']").await;
    browser.sees_cells(&["15"]).await;
    browser.reload().await;
    browser.click(&testid("add-caller")).await;
    browser.until(&testid("shelved-caller"), |earlier| earlier.len() == 2).await;
    browser.click(&format!("{}:last-child", testid("shelved-caller"))).await;
    browser.sees(OUTPUT, "sum <b>42</b>").await;
}

#[tokio::test]
async fn a_link_a_post_a_download_and_an_embed_carry_the_caller() {
    let (_server, author) = running(ADD, "add", ADDS).await;
    all_targets_end(&author, "ok").await;
    author.press(CALLER, &(Key::Control + "s")).await;
    let file = Snippet::parse(&String::from_utf8(author.downloaded("add.mlir").await).unwrap()).unwrap();
    let caller = file.request.caller.unwrap();
    assert_eq!((caller.language, caller.source.trim_end()), (CallerLanguage::C, ADDS));
    author.click(&testid("share")).await;
    let link = author.copy("Copy link").await;
    let post = author.copy("Copy as Markdown").await;
    assert!(post.contains(&format!("```c\n{ADDS}\n```")) && !post.contains("Call:"), "{post}");
    drop(author);

    let visitor = Browser::open(&link).await;
    visitor.sees(&testid("verdict"), "reproduced").await;
    holds(&visitor, ADDS).await;
    visitor.go_to(&link.replace("/s/", "/embed/")).await;
    visitor.sees(OUTPUT, "sum <b>42</b>").await;
    visitor.fill(CALLER, &ADDS.replace("40", "5")).await;
    let way_out = visitor.find(".toolbar h1 a[href*=snippet]").await.prop("href").await.unwrap().unwrap();
    visitor.go_to(&way_out).await;
    visitor.sees(OUTPUT, "sum <b>7</b>").await;
}

#[tokio::test]
async fn only_code_that_c_cannot_hold_switches_the_language() {
    let (_server, browser) = visit().await;
    paste_caller(&browser, "").await;
    let both = "#ifdef __cplusplus\nextern \"C\"\n#endif\nint f(void);";
    let mentions =
        "// std::vector\n/* template <> */ char q = '\"', *s = \"\\\" std::\";\n#include <sys/types.h>";
    for text in [both, mentions] {
        browser.fill(CALLER, text).await;
        holds(&browser, text).await;
        browser.finish_saving().await;
        assert_eq!(browser.texts(LANGUAGE).await, ["C"], "{text}");
    }
    browser.fill(CALLER, "#include <vector> // for the data").await;
    browser.until(LANGUAGE, |chosen| chosen == ["C++"]).await;

    browser.click("[data-testid=caller] .segmented button").await;
    browser.press(CALLER, "!").await;
    browser.sees(CALLER, "!").await;
    browser.finish_saving().await;
    assert_eq!(browser.texts(LANGUAGE).await, ["C"]);
}
