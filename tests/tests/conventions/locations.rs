//! Calls compiled functions from assembly that follows the reported locations, and nothing else.

use std::fs;
use std::process::Command;

use mlirplay_api::convention::{Convention, Leg};
use mlirplay_api::event::EventBody;
use mlirplay_api::request::RunRequest;
use mlirplay_api::view::View;
use mlirplay_targets::Target;
use mlirplay_tests::{Server, request};
use tempfile::TempDir;

use crate::signatures::{Echo, any_type, echoes, one_of};
use crate::{Inspected, inspect, stdout_of};

/// Their pieces fit a word, or two.
const TYPES: &[&str] = &[
    "i8",
    "i16",
    "i32",
    "i64",
    "i128",
    "index",
    "f32",
    "f32",
    "f64",
    "f64",
    "complex<f32>",
    "complex<f64>",
    "memref<f32>",
    "memref<?xi8, strided<[?], offset: ?>>",
];

const MAIN: &str = r#"#include <stdio.h>
unsigned long returned[64], behind_pointer[64];
void probe(void);
int main(void) {
  probe();
  for (int at = 0; at < 64; at++)
    printf("%lx\n", returned[at]);
}"#;

fn column(target: Target) -> usize {
    Target::ALL.iter().position(|&other| other == target).unwrap()
}

/// A number for each word of each piece, which is also a normal float of the piece's type.
fn pattern(leg: &Leg, piece: usize, word: usize) -> u64 {
    let serial = 2 * piece as u64 + word as u64 + 1;
    match leg.ty.as_str() {
        // RISC-V wants a float's register filled up with ones.
        "f32" => 0xffff_ffff_4000_0000 + serial,
        _ => 0x4000_0000_0000_0000 + serial,
    }
}

fn mask(leg: &Leg) -> u64 {
    let bits = leg.ty[1..].parse().unwrap_or(64u32).min(64);
    u64::MAX >> (64 - bits)
}

/// What differs between the assemblers. Every word passes through one scratch register.
struct Dialect {
    enter: &'static str,
    call: &'static str,
    leave: &'static str,
    constant: fn(u64) -> String,
    address: fn(&str) -> String,
    put: fn(&str) -> String,
    get: fn(&str, &Leg) -> String,
    load: fn(&str) -> String,
    store: fn(&str) -> String,
}

const X86: Dialect = Dialect {
    enter: ".intel_syntax noprefix\nsub rsp, 1032",
    call: "call echo",
    leave: "add rsp, 1032\nret",
    constant: |number| format!("movabs r11, {number:#x}"),
    address: |symbol| format!("lea r11, [rip + {symbol}]"),
    put: |place| match place.strip_prefix("stack") {
        Some(offset) => format!("mov [rsp{offset}], r11"),
        None if place.starts_with("xmm") => format!("movq {place}, r11"),
        None => format!("mov {place}, r11"),
    },
    get: |place, leg| match &place[..2] {
        "xm" => format!("movq r11, {place}"),
        "st" => format!("fstp {} ptr [rsp]\nmov r11, [rsp]", if leg.ty == "f32" { "dword" } else { "qword" }),
        _ => format!("mov r11, {place}"),
    },
    load: |symbol| format!("mov r11, [rip + {symbol}]"),
    store: |symbol| format!("mov [rip + {symbol}], r11"),
};

const RISCV: Dialect = Dialect {
    enter: "addi sp, sp, -1040\nsd ra, 1032(sp)",
    call: "call echo",
    leave: "ld ra, 1032(sp)\naddi sp, sp, 1040\nret",
    constant: |number| format!("li t0, {}", number as i64),
    address: |symbol| format!("lla t0, {symbol}"),
    put: |place| match place.strip_prefix("stack+") {
        Some(offset) => format!("sd t0, {offset}(sp)"),
        None if place.starts_with('f') => format!("fmv.d.x {place}, t0"),
        None => format!("mv {place}, t0"),
    },
    get: |place, _| format!("{} t0, {place}", if place.starts_with('f') { "fmv.x.d" } else { "mv" }),
    load: |symbol| format!("ld t0, {symbol}"),
    store: |symbol| format!("sd t0, {symbol}, t1"),
};

const AARCH64: Dialect = Dialect {
    enter: "sub sp, sp, 1040\nstr x30, [sp, 1032]",
    call: "bl echo",
    leave: "ldr x30, [sp, 1032]\nadd sp, sp, 1040\nret",
    constant: |number| format!("ldr x9, ={number:#x}"),
    address: |symbol| format!("adr x9, {symbol}"),
    put: |place| match (place.strip_prefix("stack+"), place.strip_prefix('v')) {
        (Some(offset), _) => format!("str x9, [sp, {offset}]"),
        (_, Some(number)) => format!("fmov d{number}, x9"),
        _ => format!("mov {place}, x9"),
    },
    get: |place, _| {
        place.strip_prefix('v').map_or(format!("mov x9, {place}"), |number| format!("fmov x9, d{number}"))
    },
    load: |symbol| format!("adr x10, {symbol}\nldr x9, [x10]"),
    store: |symbol| format!("adr x10, {symbol}\nstr x9, [x10]"),
};

/// The assembly, and for each word that it records, the value that should be there and its defined bits.
fn probe(echo: &Echo, convention: &Convention, target: Target) -> (String, Vec<(u64, u64)>) {
    let dialect = match target {
        Target::X86_64 => X86,
        Target::Riscv64 => RISCV,
        Target::Aarch64 => AARCH64,
        Target::Wasm32 => unreachable!("it has no registers"),
    };
    let (route, column) = (&convention.routes[0], column(target));
    let is_argument = |leg: &Leg| leg.slots[0] < echo.types.len();
    let mut lines = vec![".globl probe\nprobe:".to_owned(), dialect.enter.to_owned()];
    for (piece, leg) in route.inward.iter().enumerate() {
        for (word, place) in leg.locations[column].iter().enumerate() {
            let value = (dialect.constant)(pattern(leg, piece, word));
            lines.extend([
                if is_argument(leg) { value } else { (dialect.address)("behind_pointer") },
                (dialect.put)(place),
            ]);
        }
    }
    lines.push(dialect.call.to_owned());

    let pieces_of =
        |&argument: &usize| route.inward.iter().enumerate().filter(move |(_, leg)| leg.slots == [argument]);
    let origins: Vec<_> = echo.returned.iter().flat_map(pieces_of).collect();
    assert_eq!(origins.len(), route.outward.len());
    let mut expected = Vec::new();
    for (leg, (piece, origin)) in route.outward.iter().zip(origins) {
        let places = &leg.locations[column];
        for word in 0..origin.locations[column].len() {
            lines.push(match places[0].strip_suffix(']').and_then(|place| place.split_once('+')) {
                Some((_, offset)) => (dialect.load)(&format!("behind_pointer + {offset} + {}", 8 * word)),
                None => (dialect.get)(&places[word], leg),
            });
            lines.push((dialect.store)(&format!("returned + {}", 8 * expected.len())));
            expected.push((pattern(origin, piece, word), mask(leg)));
        }
    }
    lines.extend([dialect.leave.to_owned(), ".section .note.GNU-stack, \"\", @progbits\n".to_owned()]);
    (lines.join("\n"), expected)
}

async fn follow(server: &Server, echo: &Echo, target: Target) -> Inspected {
    let views = vec![View::LlvmIr];
    let run = inspect(server, RunRequest { views, ..request(&echo.source(), target, &[]) }).await;
    let ir =
        run.others.iter().find_map(|event| if let EventBody::LlvmIr(ir) = event { Some(ir) } else { None });
    let (assembly, expected) = probe(echo, &run.convention, target);
    let folder = TempDir::new().unwrap();
    for (name, text) in
        [("main.c", MAIN), ("probe.s", &assembly), ("kernel.ll", &ir.unwrap().unoptimized.text)]
    {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let (flags, emulator) = target.qemu().map_or_else(Default::default, |qemu| {
        (
            target.clang_flags.join(" "),
            format!("{} -L {} -cpu {}", qemu.executable, qemu.sysroot, (qemu.cpu)(128)),
        )
    });
    let script =
        format!("clang-22 -w {flags} -fuse-ld=lld main.c probe.s kernel.ll -o probe && {emulator} ./probe");
    let context = format!("{}\n{assembly}", echo.source());
    let printed = stdout_of(Command::new("sh").args(["-c", &script]).current_dir(&folder), &context);
    assert!(!expected.is_empty());
    for (line, (value, mask)) in printed.lines().zip(expected) {
        assert_eq!(u64::from_str_radix(line, 16).unwrap() & mask, value & mask, "{context}");
    }
    run
}

#[tokio::test]
async fn values_arrive_and_return_where_reported() {
    let server = Server::start().await;
    let edges = [
        Echo::of_all(&["f32", "f64", "f32", "f64"]),
        Echo::new(&["i64", "i64", "i64", "i64", "i64", "i128", "i8", "i128", "i128"], [5, 7, 8, 6]),
        Echo::new(&["f64"; 19], [7, 8, 16, 18]),
        Echo::of_all(&["i64"; 9]),
    ];
    for echo in echoes(12, one_of(TYPES)).iter().chain(&edges) {
        let x86 = follow(&server, echo, Target::X86_64).await;
        for target in [Target::Riscv64, Target::Aarch64] {
            let other = follow(&server, echo, target).await;
            assert_eq!(x86.convention.routes, other.convention.routes, "{}", echo.source());
        }
    }
}

#[tokio::test]
async fn wasm_locals_are_those_of_the_compiled_function() {
    let server = Server::start().await;
    for echo in echoes(16, any_type()) {
        let source = echo.source();
        let run = inspect(
            &server,
            RunRequest { views: vec![View::Assembly], ..request(&source, Target::Wasm32, &[]) },
        )
        .await;
        let assembly = run
            .others
            .iter()
            .find_map(|event| if let EventBody::Assembly(found) = event { Some(found) } else { None });
        let (_, rest) = assembly.unwrap().text.split_once("\techo (").unwrap();
        let (parameters, results) = rest.lines().next().unwrap().split_once(") -> ").unwrap();
        let locals: Vec<_> =
            (0..parameters.split(',').count()).map(|local| format!("local {local}")).collect();
        let reported: Vec<_> =
            run.convention.parameters.iter().map(|parameter| parameter.location.clone()).collect();
        assert_eq!(reported, locals, "{source}");
        assert_eq!(run.convention.results[0].location == "value stack", results != "()", "{source}");

        let native = inspect(&server, request(&source, Target::X86_64, &[])).await;
        assert_eq!(native.convention.routes, run.convention.routes, "{source}");
        let legs =
            native.convention.routes.iter().flat_map(|route| route.inward.iter().chain(&route.outward));
        for leg in legs.filter(|leg| leg.name != "hidden result pointer") {
            assert!(leg.locations.iter().all(|places| !places.is_empty()), "{leg:?} in {source}");
        }
    }
}

#[tokio::test]
async fn three_integers_return_in_registers_on_some_targets_only() {
    let server = Server::start().await;
    let source = Echo::of_all(&["i64"; 3]).source();
    for (target, parameters, results) in [
        (Target::X86_64, "rdi rsi rdx", "rax rdx rcx"),
        (Target::Riscv64, "a0 a1 a2 a3", "[a0+0] [a0+8] [a0+16]"),
        (Target::Aarch64, "x0 x1 x2", "x0 x1 x2"),
        (Target::Wasm32, "local 0 local 1 local 2 local 3", "[local 0+0] [local 0+8] [local 0+16]"),
    ] {
        let convention = inspect(&server, request(&source, target, &[])).await.convention;
        let [inward, outward] = [convention.parameters, convention.results]
            .map(|side| side.into_iter().map(|parameter| parameter.location).collect::<Vec<_>>().join(" "));
        assert_eq!([inward, outward], [parameters, results]);
    }
}

#[tokio::test]
async fn each_row_that_riscv_passes_in_memory_has_its_own_pointer() {
    let server = Server::start().await;
    let source = Echo::new(&["vector<3x2xi128>", "i32"], [1]).source();
    let parameters = inspect(&server, request(&source, Target::Riscv64, &[])).await.convention.parameters;
    let locations: Vec<_> = parameters.into_iter().map(|parameter| parameter.location).collect();
    assert_eq!(locations, ["[a0]", "[a1]", "[a2]", "a3"]);
}

#[tokio::test]
async fn aarch64_names_a_register_the_same_at_every_width() {
    let server = Server::start().await;
    let source =
        Echo::new(&["i8", "f16", "i64", "f32", "f64", "vector<8xi8>", "vector<8xf32>"], [0, 3]).source();
    let convention = inspect(&server, request(&source, Target::Aarch64, &[])).await.convention;
    let [inward, outward] = [convention.parameters, convention.results]
        .map(|side| side.into_iter().map(|parameter| parameter.location).collect::<Vec<_>>().join(" "));
    assert_eq!([inward, outward], ["x0 v0 x1 v1 v2 v3 v4 v5", "x0 v0"]);
}
