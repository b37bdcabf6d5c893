//! A contraction in the one form that the schedule knows, and the function that holds it.

use crate::ir::{Type, TypeExt};

/// The loops come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A parallel loop that takes one step at a time.
    Batch,
    /// A parallel loop whose rounds share their vectors. Several rounds of the last one are in registers at once.
    Row,
    Reduction,
    /// The parallel loop that vectors run along. Without one, they run along the last reduction.
    Column,
}

#[derive(Clone, PartialEq)]
pub struct Loop {
    pub role: Role,
    pub size: Option<u64>,
    pub likely_size: u64,
    /// It is a reduction over the window of a convolution.
    pub is_window: bool,
}

/// A memref with one dimension for each loop that it follows.
#[derive(Clone, PartialEq)]
pub struct Operand {
    pub ty: Type,
    pub loops: Vec<usize>,
    /// Each block of it is copied, so that its vectors lie one after the other.
    pub is_packed: bool,
}

/// Equal ones share a function.
#[derive(Clone, PartialEq)]
pub struct Kernel {
    pub loops: Vec<Loop>,
    /// The output is last.
    pub operands: Vec<Operand>,
    pub scalars: Vec<Type>,
    pub body: String,
}

impl Kernel {
    pub fn inputs(&self) -> &[Operand] {
        &self.operands[..self.operands.len() - 1]
    }

    pub fn output(&self) -> &Operand {
        self.operands.last().expect("there is an output")
    }

    pub fn packs_an_input(&self) -> bool {
        self.inputs().iter().any(|it| it.is_packed)
    }

    /// The positions of the loops with this role.
    pub fn loops_of(&self, role: Role) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.loops.len()).filter(move |&at| self.loops[at].role == role)
    }

    /// As in a textbook's matrix product, with a number if there are several: `b`, `m0`, `m1`, `k`, `n`.
    pub fn loop_name(&self, at: usize) -> String {
        let role = self.loops[at].role;
        let letter = ["b", "m", "k", "n"][role as usize];
        match self.loops_of(role).position(|it| it == at).filter(|_| self.loops_of(role).count() > 1) {
            Some(number) => format!("{letter}{number}"),
            None => letter.to_owned(),
        }
    }

    /// It takes the operands and then the scalars. The op is on tensors, which most of MLIR's transforms need.
    pub fn function(&self, name: &str) -> String {
        let output = self.operands.len() - 1;
        let each = |spell: &dyn Fn(usize, &Operand) -> String| -> Vec<String> {
            self.operands.iter().enumerate().map(|(at, operand)| spell(at, operand)).collect()
        };
        let tensors = each(&|_, it| format!("tensor<{}{}>", dimensions(it.ty.sizes()), it.ty.element()));
        let mut parameters = each(&|at, it| format!("%buffer{at}: {} {{llvm.noalias}}", it.ty));
        parameters.extend(self.scalars.iter().enumerate().map(|(at, ty)| format!("%scalar{at}: {ty}")));
        let conversions = each(&|at, it| {
            let promises = if at == output { "restrict writable" } else { "restrict" };
            format!(
                "%tensor{at} = bufferization.to_tensor %buffer{at} {promises} : {} to {}",
                it.ty, tensors[at]
            )
        });
        let counters =
            |loops: &[usize]| loops.iter().map(|at| format!("d{at}")).collect::<Vec<_>>().join(", ");
        let all = counters(&Vec::from_iter(0..self.loops.len()));
        let iterators =
            self.loops.iter().map(|it| if it.role == Role::Reduction { "reduction" } else { "parallel" });
        format!(
            "func.func private @{name}({parameters}) attributes {{no_inline}} {{
               {conversions}
               %result = linalg.generic {{indexing_maps = [{maps}], iterator_types = {iterators:?}}}
                   ins({inputs} : {input_types}) outs(%tensor{output} : {result}) {{
                 ^bb0({elements}):
                   {body}
               }} -> {result}
               bufferization.materialize_in_destination %result in writable %buffer{output} : ({result}, {buffer}) -> ()
               return
             }}",
            parameters = parameters.join(", "),
            conversions = conversions.join("\n"),
            maps = each(&|_, it| format!("affine_map<({all}) -> ({})>", counters(&it.loops))).join(", "),
            iterators = Vec::from_iter(iterators),
            inputs = each(&|at, _| format!("%tensor{at}"))[..output].join(", "),
            input_types = tensors[..output].join(", "),
            result = tensors[output],
            elements = each(&|at, it| format!("%element{at}: {}", it.ty.element())).join(", "),
            body = self.body,
            buffer = self.output().ty,
        )
    }
}

/// `4x?x`, as a shaped type starts.
pub fn dimensions(sizes: impl IntoIterator<Item = Option<u64>>) -> String {
    sizes.into_iter().map(|size| spell(size) + "x").collect()
}

pub fn spell(number: Option<impl ToString>) -> String {
    number.map_or("?".to_owned(), |number| number.to_string())
}
