//! Runs resolved code: registers, blocks and calls.

use std::cell::RefCell;
use std::mem;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use mlirplay_values::expected::Piece;

use crate::array::Array;
use crate::ir::{Location, Register};
use crate::memory::{Allocation, Memref};
use crate::monitor::Monitor;
use crate::observer::Observer;
use crate::scalar::Scalar;
use crate::stop::{Fault, Flow, unsupported};
use crate::value::{Buffer, Value};

/// How deep regions and calls may nest. Each level takes some of the interpreter's own stack.
const MAX_DEPTH: u32 = 12_000;
const STEPS_PER_OP: i64 = 2;
const STEPS_PER_CALL: i64 = 8;

/// What one op does, with everything that its name, types and attributes decide worked out beforehand.
pub type Action<T = ()> = Box<dyn Fn(&mut Machine) -> Flow<T>>;
/// A function of the runtime or of libm. It gets its arguments, and returns its results.
pub type External = dyn Fn(&mut Machine, Vec<Value>) -> Flow<Vec<Value>>;

pub struct Instruction {
    pub location: Location,
    pub action: Action,
    /// The registers with more than a number that nothing reads afterwards.
    pub dead: Vec<Register>,
}

pub enum Exit {
    /// Leaves the region, and gives these values to the op that owns it.
    Yield(Vec<Register>),
    /// Sets the arguments of the block that it chooses, and returns its position.
    Branch(Action<usize>),
}

pub struct Block {
    pub arguments: Vec<Register>,
    pub instructions: Vec<Instruction>,
    /// How many of those are the program's own, and no probes.
    pub op_count: i64,
    pub exit: Exit,
    pub exit_location: Location,
}

pub struct Region(pub Vec<Block>);

pub enum Function {
    Defined { body: Region, registers: usize },
    External(Box<External>),
}

pub struct Machine {
    monitor: Monitor,
    pub index_bits: u32,
    functions: Rc<[Function]>,
    /// Those of the function that is running.
    registers: Vec<Value>,
    in_transit: Vec<Value>,
    depth: u32,
    /// What `memref.alloca` has made and no scope has ended, oldest first.
    pub stack: Vec<Rc<Allocation>>,
    pub output: Vec<Piece>,
    /// Where the made-up addresses of allocations end.
    pub next_address: i64,
    /// Where the last function returned.
    pub returned_at: Location,
    pub observer: Option<Rc<RefCell<dyn Observer>>>,
}

impl Deref for Machine {
    type Target = Monitor;

    fn deref(&self) -> &Monitor {
        &self.monitor
    }
}

impl DerefMut for Machine {
    fn deref_mut(&mut self) -> &mut Monitor {
        &mut self.monitor
    }
}

impl Region {
    pub fn arguments(&self) -> &[Register] {
        &self.0[0].arguments
    }

    /// Runs it from its first block, whose arguments must be set. Returns the registers that it yields.
    #[inline]
    pub fn run(&self, machine: &mut Machine) -> Flow<&[Register]> {
        let (owner, mut block) = (machine.location, &self.0[0]);
        machine.depth += 1;
        if machine.depth > MAX_DEPTH {
            return unsupported(format!("follows calls and regions only {MAX_DEPTH} deep"));
        }
        loop {
            machine.spend(block.op_count * STEPS_PER_OP + 1)?;
            for instruction in &block.instructions {
                machine.location = instruction.location;
                (instruction.action)(machine)?;
                instruction.dead.iter().for_each(|&register| machine.set(register, Value::Absent));
            }
            match &block.exit {
                Exit::Yield(values) => {
                    (machine.location, machine.returned_at) = (owner, block.exit_location);
                    machine.depth -= 1;
                    return Ok(values);
                }
                Exit::Branch(choose) => {
                    machine.location = block.exit_location;
                    block = &self.0[choose(machine)?];
                }
            }
        }
    }

    /// Runs it, and gives what it yields to `results`.
    pub fn run_into(&self, machine: &mut Machine, results: &[Register]) -> Flow {
        let yielded = self.run(machine)?;
        machine.assign(yielded, results);
        Ok(())
    }
}

impl Machine {
    pub fn new(functions: Rc<[Function]>, index_bits: u32, steps: i64) -> Self {
        let (registers, in_transit, depth, stack, output, returned_at) = Default::default();
        Self {
            monitor: Monitor::new(steps),
            index_bits,
            functions,
            registers,
            in_transit,
            depth,
            stack,
            output,
            returned_at,
            next_address: 0,
            observer: None,
        }
    }

    pub fn probe(&mut self, number: usize, operands: &[Register]) -> Flow {
        let Some(observer) = &self.observer else { return Ok(()) };
        let mut values = operands.iter().map(|operand| &self.registers[operand.index as usize]);
        observer.borrow_mut().probe(number, &mut values, &mut self.monitor)
    }

    pub fn announce_sizes(&self, sizes: &[i64]) {
        self.observer.iter().for_each(|observer| observer.borrow_mut().announce_sizes(sizes));
    }

    pub fn call(&mut self, function: usize, arguments: Vec<Value>) -> Flow<Vec<Value>> {
        let functions = self.functions.clone();
        let (body, registers) = match &functions[function] {
            Function::External(run) => return run(self, arguments),
            Function::Defined { body, registers } => (body, *registers),
        };
        self.spend(STEPS_PER_CALL + registers as i64 / 4)?;
        let callers = mem::replace(&mut self.registers, vec![Value::Absent; registers]);
        body.arguments().iter().zip(arguments).for_each(|(&register, value)| self.set(register, value));
        let results = self
            .in_stack_scope(|machine| Ok(body.run(machine)?.iter().map(|&it| machine.take(it)).collect()));
        self.registers = callers;
        results
    }

    /// Ends what `run` allocates on the stack.
    pub fn in_stack_scope<T>(&mut self, run: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        let height = self.stack.len();
        let result = run(self)?;
        self.stack.drain(height..).for_each(|allocation| allocation.end(self.returned_at));
        Ok(result)
    }

    #[inline]
    pub fn get(&self, register: Register) -> &Value {
        &self.registers[register.index as usize]
    }

    #[inline(always)]
    pub fn set(&mut self, register: Register, value: impl Into<Value>) {
        match (&mut self.registers[register.index as usize], value.into()) {
            // In a loop this is the usual case, and it spares the call that drops the old value.
            (Value::Number(old), Value::Number(new)) => *old = new,
            (old, new) => *old = new,
        }
    }

    /// Sets an op's result, as its last act.
    #[inline(always)]
    pub fn give(&mut self, register: Register, value: impl Into<Value>) -> Flow {
        self.set(register, value);
        Ok(())
    }

    pub fn set_index(&mut self, register: Register, index: i64) {
        self.set(register, Scalar::integer(index, self.index_bits));
    }

    /// The value, which leaves its register if this is its last use.
    #[inline]
    pub fn take(&mut self, register: Register) -> Value {
        let value = &mut self.registers[register.index as usize];
        if register.is_last_use { mem::take(value) } else { value.clone() }
    }

    /// Moves all the values at once, so the two lists may overlap.
    #[inline]
    pub fn assign(&mut self, from: &[Register], to: &[Register]) {
        if let ([from], [to]) = (from, to) {
            let value = self.take(*from);
            return self.set(*to, value);
        }
        let mut values = mem::take(&mut self.in_transit);
        values.extend(from.iter().map(|&register| self.take(register)));
        to.iter().zip(values.drain(..)).for_each(|(&register, value)| self.set(register, value));
        self.in_transit = values;
    }

    #[inline]
    pub fn number(&self, register: Register) -> Scalar {
        if let Value::Number(scalar) = self.get(register) {
            *scalar
        } else {
            unreachable!("the type is a number")
        }
    }

    /// An integer that steers the run. `usage` is as for [`Monitor::decide`].
    #[inline]
    pub fn decisive(&mut self, register: Register, usage: &str) -> Flow<Scalar> {
        let scalar = self.number(register);
        self.decide(&scalar, usage)?;
        Ok(scalar)
    }

    pub fn condition(&mut self, register: Register) -> Flow<bool> {
        Ok(self.decisive(register, "decides this branch")?.word != 0)
    }

    #[inline]
    pub fn index(&mut self, register: Register) -> Flow<i64> {
        Ok(self.decisive(register, "is an index or a size here")?.signed(self.index_bits))
    }

    pub fn indices(&mut self, registers: &[Register]) -> Flow<Vec<i64>> {
        registers.iter().map(|&register| self.index(register)).collect()
    }

    /// A tensor or a memref, which leaves its register if this is its last use.
    #[inline]
    pub fn take_buffer(&mut self, register: Register) -> Flow<Buffer> {
        let value = self.take(register);
        self.as_buffer(value)
    }

    #[inline]
    pub fn buffer(&self, register: Register) -> Flow<Buffer> {
        self.as_buffer(self.get(register).clone())
    }

    #[inline]
    pub fn as_buffer(&self, value: Value) -> Flow<Buffer> {
        match value {
            Value::Array(array) => Ok(Buffer::Tensor(array)),
            Value::Memref(memref) => Ok(Buffer::Memref(memref)),
            unusable => self.refuse(&unusable),
        }
    }

    pub fn array(&self, register: Register) -> Flow<Rc<Array>> {
        match self.get(register) {
            Value::Array(array) => Ok(array.clone()),
            unusable => self.refuse(unusable),
        }
    }

    /// For an array that the op is going to change.
    pub fn take_array(&mut self, register: Register) -> Flow<Rc<Array>> {
        match self.take(register) {
            Value::Array(array) => Ok(array),
            unusable => self.refuse(&unusable),
        }
    }

    pub fn memref(&self, register: Register) -> Flow<Rc<Memref>> {
        match self.get(register) {
            Value::Memref(memref) => Ok(memref.clone()),
            unusable => self.refuse(unusable),
        }
    }

    /// The fault of using a freed tensor, or a poison memref or function.
    #[cold]
    pub fn refuse<T>(&self, value: &Value) -> Flow<T> {
        if let Value::Poison(poison) = value {
            self.require_defined(poison, "is used here")?;
        }
        let Value::Freed(freed_at) = value else { unreachable!("the value has its type") };
        let fault = Fault::new(self.location, "use after free: this tensor has been deallocated");
        Err(fault.with_note(*freed_at, "it was freed here").into())
    }
}
