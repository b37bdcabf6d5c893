//! Lists the files of `www/examples`, so that adding one takes no other change.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let folder = Path::new("../www/examples").canonicalize()?;
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    let (mut menu, mut files) = (String::new(), String::new());
    for path in paths {
        let name = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".mlir")?.split_once('-'));
        let Some((_number, slug)) = name else { continue };
        let text = fs::read_to_string(&path)?;
        let value = |key| text.lines().find_map(|line| line.strip_prefix(key)).unwrap_or_default();
        menu += &format!("({slug:?}, {:?}, {:?}),", value("// title: "), value("// description: "));
        files += &format!("{text:?},");
    }
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR for build scripts");
    fs::write(Path::new(&out).join("menu.rs"), format!("&[{menu}]"))?;
    fs::write(Path::new(&out).join("files.rs"), format!("&[{files}]"))
}
