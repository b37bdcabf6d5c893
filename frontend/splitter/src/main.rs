//! Cuts the page's WebAssembly at its `on_demand!` functions, and writes its bindings. `www/scripts/wasm.ts` runs it.
//!
//! It writes `page_bg.wasm` with `page.js`, a module for each part, and the script that loads those. Both libraries have
//! command lines of their own. This way `Cargo.lock` keeps each in step with its macro, and far less is compiled.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use wasm_bindgen_cli_support::Bindgen;
use wasm_split_cli_support::{Options, transform};

fn main() -> Result<(), Box<dyn Error>> {
    let paths: Vec<_> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [input, folder] = &paths[..] else { return Err("usage: mlirplay-splitter INPUT FOLDER".into()) };
    let (wasm, main) = (fs::read(input)?, folder.join("page.wasm"));
    let mut options = Options::new(&wasm);
    (options.output_dir, options.main_out_path) = (folder, &main);
    (options.main_module, options.link_name) = ("./page.js", "./parts.js");
    transform(options)?;
    Bindgen::new()
        .input_path(&main)
        .web(true)?
        .keep_lld_exports(true)
        .omit_default_module_path(true)
        .generate(folder)?;
    Ok(())
}
