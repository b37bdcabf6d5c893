//! Takes arguments into the interpreter, and results out of it.

use mlirplay_values::arguments::Argument;
use mlirplay_values::cell::Cell;
use mlirplay_values::expected::{Bounded, Radius};
use mlirplay_values::layout::Abi;
use mlirplay_values::limits::Limits;
use mlirplay_values::sparse;
use mlirplay_values::types::{self, LIMB_BITS, Slot};
use mlirplay_values::value::Value as Shown;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::array::Array;
use crate::ir::Type;
use crate::layout::{Layout, count};
use crate::machine::Machine;
use crate::memory::{Allocation, Memref, Storage};
use crate::scalar::{Scalar, State};
use crate::stop::{Flow, unsupported};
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
    if let Some(leaves) = argument.leaves() {
        return aggregate(machine, &mut leaves.iter().filter_map(|(_, leaf)| leaf.as_ref()), ty);
    }
    let number = |limbs: &[u128]| match limbs {
        [only] => Scalar::from_pattern(*only, ty.bits()),
        _ => Scalar::from_big(
            limbs.iter().rev().fold(BigUint::ZERO, |high, &limb| (high << LIMB_BITS) + limb),
            ty.bits(),
        ),
    };
    let numbers: Vec<_> =
        argument.numbers().chunks(ty.bits().div_ceil(LIMB_BITS) as usize).map(number).collect();
    let Some(storage) = argument.storage() else {
        return Element::of(ty).build(machine, |_, part| Ok(numbers[part as usize]));
    };
    let sizes = storage.sizes.iter().map(|&size| size as i64).collect();
    let layout = Layout { offset: storage.offset, sizes, strides: storage.strides.clone() };
    let memref = Memref::new(Allocation::new(machine, Storage::Argument, numbers)?, layout, ty);
    Ok(if ty.is_memref() { memref.into() } else { memref.contents(machine)?.into() })
}

fn aggregate<'a>(
    machine: &mut Machine,
    leaves: &mut impl Iterator<Item = &'a Argument>,
    ty: &Type,
) -> Flow<Value> {
    let Type::Aggregate(members) = ty else {
        return pass(machine, leaves.next().expect("each member has a leaf"), ty);
    };
    let members = members.iter().map(|member| aggregate(machine, leaves, member));
    Ok(Value::Aggregate(members.collect::<Flow<Vec<_>>>()?.into()))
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
        let (element, buffer) = slot.ty.numeric().expect("no other type is read");
        let is_buffer = buffer.is_some();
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
        let value = Shown::new(slot, shape, numbers.chunks(width).map(|parts| text(cell, parts)).collect());
        let is_exact = numbers.iter().all(Scalar::is_exact);
        Ok(Bounded { value, radii: numbers.iter().filter(|_| !is_exact).map(radius).collect() })
    }
}

/// One element: a number, or the two parts of a complex one.
pub fn text(cell: Cell, parts: &[Scalar]) -> String {
    let bits = cell.format.bits();
    let limb =
        |at: u64| (parts[0].big(bits) >> (at * u64::from(LIMB_BITS)) & BigUint::from(u128::MAX)).to_u128();
    cell.text(0, |part| match bits {
        ..=LIMB_BITS => parts[part as usize].pattern(bits),
        _ => limb(part).expect("it is masked"),
    })
}

fn radius(number: &Scalar) -> Radius {
    match number.state {
        State::UNPREDICTABLE => Radius::UNPREDICTABLE,
        State::LOOSE_BITS if number.radius == 0.0 => Radius::SIGN_OF_ZERO,
        _ => Radius::new(number.radius),
    }
}

/// The arguments after the call, with one for each sparse tensor among `written`.
pub fn join_sparse(written: &[Slot], pieces: Vec<Bounded>, limits: &Limits) -> Flow<Vec<Bounded>> {
    let mut values: Vec<_> = pieces.iter().map(|piece| piece.value.clone()).collect();
    let Ok(joined) = sparse::join(written, &mut values, limits.elements) else {
        return unsupported("cannot read a sparse tensor that the call has changed");
    };
    let mut pieces = pieces.into_iter();
    let with_radii = |(slot, value)| {
        // The last piece of a sparse tensor has its sizes, which are exact.
        let radii = pieces.nth(sparse::piece_count(slot) - 1).map(|piece| piece.radii).unwrap_or_default();
        Bounded { value, radii }
    };
    Ok(written.iter().zip(joined).map(with_radii).collect())
}
