//! Turns the passes that the user named into single steps, each nested as it must be.

use mlirplay_api::diagnostic::Diagnostic;
use mlirplay_api::pipeline::{self, Pass};
use mlirplay_values::spelling::nearest;

use crate::failure::Failure;
use crate::ir::PassRegistry;
use crate::passes::index32::vector_conversion;
use crate::passes::{self, sparsifier_options};
use crate::report::Report;

/// Where a pass that cannot run on the module is tried.
const ANCHORS: [&str; 4] = ["func.func", "llvm.func", "gpu.module", "spirv.module"];

/// Every name must be known.
pub fn resolve(written: &[Pass], report: &Report) -> Result<Vec<Pass>, Failure> {
    let registry = &report.mlir.passes;
    let mut resolved = Vec::new();
    for pass in written {
        let pass = &vector_conversion::for_any_target(pass);
        if passes::find(&pass.name).is_some() {
            if let Some(why) = misuse(pass) {
                return Err(Failure::compile_error(why));
            }
            resolved.push(pass.clone());
            continue;
        }
        let nested = nest(pass, registry);
        if pass.nesting.is_some() && nested.nesting != pass.nesting {
            report.say(Diagnostic::note(format!(
                "{} cannot run on a module, so it runs as {nested}",
                pass.name
            )));
        }
        let spelled = registry.spell_out(&sparsifier_options::without_hidden_options(&nested));
        let spelled = spelled.map_err(|said| Failure::compile_error(refusal(&nested, &said, registry)))?;
        if registry.is_pipeline(&pass.name) {
            let steps = pipeline::parse(&spelled).expect("MLIR prints pipelines that parse");
            let mut steps: Vec<Pass> =
                steps.into_iter().map(|step| without_defaults(step, registry)).collect();
            if pass.name == "sparsifier" {
                sparsifier_options::carry_options(pass, &mut steps, report);
            }
            resolved.extend(steps);
        } else {
            resolved.push(nested);
        }
    }
    Ok(resolved)
}

fn nest(pass: &Pass, registry: &PassRegistry) -> Pass {
    let is_on_module = pass.nesting.as_ref().is_none_or(Vec::is_empty);
    let is_misplaced = is_on_module && !registry.runs_on(&pass.name, "builtin.module");
    let anchor = ANCHORS.into_iter().find(|anchor| is_misplaced && registry.runs_on(&pass.name, anchor));
    let nesting = anchor.map(|anchor| vec![anchor.to_owned()]).or(pass.nesting.clone());
    Pass { nesting, ..pass.clone() }
}

/// The pass with every option at its default.
fn defaults(pass: &Pass, registry: &PassRegistry) -> Option<Pass> {
    let plain = Pass { options: String::new(), ..pass.clone() };
    pipeline::parse(&registry.spell_out(&plain).ok()?).ok()?.pop()
}

fn without_defaults(pass: Pass, registry: &PassRegistry) -> Pass {
    let Some(defaults) = defaults(&pass, registry) else { return pass };
    let usual = defaults.option_words();
    let options =
        pass.option_words().into_iter().filter(|word| !usual.contains(word)).collect::<Vec<_>>().join(" ");
    Pass { options, ..pass }
}

fn refusal(pass: &Pass, said: &str, registry: &PassRegistry) -> Diagnostic {
    let Some(defaults) = defaults(pass, registry) else {
        return Diagnostic::error(format!("`{pass}` cannot run there")).with_help(said.trim().to_owned());
    };
    let names = |pass: &Pass| -> Vec<String> {
        pass.option_words().iter().filter_map(|word| word.split('=').next()).map(str::to_owned).collect()
    };
    let known = if registry.is_pipeline(&pass.name) { Vec::new() } else { names(&defaults) };
    let unknown = names(pass).into_iter().filter(|name| !known.contains(name));
    let meant = unknown
        .into_iter()
        .find_map(|name| nearest(&name, known.iter().map(String::as_str)).map(str::to_owned));
    let help = match meant {
        Some(meant) => Some(format!("Did you mean `{meant}`?")),
        None => (!known.is_empty()).then(|| format!("Its defaults are `{}`.", defaults.options)),
    };
    Diagnostic::error(format!("{} does not take the options `{}`", pass.name, pass.options)).with_help(help)
}

/// What is wrong with the way in which `pass` names an internal step.
fn misuse(pass: &Pass) -> Option<Diagnostic> {
    if let Some(outer) = pass.nesting.as_ref().and_then(|nesting| nesting.last()) {
        let message = format!("the step {} runs on the whole module, and cannot be nested", pass.name);
        return Some(Diagnostic::error(message).with_help(format!("Move it out of `{outer}(…)`.")));
    }
    (!pass.options.is_empty()).then(|| Diagnostic::error(format!("the step {} takes no options", pass.name)))
}
