//! The findings of `mlirplay check` as JUnit XML, which CI systems show as tests.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use anstream::adapter::strip_str;
use anyhow::{Context, Result};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::diagnostics::harmless;
use super::verdict::misuse;

const SUITE: &str = "mlirplay check";

pub struct Report {
    file: File,
    started: Instant,
}

pub struct Case {
    pub name: String,
    pub time: Duration,
    pub ending: Ending,
    /// What the terminal shows for it.
    pub details: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Passed,
    /// It did not do what it expects.
    Failure,
    /// It could not be checked.
    Error,
}

impl Case {
    /// Stands for the whole command, when that ended before it had checked every file.
    pub fn for_command(cause: String) -> Self {
        Self { name: SUITE.to_owned(), time: Duration::ZERO, ending: Ending::Error, details: cause }
    }
}

impl Report {
    /// Empties the file at once, so that an earlier report is never taken for this run's.
    pub fn create(path: &Path) -> Result<Self> {
        // As in `check --junit *.mlir`, where the shell supplies the first snippet as the flag's value.
        if holds_something_else(path) {
            let path = path.display();
            return Err(misuse(format!("--junit would overwrite {path}; give it a name such as report.xml")));
        }
        let file = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| File::create(path));
        let file =
            file.map_err(|error| misuse(format!("cannot write {} (--junit): {error}", path.display())))?;
        Ok(Self { file, started: Instant::now() })
    }

    pub fn write(self, cases: &[Case]) -> Result<()> {
        let mut out = BufWriter::new(self.file);
        write_suite(&mut Writer::new_with_indent(&mut out, b' ', 2), cases, self.started.elapsed())
            .and_then(|()| writeln!(out))
            .and_then(|()| out.flush())
            .context("cannot write the report (--junit)")
    }
}

/// Whether there is a file whose name and first character both say that it is no XML.
fn holds_something_else(path: &Path) -> bool {
    let mut first = [0];
    let has_text =
        path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut first)).is_ok();
    has_text && first != *b"<" && !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("xml"))
}

fn write_suite(xml: &mut Writer<impl Write>, cases: &[Case], time: Duration) -> io::Result<()> {
    let count = |ending| cases.iter().filter(|case| case.ending == ending).count().to_string();
    let totals = [
        ("name", SUITE.to_owned()),
        ("tests", cases.len().to_string()),
        ("failures", count(Ending::Failure)),
        ("errors", count(Ending::Error)),
        ("time", seconds(time)),
    ];
    let totals = totals.each_ref().map(|(name, value)| (*name, value.as_str()));
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(totals);
        suite.write_inner_content(|xml| cases.iter().try_for_each(|case| write_case(xml, case))).map(drop)
    })?;
    Ok(())
}

fn write_case(xml: &mut Writer<impl Write>, case: &Case) -> io::Result<()> {
    let (name, time) = (xml_text(&case.name), seconds(case.time));
    let details = xml_text(&strip_str(&case.details).to_string());
    let attributes = [("classname", "mlirplay"), ("name", &name), ("file", &name), ("time", &time)];
    xml.create_element("testcase").with_attributes(attributes).write_inner_content(|xml| {
        let summary = summary(&details);
        let element = match case.ending {
            Ending::Passed => xml.create_element("system-out"),
            Ending::Failure => xml.create_element("failure").with_attribute(("message", summary.as_str())),
            Ending::Error => xml.create_element("error").with_attribute(("message", summary.as_str())),
        };
        element.write_text_content(BytesText::new(&details)).map(drop)
    })?;
    Ok(())
}

/// The first line, and the next too if the first only introduces it, as `on wasm32:` does.
fn summary(details: &str) -> String {
    let mut lines = details.lines().map(str::trim);
    match lines.next().unwrap_or_default() {
        first if first.ends_with(':') => format!("{first} {}", lines.next().unwrap_or_default()),
        first => first.to_owned(),
    }
}

/// XML 1.0 cannot hold most control characters, nor these two, even escaped.
fn xml_text(text: &str) -> String {
    harmless(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}
