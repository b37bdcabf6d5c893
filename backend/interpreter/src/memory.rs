//! Allocations, and the memrefs that view them.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};

use num_bigint::BigUint;

use crate::array::{Array, STEPS_PER_NUMBER};
use crate::ir::{Location, Type};
use crate::layout::Layout;
use crate::monitor::Monitor;
use crate::scalar::{Scalar, State};
use crate::stop::{Fault, Flow, unsupported};

const STEPS_PER_ALLOCATION: i64 = 20;

/// With this attribute, an address serves only to test whether two memrefs overlap. Then any will do that keeps
/// allocations apart, and so the interpreter can follow the branch on it.
pub const OVERLAP_TEST: &str = "overlap_test";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Heap,
    Stack,
    Global,
    Constant,
    Argument,
    /// The buffer that bufferization gives a tensor, in a layout of its choice.
    Tensor,
}

#[derive(Debug)]
pub struct Allocation {
    pub storage: Storage,
    pub made_at: Location,
    /// Numbers of the type that it was made with.
    cells: RefCell<Vec<Scalar>>,
    /// Where it was freed, or where its function or scope ended.
    ended_at: Cell<Option<Location>>,
    /// It is still shown once it has ended, as an argument is after the call.
    is_shown: Cell<bool>,
    /// The tensor that `bufferization.to_tensor` made of it, which compiled code keeps in this very memory.
    tensor: RefCell<Weak<Array>>,
    address: OnceCell<i64>,
    /// For a layout map that gives several indices one element: each such position, and the first that has it.
    pub aliases: HashMap<i64, i64>,
}

#[derive(Clone, Debug)]
pub struct Memref {
    pub allocation: Rc<Allocation>,
    /// The cell that the aligned pointer points at.
    pub start: i64,
    pub layout: Layout,
    /// How many numbers each element has.
    pub parts: i64,
    /// For a `memref.view`: the width of its numbers, each of which is spread over cells of one byte.
    pub viewed_bits: Option<u32>,
}

impl Allocation {
    pub fn new(monitor: &mut Monitor, storage: Storage, cells: Vec<Scalar>) -> Flow<Self> {
        monitor.spend(STEPS_PER_ALLOCATION)?;
        let (ended_at, tensor, address, aliases) = Default::default();
        let is_shown = Cell::new(storage == Storage::Argument);
        Ok(Self {
            storage,
            made_at: monitor.location,
            cells: cells.into(),
            ended_at,
            is_shown,
            tensor,
            address,
            aliases,
        })
    }

    pub fn filled(monitor: &mut Monitor, storage: Storage, length: i64, fill: Scalar) -> Flow<Self> {
        monitor.spend(length.saturating_mul(STEPS_PER_NUMBER))?;
        Self::new(monitor, storage, vec![fill; length as usize])
    }

    pub fn end(&self, location: Location) {
        self.ended_at.set(Some(location));
        if !self.is_shown.get() {
            self.cells.take();
        }
    }

    /// For an [`OVERLAP_TEST`], whose numbers have at most eight bytes.
    pub fn made_up_address(&self, next: &mut i64) -> i64 {
        *self.address.get_or_init(|| std::mem::replace(next, *next + 8 * self.cells.borrow().len() as i64))
    }

    pub fn keep_for_showing(&self) {
        self.is_shown.set(true);
    }

    pub fn has_ended(&self) -> bool {
        self.ended_at.get().is_some()
    }

    /// Lets it be read for the last time, whatever the program did.
    pub fn revive(&self) {
        self.ended_at.set(None);
    }

    pub fn free(&self, monitor: &Monitor) -> Flow {
        let fault = match (self.storage, self.ended_at.get()) {
            (Storage::Stack, _) => Fault::new(monitor.location, "invalid free: this memory is on the stack")
                .with_note(self.made_at, "`memref.alloca` made it here"),
            (Storage::Global | Storage::Constant, _) => {
                Fault::new(monitor.location, "invalid free: this memory is a global")
            }
            (_, Some(freed_at)) => Fault::new(monitor.location, "double free: this memory was freed before")
                .with_note(freed_at, "it was first freed here"),
            (_, None) => {
                self.check_unshared()?;
                self.end(monitor.location);
                return Ok(());
            }
        };
        Err(fault.into())
    }

    #[inline]
    pub fn check_alive(&self, monitor: &Monitor) -> Flow {
        let Some(ended_at) = self.ended_at.get() else { return Ok(()) };
        Err(if self.storage == Storage::Stack {
            Fault::new(
                monitor.location,
                "use after return: this memory was on the stack of a function or scope that has ended",
            )
            .with_note(self.made_at, "`memref.alloca` made it here")
        } else {
            Fault::new(monitor.location, "use after free: this memory has been deallocated")
                .with_note(ended_at, "it was freed here")
        }
        .into())
    }

    pub fn share_with(&self, tensor: Weak<Array>) {
        self.tensor.replace(tensor);
    }

    /// What such a tensor then holds is up to bufferization.
    #[inline]
    fn check_unshared(&self) -> Flow {
        if self.tensor.borrow().strong_count() == 0 {
            Ok(())
        } else {
            unsupported("cannot tell what a tensor holds once the memref that it was made of has changed")
        }
    }

    pub fn length(&self) -> i64 {
        self.cells.borrow().len() as i64
    }
}

impl Memref {
    /// `ty` is a memref's or a tensor's.
    pub fn new(allocation: Allocation, layout: Layout, ty: &Type) -> Self {
        Self {
            allocation: allocation.into(),
            start: 0,
            layout,
            parts: ty.element().parts(),
            viewed_bits: None,
        }
    }

    /// A new allocation with the elements of the array.
    pub fn holding(monitor: &mut Monitor, storage: Storage, array: Array) -> Flow<Self> {
        let allocation = Allocation::new(monitor, storage, array.numbers)?.into();
        Ok(Self { allocation, start: 0, layout: array.layout, parts: array.parts, viewed_bits: None })
    }

    pub fn with_layout(&self, layout: Layout) -> Self {
        Self { layout, allocation: self.allocation.clone(), ..*self }
    }

    /// The cells of one number of the element at `position`.
    #[inline]
    fn cells_of(&self, monitor: &Monitor, mut position: i64, part: i64) -> Flow<std::ops::Range<usize>> {
        let allocation = &*self.allocation;
        allocation.check_alive(monitor)?;
        if !allocation.aliases.is_empty() {
            position = allocation.aliases.get(&position).copied().unwrap_or(position);
        }
        let span = self.viewed_bits.map_or(1, |bits| bits.div_ceil(8).next_power_of_two().into());
        let first = position
            .saturating_mul(self.parts)
            .saturating_add(part)
            .saturating_mul(span)
            .saturating_add(self.start);
        if first < 0 || first > allocation.length() - span {
            let whole = (allocation.length() - self.start) / (self.parts * span);
            return monitor.fault(format!(
                "out-of-bounds access: the layout leads to element {position} of a buffer of {whole}"
            ));
        }
        Ok(first as usize..(first + span) as usize)
    }

    /// Moves the number as it is. An op that reads it passes it through [`Monitor::read`].
    #[inline]
    pub fn get(&self, monitor: &Monitor, position: i64, part: i64) -> Flow<Scalar> {
        let range = self.cells_of(monitor, position, part)?;
        let cells = self.allocation.cells.borrow();
        Ok(self.viewed_bits.map_or(cells[range.start], |bits| from_bytes(&cells[range], bits)))
    }

    #[inline]
    pub fn set(&self, monitor: &Monitor, position: i64, part: i64, number: Scalar) -> Flow {
        let range = self.cells_of(monitor, position, part)?;
        if self.allocation.storage == Storage::Constant {
            let fault = Fault::new(monitor.location, "store to a constant: this memory is read-only");
            return Err(fault.with_note(self.allocation.made_at, "it is declared constant here").into());
        }
        self.allocation.check_unshared()?;
        let mut cells = self.allocation.cells.borrow_mut();
        match self.viewed_bits {
            None => cells[range.start] = number,
            Some(bits) => to_bytes(number, bits, &mut cells[range]),
        }
        Ok(())
    }

    /// A copy of the elements, in row-major order.
    pub fn contents(&self, monitor: &mut Monitor) -> Flow<Array> {
        let mut array = Array::with_room(monitor, &self.layout.sizes, self.parts)?;
        self.layout.for_each_position(|position| {
            (0..self.parts)
                .try_for_each(|part| self.get(monitor, position, part).map(|it| array.numbers.push(it)))
        })?;
        Ok(array)
    }

    /// There must be a number for each that the memref has.
    pub fn overwrite(&self, monitor: &mut Monitor, numbers: impl Iterator<Item = Scalar>) -> Flow {
        let mut numbers = numbers;
        self.layout.for_each_position(|position| {
            monitor.spend(self.parts)?;
            (0..self.parts)
                .zip(&mut numbers)
                .try_for_each(|(part, number)| self.set(monitor, position, part, number))
        })
    }
}

/// Each byte keeps the number's radius, so a float comes back as it went in. As a byte, it is simply in doubt.
fn to_bytes(number: Scalar, bits: u32, cells: &mut [Scalar]) {
    let bytes = number.big(bits).to_bytes_le();
    for (at, cell) in cells.iter_mut().enumerate() {
        *cell = Scalar { word: bytes.get(at).copied().unwrap_or(0).into(), ..number };
    }
}

fn from_bytes(cells: &[Scalar], bits: u32) -> Scalar {
    let cells = &cells[..bits.div_ceil(8) as usize];
    let bytes: Vec<u8> = cells.iter().map(|cell| cell.word as u8).collect();
    let word = Scalar::from_big(BigUint::from_bytes_le(&bytes) % (BigUint::from(1u8) << bits), bits).word;
    let is_one_number =
        cells.iter().all(|cell| (cell.state, cell.radius) == (cells[0].state, cells[0].radius));
    if is_one_number { Scalar { word, ..cells[0] } } else { Scalar::new(word).depending_on(cells) }
}

/// What an op gives that reveals an address, a clock or the layout of a tensor.
pub fn unpredictable(word: u64) -> Scalar {
    Scalar { state: State::UNPREDICTABLE, ..Scalar::new(word) }
}
