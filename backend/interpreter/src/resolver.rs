//! Turns each op into an action, once, before anything runs. Only what the entry can reach is resolved.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::ir::{self, Location, Op, Register};
use crate::machine::{Action, Block, Exit, Instruction, Machine, Region};
use crate::memory::Memref;
use crate::observer::probe_number;
use crate::stop::Flow;

/// Something in the program that the interpreter has no meaning for.
#[derive(Debug)]
pub struct Unknown {
    /// Such as `tosa.add`, or `the type !async.token`.
    pub what: String,
    pub location: Location,
}

pub type Resolved<T = Action> = Result<T, Unknown>;

/// How the ops of the dialects are resolved. The dialects need the resolver for their regions, so it is told of them.
pub struct Dialects {
    pub action: fn(&mut Resolver, &Op) -> Resolved,
    pub exit: fn(&Op, &[ir::Block]) -> Resolved<Exit>,
}

pub struct Resolver<'m> {
    dialects: Dialects,
    symbols: HashMap<&'m str, &'m Op>,
    /// The functions that have been asked for, in order. The position of each stands for it at run time.
    pub functions: Vec<&'m Op>,
    positions: HashMap<&'m str, usize>,
    /// Each is made when it is first used.
    globals: HashMap<&'m str, Rc<OnceCell<Rc<Memref>>>>,
    pub vscale: i64,
    pub is_lenient: bool,
    /// The module has probes.
    pub is_traced: bool,
    /// The mask of the `vector.mask` around the op that is being resolved.
    pub mask: Option<Register>,
    /// For each loop of the `linalg` op around it, the results of the `linalg.index` ops that ask for its index.
    pub loop_indices: Vec<(usize, Register)>,
    /// Inside the body of a reduction: the registers of its accumulators, and of all that is computed from those.
    pub accumulated: HashSet<u32>,
}

pub fn unknown<T>(op: &Op) -> Resolved<T> {
    Err(Unknown { what: op.name.to_owned(), location: op.location })
}

pub fn action(run: impl Fn(&mut Machine) -> Flow + 'static) -> Resolved {
    Ok(Box::new(run))
}

pub fn registers(values: &[ir::Value]) -> Vec<Register> {
    values.iter().map(|value| value.register).collect()
}

impl<'m> Resolver<'m> {
    pub fn new(dialects: Dialects, symbols: &'m [Op], vscale: i64) -> Self {
        let symbols = symbols.iter().map(|op| (op.text("sym_name"), op)).collect();
        let (functions, positions, globals, mask, loop_indices, accumulated, is_lenient) = Default::default();
        Self {
            dialects,
            symbols,
            functions,
            positions,
            globals,
            vscale,
            is_lenient,
            is_traced: false,
            mask,
            loop_indices,
            accumulated,
        }
    }

    fn symbol(&self, name: &str, location: Location) -> Resolved<&'m Op> {
        self.symbols.get(name).copied().ok_or_else(|| Unknown { what: format!("@{name}"), location })
    }

    /// The position of a function, which is resolved in its turn.
    pub fn function(&mut self, name: &str, location: Location) -> Resolved<usize> {
        let function = self.symbol(name, location)?;
        Ok(*self.positions.entry(function.text("sym_name")).or_insert_with(|| {
            self.functions.push(function);
            self.functions.len() - 1
        }))
    }

    pub fn global(&mut self, name: &str, location: Location) -> Resolved<(&'m Op, Rc<OnceCell<Rc<Memref>>>)> {
        let global = self.symbol(name, location)?;
        Ok((global, self.globals.entry(global.text("sym_name")).or_default().clone()))
    }

    pub fn region(&mut self, region: &[ir::Block]) -> Resolved<Region> {
        region.iter().map(|block| self.block(block, region)).collect::<Resolved<_>>().map(Region)
    }

    /// Resolves a region that combines its `accumulators` with other values, in an order that MLIR does not fix.
    pub fn reduction(&mut self, region: &[ir::Block], accumulators: &[ir::Value]) -> Resolved<Region> {
        let outer = std::mem::replace(
            &mut self.accumulated,
            accumulators.iter().map(|it| it.register.index).collect(),
        );
        let resolved = self.region(region);
        self.accumulated = outer;
        resolved
    }

    /// Whether the op takes an accumulator of the reduction around it, or something computed from one.
    pub fn accumulates(&self, op: &Op) -> bool {
        op.operands.iter().any(|operand| self.accumulated.contains(&operand.register.index))
    }

    fn block(&mut self, block: &ir::Block, region: &[ir::Block]) -> Resolved<Block> {
        let (last, ops) = block.ops.split_last().expect("a block has a terminator");
        check_types(&block.arguments, last.location)?;
        Ok(Block {
            arguments: registers(&block.arguments),
            instructions: ops.iter().map(|op| self.instruction(op)).collect::<Resolved<_>>()?,
            op_count: ops.iter().filter(|op| self.probe_number(op).is_none()).count() as i64,
            exit: (self.dialects.exit)(last, region)?,
            exit_location: last.location,
        })
    }

    fn probe_number(&self, op: &Op) -> Option<usize> {
        self.is_traced.then(|| probe_number(op))?
    }

    fn instruction(&mut self, op: &Op) -> Resolved<Instruction> {
        check_types(&op.results, op.location)?;
        if self.accumulates(op) {
            self.accumulated.extend(op.results.iter().map(|result| result.register.index));
        }
        let dead = op.operands.iter().map(|operand| operand.register).filter(|it| it.is_last_use).collect();
        let action = match self.probe_number(op) {
            Some(number) => {
                let operands = registers(&op.operands);
                action(move |m| m.probe(number, &operands))
            }
            None => (self.dialects.action)(self, op),
        };
        Ok(Instruction { location: op.location, action: action?, dead })
    }
}

fn check_types(values: &[ir::Value], location: Location) -> Resolved<()> {
    values.iter().find_map(|value| value.ty.obstacle()).map_or(Ok(()), |what| Err(Unknown { what, location }))
}
