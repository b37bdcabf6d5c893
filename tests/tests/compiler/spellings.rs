//! Every removed spelling gets a hint, and where the rewrite is mechanical, a fix that runs.

use mlirplay_api::request::RunRequest;
use mlirplay_tests::Server;

use crate::{fixed, refusal, results};

/// Cases start with `=== a word of the help => the results after the fix`, or `by hand`.
const CASES: &str = include_str!("spellings.txt");

#[tokio::test]
async fn one_click_updates_an_old_program() {
    let server = Server::start().await;
    for case in CASES.split("=== ").skip(1) {
        let (header, source) = case.split_once('\n').unwrap();
        let (mention, expected) = header.split_once(" => ").unwrap();
        let request = RunRequest::new(source);
        let error = refusal(&server, &request).await;
        assert!(error.help.as_ref().is_some_and(|help| help.contains(mention)), "{header}: {error:?}");
        if expected == "by hand" {
            assert_eq!(error.fix, None, "{header}");
        } else {
            assert_eq!(results(&server, &fixed(&request, &error)).await, expected, "{header}");
        }
    }
}

#[tokio::test]
async fn comments_and_strings_are_left_as_they_are() {
    let server = Server::start().await;
    let request = RunRequest::new(
        "\u{feff}// Größe: math.abs\r\nfunc.func @main(%x: f32) -> f32 {\r\n  vector.print str \"math.abs\"\r\n  \
         %r = math.abs %x : f32\r\n  return %r : f32\r\n}",
    );
    let error = refusal(&server, &request).await;
    assert_eq!(fixed(&request, &error).source, request.source.replace("math.abs %x", "math.absf %x"));
}
