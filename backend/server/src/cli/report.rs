//! Tells in a terminal what a run came to. Targets that agree are told once.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::event::{Call, Event, EventBody, Status};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::{Outcome, Recording, Reproduction};
use mlirplay_targets::Target;
use mlirplay_values::compare;
use mlirplay_values::value::Value;

use super::diagnostics::{self, BOLD, DIM, GREEN, RED, harmless};
use super::loaded::Input;
use super::{calls, debugging, table};

/// Results, views and the program's output go to standard output; everything about the run to standard error.
pub struct Report<'a> {
    input: &'a Input,
    request: &'a RunRequest,
    full: bool,
    events: Vec<Event>,
}

impl<'a> Report<'a> {
    pub fn new(input: &'a Input, request: &'a RunRequest, full: bool) -> Self {
        Self { input, request, full, events: Vec::new() }
    }

    /// Output is passed on as it comes, unless several targets would mix theirs.
    fn is_live(&self) -> bool {
        self.request.targets.len() == 1
    }

    pub fn add(&mut self, event: Event) -> io::Result<()> {
        match &event.body {
            EventBody::Stdout { text } if self.is_live() => pass_on(io::stdout(), text)?,
            EventBody::Stderr { text } => pass_on(io::stderr(), text)?,
            body if self.is_live() => self.print_view(event.target, body)?,
            _ => {}
        }
        self.events.push(event);
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        let outcomes = Outcome::collect(&self.events);
        // In a terminal, the status would follow an unfinished line of the output.
        if self.is_live() && outcomes.iter().any(|it| !it.stdout.is_empty() && !it.stdout.ends_with('\n')) {
            writeln!(io::stderr())?;
        }
        for event in outcomes.iter().flat_map(|it| self.events_of(it.target)).filter(|_| !self.is_live()) {
            self.print_view(event.target, &event.body)?;
        }
        if let Some(args) =
            outcomes.iter().find_map(|it| it.made_up_args.as_ref()).filter(|it| !it.is_empty())
        {
            anstream::eprintln!("{DIM}no --arg was given, so these were made up: {}{DIM:#}", args.join("; "));
        }
        let mut groups: Vec<Vec<&Outcome>> = Vec::new();
        for outcome in &outcomes {
            match groups.iter_mut().find(|group| agree(group[0], outcome)) {
                Some(group) => group.push(outcome),
                None => groups.push(vec![outcome]),
            }
        }
        groups.iter().try_for_each(|group| self.print_group(group))?;
        self.print_diagnostics(&outcomes);
        for (at, outcome) in outcomes.iter().enumerate() {
            self.print_ending(
                outcome.target,
                outcomes.get(at + 1).and_then(|next| next.verification.remark.as_ref()),
            );
        }
        // A flag that changed the request leaves nothing to compare with.
        let unchanged = |it: &RunRequest| {
            *it == RunRequest { targets: it.targets.clone(), views: it.views.clone(), ..self.request.clone() }
        };
        if let Some(recorded) =
            self.input.recorded.as_ref().filter(|_| unchanged(&self.input.snippet.request))
        {
            outcomes.iter().for_each(|outcome| print_reproduction(recorded, outcome));
        }
        Ok(())
    }

    fn print_view(&self, target: Target, body: &EventBody) -> io::Result<()> {
        match body {
            EventBody::Values(trace) => {
                print_section(target, "values", "")?;
                writeln!(
                    anstream::stdout(),
                    "{}",
                    debugging::values(trace, &self.input.header, self.full).trim_end()
                )
            }
            EventBody::Declarations { declarations } if !declarations.is_empty() => {
                print_section(target, "declarations", &calls::declarations(declarations, self.input))
            }
            EventBody::Calls { calls } if !calls.is_empty() => {
                print_section(target, "calls", &calls::calls(calls, self.input))
            }
            body => print_view(target, body),
        }
    }

    fn events_of(&self, target: Target) -> impl DoubleEndedIterator<Item = &Event> {
        self.events.iter().filter(move |event| event.target == target)
    }

    fn print_group(&self, group: &[&Outcome]) -> io::Result<()> {
        let (mut out, outcome) = (anstream::stdout(), group[0]);
        let call = self.events_of(outcome.target).find_map(|event| match &event.body {
            EventBody::Call(call) => Some(call),
            _ => None,
        });
        // The user's own caller makes no `call` event, and gives only output.
        if call.is_none() && outcome.stdout.is_empty() {
            return Ok(());
        }
        if !self.is_live() {
            writeln!(out, "{BOLD}== {}{} =={BOLD:#}", names(group.iter().copied()), agreement(group))?;
            pass_on(io::stdout(), &outcome.stdout)?;
        }
        let shown = labelled(call, &outcome.results, &outcome.arguments);
        let more_follows = !shown.is_empty() || !self.is_live() || io::stdout().is_terminal();
        if more_follows && !outcome.stdout.is_empty() && !outcome.stdout.ends_with('\n') {
            writeln!(out)?;
        }
        self.print_tables(&shown)?;
        if let Some(reference) = outcome.reference.as_ref().filter(|_| outcome.status == Status::Miscompiled)
        {
            writeln!(out, "{BOLD}-- the reference, from the interpreter{BOLD:#}")?;
            if reference.stdout != outcome.stdout {
                writeln!(out, "{}", harmless(reference.stdout.trim_end()))?;
            }
            self.print_tables(&labelled(call, &reference.results, &reference.arguments))?;
        }
        Ok(())
    }

    fn print_tables(&self, values: &[(String, &Value)]) -> io::Result<()> {
        values.iter().try_for_each(|(label, it)| {
            anstream::stdout().write_all(table::render(label, it, self.full).as_bytes())
        })
    }

    fn print_diagnostics(&self, outcomes: &[Outcome]) {
        for (at, outcome) in outcomes.iter().enumerate() {
            let told =
                |diagnostic: &Diagnostic| outcomes[..at].iter().any(|it| it.diagnostics.contains(diagnostic));
            for diagnostic in outcome.diagnostics.iter().filter(|diagnostic| !told(diagnostic)) {
                let on: Vec<_> = outcomes.iter().filter(|it| it.diagnostics.contains(diagnostic)).collect();
                let scope =
                    if on.len() < outcomes.len() { format!(" on {}", names(on)) } else { String::new() };
                anstream::eprint!("{}", diagnostics::render(diagnostic, self.input, &scope));
            }
        }
        if outcomes.iter().filter_map(Outcome::error).any(|error| error.finishable) {
            anstream::eprintln!("{BOLD}help{BOLD:#}: --finish lowers what the pipeline leaves.");
        }
    }

    /// Targets in a row that have the same remark share it.
    fn print_ending(&self, target: Target, next_remark: Option<&String>) {
        let Some(Event { body: EventBody::Done { status, timings, verification }, .. }) =
            self.events_of(target).next_back()
        else {
            return;
        };
        let style = if *status == Status::Ok { GREEN } else { RED };
        let mut times: String =
            timings.phases().map(|(phase, time)| format!(" · {phase} {time:.1?}")).collect();
        if timings.calls > 1 {
            times += &format!(", the median of {}", timings.calls);
        }
        times.extend(timings.rate().map(|rate| format!(", {rate}")));
        if timings.run_ns > 0 && target.qemu().is_some() {
            times += " (emulated)";
        }
        let established = verification.summary().map(|words| format!(", {words}")).unwrap_or_default();
        anstream::eprintln!("{target}: {style}{}{style:#}{established}{DIM}{times}{DIM:#}", status.name());
        if let Some(remark) = verification.remark.as_ref().filter(|&it| Some(it) != next_remark) {
            let offer =
                if verification.over_budget { " With --thorough it goes on to the run limit." } else { "" };
            anstream::eprintln!("  {DIM}{}{offer}{DIM:#}", harmless(remark));
        }
    }
}

/// The results, and the arguments that the call changed.
fn labelled<'v>(
    call: Option<&Call>,
    results: &'v [Value],
    arguments: &'v [Value],
) -> Vec<(String, &'v Value)> {
    let results = results.iter().enumerate().map(|(at, value)| (format!("result {at}"), value));
    let slots = call.into_iter().flat_map(|call| &call.signature.shown().arguments);
    let changed = slots.zip(arguments).filter(|(_, value)| value.changed);
    results.chain(changed.map(|(slot, value)| (format!("{} after the call", slot.name), value))).collect()
}

fn agree(a: &Outcome, b: &Outcome) -> bool {
    a.reproduction(b).differences.is_empty()
        && a.arguments.iter().zip(&b.arguments).all(|(a, b)| compare::agree(a, b))
}

/// What follows the names of targets that share their tables.
fn agreement(group: &[&Outcome]) -> String {
    let mut partial: Vec<String> = Vec::new();
    for part in group[1..].iter().flat_map(|other| group[0].reproduction(other).partial) {
        if !partial.contains(&part) {
            partial.push(part);
        }
    }
    match group {
        [_] => String::new(),
        _ if partial.is_empty() => " agree".to_owned(),
        _ => format!(" agree, but only {} were compared", partial.join(", ")),
    }
}

fn names<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> String {
    outcomes.into_iter().map(|outcome| outcome.target.name()).collect::<Vec<_>>().join(", ")
}

/// A pipe gets exactly what the program printed.
fn pass_on(mut out: impl Write + IsTerminal, text: &str) -> io::Result<()> {
    let text = if out.is_terminal() { harmless(text) } else { text.into() };
    out.write_all(text.as_bytes())?;
    out.flush()
}

fn print_view(target: Target, body: &EventBody) -> io::Result<()> {
    let (title, text) = match body {
        EventBody::Pipeline(pipeline) => {
            print_section(target, "pipeline", &pipeline.with_internal)?;
            ("mlir-opt command".to_owned(), pipeline.command.clone())
        }
        EventBody::Stage(stage) if stage.failed => (format!("{} failed on", stage.pass), stage.ir.clone()),
        EventBody::Stage(stage) if stage.changed => {
            let reason =
                if stage.reason.is_empty() { String::new() } else { format!("// {}\n", stage.reason) };
            let schedule = stage.schedule.as_deref().unwrap_or_default();
            (format!("after {}", stage.pass), reason + schedule + &stage.ir)
        }
        EventBody::StageResults(results) => {
            ("the result of each stage".to_owned(), debugging::stage_results(results))
        }
        EventBody::LlvmIr(ir) => ("LLVM IR".to_owned(), ir.optimized.text.clone()),
        EventBody::Assembly(listing) => ("assembly".to_owned(), listing.text.clone()),
        EventBody::Convention(convention) => {
            let lines = convention.parameters.iter().map(|it| format!("{:>10}  {}\n", it.location, it.name));
            ("parameters".to_owned(), lines.collect())
        }
        EventBody::Memory(memory) if !memory.ownership.is_empty() => {
            let lines = memory.ownership.iter().map(|it| format!("slot {}: {}\n", it.slot, it.explanation));
            ("ownership".to_owned(), lines.collect())
        }
        EventBody::Caller(caller) => {
            let files = caller.files.iter().map(|file| format!("\n-- {}\n{}", file.name, file.text));
            let (files, commands): (String, _) = (files.collect(), caller.commands.join("\n"));
            (
                format!("caller in {:?}", caller.language),
                format!("{}{files}\n-- commands\n{commands}", caller.text),
            )
        }
        _ => return Ok(()),
    };
    print_section(target, &title, &text)
}

pub fn print_section(target: impl Display, title: &str, text: &str) -> io::Result<()> {
    let mut out = anstream::stdout();
    writeln!(out, "{BOLD}-- {target}: {}{BOLD:#}", harmless(title))?;
    if text.is_empty() { Ok(()) } else { writeln!(out, "{}", harmless(text.trim_end())) }
}

fn print_reproduction(recorded: &Recording, fresh: &Outcome) {
    let Some(Reproduction { differences, partial, rounding }) = recorded.reproduction(fresh) else { return };
    let (target, toolchain) = (fresh.target, harmless(&recorded.toolchain));
    if differences.is_empty() && partial.is_empty() {
        anstream::eprintln!("{target}: {GREEN}reproduced{GREEN:#} what was recorded with {toolchain}");
    } else if differences.is_empty() {
        let partial = partial.join(", ");
        anstream::eprintln!(
            "{target}: matches what was recorded with {toolchain}, but only {partial} were compared"
        );
    } else if let Some(rounding) = rounding {
        anstream::eprintln!(
            "{target}: {GREEN}only rounding differs{GREEN:#} from what was recorded with {toolchain}"
        );
        anstream::eprintln!("  {DIM}{rounding}{DIM:#}");
    } else {
        anstream::eprintln!("{target}: {RED}differs{RED:#} from what was recorded with {toolchain}");
        differences
            .iter()
            .for_each(|it| anstream::eprint!("{}", diagnostics::indented(&harmless(&it.to_string()))));
    }
}
