//! Takes arguments into the interpreter, and results out of it.

use mlirplay_values::arguments::Argument;
use mlirplay_values::cell::Cell;
use mlirplay_values::expected::{Bounded, Radius};
use mlirplay_values::layout::Abi;
use mlirplay_values::limits::Limits;
use mlirplay_values::types::{self, Slot};
use mlirplay_values::value::Value as Shown;

use crate::array::Array;
use crate::ir::Type;
use crate::layout::{Layout, count};
use crate::machine::Machine;
use crate::memory::{Allocation, Memref, Storage};
use crate::scalar::{Scalar, State};
use crate::stop::Flow;
use crate::value::{Element, Value};

/// What it costs to read a number from an argument's text, and to write one as text.
const STEPS_IN: i64 = 4;
const STEPS_OUT: i64 = 24;
/// As in a guest's reply: all the values of a call together have at most this many times `--max-elements`.
const FULL_VALUES: u64 = 8;

fn numbers_in(argument: &Argument) -> i64 {
    // With strides that overlap, there are more elements than cells.
    let elements = argument.shape().iter().fold(1, |count: u64, &size| count.saturating_mul(size));
    let cells = argument.storage().map_or(1, |storage| storage.cells.max(elements));
    cells.saturating_mul(argument.cell().parts()).try_into().unwrap_or(i64::MAX)
}

/// Gives up at once on arguments that alone would use up the budget.
pub fn foresee(machine: &Machine, arguments: &[Argument], limits: &Limits) -> Flow {
    let shown = i64::try_from(limits.elements).unwrap_or(i64::MAX);
    let steps = |numbers: i64| {
        numbers.saturating_mul(STEPS_IN).saturating_add(numbers.min(shown).saturating_mul(STEPS_OUT))
    };
    machine.foresee(arguments.iter().map(numbers_in).map(steps).fold(0, i64::saturating_add))
}

pub fn pass(machine: &mut Machine, argument: &Argument, ty: &Type) -> Flow<Value> {
    machine.spend(numbers_in(argument).saturating_mul(STEPS_IN))?;
    let numbers: Vec<_> =
        argument.numbers().into_iter().map(|it| Scalar::from_pattern(it, ty.bits())).collect();
    let Some(storage) = argument.storage() else {
        return Element::of(ty).build(machine, |_, part| Ok(numbers[part as usize]));
    };
    let sizes = storage.sizes.iter().map(|&size| size as i64).collect();
    let layout = Layout { offset: storage.offset, sizes, strides: storage.strides.clone() };
    let memref = Memref::new(Allocation::new(machine, Storage::Argument, numbers)?, layout, ty);
    Ok(if ty.is_memref() { memref.into() } else { memref.contents(machine)?.into() })
}

/// Reads the values of a call that has returned.
pub struct Reader {
    abi: Abi,
    most_each: u64,
    left: u64,
}

impl Reader {
    pub fn new(abi: Abi, limits: &Limits) -> Self {
        Self { abi, most_each: limits.elements, left: limits.elements.saturating_mul(FULL_VALUES) }
    }

    pub fn result(&mut self, machine: &mut Machine, value: Value, slot: &Slot) -> Flow<Bounded> {
        self.read(machine, value, slot, &format!("reaches {}", slot.name))
    }

    /// `argument` is as it was before the call.
    pub fn argument(
        &mut self,
        machine: &mut Machine,
        value: Value,
        slot: &Slot,
        argument: &Argument,
    ) -> Flow<Bounded> {
        let is_memref =
            matches!(&slot.ty, types::Type::Buffer(buffer) if buffer.kind == types::BufferKind::Memref);
        let (Value::Memref(memref), true) = (&value, is_memref) else {
            let value = argument.value(self.grant(machine, argument.shape().iter().product(), 1)?);
            return Ok(Bounded { value, radii: Vec::new() });
        };
        memref.allocation.revive();
        let mut after = self.read(machine, value, slot, &format!("is left in {}", slot.name))?;
        after.value.changed =
            after.value.elements != argument.value(after.value.elements.len() as u64).elements;
        Ok(after)
    }

    /// How many of a value's elements are shown, each of which has `width` numbers.
    fn grant(&mut self, machine: &mut Machine, elements: u64, width: usize) -> Flow<u64> {
        let shown = elements.min(self.most_each).min(self.left);
        self.left -= shown;
        machine.spend(count(&[shown as i64, width as i64, STEPS_OUT]))?;
        Ok(shown)
    }

    fn read(&mut self, machine: &mut Machine, value: Value, slot: &Slot, usage: &str) -> Flow<Bounded> {
        let (element, is_buffer) = match &slot.ty {
            types::Type::Buffer(buffer) => (&buffer.element, true),
            types::Type::Element(element) => (element, false),
            types::Type::Unsupported { .. } => unreachable!("a signature has no such type"),
        };
        let array = match value {
            Value::Number(number) => Array::filled(machine, &[], &[number])?.into(),
            value => machine.as_buffer(value)?.contents(machine)?,
        };
        array.numbers.iter().try_for_each(|number| machine.require_defined(number, usage))?;

        let sizes = array.shape().iter().filter(|_| is_buffer).map(|&size| size as u64);
        let shape: Vec<u64> = sizes.chain(element.shape().iter().copied()).collect();
        let cell = Cell::new(element, self.abi);
        let width = 1 + usize::from(cell.complex);
        let shown = self.grant(machine, (array.numbers.len() / width) as u64, width)? as usize;
        let numbers = &array.numbers[..shown * width];
        let text = |parts: &[Scalar]| cell.text(0, |part| parts[part as usize].pattern(cell.format.bits()));
        let value = Shown::new(slot, shape, numbers.chunks(width).map(text).collect());
        let is_exact = numbers.iter().all(Scalar::is_exact);
        Ok(Bounded { value, radii: numbers.iter().filter(|_| !is_exact).map(radius).collect() })
    }
}

fn radius(number: &Scalar) -> Radius {
    match number.state {
        State::UNPREDICTABLE => Radius::UNPREDICTABLE,
        State::LOOSE_BITS if number.radius == 0.0 => Radius::SIGN_OF_ZERO,
        _ => Radius::new(number.radius),
    }
}
