//! The reply that the page asks for: lines of events, with the elements of large values as bytes.
//!
//! As text, a million numbers take seconds to format, send and parse, and each target repeats them. So such a value has no
//! `elements` in its `result` event. A line before the event says which block of bytes holds them instead:
//!
//! ```text
//! #VALUE BLOCK LENGTH    LENGTH bytes follow. They are the next block, counted from 0 in each reply.
//! #VALUE BLOCK 0         An earlier block has the same bytes.
//! ```
//!
//! `VALUE` counts the event's results and then its arguments. Only a page and the server that served it share this format.

use std::sync::Arc;

use mlirplay_targets::Target;
use mlirplay_values::cell::Cell;
use mlirplay_values::layout::Abi;
use mlirplay_values::value::{Elements, Value};

use crate::event::{Event, EventBody};

/// For the headers `Accept` and `Content-Type`.
pub const MEDIA_TYPE: &str = "application/x-mlirplay-packed";
const FEWEST_ELEMENTS: usize = 1 << 12;

/// Turns the pieces of a reply into events.
#[derive(Default)]
pub struct Reader {
    /// The line or the block so far.
    pending: Vec<u8>,
    /// How many bytes the block still lacks.
    missing: usize,
    blocks: Vec<Arc<Vec<u8>>>,
    /// The values of the next event, each with its block.
    uses: Vec<(usize, usize)>,
}

/// The bytes of a large value, if its type alone tells how to read them.
pub fn block(value: &Value, target: Target) -> Option<&[u8]> {
    let (held, bytes) = value.elements.as_cells().filter(|_| value.elements.len() >= FEWEST_ELEMENTS)?;
    (cell(&Value::new(value.ty.text(), Vec::new(), Elements::default()), target) == Some(held))
        .then_some(bytes)
}

pub fn heading(value: usize, block: usize, length: usize) -> String {
    format!("#{value} {block} {length}\n")
}

fn cell(value: &Value, target: Target) -> Option<Cell> {
    Some(Cell::new(value.ty.element.as_ref()?, Abi::of(target)))
}

impl Reader {
    /// The events that this piece completes.
    pub fn read(&mut self, mut piece: &[u8]) -> Result<Vec<Event>, serde_json::Error> {
        let mut events = Vec::new();
        while !piece.is_empty() {
            let in_block = self.missing > 0;
            let end = if in_block {
                Some(self.missing)
            } else {
                piece.iter().position(|&byte| byte == b'\n').map(|at| at + 1)
            };
            let (part, rest) = piece.split_at(end.unwrap_or(usize::MAX).min(piece.len()));
            self.pending.extend_from_slice(part);
            piece = rest;
            if in_block {
                self.missing -= part.len();
                self.blocks.extend((self.missing == 0).then(|| std::mem::take(&mut self.pending).into()));
            } else if end.is_some() {
                let line = std::mem::take(&mut self.pending);
                match line.strip_prefix(b"#") {
                    Some(numbers) => self.read_heading(numbers).ok_or_else(damaged)?,
                    None => events.push(self.complete(serde_json::from_slice(&line)?).ok_or_else(damaged)?),
                }
            }
        }
        Ok(events)
    }

    fn read_heading(&mut self, numbers: &[u8]) -> Option<()> {
        let mut numbers = str::from_utf8(numbers).ok()?.split_ascii_whitespace().map(|it| it.parse().ok());
        self.uses.push((numbers.next()??, numbers.next()??));
        self.missing = numbers.next()??;
        self.pending.reserve_exact(self.missing);
        Some(())
    }

    fn complete(&mut self, mut event: Event) -> Option<Event> {
        for (value, block) in self.uses.drain(..) {
            let EventBody::Result { results, arguments } = &mut event.body else { return None };
            let (value, bytes) = (results.iter_mut().chain(arguments).nth(value)?, self.blocks.get(block)?);
            value.elements =
                Elements::from_bytes(cell(value, event.target)?, bytes.clone(), 0..bytes.len(), u64::MAX);
        }
        Some(event)
    }
}

fn damaged() -> serde_json::Error {
    serde::de::Error::custom("a block of bytes belongs to no value")
}
