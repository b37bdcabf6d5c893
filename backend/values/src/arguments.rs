//! Arguments as people type and paste them, checked against a function's types.

mod aggregate;
mod attribute;
mod bytes;
mod error;
mod given;
mod list;
mod literal;
mod made_up;
mod numbers;
mod python;
mod rank;
mod reader;
mod rows;
mod scan;
mod small;
mod storage;
mod stored;
mod view;

pub use aggregate::NULL;
pub use error::ArgumentError;
pub use made_up::made_up;
pub use rank::MAX_RANK;
pub use small::{SMALL_ELEMENTS, is_small};
pub use storage::Storage;

use crate::cancellation::Cancellation;
use crate::cell::{Cell, product};
use crate::layout::Abi;
use crate::limits::Limits;
use crate::size::size;
use crate::types::{Buffer, BufferKind, Element, Scalar, Slot, Type};
use crate::value::{Elements, Value, ValueType};
use aggregate::Parts;
use numbers::Contents;
use rank::check_rank;
use reader::Reader;

pub(crate) use aggregate::shape_of;
pub(crate) use error::Problem;
pub(crate) use given::Given;
pub(crate) use rows::SHAPE_COMMENT;

/// An argument that fits its type. Fills stay unexpanded, so it takes memory in proportion to its text.
#[derive(Clone, Debug)]
pub struct Argument {
    ty: ValueType,
    cell: Cell,
    shape: Vec<u64>,
    source: Contents,
    /// How a `view(…)` picks the value from `source`.
    view: Option<Storage>,
    storage: Option<Storage>,
    /// For a struct, an array or a null pointer, which have no cells of their own: each leaf, and its offset.
    leaves: Option<Vec<(u64, Leaf)>>,
}

/// `None` is a null pointer.
pub type Leaf = Option<Argument>;

/// Reads one argument. `Abi` matters only for the range of `index`.
pub fn parse(slot: &Slot, text: &str, abi: Abi, limits: &Limits) -> Result<Argument, ArgumentError> {
    read(slot, Given::Text(text), abi, limits, &Cancellation::default()).map_err(|problem| problem.of(slot))
}

/// The shape that the argument would have. It takes time in proportion to the text, so it suits each keystroke.
pub fn check(slot: &Slot, text: &str, abi: Abi, limits: &Limits) -> Result<Vec<u64>, ArgumentError> {
    Ok(parse(slot, text, abi, limits)?.shape)
}

/// The argument as a run would report it, if the call left it alone.
pub fn value(slot: &Slot, text: &str, abi: Abi, limits: &Limits) -> Result<Value, ArgumentError> {
    Ok(parse(slot, text, abi, limits)?.value(limits.elements))
}

pub(crate) fn read(
    slot: &Slot,
    given: Given,
    abi: Abi,
    limits: &Limits,
    cancellation: &Cancellation,
) -> Result<Argument, Problem> {
    cancellation.check()?;
    let (element, buffer) = match &slot.ty {
        Type::Element(element) => (element, None),
        Type::Buffer(buffer) => (&buffer.element, Some(buffer)),
        Type::Pointer | Type::Struct(_) | Type::Array { .. } => {
            let read_part = |slot: &Slot, given: Given| read(slot, given, abi, limits, cancellation);
            return Ok(match aggregate::read(slot, given, abi, &read_part)? {
                Parts::Pointee(buffer) => buffer,
                Parts::Leaves(leaves) => Argument::of_leaves(slot, leaves, abi),
            });
        }
        Type::Unsupported { reason } => return Err(Problem::new(format!("it cannot be passed: {reason}"))),
    };
    let cell = Cell::new(element, abi);
    let wanted = wanted_shape(element, buffer);
    let reader = Reader { element, cell, wanted: wanted.as_deref(), nesting: limits.nesting, cancellation };
    // The end is not trimmed, since tabs there are the empty cells of a table.
    let text = given.text();
    let (shape, source, view) = match (scan::call(text), buffer) {
        (Some(("view", inner)), Some(buffer)) => {
            let (source, view) = view::read(&reader, inner, buffer)?;
            ([&view.sizes, element.shape()].concat(), source, Some(view))
        }
        (Some(("view", _)), None) => return Err(Problem::new("only a memref or a tensor can be a view")),
        _ => {
            let literal = match given {
                Given::Text(_) => reader.literal(text)?,
                Given::Array(array) => reader.stored(array)?,
            };
            (literal.shape_for(wanted.as_deref(), element)?, literal.source, None)
        }
    };
    literal::check_shape(&shape, wanted.as_deref(), element)?;
    let sizes = &shape[..shape.len() - element.shape().len()];
    check_rank(sizes.len())?;
    check_size(product(sizes).saturating_mul(cell.size), limits)?;
    let storage = match (buffer, &view) {
        (Some(buffer), Some(view)) if buffer.kind == BufferKind::Memref => Some(view.fitted_to(buffer)?),
        (Some(buffer), _) => Some(Storage::for_layout(sizes, buffer.layout.as_ref())?),
        (None, _) => None,
    };
    let cells = view.as_ref().map_or(product(sizes), |view| view.cells);
    let argument = Argument { ty: slot.into(), cell, shape, source, view, storage, leaves: None };
    check_size(argument.bytes(), limits)?;
    argument.source.check_count(cells.saturating_mul(cell.lanes), &reader)?;
    if let Some(storage) = &argument.storage {
        storage.check_index_range(abi)?;
        argument.check_shared_cells(storage)?;
    }
    Ok(argument)
}

/// The type's sizes and then its element's; `None` if it is unranked.
fn wanted_shape(element: &Element, buffer: Option<&Buffer>) -> Option<Vec<Option<u64>>> {
    let mut shape = buffer.map_or(Some(Vec::new()), |buffer| buffer.shape.clone())?;
    shape.extend(element.shape().iter().copied().map(Some));
    Some(shape)
}

pub(crate) fn check_size(bytes: u64, limits: &Limits) -> Result<(), Problem> {
    if bytes <= limits.argument_bytes {
        return Ok(());
    }
    // Rounding must not make the two look equal.
    let allowed = size(limits.argument_bytes);
    let needed = Some(size(bytes)).filter(|it| *it != allowed).unwrap_or_else(|| format!("{bytes} bytes"));
    Err(Problem::new(format!("the call needs {needed}, over the limit of {allowed} (--max-arguments)")))
}

impl Argument {
    fn of_leaves(slot: &Slot, leaves: Vec<(u64, Leaf)>, abi: Abi) -> Self {
        Self {
            ty: slot.into(),
            cell: Cell::new(&Element::Scalar(Scalar::Index), abi),
            shape: shape_of(&slot.ty, leaves.len()),
            source: Contents::Iota,
            view: None,
            storage: None,
            leaves: Some(leaves),
        }
    }

    /// Those of a struct, an array or a null pointer, each with its offset.
    pub fn leaves(&self) -> Option<&[(u64, Leaf)]> {
        self.leaves.as_deref()
    }

    /// For a pointer, that of the memref that stands for its buffer.
    pub fn ty(&self) -> &ValueType {
        &self.ty
    }

    /// The dimensions of a vector element follow those of its container.
    pub fn shape(&self) -> &[u64] {
        &self.shape
    }

    /// How the elements lie in their buffer; `None` for an argument that travels by value.
    pub fn storage(&self) -> Option<&Storage> {
        self.storage.as_ref()
    }

    /// The first `limit` elements.
    pub fn value(&self, limit: u64) -> Value {
        if let Some(leaves) = &self.leaves {
            let texts = |(_, leaf): &(u64, Leaf)| {
                leaf.as_ref().map_or(NULL.to_owned(), |it| it.value(u64::MAX).literal())
            };
            return Value::new(self.ty.clone(), self.shape.clone(), leaves.iter().map(texts).collect());
        }
        let (count, lanes) = (product(&self.shape), self.cell.lanes);
        let shown = count.min(limit);
        let elements = if lanes == 1
            && self.storage.as_ref().is_some_and(|it| it.is_contiguous() && self.is_whole_source(it))
        {
            let bytes =
                self.read(0..shown * self.cell.size, &Cancellation::default()).expect("nothing cancels it");
            let all = 0..bytes.len();
            Elements::from_bytes(self.cell, bytes.into(), all, shown)
        } else {
            (0..shown).map(|at| self.cell.text(at % lanes, |part| self.part(at / lanes, part))).collect()
        };
        Value::new(self.ty.clone(), self.shape.clone(), elements)
    }

    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// The bits of each number in its memory, those that a view leaves out included.
    pub fn numbers(&self) -> Vec<u128> {
        let mut bytes = vec![0; self.bytes() as usize];
        self.write(0, &mut bytes, &Cancellation::default()).expect("nothing cancels it");
        let cells = bytes.chunks(self.cell.size as usize);
        cells.flat_map(|cell| (0..self.cell.parts()).map(|part| self.cell.read(cell, part))).collect()
    }

    fn is_whole_source(&self, storage: &Storage) -> bool {
        self.view.as_ref().map_or_else(|| storage.is_contiguous(), |view| view == storage)
    }

    /// The cell of `source` that holds the value's cell `at`.
    fn origin(&self, at: u64) -> u64 {
        self.view.as_ref().map_or(at, |view| view.position(at))
    }

    fn part(&self, at: u64, part: u64) -> u128 {
        self.source.part(self.origin(at) * self.cell.parts() + part, self.cell)
    }

    /// A layout such as `strided<[0, 1]>` cannot hold every value of its shape.
    fn check_shared_cells(&self, storage: &Storage) -> Result<(), Problem> {
        if self.source.is_uniform() || self.is_whole_source(storage) || !storage.may_overlap() {
            return Ok(());
        }
        let refusal =
            Problem::new("the type's layout keeps several elements in one place, so they must be equal")
                .help("Give one number for all of them, or the memory itself as view([…], sizes=[…]).");
        // Comparing takes a table of all positions, which a fill could make huge.
        if storage.count().saturating_mul(self.cell.parts()) > 1 << 20 {
            return Err(refusal);
        }
        let mut cells: Vec<_> = (0..storage.count()).map(|at| (storage.position(at), at)).collect();
        cells.sort_unstable();
        let differ = |a, b| (0..self.cell.parts()).any(|part| self.part(a, part) != self.part(b, part));
        let clash = cells.windows(2).any(|pair| pair[0].0 == pair[1].0 && differ(pair[0].1, pair[1].1));
        if clash { Err(refusal) } else { Ok(()) }
    }
}
