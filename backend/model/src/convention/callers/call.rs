//! What every language needs to know about the call.

use super::data::{Data, MOST_LISTED};
use super::form::Form;
use super::text::{comment, variable_names};
use super::{Kernel, Language, packages};
use crate::arguments::Storage;
use crate::convention::{Fate, Ownership, Prototype, Run, Symbol, passed};
use crate::layout::{Abi, Extent, Frame, Role};
use crate::signature::{Signature, Slot};
use crate::types::Type;

const MOST_BYTES: u64 = 64 << 20;
/// What the playground gives a buffer, and so what code that ran there may rely on.
pub const BUFFER_ALIGN: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Value,
    Ranked(usize),
    Unranked,
    Bare,
}

/// An argument or a result, as far as the signature tells.
pub struct Item {
    pub slot: usize,
    pub label: String,
    /// Where the program keeps it: `arg_x`, `result` or `results.r1`.
    pub place: String,
    pub form: Form,
    pub shape: Shape,
}

/// The signature, as its callers see it.
pub struct Interface {
    pub abi: Abi,
    pub entrance: Symbol,
    /// Of `entrance`.
    pub prototype: Prototype,
    pub arguments: Vec<Item>,
    pub results: Vec<Item>,
    /// The results as one struct.
    pub frame: Frame,
}

pub struct Call<'a> {
    pub interface: Interface,
    pub signature: &'a Signature,
    pub kernel: &'a Kernel,
    pub vlen: u32,
    pub opt_level: u8,
    /// For each argument.
    pub data: Vec<Data>,
    /// For each slot; empty for one that is no buffer.
    pub storage: Vec<Storage>,
    ownership: &'a [Ownership],
}

impl Interface {
    pub fn new(signature: &Signature, entrance: Symbol) -> Self {
        let abi = signature.abi;
        let (arguments, results) = passed(signature);
        let item = |(slot, (passed, place)): (usize, (&Slot, String))| {
            let (element, shape) = match &passed.ty {
                Type::Element(element) => (element, Shape::Value),
                Type::Buffer(buffer) if abi.bare_pointers => (&buffer.element, Shape::Bare),
                Type::Buffer(buffer) => (
                    &buffer.element,
                    buffer.shape.as_ref().map_or(Shape::Unranked, |shape| Shape::Ranked(shape.len())),
                ),
                Type::Unsupported { .. } => return None,
            };
            Some(Item { slot, label: passed.name.clone(), place, form: Form::new(element, abi), shape })
        };
        let place =
            |number| if results.len() == 1 { "result".to_owned() } else { format!("results.r{number}") };
        Self {
            abi,
            entrance,
            frame: abi
                .frame(&results)
                .unwrap_or(Frame { members: Vec::new(), extent: Extent { size: 0, align: 1 } }),
            prototype: Prototype::new(signature, entrance, abi),
            arguments: arguments
                .iter()
                .zip(variable_names(&arguments))
                .enumerate()
                .filter_map(item)
                .collect(),
            results: (arguments.len()..).zip(results.iter().zip((0..).map(place))).filter_map(item).collect(),
        }
    }

    /// The variable that receives whatever is returned.
    pub fn result_variable(&self) -> &'static str {
        if self.results.len() == 1 { "result" } else { "results" }
    }

    /// The wrapper takes a pointer to the result before its arguments.
    pub fn result_comes_first(&self) -> bool {
        self.prototype.results.len() < self.results.len()
    }
}

impl<'a> Call<'a> {
    pub fn new(
        run: &Run,
        signature: &'a Signature,
        kernel: &'a Kernel,
        ownership: &'a [Ownership],
    ) -> Result<Self, String> {
        let interface =
            Interface::new(signature, if kernel.has_wrapper { Symbol::Wrapper } else { Symbol::Plain });
        let none = || Storage { cells: 0, offset: 0, sizes: Vec::new(), strides: Vec::new() };
        let (mut data, mut storage, mut listed) = (Vec::new(), Vec::new(), 0);
        for (argument, item) in run.arguments.iter().zip(&interface.arguments) {
            if argument.bytes() > MOST_BYTES {
                return Err(format!("{} is larger than {} MiB", item.label, MOST_BYTES >> 20));
            }
            let found = Data::new(argument, item, &mut listed, run.cancellation);
            data.push(found.map_err(|cancelled| cancelled.to_string())?.ok_or_else(|| {
                format!("they would list more than {MOST_LISTED} numbers; a fill or `iota` becomes a loop")
            })?);
            storage.push(argument.storage().cloned().unwrap_or_else(none));
        }
        storage.extend(run.outcome.memory.results.iter().map(|descriptor| match descriptor {
            Some(seen) => {
                let sizes = seen.sizes.iter().map(|&size| size as u64).collect();
                Storage { cells: 0, offset: seen.offset, sizes, strides: seen.strides.clone() }
            }
            None => none(),
        }));
        let (vlen, opt_level) = (run.request.vlen, run.request.opt_level);
        Ok(Self { interface, signature, kernel, vlen, opt_level, data, storage, ownership })
    }

    fn ownership(&self, item: &Item) -> Option<&Ownership> {
        self.ownership.iter().find(|ownership| ownership.slot == item.slot)
    }

    pub fn is_freed(&self, item: &Item) -> bool {
        self.ownership(item).is_some_and(|ownership| ownership.fate == Fate::Freed)
    }

    /// The results that can be read, and the arguments that were written to.
    pub fn printed(&self) -> impl Iterator<Item = &Item> {
        let readable = |item: &&Item| self.ownership(item).is_none_or(Ownership::is_readable);
        let written =
            |item: &&Item| self.ownership(item).is_some_and(|ownership| ownership.fate == Fate::Written);
        self.interface.results.iter().filter(readable).chain(self.interface.arguments.iter().filter(written))
    }

    /// For each result that is a buffer: a comment on who owns it, and the fields to free.
    pub fn releases(&self) -> impl Iterator<Item = (&Item, String, &[Role])> {
        self.interface.results.iter().filter_map(|item| {
            let ownership = self.ownership(item)?;
            let owner = self.interface.arguments.iter().chain(&self.interface.results);
            let owner =
                owner.filter(|other| Some(other.slot) == ownership.alias_of).map(|other| &*other.label);
            let verdict = match ownership.fate {
                Fate::Fresh if ownership.free.is_empty() => "heap memory whose start is lost".to_owned(),
                Fate::Fresh => "fresh heap memory, which the caller frees".to_owned(),
                Fate::Alias => {
                    format!("an alias of {}: its data is not freed again", owner.collect::<String>())
                }
                Fate::Global => "a global: its data is never freed".to_owned(),
                Fate::DeadStack => {
                    "on the stack of a function that has returned: neither read nor freed".to_owned()
                }
                Fate::Freed => "already freed: neither read nor freed again".to_owned(),
                Fate::Unknown | Fate::Unchanged | Fate::Written => {
                    "of unknown origin, so it is left alone".to_owned()
                }
            };
            Some((
                item,
                comment(&format!("In this call, {} is {verdict}.", item.label)),
                ownership.free.as_slice(),
            ))
        })
    }

    /// The comment that opens the program.
    pub fn heading(&self, language: Language, commands: &[String]) -> String {
        let marker = if language == Language::Python { "#" } else { "//" };
        let name = comment(&self.signature.function.name);
        let rust = if language == Language::Rust { "a current Rust, and " } else { "" };
        let packages = packages::needed(self, language, commands).join(" ");
        let commands: String = commands.iter().map(|command| format!("{marker}   {command}\n")).collect();
        format!(
            "{marker} Calls the MLIR function @{name} and prints its results. It needs {rust}these Debian packages:\n\
             {marker}\n{marker}   apt install {packages}\n{marker}\n{marker} To run it:\n{marker}\n{commands}"
        )
    }
}
