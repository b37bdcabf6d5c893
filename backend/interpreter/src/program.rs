//! A resolved program, and one run of it.

use std::cell::RefCell;
use std::rc::Rc;

use mlirplay_values::arguments::Argument;
use mlirplay_values::expected::{Expected, Piece};
use mlirplay_values::limits::Limits;
use mlirplay_values::signature::Signature;

use crate::ir::{Location, Op, Type};
use crate::machine::{Function, Machine};
use crate::observer::Observer;
use crate::resolver::{Resolved, Resolver, unknown};
use crate::stop::{Flow, Stop, unsupported};
use crate::{boundary, dialects, liveness};

/// The steps of an ordinary run. `./dev bench interpreter` times it on programs of several kinds.
pub const BUDGET: i64 = 16_000_000;

/// What the meaning of a program depends on.
#[derive(Clone, Copy)]
pub struct Architecture {
    pub index_bits: u32,
    /// `None` if it has no scalable vectors.
    pub vscale: Option<i64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Exact,
    /// Every op on floats may be reordered, fused and approximated.
    Lenient,
    /// The module has probes.
    Traced,
}

/// How an entry is called.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub signature: &'a Signature,
    pub arguments: &'a [Argument],
    pub steps: i64,
    pub limits: &'a Limits,
}

pub struct Program {
    /// The entry comes first.
    functions: Rc<[Function]>,
    parameters: Vec<Rc<Type>>,
    location: Location,
    index_bits: u32,
}

/// A run that ended before its entry returned.
#[derive(Debug)]
pub struct Unfinished {
    pub stop: Stop,
    /// What it had printed.
    pub stdout: String,
}

impl Program {
    /// `symbols` are the functions and globals of the module that holds the entry.
    pub fn resolve(
        mut symbols: Vec<Op>,
        entry: &str,
        architecture: Architecture,
        mode: Mode,
    ) -> Resolved<Self> {
        if let Some(hooks) = symbols.iter().find(|op| op.name.starts_with("llvm.mlir.global_")) {
            return unknown(hooks);
        }
        symbols.iter_mut().for_each(liveness::mark_last_uses);
        let mut resolver = Resolver::new(dialects::ALL, &symbols, architecture.vscale.unwrap_or(0));
        (resolver.is_lenient, resolver.is_traced) = (mode == Mode::Lenient, mode == Mode::Traced);
        resolver.function(entry, Location::default())?;
        let mut functions = Vec::new();
        while let Some(&function) = resolver.functions.get(functions.len()) {
            functions.push(dialects::function(&mut resolver, function)?);
        }
        let entry = resolver.functions[0];
        let parameters = entry.regions[0][0].arguments.iter().map(|argument| argument.ty.clone()).collect();
        Ok(Self {
            functions: functions.into(),
            parameters,
            location: entry.location,
            index_bits: architecture.index_bits,
        })
    }

    /// Calls the entry. The same program, arguments and budget always come to the same end.
    pub fn run(self, call: Call) -> Result<Expected, Unfinished> {
        self.observe(call, None)
    }

    pub(crate) fn observe(
        self,
        call: Call,
        observer: Option<Rc<RefCell<dyn Observer>>>,
    ) -> Result<Expected, Unfinished> {
        let mut machine = Machine::new(self.functions.clone(), self.index_bits, call.steps);
        (machine.location, machine.observer) = (self.location, observer);
        let finished = self.call(&mut machine, call);
        finished.map_err(|stop| Unfinished {
            stop: *stop,
            stdout: machine.output.iter().map(Piece::text).collect(),
        })
    }

    fn call(&self, machine: &mut Machine, Call { signature, arguments, limits, .. }: Call) -> Flow<Expected> {
        let (slots, result_slots) = signature.passed();
        if result_slots.iter().any(|slot| slot.ty.numeric().is_none()) {
            return unsupported("does not read a struct, an array or a sparse tensor that is returned");
        }
        boundary::foresee(machine, arguments, limits)?;
        let pass = |(argument, ty): (&Argument, &Rc<Type>)| boundary::pass(machine, argument, ty);
        let passed: Vec<_> = arguments.iter().zip(&self.parameters).map(pass).collect::<Flow<_>>()?;
        let returned = machine.call(0, passed.clone())?;
        machine.location = machine.returned_at;
        if machine.output.iter().map(|piece| piece.text().len() as u64).sum::<u64>() > limits.output_bytes {
            return unsupported("stops at the limit on output");
        }
        let mut reader = boundary::Reader::new(signature.abi, limits);
        let results =
            returned.into_iter().zip(&result_slots).map(|(value, slot)| reader.result(machine, value, slot));
        let results = results.collect::<Flow<_>>()?;
        let after = passed.into_iter().zip(&slots).zip(arguments);
        let after = after.map(|((value, slot), argument)| reader.argument(machine, value, slot, argument));
        let mut arguments = after.collect::<Flow<_>>()?;
        if let Some(written) = &signature.sparse {
            arguments = boundary::join_sparse(&written.arguments, arguments, limits)?;
        }
        Ok(Expected {
            results,
            arguments,
            stdout: std::mem::take(&mut machine.output),
            decided_by_rounding: machine.decided_by_rounding.map(|location| location.line),
            close_decisions: machine.close_decisions,
        })
    }
}
