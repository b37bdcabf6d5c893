//! A sparse tensor's encoding, read from the text of its type, and the buffers that store it.

use crate::types::{Slot, Type};

/// In the order of storage, from the outermost.
pub struct Levels(pub(super) Vec<Level>);

#[derive(Clone, Copy)]
pub(super) struct Level {
    pub dimension: usize,
    pub part: Part,
    pub format: Format,
    /// Otherwise a coordinate is repeated for each entry below it, as in COO.
    pub is_unique: bool,
    /// A singleton whose coordinates lie in the buffer of the level before it.
    pub is_interleaved: bool,
}

/// What a level keeps of its dimension's coordinate.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Whole,
    Block(u64),
    WithinBlock(u64),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    Dense,
    Compressed,
    /// Each segment has its own start and end.
    Loose,
    Singleton,
    /// This many coordinates for each entry of the level before.
    Structured(u64),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Buffer {
    Positions(usize),
    Coordinates(usize),
    Values,
}

impl Levels {
    /// `None` if the slot is no sparse tensor. The error says why it cannot be passed.
    pub fn of(slot: &Slot) -> Option<Result<Self, String>> {
        matches!(slot.ty, Type::Buffer(_)).then(|| Self::parse(&slot.text))?
    }

    /// MLIR prints the map as `(d0, d1) -> (d0 floordiv 2 : dense, d1 : compressed(nonunique))`.
    pub fn parse(ty: &str) -> Option<Result<Self, String>> {
        let map = ty.split_once("#sparse_tensor.encoding<")?.1;
        let levels = || {
            let list = map.split_once("-> (").filter(|_| !map.contains("slice"))?.1;
            let mut depth = 0;
            let is_outer = |c| {
                depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
                depth < 0 || depth == 0 && c == ','
            };
            let count = list.matches(" : ").count();
            list.split(is_outer)
                .take(count)
                .take_while(|it| it.contains(" : "))
                .map(Level::parse)
                .collect::<Option<_>>()
        };
        let reason = "only dense, compressed, singleton and structured levels cross the call, over whole dimensions or blocks";
        Some(levels().map(Self).ok_or_else(|| reason.to_owned()))
    }

    pub(super) fn buffers(&self) -> Vec<Buffer> {
        let of_level = |(at, level): (usize, &Level)| {
            let positions =
                matches!(level.format, Format::Compressed | Format::Loose).then_some(Buffer::Positions(at));
            let has_coordinates = level.format != Format::Dense && !level.is_interleaved;
            positions.into_iter().chain(has_coordinates.then_some(Buffer::Coordinates(at)))
        };
        self.0.iter().enumerate().flat_map(of_level).chain([Buffer::Values]).collect()
    }

    /// The level whose buffer has this one's coordinates, and how many levels share that buffer.
    pub(super) fn interleaving(&self, level: usize) -> (usize, usize) {
        let first = self.0[..=level].iter().rposition(|it| !it.is_interleaved).unwrap_or(0);
        (first, 1 + self.0[first + 1..].iter().take_while(|it| it.is_interleaved).count())
    }

    pub(super) fn piece_names(&self) -> Vec<String> {
        let name = |buffer| match buffer {
            Buffer::Positions(level) => format!("positions{level}"),
            Buffer::Coordinates(level) => format!("coordinates{level}"),
            Buffer::Values => "values".to_owned(),
        };
        self.buffers().into_iter().map(name).chain(["sizes".to_owned()]).collect()
    }
}

impl Level {
    fn parse(text: &str) -> Option<Self> {
        let (expression, kind) = text.split_once(" : ")?;
        let words: Vec<_> = expression.split_whitespace().collect();
        let part = match words[1.min(words.len())..] {
            [] => Part::Whole,
            ["floordiv", size] => Part::Block(size.parse().ok().filter(|&size| size > 0)?),
            ["mod", size] => Part::WithinBlock(size.parse().ok().filter(|&size| size > 0)?),
            _ => return None,
        };
        let (name, details) = kind.split_once(['(', '[']).unwrap_or((kind, ""));
        let format = match name {
            "dense" => Format::Dense,
            "compressed" => Format::Compressed,
            "loose_compressed" => Format::Loose,
            "singleton" => Format::Singleton,
            "structured" => Format::Structured(details.split(',').next()?.parse().ok()?),
            _ => return None,
        };
        Some(Self {
            dimension: words.first()?.strip_prefix('d')?.parse().ok()?,
            part,
            format,
            is_unique: !details.contains("nonunique"),
            is_interleaved: format == Format::Singleton && !details.contains("soa"),
        })
    }

    pub fn coordinate(self, index: &[u64]) -> u64 {
        match self.part {
            Part::Whole => index[self.dimension],
            Part::Block(size) => index[self.dimension] / size,
            Part::WithinBlock(size) => index[self.dimension] % size,
        }
    }

    /// What a step along this level adds to its dimension's coordinate.
    pub fn step(self) -> u64 {
        if let Part::Block(size) = self.part { size } else { 1 }
    }
}
