//! What the planner chooses, and what the scheduler does around the user's passes.

use mlirplay_api::event::Status;
use mlirplay_api::pipeline;
use mlirplay_targets::Target;

use super::rule::Task;
use super::rules;
use crate::testing::{assert_holds, lowered, lowered_on, with_compiler};

const LOAD: &str = "func.func @f(%m: memref<?xf32>, %i: index) -> f32 {
  %r = memref.load %m[%i] : memref<?xf32>
  return %r : f32
}";

#[test]
fn mlir_knows_every_stock_pass_and_option_of_the_table() {
    with_compiler(|compiler| {
        for rule in Target::ALL.into_iter().flat_map(rules::lowering).chain(rules::input()) {
            for task in rule.tasks {
                let text = match task {
                    Task::Stock(text) => text,
                    Task::Internal(pass) => pass.stand_in.unwrap_or_default(),
                    Task::Chosen(_) | Task::Check(_) => continue,
                };
                for pass in pipeline::parse(text).unwrap() {
                    let registry = &compiler.mlir.passes;
                    registry.spell_out(&pass).unwrap();
                    let anchor =
                        pass.nesting.iter().flatten().last().map_or("builtin.module", String::as_str);
                    assert!(
                        registry.is_pipeline(&pass.name) || registry.runs_on(&pass.name, anchor),
                        "{pass}"
                    );
                }
            }
        }
    });
}

#[test]
fn a_plain_function_gets_no_pass_that_it_does_not_need() {
    assert_eq!(lowered(LOAD, |_| {}).unwrap().pipeline, "builtin.module(enable-safeguards,convert-to-llvm)");
}

#[test]
fn a_rule_runs_again_for_the_work_that_a_later_one_makes() {
    let source = "func.func @f(%m: memref<?x?xf32>, %i: index) -> f32 {
      %at = affine.apply affine_map<(i) -> (i + 1)>(%i)
      %row = memref.subview %m[%at, 0] [1, %i] [1, 1] : memref<?x?xf32> to memref<?xf32, strided<[1], offset: ?>>
      %r = memref.load %row[%i] : memref<?xf32, strided<[1], offset: ?>>
      return %r : f32
    }";
    assert_holds(
        &lowered(source, |_| {}).unwrap().pipeline,
        &["lower-affine", "expand-strided-metadata", "lower-affine"],
    );
}

#[test]
fn a_checked_request_is_lowered_like_an_unchecked_one() {
    let pipeline = |checked| lowered(LOAD, |options| options.checked = checked).unwrap().pipeline;
    assert_eq!(pipeline(true), pipeline(false));
}

#[test]
fn the_users_conversion_is_adapted_to_a_32_bit_index_and_listed_as_written() {
    let lowered =
        lowered_on(Target::Wasm32, LOAD, |options| options.pipeline = Some("convert-to-llvm".into()))
            .unwrap();
    assert_eq!(lowered.pipeline, "builtin.module(set-index-width,convert-to-llvm)");
    assert!(!lowered.ir.contains("x i64"), "{}", lowered.ir);
}

#[test]
fn a_failure_carries_its_line_and_a_fix() {
    let failure =
        lowered(LOAD, |options| options.pipeline = Some("convert-func-to-llvm".into())).unwrap_err();
    let error = &failure.diagnostics[0];
    assert_eq!((failure.status, error.line, error.finishable), (Status::CompileError, Some(2), true));
    assert_holds(
        &error.fix.as_ref().unwrap().edits[0].text,
        &["--convert-func-to-llvm", "--convert-to-llvm"],
    );
}

#[test]
fn what_a_target_lacks_is_refused_with_the_targets_that_have_it() {
    let source = "func.func @f() -> index { %r = vector.vscale  return %r : index }";
    for target in Target::ALL {
        let has_them = target.has(mlirplay_targets::Capability::ScalableVectors);
        match lowered_on(target, source, |_| {}) {
            Ok(_) => assert!(has_them),
            Err(failure) => {
                assert_eq!((failure.status, has_them), (Status::Unsupported, false));
                assert_holds(
                    &failure.diagnostics[0].message,
                    &[target.label, "no scalable vectors", "RISC-V"],
                );
            }
        }
    }
}
