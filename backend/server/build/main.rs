//! Embeds the page in the server, compressed ahead of time.

mod trunk;

use std::fmt::Write as _;
use std::hash::{DefaultHasher, Hasher};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use walkdir::WalkDir;

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let www = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../www").canonicalize()?;
    let optimised = env::var("OPT_LEVEL")? != "0";
    let dist = www.join("dist");
    // Cargo takes a watched path that is missing for one that has changed.
    fs::create_dir_all(&dist)?;
    println!("cargo::rerun-if-changed={}", dist.display());
    if optimised && !dist.join("index.html").exists() {
        // `cargo install` gets here, since no ./dev has run before it.
        trunk::build(&www, &out.join("page-target"))?;
    }

    let mut table = String::from("&[\n");
    for (number, entry) in WalkDir::new(&dist).sort_by_file_name().into_iter().enumerate() {
        let file = entry?.into_path();
        if file.is_file() {
            let path = file.strip_prefix(&dist)?.to_str().context("a file's name is not UTF-8")?;
            writeln!(
                table,
                "{},",
                asset(path, &fs::read(&file)?, &out.join(number.to_string()), optimised)?
            )?;
        }
    }
    Ok(fs::write(out.join("assets.rs"), table + "]")?)
}

/// Writes each encoding beside `stem`, and returns the `Asset` that includes them.
fn asset(path: &str, plain: &[u8], stem: &Path, optimised: bool) -> Result<String> {
    // Unoptimised compressors would take minutes, and the server sends no encoding that saves nothing.
    let [brotli, gzip] = if optimised { compress(plain)? } else { [plain.to_vec(), plain.to_vec()] };

    let mut hasher = DefaultHasher::new();
    hasher.write(plain);
    let mut fields = format!("path: {path:?}, etag: {:?}", format!("W/\"{:016x}\"", hasher.finish()));
    for (encoding, bytes) in [("plain", plain), ("brotli", &brotli), ("gzip", &gzip)] {
        let file = stem.with_extension(encoding);
        fs::write(&file, bytes)?;
        write!(fields, ", {encoding}: include_bytes!({file:?})")?;
    }
    Ok(format!("Asset {{ {fields} }}"))
}

fn compress(plain: &[u8]) -> Result<[Vec<u8>; 2]> {
    let (mut brotli, mut gzip) = (Vec::new(), Vec::new());
    brotli::CompressorReader::new(plain, 1 << 16, 11, 22).read_to_end(&mut brotli)?;
    // Browsers ask for Brotli only on HTTPS and localhost, so gzip has to be small too.
    zopfli::compress(zopfli::Options::default(), zopfli::Format::Gzip, plain, &mut gzip)?;
    Ok([brotli, gzip])
}
