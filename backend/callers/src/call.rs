//! What every language needs to know about the call.

use std::collections::{HashMap, HashSet};

use bytesize::MIB;
use mlirplay_api::convention::{Fate, File, Language, Memory, Ownership};
use mlirplay_api::options::Options;
use mlirplay_protocol::kernel::Kernel;
use mlirplay_values::arguments::{Argument, Storage};
use mlirplay_values::cancellation::Cancellation;
use mlirplay_values::layout::Role;
use mlirplay_values::prototype::Symbol;
use mlirplay_values::signature::Signature;
use mlirplay_values::size::size;

use crate::data::{Data, MOST_LISTED};
use crate::interface::{Interface, Item, Shape};
use crate::packages;
use crate::runtime::runtime_source;
use crate::text::comment;

const MOST_BYTES: u64 = 64 * MIB;
/// What the playground gives a buffer, and so what code that ran there may rely on.
pub const BUFFER_ALIGN: u64 = 64;

/// A call that was made, and that callers are to repeat.
pub struct Invocation<'a> {
    pub signature: &'a Signature,
    pub kernel: &'a Kernel,
    pub options: &'a Options,
    pub arguments: &'a [Argument],
    /// What the call did to memory. It may come from a client, so only numbers and enumerations are taken from it.
    pub memory: &'a Memory,
    pub cancellation: &'a Cancellation,
}

pub struct Call<'a> {
    pub interface: Interface,
    pub signature: &'a Signature,
    pub kernel: &'a Kernel,
    pub options: &'a Options,
    /// C source for the functions that the kernel calls, and that libc and libm lack.
    pub runtime: Option<File>,
    /// For each argument.
    pub data: Vec<Data>,
    /// For each slot; empty for one that is no buffer.
    pub storage: Vec<Storage>,
    ownership: &'a [Ownership],
}

impl<'a> Call<'a> {
    /// `signature` is the invocation's, with the name that the entry has in the kernel.
    pub fn new(invocation: &Invocation<'a>, signature: &'a Signature) -> Result<Self, String> {
        let &Invocation { kernel, options, arguments, memory, cancellation, .. } = invocation;
        let interface =
            Interface::new(signature, if kernel.has_wrapper { Symbol::Wrapper } else { Symbol::Plain });
        let buffers =
            interface.arguments.iter().chain(&interface.results).filter(|item| item.shape != Shape::Value);
        let described: HashSet<_> = memory.ownership.iter().map(|ownership| ownership.slot).collect();
        if described != buffers.map(|item| item.slot).collect() {
            return Err("`memory` is that of another call".to_owned());
        }
        let none = || Storage { cells: 0, offset: 0, sizes: Vec::new(), strides: Vec::new() };
        let (mut data, mut storage, mut listed) = (Vec::new(), Vec::new(), 0);
        for (argument, item) in arguments.iter().zip(&interface.arguments) {
            if argument.bytes() > MOST_BYTES {
                return Err(format!("{} is larger than {}", item.label, size(MOST_BYTES)));
            }
            let found = Data::new(argument, item, &mut listed, cancellation);
            data.push(found.map_err(|cancelled| cancelled.to_string())?.ok_or_else(|| {
                format!("they would list more than {MOST_LISTED} numbers; a fill or `iota` becomes a loop")
            })?);
            storage.push(argument.storage().cloned().unwrap_or_else(none));
        }
        let buffers: HashMap<_, _> = memory.buffers.iter().map(|buffer| (buffer.slot, buffer)).collect();
        storage.extend(interface.results.iter().map(|item| match buffers.get(&item.slot) {
            Some(seen) => {
                let sizes = seen.sizes.iter().map(|&size| size as u64).collect();
                Storage { cells: 0, offset: seen.offset, sizes, strides: seen.strides.clone() }
            }
            None => none(),
        }));
        let runtime = runtime_source(kernel).map(|source| File::new("runtime.c", &source));
        Ok(Self {
            interface,
            signature,
            kernel,
            options,
            runtime,
            data,
            storage,
            ownership: &memory.ownership,
        })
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
        let packages = packages::needed(self.interface.abi.target, language, commands).join(" ");
        let commands: String = commands.iter().map(|command| format!("{marker}   {command}\n")).collect();
        format!(
            "{marker} Calls the MLIR function @{name} and prints its results. It needs {rust}these Debian packages:\n\
             {marker}\n{marker}   apt install {packages}\n{marker}\n{marker} To run it:\n{marker}\n{commands}"
        )
    }
}
