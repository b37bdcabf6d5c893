//! What the probes of a module stand for. The compiler adds them, in the order of the text.

use std::ops::Range;

use mlirplay_values::types::Element;

use crate::ir::Location;

#[derive(Default)]
pub struct Probes {
    /// A probe's number is its position.
    pub probes: Vec<Probe>,
    pub values: Vec<Watched>,
}

pub struct Probe {
    pub location: Location,
    pub kind: ProbeKind,
    /// Which of the watched values it is called with.
    pub operands: Vec<usize>,
    /// The watched values that its op takes.
    pub inputs: Vec<usize>,
}

pub enum ProbeKind {
    /// Starts a block. What the probes in `scope` have seen is stale from here on.
    Block { role: BlockRole, scope: Range<usize> },
    /// Comes before every op. It is no step.
    Before { frame: Option<Frame> },
    /// Comes after every op but a terminator.
    After { before: usize, numbers: Numbers },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BlockRole {
    Function,
    Iteration,
    Other,
}

pub struct Frame {
    pub name: String,
    pub is_loop: bool,
}

/// Where the numbers of an op's results come from, which says whether it can be blamed for a NaN.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Numbers {
    /// The probe before it is called with its operands.
    Computed,
    Constant,
    Moved,
}

/// A value that has a name in the source, and a type that can be shown.
pub struct Watched {
    pub name: String,
    pub line: u32,
    /// As it is written, whatever a pass makes of it.
    pub type_text: String,
    pub element: Element,
    pub is_memref: bool,
    pub origin: Option<String>,
    /// The probe that follows its definition.
    pub probe: usize,
}

impl Probe {
    pub(super) fn is_step(&self) -> bool {
        !matches!(self.kind, ProbeKind::Before { .. })
    }
}
