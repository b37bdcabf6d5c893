//! The image of a call, whose bytes are produced as they are sent.

use std::ops::Range;

use crate::arguments::Argument;
use crate::cancellation::{Cancellation, Cancelled};

/// How the guest finds a buffer that it is to send back, by the read's words `at` and `extra`.
#[derive(Clone, Copy, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum ReadKind {
    /// A descriptor at `at`, of rank `extra`.
    Ranked,
    /// A pointer to a descriptor at `at`, with the rank at `extra`.
    Unranked,
    /// A bare pointer at `at`, of rank `extra`. Its offset, sizes and strides follow the read.
    Bare,
}

/// It takes memory in proportion to the text of the arguments, however large their buffers are.
#[derive(Debug)]
pub struct Image {
    size: u64,
    /// In order, and without overlap. Zeros lie between them.
    contents: Vec<(Range<u64>, Content)>,
    arguments: Vec<Argument>,
}

#[derive(Debug)]
pub(super) enum Content {
    Bytes(Vec<u8>),
    /// The argument with this number: its buffer, or the value itself.
    Argument(usize),
}

impl Image {
    /// Each of `contents` comes with its offset.
    pub(super) fn new(
        size: u64,
        contents: impl Iterator<Item = (u64, Content)>,
        arguments: Vec<Argument>,
    ) -> Self {
        let length = |content: &Content| match content {
            Content::Bytes(bytes) => bytes.len() as u64,
            Content::Argument(number) => arguments[*number].bytes(),
        };
        let mut contents: Vec<_> =
            contents.map(|(at, content)| (at..at + length(&content), content)).collect();
        contents.sort_by_key(|(place, _)| (place.start, place.end));
        Self { size, contents, arguments }
    }

    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn arguments(&self) -> &[Argument] {
        &self.arguments
    }

    pub fn read(&self, range: Range<u64>, cancellation: &Cancellation) -> Result<Vec<u8>, Cancelled> {
        let mut bytes = vec![0; (range.end - range.start) as usize];
        let first = self.contents.partition_point(|(place, _)| place.end <= range.start);
        for (place, content) in self.contents[first..].iter().take_while(|(place, _)| place.start < range.end)
        {
            let (start, end) = (place.start.max(range.start), place.end.min(range.end));
            let window = &mut bytes[(start - range.start) as usize..(end - range.start) as usize];
            let skipped = start - place.start;
            match content {
                Content::Bytes(own) => window.copy_from_slice(&own[skipped as usize..][..window.len()]),
                Content::Argument(number) => self.arguments[*number].write(skipped, window, cancellation)?,
            }
        }
        Ok(bytes)
    }
}
