//! The rules of `docs/architecture.md` that the compiler does not enforce.

mod imports;

use std::fs;
use std::path::PathBuf;

use mlirplay_targets::Target;
use mlirplay_tests::root;

use imports::Crate;

/// The `src` folder of each crate of the product.
fn source_folders() -> Vec<PathBuf> {
    let backend = fs::read_dir(root().join("backend")).unwrap().map(|entry| entry.unwrap().path());
    backend.chain([root().join("frontend")]).map(|folder| folder.join("src")).collect()
}

#[test]
fn no_file_imports_itself_by_way_of_others() {
    let cycles: Vec<_> =
        source_folders().iter().flat_map(|folder| Crate::read(folder).files_in_cycles()).collect();
    assert!(cycles.is_empty(), "{cycles:#?}");
}

#[test]
fn a_cycle_is_found_through_a_reexport() {
    let folder = tempfile::TempDir::new().unwrap();
    for (name, text) in [
        ("lib.rs", "mod a; mod b; mod c; pub use a::A;"),
        ("a.rs", "pub struct A; fn f() { super::b::g() }"),
        ("b.rs", "use crate::{A}; pub fn g() {}"),
        ("c.rs", "use crate::A;"),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    assert_eq!(
        Crate::read(folder.path()).files_in_cycles(),
        ["a.rs", "b.rs"].map(|name| folder.path().join(name))
    );
}

#[test]
fn only_the_targets_and_the_snippet_format_name_a_target() {
    let names = Target::ALL.map(|target| format!("Target::{target:?}"));
    let mut naming = Vec::new();
    for folder in source_folders().iter().filter(|folder| !folder.ends_with("targets/src")) {
        for file in Crate::read(folder).files() {
            let text = fs::read_to_string(&file).unwrap();
            let product = text.split("#[test]").next().unwrap().split("mod tests {").next().unwrap();
            naming.extend(names.iter().any(|name| product.contains(name)).then_some(file));
        }
    }
    assert_eq!(naming, [root().join("backend/api/src/snippet/words.rs")]);
}

#[test]
fn the_code_map_has_every_crate_and_names_only_paths_that_exist() {
    let map = fs::read_to_string(root().join("docs/architecture.md")).unwrap();
    let quoted: Vec<&str> = map.split('`').skip(1).step_by(2).collect();
    for folder in source_folders() {
        let name = folder.parent().unwrap().strip_prefix(root()).unwrap().to_str().unwrap();
        assert!(quoted.contains(&name), "{name} is not in the code map");
    }
    let is_path = |text: &&&str| {
        ["backend/", "frontend/", "scripts/", "tests/", "www/"].iter().any(|it| text.starts_with(it))
    };
    for path in quoted.iter().filter(is_path).filter(|path| !path.contains("NAME")) {
        assert!(root().join(path).exists(), "{path} does not exist");
    }
}
