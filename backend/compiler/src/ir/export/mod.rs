//! Copies a module into the plain data that the interpreter runs.

mod attributes;
mod types;

use std::collections::HashMap;
use std::iter::successors;
use std::rc::Rc;

use melior::ir::operation::OperationLike;
use melior::ir::{AttributeLike, BlockLike, BlockRef, RegionLike};
use mlirplay_interpreter::Architecture;
use mlirplay_interpreter::ir::{self as plain, Attribute, Location};

use super::op::{Op, Value, ValueId};
use super::strings::bytes;
use super::types::TypeExt;
use attributes::Attributes;

/// Those of the ops of a module that can have a part in a run.
const SYMBOLS: [&str; 5] =
    ["func.func", "llvm.func", "llvm.mlir.global_ctors", "llvm.mlir.global_dtors", "memref.global"];

struct Exporter {
    attributes: Attributes,
    /// The values of the function that is being copied.
    numbers: HashMap<ValueId, u32>,
}

/// The functions and globals of `module`, without those of modules inside it.
pub fn export(module: Op, architecture: Architecture) -> Vec<plain::Op> {
    let mut exporter = Exporter { attributes: Attributes::new(architecture), numbers: HashMap::new() };
    let symbol = |op| {
        exporter.numbers.clear();
        exporter.op(op, Location::default(), &HashMap::new())
    };
    module.children().into_iter().filter(|op| SYMBOLS.contains(&op.name())).map(symbol).collect()
}

fn key(block: BlockRef) -> usize {
    block.to_raw().ptr as usize
}

impl Exporter {
    fn value(&mut self, value: Value) -> plain::Value {
        let next = self.numbers.len() as u32;
        plain::Value::new(
            *self.numbers.entry(value.id()).or_insert(next),
            self.attributes.types.convert(value.ty()),
        )
    }

    /// `outer` is the location of the op around it, and `blocks` has the position of each block of its region.
    fn op(&mut self, op: Op, outer: Location, blocks: &HashMap<usize, usize>) -> plain::Op {
        let location = op.location().map_or(outer, |at| Location { line: at.line, byte: at.byte });
        let regions = (0..op.0.region_count()).filter_map(|at| op.0.region(at).ok());
        let targets = (0..op.0.successor_count()).filter_map(|at| op.0.successor(at).ok());
        plain::Op {
            name: op.name(),
            location,
            operands: op.operands().map(|value| self.value(value)).collect(),
            results: op.results().map(|value| self.value(value)).collect(),
            attributes: self.attributes_of(op),
            regions: regions.map(|region| self.region(region.first_block(), location)).collect(),
            successors: targets.map(|block| blocks[&key(block)]).collect(),
        }
    }

    fn region(&mut self, first: Option<BlockRef<'static, '_>>, location: Location) -> plain::Region {
        let blocks: Vec<_> = successors(first, |block| block.next_in_region()).collect();
        let positions = blocks.iter().enumerate().map(|(at, &block)| (key(block), at)).collect();
        let convert = |block: &BlockRef<'static, '_>| {
            let arguments = (0..block.argument_count()).filter_map(|at| block.argument(at).ok());
            let ops = successors(block.first_operation(), |op| op.next_in_block());
            plain::Block {
                arguments: arguments.map(|argument| self.value(Value(argument.into()))).collect(),
                ops: ops.map(|op| self.op(Op(op), location, &positions)).collect(),
            }
        };
        blocks.iter().map(convert).collect()
    }

    /// Those that are added come first, and so hide any of the op's own with their names.
    fn attributes_of(&mut self, op: Op) -> Vec<(&'static str, Rc<Attribute>)> {
        let mut all = Vec::new();
        if let Some([maps, iterators]) = op.structure() {
            all.extend(
                [("indexing_maps", maps), ("iterator_types", iterators)]
                    .map(|(name, it)| (name, self.attributes.convert(it))),
            );
        }
        if let Some(function) = op.type_attribute("function_type").filter(|_| SYMBOLS.contains(&op.name())) {
            let (inputs, outputs) = function.signature();
            for (name, types) in [("inputs", inputs), ("outputs", outputs)] {
                let types =
                    types.into_iter().map(|ty| Attribute::Type(self.attributes.types.convert(ty)).into());
                all.push((name, Attribute::List(types.collect()).into()));
            }
        }
        for (name, attribute) in (0..op.0.attribute_count()).filter_map(|at| op.0.attribute_at(at).ok()) {
            // SAFETY: names are owned by the context.
            let name =
                std::str::from_utf8(unsafe { bytes(name.as_string_ref().to_raw()) }).unwrap_or_default();
            // One with a dialect's prefix is discardable, and does not change what the op means.
            if !name.contains('.') {
                all.push((name, self.attributes.convert(attribute.to_raw())));
            }
        }
        all
    }
}
