//! Builds the C++ glue that the worker links, and the C runtime that it embeds for each target.

#[path = "build/glue.rs"]
mod glue;
#[path = "build/runtime.rs"]
mod runtime;
#[path = "build/tools.rs"]
mod tools;

fn main() {
    println!("cargo:rerun-if-changed=cpp");
    println!("cargo:rerun-if-changed=runtime");
    println!("cargo:rerun-if-env-changed=MLIR_SYS_220_PREFIX");
    let tools = tools::Tools::find();
    std::thread::scope(|scope| {
        scope.spawn(|| glue::build(&tools));
        runtime::build(&tools);
    });
}
