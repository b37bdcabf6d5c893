//! Compiles `cpp/`, and links clang's front end. LLVM itself comes with the compiler.

use mlirplay_llvm_build::{Llvm, is_linting, run};

const LIBRARIES: &str = "CodeGen Frontend Driver Options Serialization Parse Sema Analysis AnalysisLifetimeSafety ASTMatchers APINotes \
     Edit AST Lex Basic Support";

fn main() {
    let llvm = Llvm::find();
    let folder = |flag| run(llvm.command("llvm-config").arg(flag)).trim().to_owned();
    println!("cargo::rustc-env=LLVM_BIN={}", folder("--bindir"));
    println!("cargo::rustc-env=LLVM_INCLUDE={}", folder("--includedir"));
    if is_linting() {
        return;
    }
    llvm.cpp(&["cpp"]).compile("mlirplay_clang_glue");
    println!("cargo::rustc-link-search=native={}", folder("--libdir"));
    for library in LIBRARIES.split_whitespace() {
        println!("cargo::rustc-link-lib=static:-bundle=clang{library}");
    }
}
