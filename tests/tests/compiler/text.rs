//! A source as people save it.

use mlirplay_api::request::RunRequest;
use mlirplay_tests::{Server, programs};

use crate::{fixed, refusal, results};

#[tokio::test]
async fn a_byte_order_mark_and_crlf_change_nothing() {
    let server = Server::start().await;
    let saved = format!("\u{feff}{}\r\n\r\n", programs::ADD.replace('\n', "\r\n"));
    let clean = results(&server, &RunRequest::new(programs::ADD)).await;
    assert_eq!(results(&server, &RunRequest::new(saved)).await, clean);
}

#[tokio::test]
async fn columns_count_characters() {
    let server = Server::start().await;
    let error =
        refusal(&server, &RunRequest::new("\u{feff}func.func @\"größe\"() { return %x : i32 }")).await;
    assert_eq!((error.line, error.column), (Some(1), Some(31)));
}

#[tokio::test]
async fn only_brackets_that_are_open_count_as_nesting() {
    let server = Server::with_flags(&["--max-nesting", "4"]).await;
    let sets: String =
        (0..9).map(|at| format!("#s{at} = affine_set<(i) : (i <= {at}, i >= 0)> // (((((\n")).collect();
    let source =
        sets + "func.func @main() attributes {note = \"[[[[[\", map = affine_map<(i) -> (i)>} { return }";
    assert_eq!(results(&server, &RunRequest::new(source)).await, "");
    let error = refusal(&server, &RunRequest::new("module attributes {a.b = [[[[1]]]]} {}")).await;
    assert!(error.message.contains("--max-nesting"), "{error:?}");
}

#[tokio::test]
async fn typographic_characters_are_named_and_can_be_replaced() {
    let server = Server::start().await;
    let plain = "// “kept”\nfunc.func @main() -> i32 {\n  %x = arith.constant -1 : i32\n  return %x : i32\n}";
    let request = RunRequest::new(plain.replace("  ", "\u{a0}\u{a0}").replace("-1", "−1"));
    let error = refusal(&server, &request).await;
    assert!(error.help.as_ref().is_some_and(|help| help.contains("U+00A0")), "{error:?}");
    assert_eq!(fixed(&request, &error).source, plain);
}
