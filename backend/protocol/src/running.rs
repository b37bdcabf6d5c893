//! What a guest is asked and what it reports. Payloads are little-endian `u64` words, which C writes with ease.

use bytesize::MIB;
use mlirplay_api::diagnostic::Position;
use mlirplay_values::marshal::BlockUse;

use crate::frame::{Encoded, FrameError, FrameKind};
use crate::process::STACK_BYTES;
use crate::watch::{self, Misuse, MisuseKind, Part, Recorded};

/// The longest failure that a guest can report.
pub const MAX_MESSAGE_BYTES: usize = 2048;
pub const MAX_SUSPECTS: usize = 50;
/// How many of the blocks that a call leaves allocated are reported one by one.
pub const MAX_LISTED: u64 = 1024;
/// The bits of a [`BlockUse`].
pub const BLOCK_WRITTEN: u64 = 1;
pub const BLOCK_FREED: u64 = 2;

/// How to make the call. The image of `marshal` follows this frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CallOptions {
    pub repeat: u32,
    /// Repeating stops early once the calls have taken this long, or leaked this much.
    pub budget_ns: u64,
    pub budget_bytes: u64,
    /// For code with checks: the byte that fills new memory. It is never 0.
    pub fill: Option<u8>,
}

impl CallOptions {
    pub fn encode(&self) -> Encoded<'static> {
        let words = [self.repeat.into(), self.budget_ns, self.budget_bytes, self.fill.unwrap_or(0).into()];
        Encoded::new(FrameKind::Call, words.map(u64::to_le_bytes).as_flattened(), &[])
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RunReport<'a> {
    /// The code is in memory, and user code starts.
    Loaded {
        load_ns: u64,
    },
    /// Why the worker cannot confine or prepare itself, whatever the program.
    Unavailable(String),
    /// Why this program's code cannot be loaded.
    Unloadable(String),
    /// A read that has found what fills new memory.
    Suspect(Position),
    /// A failed assertion or check. Ends the run.
    Failure(Message),
    /// Ends the run. What the detail means depends on the fault.
    Fault(Fault, u64),
    /// The next part of the reply of `marshal`.
    Reply(&'a [u8]),
    Finished(Summary),
    /// Where the caller is, just before a report that ends the run.
    Position(Option<Position>),
    Misuse(Misuse),
    Recorded(Recorded),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub text: String,
    pub position: Option<Position>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Fault {
    /// With the bytes that were asked for.
    OutOfMemory,
    /// With the exit status.
    Exit,
    Abort,
    StackOverflow,
    /// With the address, or `u64::MAX` if the machine does not say.
    BadAddress,
    /// With the instruction, on an emulated target.
    IllegalInstruction,
    Division,
    /// The instruction that marks unreachable code.
    Trap,
    DoubleFree,
    // Only wasm32 detects these.
    WrongCallType,
    NoFunction,
    BadConversion,
    /// An `i64` that does not fit the `i32` that the runtime's function takes.
    NarrowedArgument,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    pub calls: u32,
    pub median_ns: u64,
    pub observed: Observed,
}

/// What the first call did to memory. These are the guest's claims, fit only to be shown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Observed {
    /// The callee's frames lay below this address.
    pub stack_top: u64,
    pub allocations: u64,
    /// How much the call allocated and did not free.
    pub live_count: u64,
    pub live_bytes: u64,
    /// Up to 1024 of those blocks, first the ones that results point at.
    pub live: Vec<Allocation>,
    /// One for each of `marshal::GuestMemory::blocks`.
    pub blocks: Vec<BlockUse>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allocation {
    pub address: u64,
    pub size: u64,
}

impl Observed {
    pub fn is_in_stack(&self, address: u64) -> bool {
        // The last MiB would reach past the stack's end, since the caller's frames use some of it.
        (self.stack_top.saturating_sub(STACK_BYTES - MIB)..self.stack_top).contains(&address)
    }
}

impl<'a> RunReport<'a> {
    /// The longest payload: a part of a reply, or the summary of a call with very many arguments.
    pub const MAX_BYTES: usize = 8 * MIB as usize;

    /// The frame of [`Self::Unloadable`], which unlike the others does not come from the guest's runtime.
    pub fn encode_unloadable(reason: &'a str) -> Encoded<'a> {
        Encoded::new(FrameKind::Unloadable, &[], reason.as_bytes())
    }

    pub fn decode(kind: FrameKind, payload: &'a [u8]) -> Result<Self, FrameError> {
        let mut words = Words(payload);
        let report = match kind {
            FrameKind::Loaded => Self::Loaded { load_ns: words.next()? },
            FrameKind::Unavailable => Self::Unavailable(words.text()),
            FrameKind::Unloadable => Self::Unloadable(words.text()),
            FrameKind::Suspect => Self::Suspect(words.message()?.position.ok_or(FrameError::Malformed)?),
            FrameKind::Failure => Self::Failure(words.message()?),
            FrameKind::Fault => Self::Fault(words.variant(Fault::from_repr)?, words.next()?),
            FrameKind::Position => Self::Position(watch::unpack(words.next()?)),
            FrameKind::Misuse => Self::Misuse(words.misuse()?),
            FrameKind::Recorded => Self::Recorded(words.recorded()?),
            FrameKind::Reply if payload.is_empty() => return Err(FrameError::Malformed),
            FrameKind::Reply => return Ok(Self::Reply(payload)),
            FrameKind::Finished => Self::Finished(words.summary()?),
            _ => return Err(FrameError::Kind(kind)),
        };
        if words.0.is_empty() { Ok(report) } else { Err(FrameError::Malformed) }
    }
}

/// The bytes not read yet.
struct Words<'a>(&'a [u8]);

impl Words<'_> {
    fn next(&mut self) -> Result<u64, FrameError> {
        let (word, rest) = self.0.split_first_chunk().ok_or(FrameError::Malformed)?;
        self.0 = rest;
        Ok(u64::from_le_bytes(*word))
    }

    fn variant<E>(&mut self, from_repr: fn(usize) -> Option<E>) -> Result<E, FrameError> {
        usize::try_from(self.next()?).ok().and_then(from_repr).ok_or(FrameError::Malformed)
    }

    fn misuse(&mut self) -> Result<Misuse, FrameError> {
        Ok(Misuse {
            kind: self.variant(MisuseKind::from_repr)?,
            function: self.next()?,
            slot: self.next()?,
            detail: self.next()?,
            got: self.next()? as i64,
            wanted: self.next()? as i64,
            earlier: watch::unpack(self.next()?),
        })
    }

    fn recorded(&mut self) -> Result<Recorded, FrameError> {
        Ok(Recorded {
            call: self.next()?,
            function: self.next()?,
            part: self.variant(Part::from_repr)?,
            slot: self.next()?,
            position: watch::unpack(self.next()?),
            bytes: std::mem::take(&mut self.0).to_vec(),
        })
    }

    fn text(&mut self) -> String {
        let bytes = std::mem::take(&mut self.0);
        String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_MESSAGE_BYTES)]).into_owned()
    }

    fn message(&mut self) -> Result<Message, FrameError> {
        let [line, column] = [self.next()?, self.next()?].map(|number| u32::try_from(number).unwrap_or(0));
        let position = (line > 0).then_some(Position { line, column: column.max(1) });
        Ok(Message { text: self.text(), position })
    }

    fn summary(&mut self) -> Result<Summary, FrameError> {
        let calls = u32::try_from(self.next()?).map_err(|_| FrameError::Malformed)?;
        let median_ns = self.next()?;
        let mut observed = Observed {
            stack_top: self.next()?,
            allocations: self.next()?,
            live_count: self.next()?,
            live_bytes: self.next()?,
            ..Observed::default()
        };
        let listed = self.next()?;
        if listed > MAX_LISTED {
            return Err(FrameError::TooLarge);
        }
        for _ in 0..listed {
            observed.live.push(Allocation { address: self.next()?, size: self.next()? });
        }
        while let Ok(flags) = self.next() {
            observed
                .blocks
                .push(BlockUse { written: flags & BLOCK_WRITTEN != 0, freed: flags & BLOCK_FREED != 0 });
        }
        Ok(Summary { calls, median_ns, observed })
    }
}
