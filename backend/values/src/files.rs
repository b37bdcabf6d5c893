//! Arrays that travel beside a request as bytes, and how an argument names one: `@FILE`, or `@FILE:NAME`.

use std::sync::Arc;

use mlirplay_targets::Target;
use serde::{Deserialize, Serialize};

use crate::cell::{Cell, little_endian, product};
use crate::dtype::Dtype;
use crate::layout::Abi;
use crate::signature::Function;
use crate::types::{Element, Slot};
use crate::value::{nested, tuple};

/// How many of a file's names a message lists.
const MOST_LISTED: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Array {
    /// `None` for the one array of a `.npy` file.
    pub name: Option<String>,
    /// A number or a complex number, of whole bytes.
    pub element: Element,
    pub shape: Vec<u64>,
    /// Row-major and little-endian, with exactly as many bytes as the shape needs.
    #[serde(with = "hex")]
    pub data: Vec<u8>,
}

/// The arrays of each file, by the file's name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Files(pub Vec<(String, Vec<Arc<Array>>)>);

impl Array {
    pub(crate) fn cell(&self) -> Cell {
        Cell::new(&self.element, Abi::of(Target::HOST))
    }

    /// Counts the real and the imaginary part of a complex number apart.
    pub(crate) fn part(&self, at: u64) -> u128 {
        let width = Abi::of(Target::HOST).scalar(self.element.scalar()).size as usize;
        little_endian(&self.data[at as usize * width..][..width])
    }

    pub fn text(&self, at: u64) -> String {
        let cell = self.cell();
        cell.text(0, |part| self.part(at * cell.width() + part))
    }

    /// As NumPy prints it, which reads as an argument.
    pub fn literal(&self) -> String {
        let (count, dtype) = (product(&self.shape), Dtype::spelling(&self.element));
        let elements = nested(&self.shape, (0..count).map(|at| self.text(at)), "\n");
        let dtype = dtype.map_or(String::new(), |dtype| format!(", dtype={}", dtype.name()));
        match count {
            0 => format!("array([], shape={}{dtype})", tuple(&self.shape)),
            _ => format!("array({elements}{dtype})"),
        }
    }
}

impl Files {
    pub fn bytes(&self) -> u64 {
        self.0.iter().flat_map(|(_, arrays)| arrays).map(|array| array.data.len() as u64).sum()
    }

    /// The array that the text of argument `position` names. `None` if it names none of these files.
    pub fn find(&self, text: &str, slot: &Slot, position: usize) -> Result<Option<&Arc<Array>>, String> {
        let arrays = |file: &str| self.0.iter().find(|(name, _)| name == file).map(|(_, arrays)| arrays);
        let Some((file, wanted)) = reference(text, |file| arrays(file).is_some()) else { return Ok(None) };
        let arrays = arrays(file).map_or(&[][..], Vec::as_slice);
        let names = names(arrays);
        let found = match (wanted, arrays) {
            (None, [only]) if only.name.is_none() || slot.origin.is_none() => return Ok(Some(only)),
            (None, _) => named(slot, position, &names),
            (Some(wanted), _) => names.iter().position(|name| *name == wanted),
        };
        found.map(|at| Some(&arrays[at])).ok_or_else(|| {
            let wanted = wanted.unwrap_or(wanted_name(slot));
            format!("{file} has no array named `{wanted}`; {}", contents(&names))
        })
    }
}

pub fn names(arrays: &[Arc<Array>]) -> Vec<&str> {
    arrays.iter().filter_map(|array| array.name.as_deref()).collect()
}

/// What an array for this argument is best called.
pub fn wanted_name(slot: &Slot) -> &str {
    slot.key.as_deref().unwrap_or(slot.name.trim_start_matches('%'))
}

/// `it has a, b, c`
pub fn contents(names: &[&str]) -> String {
    match names.len().checked_sub(MOST_LISTED) {
        _ if names.is_empty() => "it names none".to_owned(),
        None | Some(0) => format!("it has {}", names.join(", ")),
        Some(more) => format!("it has {} and {more} more", names[..MOST_LISTED].join(", ")),
    }
}

/// The file that `text` names, and the array in it. Either name may have a colon, so `exists` decides.
pub fn reference(text: &str, exists: impl Fn(&str) -> bool) -> Option<(&str, Option<&str>)> {
    let whole = text.trim().strip_prefix('@')?;
    let cuts = whole.match_indices(':').map(|(at, _)| (&whole[..at], Some(&whole[at + 1..])));
    [(whole, None)].into_iter().chain(cuts).find(|(file, _)| exists(file))
}

/// For each argument, the text that takes it from `file`, if one of `names` is its own.
pub fn assign(function: &Function, file: &str, names: &[&str]) -> Vec<Option<String>> {
    let text = |(position, slot)| named(slot, position, names).map(|at| format!("@{file}:{}", names[at]));
    function.arguments.iter().enumerate().map(text).collect()
}

/// Which of `names` is the slot's key, its name, or what NumPy calls the array at its position. Punctuation may
/// differ, as in `fc.weight` and `fc_weight`, as long as only one name fits.
fn named(slot: &Slot, position: usize, names: &[&str]) -> Option<usize> {
    let positional = format!("arr_{position}");
    let own = [slot.key.as_deref(), Some(slot.name.trim_start_matches('%')), Some(&positional)];
    let words = |name| str::split(name, |c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    own.into_iter().flatten().find_map(|own| {
        let mut alike = (0..names.len()).filter(|&at| words(names[at]).eq(words(own)));
        names.iter().position(|name| *name == own).or_else(|| alike.next().filter(|_| alike.next().is_none()))
    })
}
