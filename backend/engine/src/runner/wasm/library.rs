//! A program as a compiled shared library, and the bytes that stand for it in the server's cache.

use wasmparser::{Dylink0Subsection, KnownCustom, Parser, Payload, SymbolFlags};
use wasmtime::{Engine, Module, Result, bail, format_err};

pub struct Library {
    pub module: Module,
    /// What its globals take of the runtime's memory.
    pub memory_bytes: u32,
    pub memory_alignment: u32,
    /// How many of its functions have their address taken.
    pub table_slots: u32,
}

impl Library {
    /// Also returns the names of the imports that may be missing.
    pub fn compile<'a>(engine: &Engine, wasm: &'a [u8]) -> Result<(Self, Vec<&'a str>)> {
        // The convention puts this section first, after the header.
        let Some(Ok(Payload::CustomSection(section))) = Parser::new(0).parse_all(wasm).nth(1) else {
            bail!("the linker made no shared library");
        };
        let KnownCustom::Dylink0(parts) = section.as_known() else {
            bail!("the linker made no shared library")
        };
        let module = Module::new(engine, wasm)?;
        let mut library = Self { module, memory_bytes: 0, memory_alignment: 1, table_slots: 0 };
        let mut weak = Vec::new();
        for part in parts {
            match part? {
                Dylink0Subsection::MemInfo(needs) => {
                    library.memory_bytes = needs.memory_size;
                    library.memory_alignment = 2u32.saturating_pow(needs.memory_alignment);
                    library.table_slots = needs.table_size;
                }
                Dylink0Subsection::ImportInfo(imports) => {
                    let imports =
                        imports.iter().filter(|import| import.flags.contains(SymbolFlags::BINDING_WEAK));
                    weak.extend(imports.map(|import| import.field));
                }
                _ => {}
            }
        }
        Ok((library, weak))
    }

    pub fn encode(&self) -> Result<Vec<u8>> {
        let mut code = self.module.serialize()?;
        code.extend(
            [self.memory_bytes, self.memory_alignment, self.table_slots].map(u32::to_le_bytes).as_flattened(),
        );
        Ok(code)
    }

    pub fn decode(engine: &Engine, code: &[u8]) -> Result<Self> {
        let (module, needs) =
            code.split_last_chunk::<12>().ok_or_else(|| format_err!("the code is cut short"))?;
        let need = |at: usize| u32::from_le_bytes(needs.as_chunks().0[at]);
        // SAFETY: `encode` made these bytes, in a worker that had this same job and had run no user code.
        let module = unsafe { Module::deserialize(engine, module) }?;
        Ok(Self { module, memory_bytes: need(0), memory_alignment: need(1), table_slots: need(2) })
    }
}
