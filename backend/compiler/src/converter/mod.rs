//! Hands text to IREE's converter, which knows the dialects of JAX, PyTorch and ONNX, and reads what it prints.
//!
//! It is another process, with a later MLIR. Modules travel in the generic form, which MLIR 22 can parse and print
//! without knowing their ops, and every op keeps its line of the pasted text as its location.

mod messages;
mod text;

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_protocol::convert::{Conversion, Converted, ConverterTask, Ending};

use crate::environment::Environment;
use crate::failure::Failure;
use crate::ir::{Module, Op, SOURCE_FILE};
use crate::report::Report;
use messages::STANDARD_INPUT;

pub use text::with_packed_booleans;

/// The dialects that only the converter can parse.
pub const DIALECTS: [&str; 7] = ["stablehlo", "chlo", "vhlo", "torch", "torch_c", "tm_tensor", "util"];

#[derive(Clone, Copy)]
pub struct Converter<'a> {
    pub environment: &'a Environment,
    pub report: &'a Report<'a>,
}

impl Converter<'_> {
    /// Parses and verifies some of the pasted text, which is on the lines where it was pasted.
    pub fn read(self, pasted: &str) -> Result<Module, Failure> {
        let task = if pasted.contains("vhlo.") { ConverterTask::ReadPortable } else { ConverterTask::Read };
        let printed =
            self.run(task, text::with_boolean_bytes(&text::without_locations(pasted)).into_owned().into())?;
        self.parse(&printed.replace(&format!("\"{STANDARD_INPUT}\":"), &format!("\"{SOURCE_FILE}\":")))
    }

    pub fn convert(self, task: ConverterTask, module: &Module) -> Result<Module, Failure> {
        self.parse(&self.run(task, text::with_boolean_bytes(&module.generic_text()).into_owned().into())?)
    }

    /// Returns what the converter prints.
    pub fn run(self, task: ConverterTask, input: Vec<u8>) -> Result<String, Failure> {
        self.report.activity("running IREE's converter");
        let Converted { ending, text } = match &self.environment.converter {
            Some(convert) => convert(&Conversion { task, input }),
            None => Converted { ending: Ending::NotInstalled, text: String::new() },
        };
        match ending {
            Ending::Succeeded => Ok(text),
            Ending::Refused => Err(messages::explain(&text, task, self.report)),
            Ending::NotInstalled => {
                let message = "StableHLO, torch and ONNX need IREE's converter, which is not installed";
                Err(Failure::unsupported(Diagnostic::error(message).with_help(text)))
            }
        }
    }

    fn parse(self, printed: &str) -> Result<Module, Failure> {
        let module = Module::parse_with_locations(self.report.mlir.context, &with_packed_booleans(printed));
        module
            .filter(is_valid)
            .ok_or_else(|| self.report.failure("MLIR 22 cannot read what the converter made"))
    }
}

pub fn first_foreign_op(module: &Module) -> Option<Op<'_>> {
    module.root().descendants().into_iter().find(|op| DIALECTS.contains(&op.dialect()))
}

/// The converter has verified a module with its ops. MLIR 22 could not: it finds no callee from inside an unknown op.
pub fn is_valid(module: &Module) -> bool {
    first_foreign_op(module).is_some() || module.verify()
}
