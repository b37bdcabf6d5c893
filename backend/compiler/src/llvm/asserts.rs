//! `cf.assert` is lowered to `puts` and `abort`. This makes it a diagnostic on its line.

use mlirplay_api::diagnostic::Position;

use super::ir::{Builder, Module, Value};
use crate::ir::CHECK_MARK;
use crate::source::SourceText;

/// How `generate-runtime-verification` starts a message. The cause follows a `^`.
const FAILED_CHECK: &str = "ERROR: Runtime op verification failed";

pub fn report_failures(module: &Module, source: &SourceText) {
    let calls = module.function("abort").map(Value::users).unwrap_or_default();
    for abort in calls.into_iter().filter(|user| user.callee().is_some()) {
        let Some((puts, text)) = printed_before(abort) else { continue };
        let cause = text
            .strip_prefix(FAILED_CHECK)
            .and_then(|rest| rest.lines().find_map(|line| line.strip_prefix("^ ")));
        let message = match cause {
            Some(cause) => format!("the bounds check failed: {cause}"),
            None if let Some(check) = text.strip_prefix(CHECK_MARK) => check.trim_end().to_owned(),
            None => format!("assertion failed: {}", text.trim_end()),
        };
        let builder = Builder::before(module, abort);
        let [line, column] = position(module, abort, source);
        builder.call_runtime("mlirplay_fail", module.void(), &[builder.text(&message), line, column]);
        puts.erase();
    }
}

/// The line and the column of an instruction, as the runtime takes them.
pub fn position(module: &Module, instruction: Value, source: &SourceText) -> [Value; 2] {
    let at =
        instruction.location().map_or(Position { line: 0, column: 0 }, |location| source.position(location));
    [at.line, at.column].map(|number| module.integer(32).constant(number.into()))
}

fn printed_before(abort: Value) -> Option<(Value, String)> {
    let puts = abort.previous().filter(|call| call.callee().is_some_and(|callee| callee.name() == "puts"))?;
    let message = *puts.operands().first().filter(|message| message.name().starts_with("assert_msg"))?;
    puts.users().is_empty().then_some((puts, message.operands().first()?.as_text()?))
}
