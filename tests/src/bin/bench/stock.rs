//! The examples, and the command lines that run them without the playground.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Instant;

use mlirplay_api::event::EventBody;
use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::{ALL_IN_VERSION_1, Snippet};
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, root};
use mlirplay_values::limits::Limits;
use mlirplay_values::signature::Signature;
use mlirplay_values::types::{Buffer, BufferKind, Element, Slot, Type};
use mlirplay_values::{arguments, export};

pub struct Example {
    pub name: String,
    pub request: RunRequest,
    /// The source with a `main` that makes the same call.
    program: String,
    pipeline: String,
}

/// The examples that run on every target and that stock tools can run too.
pub async fn examples(server: &Server) -> Vec<Example> {
    let mut files: Vec<_> =
        fs::read_dir(root().join("www/examples")).unwrap().map(|file| file.unwrap().path()).collect();
    files.sort();
    let mut examples = Vec::new();
    for file in files {
        let name = file.file_stem().unwrap().to_string_lossy().into_owned();
        let request = Snippet::parse(&fs::read_to_string(&file).unwrap()).unwrap().request;
        match Example::new(name.clone(), request, server).await {
            Some(example) => examples.push(example),
            None => println!("(left out, as stock tools cannot run it on both native targets: {name})"),
        }
    }
    assert!(!examples.is_empty(), "stock tools run none of the examples");
    examples
}

impl Example {
    async fn new(name: String, request: RunRequest, server: &Server) -> Option<Self> {
        request.caller.is_none().then_some(())?;
        ALL_IN_VERSION_1.iter().all(|target| request.targets.contains(target)).then_some(())?;
        let request = RunRequest { targets: vec![Target::X86_64], ..request };
        let call = server.run(&request).await.into_iter().find_map(|event| match event.body {
            EventBody::Call(call) => Some(call),
            _ => None,
        })?;
        let program = request.source.clone() + &driver(&call.signature, request.args.as_deref()?)?;
        let with_stages = RunRequest { views: vec![View::Stages], ..RunRequest::new(&program) };
        let pipeline = server.run(&with_stages).await.into_iter().find_map(|event| match event.body {
            EventBody::Pipeline(pipeline) => Some(pipeline.text),
            _ => None,
        })?;
        let example = Self { name, request, program, pipeline };
        [Target::X86_64, Target::Riscv64]
            .iter()
            .all(|&target| example.try_stock(target).is_some())
            .then_some(example)
    }

    /// Milliseconds that the stock tools take, for x86-64 or RISC-V.
    pub fn stock(&self, target: Target) -> f64 {
        self.try_stock(target).expect("it ran before")
    }

    fn try_stock(&self, target: Target) -> Option<f64> {
        let folder = tempfile::tempdir().unwrap();
        let rest = if target == Target::X86_64 {
            r#"mlir-runner -O2 -shared-libs="$LLVM/lib/libmlir_runner_utils.so,$LLVM/lib/libmlir_c_runner_utils.so" -entry-point-result=i32"#
        } else {
            "mlir-translate --mlir-to-llvmir |
             clang -w -O2 --target=riscv64-linux-gnu -march=rv64gcv -static -fuse-ld=lld -x ir - -lm -o program &&
             qemu-riscv64 -cpu rv64,v=true,vext_spec=v1.0 program"
        };
        let mut shell = with_llvm("bash");
        shell.args([
            "-o",
            "pipefail",
            "-c",
            &format!(r#"mlir-opt --pass-pipeline="$0" | {rest}"#),
            &self.pipeline,
        ]);
        shell.current_dir(&folder).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let started = Instant::now();
        let mut running = shell.spawn().unwrap();
        running.stdin.take().unwrap().write_all(self.program.as_bytes()).unwrap();
        running.wait().unwrap().success().then(|| started.elapsed().as_secs_f64() * 1e3)
    }
}

/// A command that finds LLVM's tools on its `PATH`, and their prefix in `LLVM`.
pub fn with_llvm(program: &str) -> Command {
    let prefix = std::env::var("MLIR_SYS_220_PREFIX").expect("./dev sets it");
    let mut command = Command::new(program);
    command.env("PATH", format!("{prefix}/bin:{}", std::env::var("PATH").unwrap())).env("LLVM", prefix);
    command
}

/// What a user of `mlir-runner` has to write. It prints no result, which spares the stock tools some work.
fn driver(signature: &Signature, args: &[String]) -> Option<String> {
    let function = &signature.function;
    let (mut globals, mut body) = (String::new(), String::new());
    for (at, (slot, text)) in function.arguments.iter().zip(args).enumerate() {
        let value = arguments::value(slot, text, signature.abi, &Limits::default()).ok()?;
        let constant = export::dense(&value).ok()?;
        let (elements, _) = constant.rsplit_once(" : ")?;
        let ty = &slot.text;
        body += &match &slot.ty {
            Type::Buffer(buffer) => {
                let fixed = Buffer {
                    shape: Some(value.shape.iter().copied().map(Some).collect()),
                    layout: None,
                    ..buffer.clone()
                };
                if buffer.kind == BufferKind::Tensor {
                    format!(
                        "%c{at} = arith.constant {elements} : {fixed}\n%a{at} = tensor.cast %c{at} : {fixed} to {ty}\n"
                    )
                } else {
                    globals += &format!("memref.global @argument{at} : {fixed} = {elements}\n");
                    format!(
                        "%c{at} = memref.get_global @argument{at} : {fixed}\n%a{at} = memref.cast %c{at} : {fixed} to {ty}\n"
                    )
                }
            }
            Type::Element(Element::Complex(_)) => format!(
                "%c{at} = arith.constant {constant}\n%a{at} = tensor.extract %c{at}[] : tensor<{ty}>\n"
            ),
            _ => format!("%a{at} = arith.constant {constant}\n"),
        };
    }
    let types = |slots: &[Slot]| slots.iter().map(|slot| slot.text.as_str()).collect::<Vec<_>>().join(", ");
    let names: Vec<String> = (0..args.len()).map(|at| format!("%a{at}")).collect();
    let call = format!(
        "@{}({}) : ({}) -> ({})",
        function.name,
        names.join(", "),
        types(&function.arguments),
        types(&function.results)
    );
    Some(format!(
        "\n{globals}func.func @main() -> i32 {{\n{body}call {call}\n%zero = arith.constant 0 : i32\nreturn %zero : i32\n}}\n"
    ))
}
