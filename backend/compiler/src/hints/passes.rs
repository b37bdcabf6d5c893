//! Passes and options that are gone or misspelt.

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::pipeline::{self, Pass};
use mlirplay_values::spelling::nearest;

use crate::ir::PassRegistry;

const ONE_SHOT: &str = "one-shot-bufferize{bufferize-function-boundaries}";

/// Old names, and the passes that do their work now.
const REMOVED_PASSES: &[(&[&str], &str)] = &[
    (
        &[
            "arith-bufferize",
            "bufferization-bufferize",
            "finalizing-bufferize",
            "func-bufferize",
            "linalg-bufferize",
            "scf-bufferize",
            "shape-bufferize",
            "std-bufferize",
            "tensor-bufferize",
            "tensor-constant-bufferize",
            "vector-bufferize",
        ],
        ONE_SHOT,
    ),
    (&["buffer-deallocation"], "buffer-deallocation-pipeline"),
    (&["convert-linalg-to-llvm"], "convert-linalg-to-loops"),
    (&["convert-memref-to-llvm"], "expand-strided-metadata,lower-affine,finalize-memref-to-llvm"),
    (&["convert-scf-to-std"], "convert-scf-to-cf"),
    (&["convert-std-to-llvm"], "convert-to-llvm"),
    (&["linalg-init-tensor-to-alloc-tensor"], "empty-tensor-to-alloc-tensor"),
    (&["sparse-compiler"], "sparsifier"),
    (&["std-expand"], "arith-expand,memref-expand"),
    (&["test-transform-dialect-interpreter"], "transform-interpreter"),
];

/// `convert-to-llvm` has none of the options of `convert-std-to-llvm`. These passes do.
const STANDARD_CONVERSIONS: &str = "expand-strided-metadata,lower-affine,finalize-memref-to-llvm,convert-math-to-llvm,\
    convert-arith-to-llvm,convert-cf-to-llvm,convert-func-to-llvm,reconcile-unrealized-casts";

/// Old options, and the pass that runs first in their place, if any.
const REMOVED_OPTIONS: &[(&str, Option<&str>)] = &[
    ("allow-return-allocs", None),
    ("create-deallocs", None),
    ("emit-c-wrappers", Some("llvm-request-c-wrappers")),
    ("use-opaque-pointers", None),
];

pub struct Repair {
    pub faults: Vec<Diagnostic>,
    /// The pipeline without those faults, if every one has a cure.
    pub passes: Option<Vec<Pass>>,
}

/// `steps` are the names of the internal steps.
pub fn repair_pipeline(written: &[Pass], registry: &PassRegistry, steps: &[&str]) -> Repair {
    let parse = |text| pipeline::parse(text).expect("the tables are well-formed");
    let (mut faults, mut passes, mut is_cured) = (Vec::new(), Vec::new(), true);
    let mut fault =
        |message: String, help: Option<String>| faults.push(Diagnostic::error(message).with_help(help));
    for mut pass in written.iter().cloned() {
        for &(option, instead) in REMOVED_OPTIONS {
            if let Some(is_on) = pass.flag(option) {
                let instead = instead.filter(|_| is_on);
                let help =
                    instead.map_or("Drop it.".to_owned(), |instead| format!("Run the pass {instead} first."));
                fault(format!("the option {option} of {} has been removed from MLIR", pass.name), Some(help));
                passes.extend(instead.map(parse).unwrap_or_default());
                pass.set_option(option, None);
            }
        }
        if let Some(&(_, now)) = REMOVED_PASSES.iter().find(|(names, _)| names.contains(&pass.name.as_str()))
        {
            let now =
                if now == "convert-to-llvm" && !pass.options.is_empty() { STANDARD_CONVERSIONS } else { now };
            let mut successors = parse(now);
            let mut help = format!("Use {}.", now.replace(',', ", then "));
            let dropped = hand_over_options(&pass, &mut successors, registry);
            if !dropped.is_empty() {
                help += &format!(" Nothing takes `{}` any more, so the fix drops that.", dropped.join(" "));
            }
            fault(format!("the pass {} has been removed from MLIR", pass.name), Some(help));
            // One run bufferizes every dialect.
            match passes.iter_mut().find(|earlier| now == ONE_SHOT && earlier.name == "one-shot-bufferize") {
                Some(earlier) => drop(hand_over_options(&pass, std::slice::from_mut(earlier), registry)),
                None => passes.extend(successors),
            }
        } else if registry.is_pass(&pass.name)
            || registry.is_pipeline(&pass.name)
            || steps.contains(&&*pass.name)
        {
            passes.push(pass);
        } else {
            let known = registry.names();
            let meant = nearest(&pass.name, known.iter().map(String::as_str).chain(steps.iter().copied()));
            fault(
                format!("there is no pass named {}", pass.name),
                meant.map(|meant| format!("Did you mean `{meant}`?")),
            );
            is_cured &= meant.is_some();
            passes.extend(meant.map(|meant| Pass { name: meant.to_owned(), ..pass }));
        }
    }
    Repair { faults, passes: is_cured.then_some(passes) }
}

/// Gives each option of a removed pass to every successor that takes it, and returns those that none takes.
fn hand_over_options<'a>(
    removed: &'a Pass,
    successors: &mut [Pass],
    registry: &PassRegistry,
) -> Vec<&'a str> {
    let mut dropped = removed.option_words();
    dropped.retain(|word| {
        let mut is_taken = false;
        for successor in &mut *successors {
            let options = format!("{} {word}", successor.options).trim_start().to_owned();
            let with_option = Pass { options, ..successor.clone() };
            if registry.spell_out(&with_option).is_ok() {
                (*successor, is_taken) = (with_option, true);
            }
        }
        !is_taken
    });
    dropped
}
