//! Reads the part of the source that a request means.

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::event::Status;
use mlirplay_api::request;
use mlirplay_values::signature::Function;

use super::parse::{parse, verify};
use super::sections::{self, Section};
use super::{dangling, dump, missing_data};
use crate::converter::Converter;
use crate::entry::functions;
use crate::environment::Environment;
use crate::failure::Failure;
use crate::ir::Module;
use crate::report::Report;

pub struct Program {
    pub module: Module,
    /// Those with a body, as the source has them, and with an argument for each constant whose data is missing.
    pub functions: Vec<Function>,
}

pub struct Reader<'a> {
    converter: Converter<'a>,
    sections: Vec<Section>,
    /// The one that is read. `None` for the whole text.
    pub chosen: Option<usize>,
}

impl<'a> Reader<'a> {
    pub fn new(report: &'a Report<'a>, environment: &'a Environment) -> Self {
        Self {
            converter: Converter { environment, report },
            sections: sections::split(&report.source),
            chosen: None,
        }
    }

    /// Empty unless there are several.
    pub fn sections(&self) -> Vec<request::Section> {
        self.sections.iter().filter(|_| self.sections.len() > 1).map(Section::described).collect()
    }

    /// Says that there are other sections than the one that was read, if there are.
    pub fn remark(&self) -> Option<Diagnostic> {
        let (number, count) = (self.chosen.filter(|_| self.sections.len() > 1)?, self.sections.len());
        let message = format!(
            "the source has {count} sections, and this is section {number}: {}",
            self.sections[number].described().title
        );
        Some(Diagnostic::note(message))
    }

    pub fn read(&mut self, entry: Option<&str>, section: Option<u32>) -> Result<Program, Failure> {
        let Converter { environment, report } = self.converter;
        report.source.screen(environment.nesting_limit).map_err(Failure::compile_error)?;
        let count = self.sections.len().max(1);
        if let Some(number) = section.filter(|&number| number as usize >= count) {
            let has = if count == 1 {
                "has no sections".to_owned()
            } else {
                format!("has sections 0 to {}", count - 1)
            };
            let why = Diagnostic::error(format!("there is no section {number}: the source {has}"));
            return Err(Failure::new(Status::InvalidArguments, why));
        }
        self.chosen = match section {
            Some(number) => (!self.sections.is_empty()).then_some(number as usize),
            None => sections::choose(&self.sections, entry, &report.source),
        };
        let module = match self.module(self.chosen, entry) {
            // People also use the marker as a rule between functions that call each other.
            Err(failure)
                if section.is_none() && self.chosen.is_some_and(|at| self.sections[at].banner.is_none()) =>
            {
                self.module(None, entry).inspect(|_| self.chosen = None).map_err(|_| failure)?
            }
            read => read?,
        };
        if let Some(schedule) = report.source.contraction_schedule_alone() {
            verify(parse(&schedule, self.converter)?, report)?;
        }
        dangling::warn(module.root(), report);
        let mut functions = functions::describe_all(module.root(), &report.source);
        missing_data::turn_into_arguments(&module, &mut functions, report)?;
        if let Some(at) = self.chosen {
            dump::restore_signatures(&module, &mut functions, &self.sections[..=at], self.converter);
        }
        Ok(Program { module, functions })
    }

    fn module(&self, section: Option<usize>, entry: Option<&str>) -> Result<Module, Failure> {
        let report = self.converter.report;
        let Some(at) = section else {
            return verify(parse(&report.source.for_parser(), self.converter)?, report);
        };
        let module = parse(&self.sections[at].text(&report.source), self.converter)?;
        dump::complete(&module, &self.sections, at, entry, self.converter);
        verify(module, report)
    }
}
