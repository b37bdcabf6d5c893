//! Programs that call libc, and programs that misbehave.

use std::fmt::Write;

use mlirplay_api::request::RunRequest;

#[derive(Clone, Copy)]
pub enum Argument<'a> {
    Int(i32),
    Long(i64),
    /// A pointer to these bytes and a NUL.
    Bytes(&'a [u8]),
    /// A pointer to 4 KiB of zeros.
    Space,
    /// A pointer to a thread function that returns at once.
    Function,
}

pub fn text(text: &str) -> Argument<'_> {
    Argument::Bytes(text.as_bytes())
}

/// A program that makes the calls in turn, and returns the `int` that the last gives.
pub fn calling(calls: &[(&str, &[Argument])]) -> String {
    let mut head =
        "llvm.func @thread(%p: !llvm.ptr) -> !llvm.ptr { llvm.return %p : !llvm.ptr }\n".to_owned();
    let mut body = String::new();
    for (call, (function, arguments)) in calls.iter().enumerate() {
        let (mut names, mut types) = (Vec::new(), Vec::new());
        for (at, argument) in arguments.iter().enumerate() {
            let name = format!("a{call}_{at}");
            let (value, ty) = define(*argument, &name, &mut head);
            writeln!(body, "  %{name} = {value} : {ty}").unwrap();
            names.push(format!("%{name}"));
            types.push(ty);
        }
        let (names, types) = (names.join(", "), types.join(", "));
        let declaration = format!("llvm.func @{function}({types}) -> i32\n");
        if !head.contains(&declaration) {
            head += &declaration;
        }
        writeln!(body, "  %r{call} = llvm.call @{function}({names}) : ({types}) -> i32").unwrap();
    }
    format!("{head}llvm.func @main() -> i32 {{\n{body}  llvm.return %r{} : i32\n}}\n", calls.len() - 1)
}

fn define(argument: Argument, name: &str, globals: &mut String) -> (String, &'static str) {
    match argument {
        Argument::Int(number) => (format!("llvm.mlir.constant({number} : i32)"), "i32"),
        Argument::Long(number) => (format!("llvm.mlir.constant({number} : i64)"), "i64"),
        Argument::Function => ("llvm.mlir.addressof @thread".to_owned(), "!llvm.ptr"),
        Argument::Space => define(Argument::Bytes(&[0; 4095]), name, globals),
        Argument::Bytes(bytes) => {
            let escaped: String = bytes.iter().map(|byte| format!("\\{byte:02X}")).collect();
            writeln!(globals, r#"llvm.mlir.global internal @{name}("{escaped}\00") {{alignment = 16}}"#)
                .unwrap();
            (format!("llvm.mlir.addressof @{name}"), "!llvm.ptr")
        }
    }
}

/// Prints an unfinished line, and stores to the top of the address space.
pub const WILD_STORE: &str = r#"llvm.mlir.global internal constant @words("last words\00")
llvm.func @printString(!llvm.ptr)
llvm.func @main() {
  %words = llvm.mlir.addressof @words : !llvm.ptr
  llvm.call @printString(%words) : (!llvm.ptr) -> ()
  %address = llvm.mlir.constant(-8192 : i64) : i64
  %pointer = llvm.inttoptr %address : i64 to !llvm.ptr
  llvm.store volatile %address, %pointer : i64, !llvm.ptr
  llvm.return
}"#;

pub const FLOOD: &str = r#"func.func @main() {
  cf.br ^again
^again:
  vector.print str "The quick brown fox jumps over the lazy dog, and then it does so again.\n"
  cf.br ^again
}"#;

/// Allocates that many bytes, and returns one of them.
pub const ALLOCATE: &str = "func.func @main(%bytes: index) -> memref<1xi8, strided<[1]>> {
  %buffer = memref.alloc(%bytes) : memref<?xi8>
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i8
  memref.store %one, %buffer[%c0] : memref<?xi8>
  %first = memref.subview %buffer[0] [1] [1] : memref<?xi8> to memref<1xi8, strided<[1]>>
  return %first : memref<1xi8, strided<[1]>>
}";

/// Adds `constant` to its argument, so that no two constants share code or an answer.
pub fn adding(constant: u64) -> String {
    format!(
        "func.func @main(%x: i64) -> i64 {{
  %constant = arith.constant {constant} : i64
  %sum = arith.addi %x, %constant : i64
  return %sum : i64
}}"
    )
}

/// Keeps the pass `affine-loop-unroll` busy, and its memory growing, for minutes.
pub fn slow_to_compile() -> RunRequest {
    let source = "func.func @main(%x: memref<?xf32>) {
      affine.for %i = 0 to 2000000000 { %y = affine.load %x[%i] : memref<?xf32> }
      return
    }";
    let pipeline = Some("--affine-loop-unroll=unroll-factor=100000000".to_owned());
    RunRequest::new(source).with_options(|options| options.pipeline = pipeline)
}
