//! A miscompiled program shrinks to what the fault needs, and its report holds with stock tools.

use mlirplay_api::debugging::Reduction;
use mlirplay_api::event::Status;
use mlirplay_api::request::RunRequest;
use mlirplay_targets::Target;
use mlirplay_tests::shell::Shell;
use mlirplay_tests::{Server, programs, refusal, request, root, snippet_files};

use crate::{ask, patient_server, request_in};

const UNRELATED_FUNCTIONS: &str = "
func.func private @unused(%x: f64) -> f64 {
  %y = math.sqrt %x : f64
  return %y : f64
}
func.func @stir(%x: i64) -> i64 {
  %k = arith.constant 6364136223846793005 : i64
  %y = arith.muli %x, %k : i64
  return %y : i64
}
";

/// They print, so no pass may drop them.
const UNRELATED_OPS: &str = "
  %pad_0 = arith.constant 0 : index
  %pad_1 = arith.constant 1 : index
  %pad_5 = arith.constant 5 : index
  %pad_seed = arith.constant 11 : i64
  %pad_cell = memref.alloca() : memref<i64>
  %pad_last = scf.for %pad_i = %pad_0 to %pad_5 step %pad_1 iter_args(%pad_x = %pad_seed) -> i64 {
    %pad_y = func.call @stir(%pad_x) : (i64) -> i64
    memref.store %pad_y, %pad_cell[] : memref<i64>
    scf.yield %pad_y : i64
  }
  %pad_read = memref.load %pad_cell[] : memref<i64>
  %pad_both = arith.addi %pad_read, %pad_last : i64
  vector.print %pad_both : i64";

/// Unrelated ops go at the start of the entry and of each of its loops, and unrelated passes around its own.
fn padded(request: &RunRequest) -> RunRequest {
    let mut source = String::new();
    for (number, line) in request.source.lines().enumerate() {
        source += line;
        let opens_body = ["func.func", "scf.for"].iter().any(|op| line.contains(op)) && line.ends_with('{');
        source.extend(opens_body.then(|| UNRELATED_OPS.replace("%pad", &format!("%pad{number}"))));
        source.push('\n');
    }
    let pipeline =
        request.options.pipeline.as_ref().map(|own| format!("--sccp --symbol-dce {own} --cse --sccp"));
    RunRequest { source: source + UNRELATED_FUNCTIONS, ..request.clone() }
        .with_options(|options| options.pipeline = pipeline)
}

/// The text of the fenced block that follows `heading`.
fn block<'r>(report: &'r str, heading: &str) -> &'r str {
    report.split_once(heading).unwrap().1.split("```").nth(1).unwrap().split_once('\n').unwrap().1
}

#[tokio::test]
async fn a_padded_case_shrinks_to_no_more_than_it_was_and_stock_tools_get_it_wrong() {
    let server = patient_server().await;
    for file in snippet_files(root().join("tests/snippets/miscompiled")) {
        let (name, original) = (file.display(), request_in(&file));
        let [before, _] = ask::<Reduction>(&server, "reduce", &original).await.sizes;
        let reduction: Reduction = ask(&server, "reduce", &padded(&original)).await;
        let [padded, after] = reduction.sizes;
        assert!(padded.ops > before.ops + 15 && reduction.is_minimal, "{name}");
        assert!(after.ops <= before.ops && after.passes == 1, "{name}: {}", reduction.request.source);

        let (was, is) = (
            server.outcome(&RunRequest { targets: vec![Target::HOST], ..original }).await,
            server.outcome(&reduction.request).await,
        );
        assert_eq!(
            (is.status, &is.error().unwrap().pass),
            (Status::Miscompiled, &was.error().unwrap().pass),
            "{name}"
        );
        let printed =
            Shell::Bash.paste(&reduction.command.unwrap_or_else(|| panic!("{name}: {}", reduction.report)));
        assert!(
            !printed.is_empty() && printed != block(&reduction.report, "Expected:"),
            "{name}: {}",
            reduction.report
        );
        // What a wrong program reads from memory that it never wrote varies.
        let reads_garbage = is.diagnostics.iter().any(|it| it.message.contains("uninitialised"));
        assert!(
            reads_garbage || printed == block(&reduction.report, "Got:"),
            "{name}: {printed} {}",
            reduction.report
        );
    }
}

#[tokio::test]
async fn padding_that_feeds_the_result_goes_too() {
    let source = "func.func @f(%scale: index, %other: index, %t: tensor<2xf32>) -> (index, tensor<2xf32>) {
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %c5 = arith.constant 5 : index
        %r:3 = scf.for %i = %c1 to %c5 step %c1 iter_args(%count = %other, %sum = %c0, %u = %t) -> (index, index, tensor<2xf32>) {
          %term = arith.muli %i, %scale : index
          %s = arith.addi %sum, %term : index
          %more = arith.addi %count, %c1 : index
          %twice = linalg.add ins(%u, %u : tensor<2xf32>, tensor<2xf32>) outs(%u : tensor<2xf32>) -> tensor<2xf32>
          scf.yield %more, %s, %twice : index, index, tensor<2xf32>
        }
        %mixed = arith.addi %r#1, %other : index
        return %mixed, %r#2 : index, tensor<2xf32>
      }";
    let request = request(source, Target::X86_64, &["-2", "3", "1"]).with_options(|it| {
        (it.pipeline, it.finish) = (Some("--scf-for-loop-range-folding".to_owned()), true)
    });
    let Reduction { request, sizes, is_minimal, .. } = ask(&patient_server().await, "reduce", &request).await;
    assert!(is_minimal && sizes[1].ops <= 9 && !request.source.contains("tensor"), "{}", request.source);
    assert_eq!(request.args.unwrap(), ["-2"]);
}

#[tokio::test]
async fn an_import_is_reduced_to_what_stock_tools_can_read() {
    let source = "func.func @main(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
        %sum = stablehlo.add %y, %y : tensor<2xf32>
        %power = stablehlo.power %x, %sum : tensor<2xf32>
        return %power : tensor<2xf32>
      }";
    let request = request(source, Target::X86_64, &["[-2, 3]", "2"]).with_options(|options| {
        (options.pipeline, options.finish) = (Some("--math-expand-ops".to_owned()), true)
    });
    let reduction: Reduction = ask(&patient_server().await, "reduce", &request).await;
    assert!(!reduction.request.source.contains("stablehlo"), "{}", reduction.report);
    assert_eq!(Shell::Zsh.paste(&reduction.command.unwrap()), block(&reduction.report, "Got:"));
}

#[tokio::test]
async fn when_the_time_is_up_the_case_so_far_is_reported() {
    let server = Server::with_flags(&["--reduce-timeout", "1ms"]).await;
    let reduction: Reduction =
        ask(&server, "reduce", &padded(&request_in("tests/snippets/miscompiled/range-folding.mlir"))).await;
    assert!(!reduction.is_minimal && reduction.summary().contains("--reduce-timeout"));
    assert!(reduction.sizes[0].ops > 10 && reduction.sizes[1].ops > 0, "{}", reduction.summary());
    assert_eq!(server.outcome(&reduction.request).await.status, Status::Miscompiled);
}

#[tokio::test]
async fn a_run_that_is_right_is_refused() {
    let server = patient_server().await;
    assert!(
        refusal(server.post("/api/v1/reduce", &RunRequest::new(programs::ADD)), 422)
            .await
            .contains("ends `ok`")
    );
}
