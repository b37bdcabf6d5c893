//! What the unit tests share: one compiler, and ways to run one pass or a whole lowering on a small source.

use std::sync::{LazyLock, Mutex, PoisonError};

use mlirplay_api::options::Options;
use mlirplay_protocol::compile::CompileJob;
use mlirplay_targets::Target;

use crate::entry::functions;
use crate::input::Reader;
use crate::passes::{InternalPass, Lowering};
use crate::report::Report;
use crate::{Compiler, Environment, Failure, plan};

struct SharedCompiler(Compiler);

// SAFETY: nothing in MLIR's or LLVM's context belongs to one thread, and the mutex keeps two from using it at once.
unsafe impl Send for SharedCompiler {}

/// The safeguards and the registry of passes belong to the process, so tests take turns.
pub fn with_compiler<T>(test: impl FnOnce(&Compiler) -> T) -> T {
    static COMPILER: LazyLock<Mutex<SharedCompiler>> = LazyLock::new(|| {
        Mutex::new(SharedCompiler(Compiler::new(Environment {
            nesting_limit: u32::MAX,
            ..Environment::default()
        })))
    });
    test(&COMPILER.lock().unwrap_or_else(PoisonError::into_inner).0)
}

/// The entry is `@f`, if there is one.
fn with_lowering<T>(job: &CompileJob, test: impl FnOnce(Lowering) -> T) -> T {
    with_compiler(|compiler| {
        compiler.mlir.set_safeguards(false, job.target);
        let report = Report::new(&compiler.mlir, &job.source, &drop);
        let module = Reader::new(&report, &compiler.environment).read(None, None).unwrap().module;
        let entry =
            functions::find(module.root(), "f").map(|entry| functions::describe(entry, &report.source));
        test(Lowering::new(module, entry, job, &report, &compiler.environment))
    })
}

#[derive(Debug)]
pub struct LoweredText {
    pub ir: String,
    pub pipeline: String,
}

pub fn lowered(source: &str, set_options: impl FnOnce(&mut Options)) -> Result<LoweredText, Failure> {
    lowered_on(Target::HOST, source, set_options)
}

pub fn lowered_on(
    target: Target,
    source: &str,
    set_options: impl FnOnce(&mut Options),
) -> Result<LoweredText, Failure> {
    let mut job = CompileJob::plain(source, target);
    set_options(&mut job.options);
    with_lowering(&job, |lowering| {
        plan::lower(lowering).map(|it| LoweredText { ir: it.module.listing().text, pipeline: it.pipeline })
    })
}

pub fn lowered_with_checks(source: &str) -> String {
    let job = CompileJob { with_checks: true, ..CompileJob::plain(source, Target::HOST) };
    with_lowering(&job, |lowering| plan::lower(lowering).unwrap().module.listing().text)
}

pub fn rewritten(pass: &InternalPass, source: &str) -> String {
    rewritten_on(Target::HOST, pass, source)
}

/// The valid IR that the pass makes of a source which its predicate applies to.
pub fn rewritten_on(target: Target, pass: &InternalPass, source: &str) -> String {
    with_lowering(&CompileJob::plain(source, target), |mut lowering| {
        assert!(!pass.predicate.find(&lowering).is_empty(), "{} does not apply", pass.name);
        pass.run(&mut lowering).unwrap();
        lowering.report.require(lowering.module.verify(), "the result is not valid").unwrap();
        lowering.module.listing().text
    })
}

pub fn assert_rewrites(pass: &InternalPass, source: &str, fragments: &[&str]) {
    assert_rewrites_on(Target::HOST, pass, source, fragments);
}

/// The pass makes IR that holds the fragments, and has nothing left to do in it.
pub fn assert_rewrites_on(target: Target, pass: &InternalPass, source: &str, fragments: &[&str]) {
    let ir = rewritten_on(target, pass, source);
    assert_holds(&ir, fragments);
    assert!(!applies(target, pass, &ir), "{} still applies to\n{ir}", pass.name);
}

pub fn assert_ignores(pass: &InternalPass, source: &str) {
    assert!(!applies(Target::HOST, pass, source), "{} applies", pass.name);
}

fn applies(target: Target, pass: &InternalPass, source: &str) -> bool {
    with_lowering(&CompileJob::plain(source, target), |lowering| !pass.predicate.find(&lowering).is_empty())
}

/// The fragments must come in that order.
pub fn assert_holds(text: &str, fragments: &[&str]) {
    let mut rest = text;
    for fragment in fragments {
        rest = rest
            .split_once(fragment)
            .unwrap_or_else(|| panic!("`{fragment}` is missing or too early in\n{text}"))
            .1;
    }
}
