//! Keeps the compiled runtime in the user's cache folder, since compiling it takes a second of every start.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Read, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;

use wasmtime::{Engine, Module, Result};

const FILE_NAME: &str = "wasm32-runtime";

/// The file is only a shortcut: if it is missing, stale or damaged, or cannot be written, `wasm` is compiled.
pub fn load_or_compile(engine: &Engine, wasm: &[u8], folder: Option<&Path>) -> Result<Module> {
    if let Some(module) = folder.and_then(|folder| load(engine, wasm, folder)) {
        return Ok(module);
    }
    let module = Module::new(engine, wasm)?;
    if let Some(folder) = folder {
        save(&module, wasm, folder).ok();
    }
    Ok(module)
}

fn load(engine: &Engine, wasm: &[u8], folder: &Path) -> Option<Module> {
    let (mut file, mut bytes) = (File::open(folder.join(FILE_NAME)).ok()?, Vec::new());
    let metadata = file.metadata().ok()?;
    let is_ours_alone = metadata.uid() == nix::unistd::geteuid().as_raw() && metadata.mode() & 0o022 == 0;
    file.read_to_end(&mut bytes).ok()?;
    let (code, _) =
        bytes.split_last_chunk().filter(|(code, sum)| is_ours_alone && **sum == checksum(wasm, code))?;
    // SAFETY: `save` wrote these bytes, and no other user and no worker can write the file. Wasmtime itself
    // refuses the code of another version or processor.
    unsafe { Module::deserialize(engine, code) }.ok()
}

fn save(module: &Module, wasm: &[u8], folder: &Path) -> Result<()> {
    let code = module.serialize()?;
    fs::create_dir_all(folder)?;
    let mut file =
        File::options().write(true).create(true).truncate(true).mode(0o600).open(folder.join(FILE_NAME))?;
    Ok(file.write_all(&[&code[..], &checksum(wasm, &code)].concat())?)
}

fn checksum(wasm: &[u8], code: &[u8]) -> [u8; 8] {
    let mut hasher = DefaultHasher::new();
    (wasm, code).hash(&mut hasher);
    hasher.finish().to_le_bytes()
}
