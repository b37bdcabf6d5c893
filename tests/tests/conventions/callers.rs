//! Builds and runs the generated callers, and holds what they print against the playground's own results.

use std::fs;
use std::process::Command;

use mlirplay_api::caller::{CallerLanguage, CallerSource};
use mlirplay_api::convention::{Caller, Fate, Language};
use mlirplay_api::event::{EventBody, Status};
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Snippet;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, request, root};
use mlirplay_values::compare::{Tolerance, same_output};
use mlirplay_values::types::Scalar;
use tempfile::TempDir;

use crate::programs::{CONSUMER, CONSUMER_ARGS, DANGLING, OWNERS, TWICE};
use crate::signatures::{Echo, any_type, echoes};
use crate::{Inspected, inspect, kernels, stdout_of};

/// A name that would end a string, a comment, a here-document or a command if it were not kept as text.
const ODD_NAME: &str = r##"
func.func @"*/ \22\22\22#' $(exit 1) `exit 1` {} %s é ??/\0AEND_OF_FILE\0A\5C"(%int: i32, %a.b: i32, %result: i32) -> i32 {
  %sum = arith.addi %int, %result : i32
  return %sum : i32
}"##;

const MAIN: &str = "
func.func @main() -> bf16 {
  %x = arith.constant dense<[1.5, 2.25]> : vector<2xbf16>
  vector.print str \"printed\\n\"
  %half = arith.constant -0.5 : f16
  vector.print %half : f16
  vector.print %x : vector<2xbf16>
  %sum = vector.reduction <add>, %x : vector<2xbf16> into bf16
  return %sum : bf16
}";

const HALVES: &str = "
func.func private @add(%a: f16, %b: bf16, %c: f32) -> (f16, bf16) {
  %twice = arith.addf %a, %a : f16
  %rounded = arith.truncf %c : f32 to bf16
  %sum = arith.addf %b, %rounded : bf16
  return %twice, %sum : f16, bf16
}";

const LLVM_FUNC: &str = "
llvm.func internal @free_standing(%a: i32, %b: i32) -> i32 {
  %difference = llvm.sub %a, %b : i32
  llvm.return %difference : i32
}";

/// Counts the blocks that a C caller and its kernel leave allocated.
const COUNTER: &str = r#"#include <stdio.h>
static int live;
void *__real_malloc(size_t), *__real_aligned_alloc(size_t, size_t), __real_free(void *);
void *__wrap_malloc(size_t size) { return live++, __real_malloc(size); }
void *__wrap_aligned_alloc(size_t alignment, size_t size) { return live++, __real_aligned_alloc(alignment, size); }
void __wrap_free(void *block) { live--, __real_free(block); }
__attribute__((destructor)) static void report(void) { printf("live blocks: %d\n", live); }"#;

fn requests(target: Target) -> Vec<RunRequest> {
    let echo = |types: &[&str], args: &[&str]| request(&Echo::of_all(types).source(), target, args);
    let bare = |request: RunRequest| request.with_options(|options| options.bare_pointers = true);
    let mut requests = vec![
        request(TWICE, target, &["[[1.5, nan], [-inf, -0.0]]"]),
        request(OWNERS, target, &["[1, 2, 3, 4]", "2"]),
        request(CONSUMER, target, &CONSUMER_ARGS),
        request(DANGLING, target, &["5"]).with_options(|options| options.checked = false),
        request(ODD_NAME, target, &["-7", "0", "3"]),
        request(MAIN, target, &[]),
        request(HALVES, target, &["1.5", "256", "3.14"]),
        request(LLVM_FUNC, target, &["3", "5"]),
        bare(request(TWICE, target, &["iota"])),
        bare(echo(&["memref<2xi16>", "memref<f64>", "complex<f32>"], &["[1, -2]", "0.1", "(3,4)"])),
        echo(
            &["i64", "ui64", "i1", "i7", "complex<f64>"],
            &["-9223372036854775808", "18446744073709551615", "true", "-64", "(1,-2)"],
        ),
        echo(&["i128", "i65"], &["-170141183460469231731687303715884105728", "-5"]),
        echo(&["memref<100xf32>", "memref<9x9xi8>", "memref<*xindex>"], &["iota", "-3", "7"]),
        echo(&["vector<8xf32>"], &["iota"]),
        echo(&["vector<4xf32>"], &["iota"]),
        echo(&["vector<3xf64>", "vector<2x2xi32>"], &["iota", "iota"]),
        echo(&["vector<3x2xi128>"], &["iota"]),
        echo(&["vector<2x3xf64>", "vector<3xf32>", "vector<1xi32>"], &["iota", "iota", "[-9]"]),
        echo(&["vector<3xi16>", "vector<2x2xf64>", "vector<2xi8>"], &["[1, -2, 3]", "iota", "[-1, 1]"]),
        echo(
            &["vector<2x3xi7>", "memref<2xvector<5xi1>>", "memref<2xcomplex<i3>>"],
            &["random(1)", "random(2)", "random(3)"],
        ),
    ];
    requests.extend(kernels::requests(target));
    for echo in echoes(6, any_type()) {
        requests.push(request(&echo.source(), target, &[]));
    }
    requests
}

/// Every number, in any of the three languages' spellings.
fn numbers(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    for letter in text.to_lowercase().chars() {
        if matches!(letter, '+' | '-') && !spaced.ends_with('e') {
            spaced.push(' ');
        }
        spaced.push(if matches!(letter, '[' | ']' | '(' | ')' | ',' | 'j') { ' ' } else { letter });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

fn check_output(run: &Inspected, caller: &Caller, printed: &str) {
    let call =
        run.others.iter().find_map(|event| if let EventBody::Call(call) = event { Some(call) } else { None });
    let function = &call.unwrap().signature.function;
    let fate = |slot| run.memory.ownership.iter().find(|it| it.slot == slot).map(|it| it.fate);
    let results = (function.arguments.len()..).zip(function.results.iter().zip(&run.outcome.results));
    let arguments = function.arguments.iter().zip(&run.outcome.arguments).enumerate();
    let expected = results
        .filter(|(slot, _)| fate(*slot) != Some(Fate::DeadStack))
        .chain(arguments.filter(|(slot, _)| fate(*slot) == Some(Fate::Written)));
    let context = format!("{}\nprinted\n{printed}", caller.text);
    let mut rest = printed;
    for (_, (slot, value)) in expected.collect::<Vec<_>>().into_iter().rev() {
        let (before, text) = rest.rsplit_once(&format!("{} = ", slot.name)).expect(&context);
        let (got, wanted) = (numbers(text), numbers(&value.elements.join(" ")));
        assert_eq!(got.len(), wanted.len(), "{}: {context}", slot.name);
        // Each language prints as many digits as it sees fit.
        let tolerance = match value.ty.element.clone().unwrap().scalar() {
            Scalar::Bf16 => 4e-3,
            Scalar::F16 => 5e-4,
            Scalar::F32 => 6e-8,
            Scalar::F64 | Scalar::Small(_) => 0.0,
            Scalar::Integer { .. } | Scalar::Index => -1.0,
        };
        for (got, wanted) in got.iter().zip(&wanted).filter(|(got, wanted)| got != wanted) {
            let (got, wanted): (f64, f64) = (got.parse().expect(&context), wanted.parse().expect(&context));
            assert!(
                tolerance >= 0.0 && (got - wanted).abs() <= tolerance * wanted.abs(),
                "{got} is not {wanted}: {context}"
            );
        }
        rest = before;
    }
    assert!(same_output(&run.outcome.stdout, rest, Tolerance::EXACT), "{context}");
}

fn caller(run: &Inspected, language: Language) -> &Caller {
    run.callers.iter().find(|caller| caller.language == language).unwrap()
}

/// Runs the script as a user would, with Debian's Python, which has NumPy.
fn run_script(caller: &Caller) -> String {
    let folder = TempDir::new().unwrap();
    let script = folder.path().join("caller.sh");
    fs::write(&script, caller.script()).unwrap();
    let mut shell = Command::new("timeout");
    shell.args(["--signal=KILL", "900", "sh"]).arg(script).env("TMPDIR", folder.path());
    if caller.language == Language::Rust {
        // The commands have to find MLIR themselves. Only the built crates are kept, which saves minutes.
        for name in ["MLIR_SYS_220_PREFIX", "TABLEGEN_220_PREFIX", "LLVM_SYS_221_PREFIX", "LIBCLANG_PATH"] {
            shell.env_remove(name);
        }
        shell.env("CARGO_TARGET_DIR", root().join("target/callers"));
    } else {
        shell.env("PATH", "/usr/bin:/bin");
    }
    stdout_of(&mut shell, &caller.script())
}

fn frees(run: &Inspected) -> usize {
    run.memory.ownership.iter().map(|ownership| ownership.free.len()).sum()
}

async fn check_scripts(target: Target, language: Language) {
    let server = Server::start().await;
    for request in requests(target) {
        let run = inspect(&server, request).await;
        let caller = caller(&run, language);
        check_output(&run, caller, &run_script(caller));
        let statements = caller.text.lines().map(|line| line.trim().trim_start_matches("libc."));
        assert_eq!(
            statements.filter(|line| line.starts_with("free(")).count(),
            frees(&run),
            "{}",
            caller.text
        );
    }
}

/// With the source as it was, on the target that the caller was written for.
async fn check_in_playground(server: &Server, request: RunRequest) {
    let run = inspect(server, request.clone()).await;
    let generated = caller(&run, Language::C);
    let own = CallerSource { language: CallerLanguage::C, source: generated.text.clone() };
    let outcome = server.outcome(&RunRequest { caller: Some(own), ..request }).await;
    // A warning about the source itself stays.
    let added: Vec<_> =
        outcome.diagnostics.iter().filter(|it| !run.outcome.diagnostics.contains(it)).collect();
    assert!(outcome.status == Status::Ok && added.is_empty(), "{}\n{added:#?}", generated.text);
    check_output(&run, generated, &outcome.stdout);
}

#[tokio::test]
async fn c_callers_run_in_the_playground_without_a_diagnostic() {
    let server = Server::start().await;
    for target in Target::ALL.into_iter().filter(|target| target.runs_linux()) {
        for request in requests(target) {
            check_in_playground(&server, request).await;
        }
    }
}

#[tokio::test]
async fn c_callers_run_on_x86_64() {
    check_scripts(Target::X86_64, Language::C).await;
}

#[tokio::test]
async fn c_callers_run_on_riscv() {
    check_scripts(Target::Riscv64, Language::C).await;
}

#[tokio::test]
async fn c_callers_run_on_aarch64() {
    check_scripts(Target::Aarch64, Language::C).await;
}

#[tokio::test]
async fn c_callers_bring_what_sve_and_sme_need() {
    let server = Server::start().await;
    for name in ["a-tile-survives-a-call-that-uses-tiles", "changing-the-vector-length", "sme-matmul"] {
        let file = fs::read_to_string(root().join(format!("tests/snippets/aarch64/{name}.mlir"))).unwrap();
        let request = Snippet::parse(&file).unwrap().request;
        check_in_playground(&server, request.clone()).await;
        let run = inspect(&server, request).await;
        let caller = caller(&run, Language::C);
        check_output(&run, caller, &run_script(caller));
    }
}

#[tokio::test]
async fn python_callers_run() {
    check_scripts(Target::X86_64, Language::Python).await;
}

#[tokio::test]
async fn c_callers_free_every_block_once() {
    let server = Server::start().await;
    for request in requests(Target::X86_64).into_iter().take(3) {
        let mut counted = caller(&inspect(&server, request).await, Language::C).clone();
        let compile = counted.commands.iter_mut().find(|command| command.starts_with("clang")).unwrap();
        *compile = format!(
            "printf %s '{COUNTER}' > counter.c\n{compile} counter.c -Wl,--wrap=malloc,--wrap=aligned_alloc,--wrap=free"
        );
        assert!(run_script(&counted).ends_with("live blocks: 0\n"), "{}", counted.text);
    }
}

/// One test, since each `cargo run` writes the same executable.
#[tokio::test]
async fn rust_callers_run() {
    let server = Server::start().await;
    let run = inspect(&server, request(kernels::EXP, Target::X86_64, &["1.5"])).await;
    let alone = caller(&run, Language::Rust);
    check_output(&run, alone, &run_script(alone));

    // Linking MLIR is slow, so the others become modules of one program, which its argument chooses among.
    let (mut runs, mut modules, mut arms) = (Vec::new(), String::new(), String::new());
    for (number, request) in requests(Target::X86_64).into_iter().enumerate() {
        let run = inspect(&server, request).await;
        let text = &caller(&run, Language::Rust).text;
        modules += &format!("mod m{number} {{\n{text}\npub fn run() {{ main() }}\n}}\n");
        arms += &format!("Some(\"{number}\") => m{number}::run(), ");
        runs.push(run);
    }
    let main = format!("fn main() {{ match std::env::args().nth(1).as_deref() {{ {arms} _ => {{}} }} }}");
    run_script(&Caller { text: modules + &main, ..alone.clone() });

    for (number, run) in runs.iter().enumerate() {
        let mut caller = caller(run, Language::Rust).clone();
        let last = caller.commands.last_mut().unwrap();
        assert_eq!(last, "cargo run --release");
        *last = format!("\"$CARGO_TARGET_DIR/release/caller\" {number}");
        check_output(run, &caller, &run_script(&caller));
        let passed =
            run.memory.ownership.iter().filter(|it| matches!(it.fate, Fate::Unchanged | Fate::Written));
        assert_eq!(caller.text.matches("{ free(").count(), frees(run) + passed.count(), "{}", caller.text);
    }
}

#[tokio::test]
async fn arguments_too_long_to_list_get_a_note_and_their_results() {
    let server = Server::start().await;
    let source = "func.func @f(%x: memref<600x600xi8>) { return }";
    let run = inspect(&server, request(source, Target::X86_64, &["random(1)"])).await;
    assert_eq!(run.callers, []);
    assert!(run.outcome.diagnostics[0].message.starts_with("no callers were written"));
}
