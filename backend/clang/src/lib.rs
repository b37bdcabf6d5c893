//! Clang's front end, in this process: takes a caller in C or C++ to a `mlirplay_protocol::translation::Translation`.
//!
//! A [`Frontend`] is made while the process can still look around the system for headers. It then compiles in a confined
//! worker, with a file system that holds the caller, MLIR's runner headers and its [`Frontend::header_folders`].

mod flags;

use std::ffi::{CString, c_char, c_void};
use std::path::PathBuf;
use std::ptr::NonNull;

use mlirplay_api::caller::CallerLanguage;
use mlirplay_protocol::translation::{CALLER_FILE, Translation};
use mlirplay_targets::Target;

/// A folder that exists only in memory.
const RUNNER_FOLDER: &str = "/mlirplay/include";

macro_rules! runner_header {
    ($name:literal $(, $appended:literal)?) => {
        ($name, concat!(include_str!(concat!(env!("LLVM_INCLUDE"), "/", $name)) $(, include_str!($appended))?))
    };
}

/// They are embedded, since the package that has them brings all of MLIR's libraries along.
const RUNNER_HEADERS: [(&str, &str); 3] = [
    runner_header!("mlir/ExecutionEngine/CRunnerUtils.h"),
    runner_header!("mlir/ExecutionEngine/RunnerUtils.h"),
    runner_header!("mlir/ExecutionEngine/Float16bits.h", "float16.h"),
];

#[repr(C)]
struct File {
    path: *const c_char,
    text: *const u8,
    length: usize,
}

type Receive = unsafe extern "C" fn(list: *mut c_void, bytes: *const u8, length: usize);

unsafe extern "C" {
    fn mlirplay_clang_configure(arguments: *const *const c_char, count: usize) -> *mut c_void;
    fn mlirplay_clang_folders(invocation: *mut c_void, receive: Receive, list: *mut c_void);
    fn mlirplay_clang_compile(
        invocation: *mut c_void,
        fills_variables: bool,
        files: *const File,
        count: usize,
        receive: Receive,
        list: *mut c_void,
    );
}

/// What clang's driver has made of the flags for one target and language. It is never freed.
#[derive(Clone, Copy)]
pub struct Frontend(NonNull<c_void>);

impl Frontend {
    /// `None` if the driver refuses the flags.
    pub fn new(target: Target, language: CallerLanguage) -> Option<Self> {
        let words = flags::command(target, language, RUNNER_FOLDER).into_iter().map(CString::new);
        let words = words.collect::<Result<Vec<_>, _>>().ok()?;
        let pointers: Vec<_> = words.iter().map(|word| word.as_ptr()).collect();
        // SAFETY: the pointers are to C strings that outlive the call.
        NonNull::new(unsafe { mlirplay_clang_configure(pointers.as_ptr(), pointers.len()) }).map(Self)
    }

    /// The toolchain's folders that `#include` reads from. Nothing outside them can be read.
    pub fn header_folders(self) -> Vec<PathBuf> {
        let mut folders: Vec<Vec<u8>> = Vec::new();
        // SAFETY: the invocation is live, and `push` gets the list that it expects.
        unsafe { mlirplay_clang_folders(self.0.as_ptr(), push, (&raw mut folders).cast()) };
        let searched = folders.iter().map(|path| PathBuf::from(String::from_utf8_lossy(path).into_owned()));
        // On Debian 13 the kernel's headers in `asm` are links into /usr/lib/linux.
        let linked =
            |folder: &PathBuf| Some(folder.join("asm/types.h").canonicalize().ok()?.parent()?.to_owned());
        searched.flat_map(|folder| [linked(&folder), Some(folder)]).flatten().collect()
    }

    /// Returns an encoded [`Translation`]. With `fills_variables`, a local variable starts out as a pattern.
    pub fn compile(self, source: &str, fills_variables: bool) -> Vec<u8> {
        let headers = RUNNER_HEADERS.map(|(name, text)| (format!("{RUNNER_FOLDER}/{name}"), text));
        let texts = [(CALLER_FILE.to_owned(), source)].into_iter().chain(headers);
        let texts: Vec<_> =
            texts.map(|(path, text)| (CString::new(path).expect("it has no NUL"), text)).collect();
        let files: Vec<_> = texts
            .iter()
            .map(|(path, text)| File { path: path.as_ptr(), text: text.as_ptr(), length: text.len() })
            .collect();
        let mut parts: Vec<Vec<u8>> = Vec::new();
        // SAFETY: the invocation is live, the files outlive the call, and `push` gets the list that it expects.
        unsafe {
            let list = (&raw mut parts).cast();
            mlirplay_clang_compile(self.0.as_ptr(), fills_variables, files.as_ptr(), files.len(), push, list);
        }
        let [description, bitcode] = &parts[..] else { unreachable!("the glue sends these two") };
        Translation::join(description, bitcode)
    }
}

unsafe extern "C" fn push(list: *mut c_void, bytes: *const u8, length: usize) {
    // SAFETY: both callers pass a `Vec<Vec<u8>>`, and the glue passes the bytes of a live string.
    unsafe { (*list.cast::<Vec<Vec<u8>>>()).push(std::slice::from_raw_parts(bytes, length).to_vec()) }
}
