//! An event as a line of JSON, in which the elements of values are formatted only as the line is sent.

use std::collections::VecDeque;
use std::mem::take;
use std::ops::Range;

use mlirplay_api::event::{Event, EventBody};
use mlirplay_api::packed;
use mlirplay_values::value::Elements;
use sha2::{Digest, Sha256};

/// About a millisecond of formatting.
const CHUNK_ELEMENTS: usize = 1 << 14;
/// Where a value's elements go. It cannot occur inside a JSON string, whose quotes are escaped.
const OPENING: &str = r#""elements":["#;

/// What is still to be sent of one line. It yields that in chunks.
pub struct Line(VecDeque<Part>);

enum Part {
    Json(Vec<u8>),
    Elements(Elements, Range<usize>),
    /// The elements of the event's value at this position, for a packed reply.
    Block(usize, Elements),
}

/// The digests of the blocks that a packed reply has sent, in order.
#[derive(Default)]
pub struct SentBlocks(Vec<[u8; 32]>);

impl Line {
    pub fn new(mut event: Event, is_packed: bool) -> Self {
        let (mut parts, mut lists) = (VecDeque::new(), Vec::new());
        if let EventBody::Result { results, arguments } = &mut event.body {
            for (at, value) in results.iter_mut().chain(arguments).enumerate() {
                if is_packed && packed::block(value, event.target).is_some() {
                    parts.push_back(Part::Block(at, take(&mut value.elements)));
                }
                lists.push(take(&mut value.elements));
            }
        }
        let json = serde_json::to_string(&event).expect("an event is plain data") + "\n";
        if lists.is_empty() {
            return Self([Part::Json(json.into())].into());
        }
        let mut lists = lists.into_iter().map(|list| {
            let all = 0..list.len();
            Part::Elements(list, all)
        });
        for piece in json.split_inclusive(OPENING) {
            parts.push_back(Part::Json(piece.into()));
            parts.extend(lists.next());
        }
        Self(parts)
    }

    /// About how much memory it holds.
    pub fn held_bytes(&self) -> usize {
        let bytes = |part: &Part| match part {
            Part::Json(json) => json.len(),
            Part::Elements(list, _) | Part::Block(_, list) => list.held_bytes(),
        };
        self.0.iter().map(bytes).sum()
    }

    pub fn is_sent(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the next chunk takes long enough to be worth another thread.
    pub fn is_slow(&self) -> bool {
        let mut elements = 0;
        self.0.iter().any(|part| {
            elements += if let Part::Elements(_, left) = part { left.len() } else { 0 };
            elements > CHUNK_ELEMENTS / 16 || matches!(part, Part::Block(..))
        })
    }

    pub fn next_chunk(&mut self, sent: &mut SentBlocks) -> Vec<u8> {
        let (mut chunk, mut budget) = (Vec::new(), CHUNK_ELEMENTS);
        while let Some(part) = self.0.front_mut() {
            match part {
                Part::Json(json) if chunk.is_empty() => chunk = take(json),
                Part::Json(json) => chunk.append(json),
                Part::Block(value, list) => {
                    let chunk = sent.block(*value, list.as_cells().expect("a block has them").1);
                    self.0.pop_front();
                    return chunk;
                }
                Part::Elements(list, left) => {
                    for position in left.by_ref().take(budget) {
                        chunk.extend((position > 0).then_some(b','));
                        serde_json::to_writer(&mut chunk, &list.at(position))
                            .expect("a vector takes any text");
                        budget -= 1;
                    }
                    if left.start < left.end {
                        break;
                    }
                }
            }
            self.0.pop_front();
        }
        chunk
    }
}

impl SentBlocks {
    /// Its heading, and its bytes unless another target, or the call, has left the same.
    fn block(&mut self, value: usize, bytes: &[u8]) -> Vec<u8> {
        let digest = Sha256::digest(bytes).into();
        if let Some(earlier) = self.0.iter().position(|it| *it == digest) {
            return packed::heading(value, earlier, 0).into();
        }
        self.0.push(digest);
        [packed::heading(value, self.0.len() - 1, bytes.len()).as_bytes(), bytes].concat()
    }
}

#[test]
fn the_chunks_are_the_events_json() {
    use mlirplay_targets::Target;
    use mlirplay_values::value::Value;

    let value = |count: usize| {
        let elements = (0..count).map(|at| at.to_string()).collect();
        Value { changed: true, ..Value::new(OPENING, vec![CHUNK_ELEMENTS as u64], elements) }
    };
    let results = [0, 1, CHUNK_ELEMENTS - 1, 3 * CHUNK_ELEMENTS + 1].map(value).to_vec();
    for (body, chunks) in [
        (EventBody::Result { results, arguments: vec![value(2)] }, 5),
        (EventBody::Result { results: Vec::new(), arguments: Vec::new() }, 1),
        (EventBody::Stdout { text: OPENING.to_owned() }, 1),
    ] {
        let event = Event { variant: 0, target: Target::Wasm32, body };
        let mut line = Line::new(event.clone(), false);
        let sent: Vec<_> =
            std::iter::from_fn(|| (!line.is_sent()).then(|| line.next_chunk(&mut SentBlocks::default())))
                .collect();
        assert_eq!(sent.len(), chunks);
        assert_eq!(String::from_utf8(sent.concat()).unwrap(), serde_json::to_string(&event).unwrap() + "\n");
    }
}
