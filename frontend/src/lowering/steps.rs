//! The events of a lowering as one list of steps, from the input to assembly.

use std::rc::Rc;

use mlirplay_api::event::{EventBody, Listing, Stage};

#[derive(Clone)]
pub struct CodeView<'a> {
    /// Names it in addresses, and on every target: `assembly`, `cse`, or `cse.2` for the second of that name.
    pub id: String,
    pub title: &'a str,
    pub language: &'static str,
    pub text: &'a str,
    /// For each line of `text`, the source line that it came from, or 0.
    pub source_lines: &'a [u32],
    /// The text of the step before, if it is in the same language.
    pub before: Option<&'a str>,
    pub stage: Option<&'a Stage>,
}

impl<'a> CodeView<'a> {
    fn of(id: &str, title: &'a str, language: &'static str, listing: &'a Listing) -> Self {
        Self {
            id: id.to_owned(),
            title,
            language,
            text: &listing.text,
            source_lines: &listing.source_lines,
            before: None,
            stage: None,
        }
    }

    pub fn of_source(text: &'a str) -> Self {
        Self {
            id: "source".to_owned(),
            title: "Source",
            language: "mlir",
            text,
            source_lines: &[],
            before: None,
            stage: None,
        }
    }

    pub fn changed(&self) -> bool {
        self.stage.is_none_or(|stage| stage.changed)
    }

    /// The automatic schedule, if this step applied it.
    pub fn schedule(&self) -> Option<&'a str> {
        self.stage?.schedule.as_deref()
    }

    pub fn failed(&self) -> bool {
        self.stage.is_some_and(|stage| stage.failed)
    }

    /// Whether it does more than mark the entry, and so is worth opening on.
    pub fn is_substantial(&self) -> bool {
        let resized =
            || self.before.is_some_and(|before| before.lines().count() != self.text.lines().count());
        self.stage.is_some_and(|stage| stage.changed && (!stage.internal || resized()))
    }

    /// The lines, from 1, that a source line became.
    pub fn lines_from(&self, source_line: Option<u32>) -> impl Iterator<Item = u32> {
        (1..)
            .zip(self.source_lines)
            .filter(move |&(_, &from)| Some(from) == source_line)
            .map(|(line, _)| line)
    }
}

pub fn steps(views: &[Rc<EventBody>]) -> Vec<CodeView<'_>> {
    let (mut input, mut passes, mut machine) = (None, Vec::new(), Vec::new());
    for view in views {
        match &**view {
            EventBody::Pipeline(pipeline) => {
                input = Some(CodeView::of("input", "Input", "mlir", &pipeline.input))
            }
            EventBody::Stage(stage) => passes.push(CodeView {
                id: pass_id(pass_name(&stage.pass), &passes),
                title: pass_name(&stage.pass),
                language: "mlir",
                text: &stage.ir,
                source_lines: &stage.source_lines,
                before: None,
                stage: Some(stage),
            }),
            EventBody::LlvmIr(ir) => machine.extend([
                CodeView::of("llvm-ir", "LLVM IR", "llvm", &ir.unoptimized),
                CodeView::of("llvm-ir-optimised", "LLVM IR, optimised", "llvm", &ir.optimized),
            ]),
            EventBody::Assembly(listing) => {
                machine.push(CodeView::of("assembly", "Assembly", "assembly", listing))
            }
            _ => {}
        }
    }
    let mut steps: Vec<_> = input.into_iter().chain(passes).chain(machine).collect();
    for at in 1..steps.len() {
        steps[at].before = Some(steps[at - 1].text).filter(|_| steps[at - 1].language == steps[at].language);
    }
    steps
}

fn pass_id(name: &str, earlier: &[CodeView]) -> String {
    match earlier.iter().filter(|step| step.title == name).count() {
        0 => name.to_owned(),
        count => format!("{name}.{}", count + 1),
    }
}

/// `cse` of `func.func(cse{…})`.
fn pass_name(spelling: &str) -> &str {
    let bare = spelling.split('{').next().unwrap_or(spelling);
    bare.rsplit('(').next().unwrap_or(bare).trim_end_matches(')')
}
