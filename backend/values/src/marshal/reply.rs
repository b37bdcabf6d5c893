//! Reads a guest's reply. User code could have written any of it, so every length is checked.

use std::ops::Range;
use std::sync::Arc;

use super::plan::{Member, Plan, Side, WEIGHT_ELEMENTS};
use super::returned::{Block, BlockKind, BlockUse, Descriptor, GuestMemory, Returned};
use crate::arguments::{MAX_RANK, NULL};
use crate::cell::{Cell, little_endian, product};
use crate::layout::Leaf;
use crate::sparse;
use crate::value::{Elements, Value, literal};

const WORD: u64 = 8;
/// In place of a count: the buffer's memory is gone.
const UNREADABLE: u64 = u64::MAX;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReplyError {
    #[error("the program damaged the report of its results")]
    Malformed,
    #[error("the descriptor of {name} is not valid: it has rank {rank}")]
    Rank { name: String, rank: i64 },
    #[error("the descriptor of {name} has sizes {sizes:?}, which do not fit its type {ty}")]
    Sizes { name: String, ty: String, sizes: Vec<i64> },
    #[error("{name} points at memory that was freed or never allocated")]
    Dangling { name: String },
    #[error("the positions and coordinates of {name} do not make a sparse tensor")]
    Sparse { name: String },
}

impl Plan {
    /// The most bytes that an honest guest sends.
    pub fn reply_limit(&self) -> u64 {
        let descriptor = (5 + 2 * MAX_RANK as u64) * WORD;
        let read = |member: &Member| {
            Some(member.max_cells?.saturating_mul(member.cell.size).saturating_add(descriptor))
        };
        let reads = self.arguments.members.iter().chain(&self.results.members).filter_map(read);
        let frames = self.arguments.frame.extent.size + self.results.frame.extent.size;
        reads.fold(self.blocks.len() as u64 * WORD + frames, u64::saturating_add)
    }

    /// The values keep their elements in `reply`, so this takes no time or memory for each element.
    /// `uses` has an entry for each block.
    pub fn decode(&self, reply: Vec<u8>, uses: &[BlockUse]) -> Result<Returned, ReplyError> {
        let mut reply = Reply { bytes: Arc::new(reply), read: 0 };
        let placed = |block: &Block| Ok(Block { address: reply.word()?, ..*block });
        let blocks: Vec<_> = self.blocks.iter().map(placed).collect::<Result<_, ReplyError>>()?;
        let arguments_frame = reply.take(self.arguments.frame.extent.size)?;
        let results_frame = reply.take(self.results.frame.extent.size)?;
        let (mut arguments, passed) =
            self.values(&self.arguments, arguments_frame.start, &blocks, &mut reply)?;
        let (mut results, returned) = self.values(&self.results, results_frame.start, &blocks, &mut reply)?;
        if reply.read < reply.bytes.len() {
            return Err(ReplyError::Malformed);
        }
        for (block, usage) in blocks.iter().zip(uses) {
            if let (BlockKind::Data, Some(argument)) = (block.kind, block.argument) {
                arguments[argument].changed = usage.written;
            }
        }
        for (value, _) in arguments
            .iter_mut()
            .zip(&self.arguments.members)
            .filter(|(it, member)| member.is_weight && !it.changed)
        {
            value.elements.truncate(WEIGHT_ELEMENTS as usize);
            value.cut = !value.is_whole();
        }
        let mut pieces = Vec::new();
        if let Some(function) = &self.sparse {
            let mut join = |slots, mut values: Vec<Value>| {
                let joined = sparse::join(slots, &mut values, self.element_limit);
                pieces.append(&mut values);
                joined.map_err(|name| ReplyError::Sparse { name })
            };
            (arguments, results) = (join(&function.arguments, arguments)?, join(&function.results, results)?);
        }
        let [arguments_frame, results_frame] =
            [arguments_frame, results_frame].map(|at| reply.bytes[at].to_vec());
        let memory =
            GuestMemory { arguments_frame, results_frame, blocks, arguments: passed, results: returned };
        Ok(Returned { results, arguments, pieces, memory })
    }

    fn values(
        &self,
        side: &Side,
        frame_start: usize,
        blocks: &[Block],
        reply: &mut Reply,
    ) -> Result<(Vec<Value>, Vec<Option<Descriptor>>), ReplyError> {
        let read = |(member, (at, _)): (&Member, &(u64, _))| {
            let Some(max_cells) = member.max_cells else {
                let start = frame_start + *at as usize;
                if let Some(leaves) = &member.leaves {
                    let text = |(cell, leaf): &(_, Leaf)| {
                        self.leaf_text(*cell, leaf, &reply.bytes[start + leaf.offset as usize..], blocks)
                    };
                    let elements = leaves.iter().map(text).collect();
                    return Ok((Value::new(member.ty.clone(), member.lanes.clone(), elements), None));
                }
                let cell = start..start + member.cell.size as usize;
                return Ok((member.value(&[], reply, cell, self.element_limit), None));
            };
            let descriptor = reply.descriptor(member)?;
            let sizes = member.checked_sizes(&descriptor)?;
            let cells = match reply.word()? {
                UNREADABLE => return Err(ReplyError::Dangling { name: member.name.clone() }),
                count if count == product(&sizes).min(max_cells) => {
                    reply.take(count.saturating_mul(member.cell.size))?
                }
                _ => return Err(ReplyError::Malformed),
            };
            Ok((member.value(&sizes, reply, cells, self.element_limit), Some(descriptor)))
        };
        side.members.iter().zip(&side.frame.members).map(read).collect()
    }

    /// An address differs from run to run, so a pointer is told by the argument that it points into.
    fn leaf_text(&self, cell: Option<Cell>, leaf: &Leaf, bytes: &[u8], blocks: &[Block]) -> String {
        if let Some((cell, element)) = cell.zip(leaf.element.as_ref()) {
            let lanes = (0..cell.lanes).map(|lane| cell.text(lane, |part| cell.read(bytes, part)));
            return literal(element.shape(), lanes, " ");
        }
        let address = little_endian(&bytes[..leaf.size as usize]) as u64;
        let within = blocks.iter().filter(|block| block.kind == BlockKind::Data).find_map(|block| {
            let offset = address.checked_sub(block.address).filter(|&offset| offset <= block.size)?;
            Some((&self.arguments.members[block.argument?].name, offset))
        });
        match within {
            _ if address == 0 => NULL.to_owned(),
            Some((name, 0)) => name.clone(),
            Some((name, offset)) => format!("{name} + {offset} bytes"),
            None => "not null".to_owned(),
        }
    }
}

impl Member {
    fn checked_sizes(&self, descriptor: &Descriptor) -> Result<Vec<u64>, ReplyError> {
        let fits = |sizes: &Vec<u64>| {
            self.sizes.as_ref().is_none_or(|fixed| {
                let agree = |(size, fixed): (&u64, &Option<u64>)| fixed.is_none_or(|fixed| fixed == *size);
                fixed.len() == sizes.len() && sizes.iter().zip(fixed).all(agree)
            })
        };
        let sizes: Option<Vec<_>> = descriptor.sizes.iter().map(|&size| u64::try_from(size).ok()).collect();
        sizes.filter(fits).ok_or_else(|| ReplyError::Sizes {
            name: self.name.clone(),
            ty: self.ty.to_string(),
            sizes: descriptor.sizes.clone(),
        })
    }

    fn value(&self, sizes: &[u64], reply: &Reply, cells: Range<usize>, limit: u64) -> Value {
        let elements = Elements::from_bytes(self.cell, reply.bytes.clone(), cells, limit);
        Value::new(self.ty.clone(), [sizes, &self.lanes].concat(), elements)
    }
}

struct Reply {
    bytes: Arc<Vec<u8>>,
    /// How many of them have been read.
    read: usize,
}

impl Reply {
    /// Where the next `length` bytes lie.
    fn take(&mut self, length: u64) -> Result<Range<usize>, ReplyError> {
        let start = self.read;
        if length > (self.bytes.len() - start) as u64 {
            return Err(ReplyError::Malformed);
        }
        self.read += length as usize;
        Ok(start..self.read)
    }

    fn word(&mut self) -> Result<u64, ReplyError> {
        let word = self.take(WORD)?;
        Ok(little_endian(&self.bytes[word]) as u64)
    }

    fn signed_words(&mut self, count: u64) -> Result<Vec<i64>, ReplyError> {
        (0..count).map(|_| Ok(self.word()? as i64)).collect()
    }

    fn descriptor(&mut self, member: &Member) -> Result<Descriptor, ReplyError> {
        let rank = self.word()?;
        if rank > MAX_RANK as u64 {
            return Err(ReplyError::Rank { name: member.name.clone(), rank: rank as i64 });
        }
        Ok(Descriptor {
            allocated: self.word()?,
            aligned: self.word()?,
            offset: self.word()? as i64,
            sizes: self.signed_words(rank)?,
            strides: self.signed_words(rank)?,
        })
    }
}
