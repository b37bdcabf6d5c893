//! The files of arrays that were dropped on this page. They stay with the browser, and go along with each run whose
//! arguments name them. Nothing stores them, so they are gone after a reload.

use std::cell::RefCell;

use gloo::file::File;
use mlirplay_api::request::RunRequest;
use mlirplay_values::files::reference;

thread_local! {
    static FILES: RefCell<Vec<File>> = RefCell::default();
}

/// It takes the place of a file with the same name.
pub fn add(file: File) {
    FILES.with_borrow_mut(|files| {
        files.retain(|other| other.name() != file.name());
        files.push(file);
    });
}

/// The file that an argument's text names.
pub fn named_by(text: &str) -> Option<File> {
    let find = |name: &str| FILES.with_borrow(|files| files.iter().find(|file| file.name() == name).cloned());
    find(reference(text, |name| find(name).is_some())?.0)
}

/// Each once. A caller passes its own arguments, and so needs none.
pub fn of(request: &RunRequest) -> Vec<File> {
    let mut files: Vec<File> = Vec::new();
    for file in
        request.args.iter().flatten().filter(|_| request.caller.is_none()).filter_map(|text| named_by(text))
    {
        if files.iter().all(|other| other.name() != file.name()) {
            files.push(file);
        }
    }
    files
}
