//! Lists the files of `www/examples`, so that adding one takes no other change.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = Path::new("../www/examples").canonicalize()?;
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    let entries = paths.iter().filter_map(|path| {
        let (_number, slug) = path.file_name()?.to_str()?.strip_suffix(".mlir")?.split_once('-')?;
        Some(format!("({slug:?}, include_str!({path:?})),"))
    });
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR for build scripts");
    fs::write(Path::new(&out).join("examples.rs"), format!("&[{}]", entries.collect::<String>()))
}
