//! What each line computed, by the end of a run.

use mlirplay_api::debugging::ValuesRequest;
use mlirplay_api::event::{EventBody, Status};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Outcome;
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use mlirplay_tests::{request, root, snippet_files};
use mlirplay_values::trace::ValueTrace;

use crate::{ask, patient_server, request_in, shown, trace, value};

async fn at_the_end(source: &str, args: &[&str]) -> ValueTrace {
    trace(&patient_server().await, &request(source, Target::X86_64, args), None).await
}

#[tokio::test]
async fn each_name_has_its_line_count_and_last_value_and_lines_that_never_ran_are_listed() {
    let source = "func.func @f(%n: index) -> i32 {
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %one = arith.constant 1 : i32
        %fib:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %one, %b = %one) -> (i32, i32) {
          %sum, %wraps = arith.addui_extended %a, %b : i32, i1
          scf.if %wraps {
            %never = arith.muli %a, %b : i32

            vector.print %never : i32
          }
          scf.yield %b, %sum : i32, i32
        }
        return %fib#1 : i32
      }";
    let trace = at_the_end(source, &["4"]).await;
    let facts = |name| (value(&trace, name).line, value(&trace, name).count, shown(&trace, name));
    for (name, line, count, last) in [
        ("%n", 1, 1, "4"),
        ("%i", 5, 4, "3"),
        ("%fib#0", 5, 1, "5"),
        ("%sum", 6, 4, "8"),
        ("%wraps", 6, 4, "false"),
    ] {
        assert_eq!(facts(name), (line, count, last.to_owned()), "{name}");
    }
    assert_eq!((&trace.unreached[..], &trace.position, trace.first_nan), (&[8, 9, 10][..], &None, None));
}

#[tokio::test]
async fn a_nan_is_traced_to_the_op_that_made_it_and_a_mask_hides_no_overflow() {
    let source = "func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {
        %mask = arith.constant dense<[0.0, 0xFF800000]> : tensor<2xf32>
        %masked = arith.addf %x, %mask : tensor<2xf32>
        %r = linalg.map ins(%masked : tensor<2xf32>) outs(%x : tensor<2xf32>) (%in: f32, %out: f32) {
          %grown = math.exp %in : f32
          %less = arith.subf %grown, %grown : f32
          linalg.yield %less : f32
        }
        %passed = arith.negf %r : tensor<2xf32>
        return %passed : tensor<2xf32>
      }";
    for (argument, first_inf, first_nan) in
        [("[100, 1]", Some(5), Some(6)), ("[1, 1]", None, None), ("[1, nan]", None, Some(1))]
    {
        let trace = at_the_end(source, &[argument]).await;
        assert_eq!((trace.first_inf, trace.first_nan), (first_inf, first_nan), "{argument}");
    }
    let on_memrefs = "func.func @f(%a: memref<2xf32>, %b: memref<2xf32>) {
        linalg.copy ins(%a : memref<2xf32>) outs(%b : memref<2xf32>)
        linalg.log ins(%b : memref<2xf32>) outs(%b : memref<2xf32>)
        return
      }";
    assert_eq!(at_the_end(on_memrefs, &["[1, -1]", "0"]).await.first_nan, Some(3));
}

#[tokio::test]
async fn a_fault_comes_with_the_values_that_led_to_it_and_their_undefined_cells() {
    let source = "func.func @f(%x: i32, %unrelated: i32) -> i32 {
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %m = memref.alloc() : memref<2xi32>
        memref.store %x, %m[%c0] : memref<2xi32>
        %y = memref.load %m[%c1] : memref<2xi32>
        memref.dealloc %m : memref<2xi32>
        return %y : i32
      }";
    let run = RunRequest { views: vec![View::Values], ..request(source, Target::X86_64, &["7", "8"]) };
    let events = patient_server().await.run(&run).await;
    assert_eq!(Outcome::of(0, &events).unwrap().status, Status::Crashed);
    let EventBody::Values(trace) =
        &events.iter().find(|it| matches!(it.body, EventBody::Values(_))).unwrap().body
    else {
        unreachable!()
    };
    let clues: Vec<_> = trace.values.iter().filter(|it| it.led_to_fault).map(|it| &*it.name).collect();
    assert_eq!((trace.fault_line, &clues[..]), (Some(6), &["%c1", "%m"][..]));
    assert_eq!(
        (shown(trace, "%m"), value(trace, "%m").undefined, value(trace, "%m").freed),
        ("[7, undef]".to_owned(), 1, false)
    );
}

#[tokio::test]
async fn an_undefined_value_is_shown_at_the_step_that_made_it() {
    let source = "func.func @f(%by: memref<3xi32>) -> i32 {
        %one = arith.constant 1 : i32
        %r = affine.for %i = 0 to 3 iter_args(%sum = %one) -> i32 {
          %n = affine.load %by[%i] : memref<3xi32>
          %shifted = arith.shli %one, %n : i32
          %next = arith.addi %sum, %shifted : i32
          affine.yield %next : i32
        }
        return %r : i32
      }";
    let trace = at_the_end(source, &["[1, 40, 2]"]).await;
    assert_eq!(["%i", "%n", "%shifted"].map(|name| shown(&trace, name)), ["1", "40", "undef"]);
    assert!(value(&trace, "%n").led_to_fault && trace.fault_step == trace.position.map(|it| it.step));
}

#[tokio::test]
async fn a_memref_that_has_been_freed_keeps_what_it_held() {
    let source = "func.func @f(%x: i32) {
        %m = memref.alloc() : memref<i32>
        memref.store %x, %m[] : memref<i32>
        memref.dealloc %m : memref<i32>
        return
      }";
    let trace = at_the_end(source, &["7"]).await;
    assert_eq!((&*shown(&trace, "%m"), value(&trace, "%m").freed), ("7", true));
}

#[tokio::test]
async fn an_import_shows_its_own_names_types_and_origins() {
    let stablehlo = r#"func.func @main(%x: tensor<2xui8>) -> tensor<ui8> {
        %twice = stablehlo.add %x, %x : tensor<2xui8> loc(#add)
        %zero = stablehlo.constant dense<0> : tensor<ui8>
        %top = stablehlo.reduce(%twice init: %zero) applies stablehlo.maximum across dimensions = [0] : (tensor<2xui8>, tensor<ui8>) -> tensor<ui8>
        return %top : tensor<ui8>
      }
      #file = loc("/home/model.py":12:4)
      #add = loc("jit(f)/add"(#file))"#;
    let trace = at_the_end(stablehlo, &["[1, 100]"]).await;
    assert_eq!((shown(&trace, "%twice"), shown(&trace, "%top")), ("[2, 200]".to_owned(), "200".to_owned()));
    assert_eq!(value(&trace, "%twice").origin.as_deref(), Some("/home/model.py:12"));

    let torch = "func.func @main(%x: !torch.vtensor<[2],f32>) -> !torch.vtensor<[2],f32> {
        %root = torch.aten.sqrt %x : !torch.vtensor<[2],f32> -> !torch.vtensor<[2],f32>
        %r = torch.aten.neg %root : !torch.vtensor<[2],f32> -> !torch.vtensor<[2],f32>
        return %r : !torch.vtensor<[2],f32>
      }";
    let trace = at_the_end(torch, &["[4, -1]"]).await;
    assert_eq!((shown(&trace, "%root"), trace.first_nan), ("[2, nan]".to_owned(), Some(2)));
    assert_eq!(value(&trace, "%root").last.ty.text(), "!torch.vtensor<[2],f32>");

    let onnx = r#"!t = !torch.vtensor<[2],f32>
      func.func @main(%x: !t) -> !t attributes {torch.onnx_meta.opset_version = 17 : si64} {
        %positive = torch.operator "onnx.Relu"(%x) : (!t) -> !t
        %r = torch.operator "onnx.Neg"(%positive) : (!t) -> !t
        return %r : !t
      }"#;
    assert_eq!(shown(&at_the_end(onnx, &["[4, -1]"]).await, "%positive"), "[4, 0]");
}

/// The probes must not change what a program computes, on either route to the interpreter.
#[tokio::test]
async fn in_every_verified_example_the_first_result_is_among_the_values() {
    let (server, mut compared) = (patient_server().await, 0);
    for file in snippet_files(root().join("www/examples")) {
        let mut request = request_in(&file);
        request.targets.truncate(1);
        let events = server.run(&request).await;
        let Some(result) = events.iter().find_map(|event| match &event.body {
            EventBody::Reference(reference) => reference.results.first(),
            _ => None,
        }) else {
            continue;
        };
        let trace = trace(&server, &request, None).await;
        let is_result = |it: &&mlirplay_values::trace::TracedValue| {
            it.last.shape == result.shape && it.last.elements.mismatches(&result.elements).next().is_none()
        };
        assert!(trace.values.iter().any(|it| is_result(&it)), "{}: {:?}", file.display(), trace.remark);
        compared += 1;
    }
    assert!(compared >= 10, "{compared}");
}

#[tokio::test]
async fn a_large_value_is_summed_up_whole_and_sent_whole_on_request() {
    let source = "func.func @f(%x: tensor<300x100xf32>) -> tensor<300x100xf32> {
        %negative = arith.negf %x : tensor<300x100xf32>
        return %negative : tensor<300x100xf32>
      }";
    let (server, request) = (patient_server().await, request(source, Target::X86_64, &["iota"]));
    let trace: ValueTrace =
        ask(&server, "values", &ValuesRequest { request, at: None, whole_line: Some(2) }).await;
    assert_eq!((value(&trace, "%x").last.cut, value(&trace, "%negative").last.cut), (true, false));
    assert_eq!(value(&trace, "%x").brief(), "[300×100] 0 … 29999");
    assert_eq!(value(&trace, "%x").range, Some(["0".to_owned(), "29999".to_owned()]));
}

#[tokio::test]
async fn past_the_budget_the_start_is_shown_and_no_line_is_called_unreached() {
    let source = "func.func @f(%n: index) -> index {
        %c1 = arith.constant 1 : index
        %r = scf.for %i = %c1 to %n step %c1 iter_args(%sum = %c1) -> index {
          %next = arith.addi %sum, %i : index
          scf.yield %next : index
        }
        return %r : index
      }";
    let trace = at_the_end(source, &["1000000000"]).await;
    assert!(value(&trace, "%next").count > 1_000_000 && trace.unreached.is_empty());
    assert!(trace.remark.unwrap().contains("budget"));
}

#[tokio::test]
async fn an_index_has_the_targets_width() {
    let source = "func.func @f(%x: index) -> index { %y = arith.addi %x, %x : index  return %y : index }";
    let server = patient_server().await;
    for (target, doubled) in [(Target::X86_64, "4000000000"), (Target::Wasm32, "-294967296")] {
        assert_eq!(
            shown(&trace(&server, &request(source, target, &["2000000000"]), None).await, "%y"),
            doubled
        );
    }
}

#[tokio::test]
async fn printing_a_tensor_points_to_the_values() {
    let source = "func.func @f(%t: tensor<2xf32>) { vector.print %t : tensor<2xf32>  return }";
    let outcome = patient_server().await.outcome(&RunRequest::new(source)).await;
    assert!(outcome.error().unwrap().help.as_ref().unwrap().contains("--view values"));
}
