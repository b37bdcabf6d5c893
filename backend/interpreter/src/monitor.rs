//! Watches a run: which op it is at, what it has spent, and where each undefined value comes from.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::ir::Location;
use crate::scalar::{Scalar, State};
use crate::stop::{Fault, Flow, Stop, unsupported};

/// What it costs to put the cause of an undefined value into words.
const POISON_STEPS: i64 = 20;

const UNINITIALISED_HELP: &str = "`tensor.empty`, `memref.alloc` and `memref.alloca` give memory whose contents are \
                                  undefined. Write to it first, for example with `linalg.fill`.";

pub struct Monitor {
    /// The op that is running.
    pub location: Location,
    /// The first op at which another rounding could have sent the run another way.
    pub decided_by_rounding: Option<Location>,
    /// A digest of the ways that all such ops took.
    pub close_decisions: u64,
    /// In a traced run, how many of the trace's steps have been taken. Else 0.
    pub trace_step: u64,
    steps_left: i64,
    origins: Vec<Origin>,
    /// The state that each op has given to what it allocates, or to what it reads from such memory.
    uninitialised: HashMap<(Location, State), State>,
}

struct Origin {
    location: Location,
    trace_step: u64,
    cause: Cause,
}

enum Cause {
    Poison(String),
    /// The op of this name made memory, and nothing has written or read the element since.
    Allocation(&'static str),
    /// An element was read that had never been written. Such an allocation is its origin.
    Read(State),
}

impl Monitor {
    pub fn new(steps: i64) -> Self {
        let (location, decided_by_rounding, close_decisions, origins, uninitialised) = Default::default();
        Self {
            location,
            decided_by_rounding,
            close_decisions,
            trace_step: 0,
            steps_left: steps,
            origins,
            uninitialised,
        }
    }

    /// A step is about the work of one op on scalars.
    #[inline]
    pub fn spend(&mut self, steps: i64) -> Flow {
        self.foresee(steps)?;
        self.steps_left -= steps;
        Ok(())
    }

    /// Gives up now if work that is sure to come would use up the budget.
    #[inline]
    pub fn foresee(&self, steps: i64) -> Flow {
        if steps > self.steps_left { Err(Box::new(Stop::Budget)) } else { Ok(()) }
    }

    /// Undefined behaviour of the op that is running.
    #[cold]
    pub fn fault<T>(&self, message: impl Into<String>) -> Flow<T> {
        Err(Fault::new(self.location, message).into())
    }

    /// An undefined value that the running op makes, for the reason given.
    #[cold]
    pub fn poison(&mut self, reason: impl Into<String>) -> Scalar {
        self.steps_left -= POISON_STEPS;
        Scalar::in_state(self.add(Cause::Poison(reason.into())))
    }

    /// What fills the memory that the running op allocates.
    pub fn uninitialised(&mut self, op_name: &'static str) -> Scalar {
        Scalar::in_state(self.add_once(State::DEFINED, Cause::Allocation(op_name)))
    }

    /// An element as the running op reads it. One that was never written is blamed on this op from here on.
    #[inline]
    pub fn read(&mut self, element: Scalar) -> Scalar {
        match element.state.origin() {
            Some(origin) if matches!(self.origins[origin].cause, Cause::Allocation(_)) => {
                Scalar::in_state(self.add_once(element.state, Cause::Read(element.state)))
            }
            _ => element,
        }
    }

    /// Unlike poison, uninitialised bits are some bits, and a mask can clear them.
    pub fn is_poison(&self, scalar: &Scalar) -> bool {
        scalar.state.origin().is_some_and(|origin| matches!(self.origins[origin].cause, Cause::Poison(_)))
    }

    fn add(&mut self, cause: Cause) -> State {
        self.origins.push(Origin { location: self.location, trace_step: self.trace_step, cause });
        State::undefined(self.origins.len() - 1)
    }

    #[cold]
    fn add_once(&mut self, key: State, cause: Cause) -> State {
        self.steps_left -= 2;
        let key = (self.location, key);
        // A trace tells the iterations apart.
        let is_current =
            |state: &State| state.origin().is_some_and(|it| self.origins[it].trace_step == self.trace_step);
        self.uninitialised.get(&key).copied().filter(is_current).unwrap_or_else(|| {
            let state = self.add(cause);
            self.uninitialised.insert(key, state);
            state
        })
    }

    /// For a number that steers the run. `usage` follows "the undefined value", as in `decides this branch`.
    #[inline]
    pub fn decide(&mut self, scalar: &Scalar, usage: &str) -> Flow {
        if scalar.is_exact() { Ok(()) } else { self.decide_in_doubt(scalar, usage) }
    }

    #[cold]
    fn decide_in_doubt(&mut self, scalar: &Scalar, usage: &str) -> Flow {
        self.require_defined(scalar, usage)?;
        if scalar.state == State::UNPREDICTABLE {
            let line = self.location.line;
            return unsupported(format!(
                "cannot foresee the address, clock or layout that line {line} depends on"
            ));
        }
        self.decided_by_rounding.get_or_insert(self.location);
        self.close_decisions =
            BuildHasherDefault::<DefaultHasher>::new().hash_one((self.close_decisions, scalar.word));
        Ok(())
    }

    /// For a number that the user gets to see. `usage` is as for [`Self::decide`].
    #[inline]
    pub fn require_defined(&self, scalar: &Scalar, usage: &str) -> Flow {
        scalar.state.origin().map_or(Ok(()), |origin| Err(self.explain(origin, usage).into()))
    }

    #[cold]
    fn explain(&self, origin: usize, usage: &str) -> Fault {
        let Origin { location, trace_step, cause } = &self.origins[origin];
        let uninitialised =
            |message| Fault { help: Some(UNINITIALISED_HELP), ..Fault::new(*location, message) };
        let fault = match cause {
            Cause::Poison(reason) => Fault::new(*location, format!("undefined value: {reason}")),
            Cause::Allocation(op_name) => uninitialised(format!(
                "uninitialised element: nothing writes to a part of what this {op_name} makes"
            )),
            Cause::Read(allocation) => {
                let made_at = allocation.origin().map_or(*location, |origin| self.origins[origin].location);
                uninitialised("uninitialised read: this reads an element that was never written".to_owned())
                    .with_note(made_at, "the memory is made here")
            }
        };
        // What an allocation lacks shows only once all else has been written.
        let made_after = (!matches!(cause, Cause::Allocation(_))).then_some(*trace_step);
        Fault { made_after, ..fault.with_note(self.location, format!("the undefined value {usage}")) }
    }
}
