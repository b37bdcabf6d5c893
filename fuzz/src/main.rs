//! Each parser that was written for mlirplay, with a check that panics if some input breaks it.

#![no_main]

#[path = "../../backend/values/tests/values/laws.rs"]
mod laws;
#[expect(dead_code, reason = "the tests of `values` use the rest")]
#[path = "../../backend/values/tests/values/support.rs"]
mod support;

use std::sync::LazyLock;

use mlirplay_api::pipeline;
use mlirplay_api::snippet::Snippet;
use mlirplay_protocol::compiling::CompileReport;
use mlirplay_protocol::frame::{FrameKind, HEADER_BYTES};
use mlirplay_protocol::running::RunReport;
use mlirplay_values::import;

type Check = fn(&[u8]);

const PARSERS: [(&str, Check); 6] = [
    ("arguments", |input| as_text(input, argument)),
    ("frames", frame),
    ("npy", npy),
    ("pipelines", |input| as_text(input, pipeline)),
    ("printouts", |input| as_text(input, laws::printout)),
    ("snippets", |input| as_text(input, snippet)),
];

static CHECK: LazyLock<Check> = LazyLock::new(|| {
    let name = std::env::var("PARSER").unwrap_or_default();
    PARSERS.iter().find(|(known, _)| *known == name).expect("scripts/fuzz.sh names one in PARSER").1
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| CHECK(input));

fn as_text(input: &[u8], check: fn(&str)) {
    check(&String::from_utf8_lossy(input));
}

fn argument(text: &str) {
    laws::SAMPLES.iter().for_each(|(ty, _)| laws::argument(ty, text));
}

fn frame(input: &[u8]) {
    let Some((&kind, payload)) = input.split_first() else { return };
    let Some(kind) = FrameKind::from_repr(kind) else { return };
    if let Ok(report) = CompileReport::decode(kind, payload) {
        let again = report.encode();
        let payload = [&again.head[HEADER_BYTES..], again.tail].concat();
        assert_eq!(CompileReport::decode(kind, &payload).as_ref(), Ok(&report));
    }
    if let Ok(RunReport::Reply(bytes)) = RunReport::decode(kind, payload) {
        laws::SAMPLES.iter().for_each(|(ty, _)| laws::reply(ty, bytes));
    }
}

fn npy(file: &[u8]) {
    if let Ok(text) = import::npy("x.npy", file).map(|array| array.literal()) {
        argument(&text);
    }
}

fn pipeline(text: &str) {
    if let Ok(once) = pipeline::parse(text).map(pipeline::spell) {
        // Reading trims each line, also within an option.
        let letters = |text: String| text.split_whitespace().collect::<String>();
        assert_eq!(pipeline::parse(&once).map(pipeline::spell).map(letters), Ok(letters(once)));
    }
}

fn snippet(file: &str) {
    if let Ok(snippet) = Snippet::parse(file) {
        assert_eq!(Snippet::parse(&snippet.to_string()).as_ref(), Ok(&snippet));
        assert_eq!(Snippet::parse(&snippet.write_expectations_into(file).unwrap()), Ok(snippet));
    }
}
