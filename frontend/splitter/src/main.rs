//! Cuts the page's WebAssembly at its `on_demand!` functions. `www/scripts/wasm.ts` runs it.
//!
//! It writes `page.wasm`, a module for each part, and the script that loads those. The library has a command line
//! of its own, but this way `Cargo.lock` keeps it in step with the macro.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use wasm_split_cli_support::{Options, transform};

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<_> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [input, folder] = &paths[..] else { return Err("usage: mlirplay-splitter INPUT FOLDER".into()) };
    let (wasm, main) = (fs::read(input)?, folder.join("page.wasm"));
    let mut options = Options::new(&wasm);
    (options.output_dir, options.main_out_path) = (folder, &main);
    (options.main_module, options.link_name) = ("./page.js", "./parts.js");
    transform(options)?;
    Ok(())
}
