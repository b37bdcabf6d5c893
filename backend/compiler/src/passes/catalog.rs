//! Every internal pass, for the pipelines that name them.

use super::pass::InternalPass;
use super::{expand, import, index32, prepare, schedule, tuning, workarounds};

pub fn all() -> impl Iterator<Item = &'static InternalPass> {
    [prepare::ALL, import::ALL, expand::ALL, workarounds::ALL, index32::ALL, schedule::ALL, tuning::ALL]
        .into_iter()
        .flatten()
        .copied()
}

pub fn find(name: &str) -> Option<&'static InternalPass> {
    all().find(|pass| pass.name == name)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;
    use crate::testing::with_compiler;

    fn read(path: &str) -> String {
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
    }

    #[test]
    fn each_has_a_name_of_its_own_and_is_in_the_manual() {
        let manual =
            ["lowering", "imports", "tuning"].map(|page| read(&format!("../../docs/{page}.md"))).concat();
        with_compiler(|compiler| {
            for pass in all() {
                assert!(std::ptr::eq(find(pass.name).unwrap(), pass), "{} is there twice", pass.name);
                assert!(!compiler.mlir.passes.is_pass(pass.name), "MLIR has a pass {}", pass.name);
                assert!(manual.contains(&format!("`{}`", pass.name)), "the manual lacks {}", pass.name);
            }
        });
    }

    #[test]
    fn each_workaround_links_upstream() {
        for folder in ["src/passes/workarounds", "cpp/workarounds"] {
            for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap() {
                let name = file.unwrap().file_name().into_string().unwrap();
                let text = read(&format!("{folder}/{name}"));
                let is_linked =
                    text.split_once("Upstream: ").is_some_and(|(_, rest)| rest.contains("<https://"));
                assert!(
                    is_linked || ["mod.rs", "rewrite.h"].contains(&&*name),
                    "{folder}/{name} has no link"
                );
            }
        }
    }

    /// `tests/tests/workarounds.rs` runs those snippets without the workaround, and fails if they then pass.
    #[test]
    fn each_workaround_has_snippets_that_need_it() {
        let snippets = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/snippets/workarounds");
        let mut untested = crate::Compiler::workarounds();
        untested.retain(|name| !snippets.join(name).is_dir());
        // Their faults depend on the host, so `llvm/workarounds.rs` tests them.
        assert_eq!(untested, ["round-to-bf16-in-software", "pass-single-masks-as-bits"]);
    }
}
