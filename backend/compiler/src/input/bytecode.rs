//! MLIR's bytecode as text.

use mlirplay_api::request::Disassembly;
use mlirplay_protocol::convert::ConverterTask;

use crate::converter::{Converter, DIALECTS, first_foreign_op};
use crate::failure::Failure;
use crate::ir::Module;

/// The dialects' names lie in a table of strings, each with a NUL after it.
fn names(bytecode: &[u8], dialect: &str) -> bool {
    let name = [dialect.as_bytes(), b"\0"].concat();
    bytecode.windows(name.len()).any(|window| window == name)
}

pub fn disassemble(bytecode: &[u8], converter: Converter) -> Result<Disassembly, Failure> {
    let report = converter.report;
    report.activity("reading bytecode");
    let module = Module::read_bytecode(report.mlir.context, bytecode);
    let source = match module {
        Some(module) if first_foreign_op(&module).is_none() => module.listing().text,
        None if !DIALECTS.iter().any(|dialect| names(bytecode, dialect)) => {
            return Err(report.failure("MLIR 22 cannot read this bytecode"));
        }
        _ if names(bytecode, "vhlo") => {
            converter.run(ConverterTask::DisassemblePortable, bytecode.to_vec())?
        }
        _ => converter.run(ConverterTask::Disassemble, bytecode.to_vec())?,
    };
    Ok(Disassembly { source: source.trim_end().to_owned() + "\n" })
}
