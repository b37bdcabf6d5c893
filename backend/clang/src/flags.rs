//! The command line that a caller is compiled with.

use mlirplay_api::caller::CallerLanguage;
use mlirplay_protocol::translation::CALLER_FILE;
use mlirplay_targets::{Capability, Target};

/// Clang finds its own headers from where it is installed. It is never started.
const CLANG: &str = concat!(env!("LLVM_BIN"), "/clang");

/// Without optimisation every read of the caller's stays on its line, and its mistakes behave alike from run to run.
const SHARED: &str = "-O0 -fPIC -gline-tables-only -ferror-limit=20 --no-default-config -fno-modules \
                      -ffile-compilation-dir=. -fmacro-prefix-map=/mlirplay/=";
/// These parts of the language call into the library.
const WITHOUT_CPP_LIBRARY: &str = "-nostdinc++ -fno-exceptions -fno-rtti -fno-threadsafe-statics";

pub fn command(target: Target, language: CallerLanguage, include_folder: &str) -> Vec<String> {
    let dialect = match language {
        CallerLanguage::C => "-xc -std=gnu17",
        CallerLanguage::Cpp => "-xc++ -std=gnu++20",
    };
    let lacks_library = language == CallerLanguage::Cpp && !target.has(Capability::CppLibrary);
    let flags = [SHARED, dialect, if lacks_library { WITHOUT_CPP_LIBRARY } else { "" }];
    let words = [CLANG].into_iter().chain(flags.into_iter().flat_map(str::split_whitespace));
    let last = ["-isystem", include_folder, CALLER_FILE];
    words.chain(target.clang_flags.iter().copied()).chain(last).map(str::to_owned).collect()
}
