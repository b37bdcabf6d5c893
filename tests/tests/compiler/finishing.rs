//! An error is marked `finishable` only if `finish` gets past it.

use mlirplay_api::event::Status;
use mlirplay_targets::Target;
use mlirplay_tests::programs::{ADD, MISTYPED};
use mlirplay_tests::{Server, request};

use crate::{fixed, refusal, with_pipeline};

const UNDEFINED: &str = "func.func private @gone()
func.func @main() { call @gone() : () -> ()  return }";
const UNLOWERABLE: &str = "func.func @main(%x: tensor<4xf32>, %at: tensor<1xindex>) -> f32 {
  %both = builtin.unrealized_conversion_cast %x, %at : tensor<4xf32>, tensor<1xindex> to f32
  return %both : f32
}";
const FOREIGN: &str = "func.func @main() { gpu.barrier  return }";
const FOREIGN_BUT_UNCALLED: &str = "func.func @main() { return }
func.func @other() { gpu.barrier  return }";

#[tokio::test]
async fn finishing_is_offered_exactly_where_it_cures() {
    let server = Server::start().await;
    for (source, pipeline, cures) in [
        (ADD, "cse", true),
        (ADD, "convert-func-to-llvm", true),
        (FOREIGN_BUT_UNCALLED, "cse", true),
        (FOREIGN, "cse", false),
        (UNDEFINED, "convert-to-llvm", false),
        (UNLOWERABLE, "cse", false),
        (MISTYPED, "cse", false),
        (ADD, "canonicalise", false),
        (ADD, "transform-interpreter", false),
    ] {
        let own = with_pipeline(pipeline, &request(source, Target::X86_64, &[]));
        assert_eq!(server.outcome(&own).await.error().unwrap().finishable, cures, "{pipeline}: {source}");
        let finished = server.outcome(&own.with_options(|options| options.finish = true)).await;
        assert_eq!(finished.status == Status::Ok, cures, "{pipeline}: {source}");
        assert!(finished.diagnostics.iter().all(|it| !it.finishable));
    }
}

#[tokio::test]
async fn the_fix_adds_only_stock_passes_where_those_are_enough() {
    let server = Server::start().await;
    for target in Target::ALL {
        let own = with_pipeline("--cse", &request(ADD, target, &[]));
        let error = refusal(&server, &own).await;
        assert_eq!(fixed(&own, &error).options.pipeline.unwrap(), "--cse \\\n--convert-to-llvm");
    }
}
