//! Sparse tensors. People give and see them as dense ones, and they cross the call as the sparsifier stores them:
//! buffers of positions, coordinates and values, and a struct with the sizes of the levels and of those buffers.

mod levels;
mod load;
mod store;

pub use levels::Levels;

use crate::types::Slot;
use crate::value::Value;

/// The slots that stand for `written` once its sparse tensors are lowered, with the types of `lowered`. `None` if
/// there are more or fewer of those.
pub fn spread(written: &[Slot], lowered: &[Slot]) -> Option<Vec<Slot>> {
    let (mut lowered, mut slots) = (lowered.iter(), Vec::new());
    for slot in written {
        let Some(levels) = Levels::of(slot) else {
            lowered.next()?;
            slots.push(slot.clone());
            continue;
        };
        for suffix in levels.ok()?.piece_names() {
            let piece = lowered.next()?;
            slots.push(Slot::new(format!("{}.{suffix}", slot.name), piece.text.clone(), piece.ty.clone()));
        }
    }
    lowered.next().is_none().then_some(slots)
}

/// How many slots stand for this one once it is lowered.
pub fn piece_count(slot: &Slot) -> usize {
    Levels::of(slot).and_then(Result::ok).map_or(1, |levels| levels.piece_names().len())
}

/// One value for each of `written`, with at most `limit` elements. Each buffer among `pieces` loses its spare
/// capacity. The error names a tensor whose pieces do not fit together.
pub fn join(written: &[Slot], mut pieces: &mut [Value], limit: u64) -> Result<Vec<Value>, String> {
    let one = |slot: &Slot| {
        let own = pieces.split_off_mut(..piece_count(slot)).ok_or_else(|| slot.name.clone())?;
        match Levels::of(slot).and_then(Result::ok) {
            Some(levels) => levels.load(slot, own, limit).ok_or_else(|| slot.name.clone()),
            None => Ok(own[0].clone()),
        }
    };
    written.iter().map(one).collect()
}
