//! Embeds the page in the server, compressed ahead of time.

use std::fmt::Write as _;
use std::hash::{DefaultHasher, Hasher};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use walkdir::WalkDir;

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..").canonicalize()?;
    let optimised = env::var("OPT_LEVEL")? != "0";
    let dist = root.join("www/dist");
    // Cargo takes a watched path that is missing for one that has changed.
    fs::create_dir_all(&dist)?;
    println!("cargo::rerun-if-changed={}", dist.display());
    if optimised && !dist.join("index.html").exists() {
        // `cargo install` gets here, since no ./dev has run before it.
        build_page(&root, &out.join("page-target"))?;
    }

    // What the last build compressed is moved over if it is still needed, and the rest is deleted.
    let (assets, earlier) = (out.join("assets"), out.join("earlier-assets"));
    fs::remove_dir_all(&earlier).ok();
    fs::rename(&assets, &earlier).ok();
    fs::create_dir_all(&assets)?;
    let mut files = Vec::new();
    for entry in WalkDir::new(&dist).sort_by_file_name() {
        files.extend(Some(entry?.into_path()).filter(|file| file.is_file()));
    }
    let row = |file: &PathBuf| {
        let path = file.strip_prefix(&dist)?.to_str().context("a file's name is not UTF-8")?;
        asset(path, &fs::read(file)?, [&assets, &earlier], optimised)
    };
    let rows: Vec<String> = files.par_iter().map(row).collect::<Result<_>>()?;
    Ok(fs::write(out.join("assets.rs"), format!("&[\n{}]", rows.join(",\n")))?)
}

/// `target` must not be the outer build's folder, which cargo has locked.
fn build_page(root: &Path, target: &Path) -> Result<()> {
    let mut script = Command::new(root.join("scripts/build-page.sh"));
    // What cargo tells a build script about the host would misconfigure a build for wasm32.
    let prefixes = ["CARGO_CFG_", "CARGO_ENCODED_", "CARGO_FEATURE_", "CARGO_BUILD_TARGET", "RUSTC_WORK"];
    for (name, _) in env::vars_os() {
        if prefixes.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            script.env_remove(name);
        }
    }
    // Cargo reads this script's standard output as instructions.
    let status = script.env("CARGO_TARGET_DIR", target).stdin(Stdio::null()).stdout(io::stderr()).status()?;
    ensure!(
        status.success(),
        "building the page failed. It needs npm, trunk, wasm-opt and Rust's wasm32-unknown-unknown \
         target, and `./dev exec cargo install …` in a checkout provides them all"
    );
    Ok(())
}

/// Writes each encoding into `folder`, and returns the `Asset` that includes them.
fn asset(path: &str, plain: &[u8], [folder, earlier]: [&Path; 2], optimised: bool) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    hasher.write(plain);
    let hash = format!("{:016x}", hasher.finish());
    let mut fields = format!("path: {path:?}, etag: {:?}", format!("W/\"{hash}\""));
    for encoding in ["plain", "brotli", "gzip"] {
        let name = format!("{hash}.{encoding}");
        let file = folder.join(&name);
        if fs::rename(earlier.join(name), &file).is_err() {
            // Unoptimised compressors would take minutes, and the server sends no encoding that saves nothing.
            let partial = folder.join(format!("{}.partial", path.replace('/', "-")));
            fs::write(&partial, encode(plain, if optimised { encoding } else { "plain" })?)?;
            fs::rename(partial, &file)?;
        }
        write!(fields, ", {encoding}: include_bytes!({file:?})")?;
    }
    Ok(format!("Asset {{ {fields} }}"))
}

fn encode(plain: &[u8], encoding: &str) -> Result<Vec<u8>> {
    let mut encoded = Vec::new();
    match encoding {
        "brotli" => drop(brotli::CompressorReader::new(plain, 1 << 16, 11, 22).read_to_end(&mut encoded)?),
        // Browsers ask for Brotli only on HTTPS and localhost, so gzip has to be small too.
        "gzip" => zopfli::compress(zopfli::Options::default(), zopfli::Format::Gzip, plain, &mut encoded)?,
        _ => encoded.extend(plain),
    }
    Ok(encoded)
}
