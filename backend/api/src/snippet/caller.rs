//! A caller in a header: its text, or the name of a file that holds it.

use super::words::unknown;
use crate::caller::{CallerLanguage, CallerSource};

impl CallerLanguage {
    /// The language that a C compiler would take this file for.
    pub fn of_file(name: &str) -> Option<Self> {
        let (_, extension) = name.rsplit_once('.')?;
        let is_cpp = ["cpp", "cc", "cxx", "c++"].iter().any(|it| it.eq_ignore_ascii_case(extension));
        if is_cpp || extension == "C" { Some(Self::Cpp) } else { (extension == "c").then_some(Self::C) }
    }
}

impl CallerSource {
    /// The file that `caller: @main.c` names. No program starts with `@`.
    pub fn named_file(&self) -> Option<&str> {
        self.source.strip_prefix('@').filter(|name| !name.contains('\n'))
    }

    pub(super) fn from_header(source: String) -> Self {
        let mut caller = Self { language: CallerLanguage::C, source };
        caller.language = caller.named_file().and_then(CallerLanguage::of_file).unwrap_or(caller.language);
        caller
    }
}

pub(super) fn language(name: &str) -> Result<CallerLanguage, String> {
    let spelled = name.to_ascii_lowercase().replace("++", "pp");
    let known = CallerLanguage::ALL.into_iter().find(|language| language.name() == spelled);
    known.ok_or_else(|| unknown("language", name, &CallerLanguage::ALL.map(CallerLanguage::name)))
}
