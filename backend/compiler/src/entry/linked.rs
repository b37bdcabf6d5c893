//! The functions that the user's own caller names, which the lowering treats as it does the entry.

use std::collections::HashMap;

use mlirplay_callers::review::CallerText;
use mlirplay_protocol::compile::CompileJob;
use mlirplay_values::prototype::Symbol;
use mlirplay_values::signature::Function;

use super::functions;
use crate::ir::Op;
use crate::source::SourceText;

pub struct Linked {
    pub written: Function,
    /// As it was when last seen as a `func.func`, under its current name.
    pub current: Function,
    /// Otherwise the source only declares it, and the caller may define it.
    pub has_body: bool,
    pub is_llvm_func: bool,
    /// A generated caller has asked for it, by a directive.
    pub is_exported: bool,
}

/// `described` are the functions with a body. They are found by the caller's words, so that clang need not have finished.
pub fn find(module: Op, described: &[Function], job: &CompileJob, source: &SourceText) -> Vec<Linked> {
    let Some(text) = job.caller.as_ref().map(|it| CallerText::new(&it.caller)) else { return Vec::new() };
    let bodies: HashMap<_, _> = described.iter().map(|function| (function.name.as_str(), function)).collect();
    let linked = |op: Op| {
        let name = op.symbol()?;
        let is_exported = op.has_body() && text.exports(&name);
        if !is_exported && !text.mentions(&name) && name != "main" {
            return None;
        }
        let current = functions::describe(op, source);
        let written = bodies.get(&*name).map_or_else(|| current.clone(), |&it| it.clone());
        Some(Linked {
            written,
            current,
            has_body: op.has_body(),
            is_llvm_func: op.name() == "llvm.func",
            is_exported,
        })
    };
    functions::all(module).into_iter().filter_map(linked).collect()
}

/// What else the caller may use: the globals that it names, and the wrappers that a pipeline has made so far.
pub fn other_symbols(module: Op, job: &CompileJob) -> Vec<String> {
    let Some(text) = job.caller.as_ref().map(|it| CallerText::new(&it.caller)) else { return Vec::new() };
    let is_used = |op: &Op| match op.symbol() {
        Some(name) if op.name().ends_with(".global") => text.has_word(&name),
        Some(name) => name
            .strip_prefix(&Symbol::Wrapper.name(""))
            .is_some_and(|plain| text.mentions(plain) || text.exports(plain)),
        None => false,
    };
    module.children().into_iter().filter(is_used).filter_map(Op::symbol).map(String::from).collect()
}

/// Follows what a pass has done to their types.
pub fn refresh(linked: &mut [Linked], module: Op, source: &SourceText) {
    if linked.is_empty() {
        return;
    }
    let still_func = functions::all(module).into_iter().filter(|op| op.name() == "func.func");
    let by_name: HashMap<_, _> = still_func.filter_map(|op| Some((op.symbol()?.into_owned(), op))).collect();
    for function in linked {
        if let Some(&op) = by_name.get(&function.current.name) {
            function.current = functions::describe(op, source);
        }
    }
}
