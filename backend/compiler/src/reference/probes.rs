//! Puts a probe before and after each op of the source, and at the start of each block, for the interpreter to trace.

use std::collections::{HashMap, HashSet};

use melior::ir::TypeLike;
use mlirplay_interpreter::ir::Location;
use mlirplay_interpreter::trace::{
    BlockRole, Frame, Numbers, PROBE_PREFIX, Probe, ProbeKind, Probes, Watched,
};

use super::origins::Origins;
use crate::entry::{functions, types};
use crate::ir::{Block, Builder, Module, Op, SourceLocation, Value, ValueId};
use crate::source::SourceText;

/// The interpreter takes the ops in these as a part of the op around them.
const OPAQUE_REGIONS: [&str; 2] = ["scf.forall.in_parallel", "vector.mask"];
/// Besides those of `scf` and `affine`, these ops can be lowered with calls in their regions.
const IMPORTED_CONTROL_FLOW: [&str; 7] = [
    "stablehlo.case",
    "stablehlo.if",
    "stablehlo.while",
    "torch.prim.If",
    "torch.prim.Loop",
    "tosa.cond_if",
    "tosa.while_loop",
];
/// The ops with regions that run none of them twice.
const NO_LOOPS: [&str; 11] = [
    "affine.if",
    "memref.alloca_scope",
    "memref.generic_atomic_rmw",
    "scf.execute_region",
    "scf.if",
    "scf.index_switch",
    "scf.reduce",
    "stablehlo.case",
    "stablehlo.if",
    "torch.prim.If",
    "tosa.cond_if",
];
/// The converter asks this of every function of an ONNX model, even of one without a body.
const ONNX_VERSION: &str = "torch.onnx_meta.opset_version";
const CALLS: [&str; 3] = ["func.call", "func.call_indirect", "llvm.call"];
/// The ops of these make no number of their own, and may update a large value in place.
const MOVING_DIALECTS: [&str; 7] = ["affine", "bufferization", "cf", "memref", "scf", "tensor", "vector"];
const VECTOR_ARITHMETIC: [&str; 6] =
    ["contract", "fma", "multi_reduction", "outerproduct", "reduction", "scan"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    /// The interpreter gets the module as it is.
    Direct,
    /// It is lowered first, so the probes must be calls that passes can live with.
    Lowered,
}

pub fn insert(module: &Module, source: &SourceText, route: Route) -> Probes {
    let defined = functions::definitions(module.root());
    let ops = module.root().descendants();
    let starts = ops.iter().filter_map(|op| op.location()).map(|at| source.offset(at)).collect();
    let mut inserter = Inserter {
        module,
        source,
        route,
        origins: Origins::new(source, &starts),
        defined: defined.iter().filter_map(|function| function.symbol()).map(String::from).collect(),
        watched: HashMap::new(),
        table: Probes::default(),
    };
    defined.into_iter().for_each(|function| inserter.regions(function, function));
    inserter.table
}

struct Inserter<'a> {
    module: &'a Module,
    source: &'a SourceText<'a>,
    route: Route,
    origins: Origins<'a>,
    /// The functions with a body.
    defined: HashSet<String>,
    watched: HashMap<ValueId, usize>,
    table: Probes,
}

/// Where the source spells the op out. One that the parser adds, as to the region of a `linalg.matmul`, has the
/// location of the op around it.
fn written_at(op: Op) -> Option<SourceLocation> {
    op.location().filter(|&at| op.parent().and_then(Op::location) != Some(at))
}

impl<'a> Inserter<'a> {
    fn has_probed_regions(&self, op: Op) -> bool {
        let is_control_flow =
            matches!(op.dialect(), "scf" | "affine") || IMPORTED_CONTROL_FLOW.contains(&op.name());
        let is_written = |block: &Block| block.ops.iter().any(|&inner| written_at(inner).is_some());
        !OPAQUE_REGIONS.contains(&op.name())
            && (is_control_flow || self.route == Route::Direct)
            && op.blocks().iter().any(|block| is_control_flow || is_written(block))
    }

    fn regions(&mut self, owner: Op<'a>, function: Op<'a>) {
        let first = self.table.probes.len();
        let role = match owner.name() {
            _ if owner == function => BlockRole::Function,
            name if NO_LOOPS.contains(&name) => BlockRole::Other,
            _ => BlockRole::Iteration,
        };
        for block in owner.blocks().iter().filter(|block| !block.ops.is_empty()) {
            let is_first = block.region == 0 && block.is_entry;
            self.block(block, if is_first { role } else { BlockRole::Other }, owner, function);
        }
        // With a new call or iteration, all that the op holds is stale, and not only its first block.
        if role != BlockRole::Other {
            self.end_scope(first);
        }
    }

    fn block(&mut self, block: &Block<'a>, role: BlockRole, owner: Op<'a>, function: Op<'a>) {
        let number = self.table.probes.len();
        let named: Vec<_> = block
            .arguments
            .iter()
            .filter_map(|&it| Some((it, self.argument_name(it, role == BlockRole::Function)?)))
            .collect();
        let label = named.first().map(|(_, (_, at))| *at).filter(|_| role != BlockRole::Function);
        let fallback = if block.is_entry { owner } else { block.ops[0] };
        let has_probe = role != BlockRole::Other || !block.is_entry || !named.is_empty();
        if has_probe {
            let watched: Vec<_> = named
                .into_iter()
                .filter_map(|(value, (name, at))| self.watch(value, name, at, None))
                .collect();
            let kind = ProbeKind::Block { role, scope: number..number };
            let place = label.or(fallback.location());
            self.call(Builder::at(self.module, block.ops[0]), function, (kind, place), &watched, None);
        }
        for (at, &op) in block.ops.iter().enumerate() {
            self.op(op, at + 1 == block.ops.len(), function);
        }
        if has_probe {
            self.end_scope(number);
        }
    }

    fn end_scope(&mut self, number: usize) {
        let end = self.table.probes.len();
        if let Some(Probe { kind: ProbeKind::Block { scope, .. }, .. }) = self.table.probes.get_mut(number) {
            scope.end = end;
        }
    }

    fn op(&mut self, op: Op<'a>, is_terminator: bool, function: Op<'a>) {
        let Some(place) = written_at(op) else { return };
        let (builder, has_regions) = (Builder::at(self.module, op), self.has_probed_regions(op));
        let (numbers, before) = (self.numbers(op, has_regions), self.table.probes.len());
        let frame = if CALLS.contains(&op.name()) {
            let name = op.reference("callee").map_or(op.name().to_owned(), |callee| format!("@{callee}"));
            Some(Frame { name, is_loop: false })
        } else {
            let is_loop = has_regions && !NO_LOOPS.contains(&op.name());
            is_loop.then(|| Frame { name: op.name().to_owned(), is_loop })
        };
        let is_computed = numbers == Numbers::Computed && !is_terminator;
        let taken: Vec<_> =
            op.operands().filter(|it| is_computed && self.watched.contains_key(&it.id())).collect();
        self.call(builder, function, (ProbeKind::Before { frame }, Some(place)), &taken, Some(op));
        if has_regions {
            self.regions(op, function);
        }
        if is_terminator {
            return;
        }
        let (names, origin) = (
            self.source.result_names_at(place, op.results().count()),
            self.origins.of_op(self.source.offset(place)),
        );
        let mut given: Vec<_> = op
            .results()
            .zip(names)
            .filter_map(|(value, name)| self.watch(value, name, place, origin.clone()))
            .collect();
        // What a `linalg` op computes on memrefs is in its operands.
        given.extend(taken.into_iter().filter(|it| it.ty().is_mem_ref()));
        self.call(
            builder.after(op),
            function,
            (ProbeKind::After { before, numbers }, Some(place)),
            &given,
            Some(op),
        );
    }

    fn numbers(&self, op: Op, has_probed_regions: bool) -> Numbers {
        let is_vector_arithmetic =
            op.name().strip_prefix("vector.").is_some_and(|it| VECTOR_ARITHMETIC.contains(&it));
        let is_followed = has_probed_regions && op.dialect() != "linalg"
            || CALLS.contains(&op.name())
                && op.reference("callee").is_none_or(|it| self.defined.contains(&*it));
        if op.operands().next().is_none() && !is_followed {
            Numbers::Constant
        } else if is_followed || MOVING_DIALECTS.contains(&op.dialect()) && !is_vector_arithmetic {
            Numbers::Moved
        } else {
            Numbers::Computed
        }
    }

    /// The name and its place. A constant whose data is missing has become an argument, and keeps its own name.
    fn argument_name(&self, argument: Value, is_of_function: bool) -> Option<(String, SourceLocation)> {
        let at = argument.location()?;
        let name = self.source.name_at(self.source.offset(at));
        let name = if name.starts_with('%') {
            name
        } else {
            self.source.result_name_at(at).filter(|_| is_of_function)?
        };
        Some((name.to_owned(), at))
    }

    /// The next probe is the one that follows its definition. Returns the value if its type can be shown.
    fn watch(
        &mut self,
        value: Value<'a>,
        name: String,
        at: SourceLocation,
        origin: Option<String>,
    ) -> Option<Value<'a>> {
        let (ty, probe) = (value.ty(), self.table.probes.len());
        let (element, is_memref) = (types::cell_type(ty)?, ty.is_mem_ref() || ty.is_unranked_mem_ref());
        self.watched.insert(value.id(), self.table.values.len());
        self.table.values.push(Watched {
            name,
            line: at.line,
            type_text: ty.to_string(),
            element,
            is_memref,
            origin,
            probe,
        });
        Some(value)
    }

    fn call(
        &mut self,
        builder: Builder,
        function: Op<'a>,
        (kind, place): (ProbeKind, Option<SourceLocation>),
        operands: &[Value],
        op: Option<Op>,
    ) {
        let callee = format!("{PROBE_PREFIX}{}", self.table.probes.len());
        builder.call(&callee, operands, &[]);
        if self.route == Route::Lowered {
            let types: Vec<_> = operands.iter().map(|operand| operand.ty()).collect();
            let declaration = Builder::at(self.module, function).declare(&callee, &types, &[]);
            function
                .attribute(ONNX_VERSION)
                .into_iter()
                .for_each(|it| declaration.set_attribute(ONNX_VERSION, it));
        }
        let position = |value: Value| self.watched.get(&value.id()).copied();
        self.table.probes.push(Probe {
            location: place.map_or_else(Location::default, |at| Location { line: at.line, byte: at.byte }),
            kind,
            operands: operands.iter().copied().filter_map(position).collect(),
            inputs: op.into_iter().flat_map(Op::operands).filter_map(position).collect(),
        });
    }
}
