//! The parts of a `// -----` file or of a compiler's `IR Dump` output.
//!
//! They are found in the text, since most of them are never parsed.

use std::ops::Range;

use mlirplay_api::request;

use crate::source::SourceText;

const MARKER: &str = "// -----";
const FUNCTIONS: [&str; 2] = ["func.func", "llvm.func"];
/// The title of the module that a tool prints after its last dump.
const OUTPUT: &str = "The output";
const MAX_TITLED_FUNCTIONS: usize = 3;

pub struct Section {
    /// Whole lines, without the marker or the banner.
    bytes: Range<usize>,
    line: u32,
    /// What a dump's banner says after `IR Dump`.
    pub banner: Option<String>,
    /// Each function with a body, and whether it is a `func.func`.
    pub functions: Vec<(String, bool)>,
}

impl Section {
    /// On the lines where it was pasted.
    pub fn text(&self, source: &SourceText) -> String {
        "\n".repeat(self.line as usize - 1)
            + &source.for_parser()[self.bytes.clone()].replacen('\u{feff}', "   ", 1)
    }

    pub fn mentions(&self, words: &str, source: &SourceText) -> bool {
        source.text[self.bytes.clone()].contains(words)
    }

    pub fn defines(&self, function: &str) -> bool {
        self.functions.iter().any(|(name, _)| name == function)
    }

    pub fn described(&self) -> request::Section {
        let mut names: Vec<_> =
            self.functions.iter().take(MAX_TITLED_FUNCTIONS).map(|(name, _)| format!("@{name}")).collect();
        names.extend((self.functions.len() > MAX_TITLED_FUNCTIONS).then(|| "…".to_owned()));
        let title = match &self.banner {
            Some(banner) => banner.clone(),
            None if names.is_empty() => "No function".to_owned(),
            None => names.join(", "),
        };
        request::Section { title, line: self.line, is_dump: self.banner.is_some() }
    }
}

/// Empty unless there are several, or one that a banner heads.
pub fn split(source: &SourceText) -> Vec<Section> {
    let text = source.text;
    if !text.contains(MARKER) && !text.contains("IR Dump") && !text.contains("\nmodule") {
        return Vec::new();
    }
    let code = SourceText::new(&source.for_parser()).without_comments();
    let (mut parts, mut offset) = (vec![(0..0, None)], 0);
    for line in text.split_inclusive('\n') {
        let bare = line.trim_start_matches('\u{feff}').trim();
        offset += line.len();
        match banner(bare) {
            None if bare != MARKER => parts.last_mut().expect("there is one").0.end = offset,
            banner => parts.push((offset..offset, banner)),
        }
    }
    let has_dumps = parts.iter().any(|(_, banner)| banner.is_some());
    let mut sections = Vec::new();
    for (bytes, banner) in parts {
        for (at, bytes) in modules(&code, bytes, banner.is_some()).into_iter().enumerate() {
            let (functions, line) = (functions(&code[bytes.clone()]), source.position_at(bytes.start).line);
            // Above a log's first banner there is the command, or what else the tool has said.
            let is_noise = code[bytes.clone()].trim().is_empty()
                || has_dumps && banner.is_none() && functions.is_empty();
            let banner = banner.map(|banner| if at == 0 { banner } else { OUTPUT }.to_owned());
            sections.extend((!is_noise).then_some(Section { bytes, line, banner, functions }));
        }
    }
    if sections.len() > 1 || has_dumps { sections } else { Vec::new() }
}

/// The first that holds the entry. `None` if the whole text is to be read.
pub fn choose(sections: &[Section], entry: Option<&str>, source: &SourceText) -> Option<usize> {
    // A schedule or patterns in a part of their own are meant for the others.
    let rewrites_others = |section: &Section| {
        section.banner.is_none()
            && section.functions.is_empty()
            && ["@__transform_main", "module @patterns"].iter().any(|words| section.mentions(words, source))
    };
    if sections.is_empty() || sections.iter().any(rewrites_others) {
        return None;
    }
    let holder = sections.iter().position(|section| section.defines(entry.unwrap_or("main")));
    let first_with =
        |words| sections.iter().position(|it| !it.functions.is_empty() && it.mentions(words, source));
    // A dump may start with the private helpers.
    let is_dump = sections.iter().any(|section| section.banner.is_some());
    holder.or_else(|| first_with(".func @").filter(|_| is_dump)).or_else(|| first_with("")).or(Some(0))
}

/// Reads `// -----// IR Dump After CSE (cse) //----- //`, and `// *** IR Dump After CSE ***` of older releases.
fn banner(line: &str) -> Option<&str> {
    let (opening, rest) = line.split_once("IR Dump ")?;
    let is_decoration = |letter| "/-* ".contains(letter);
    (opening.contains(['-', '*']) && opening.chars().all(is_decoration))
        .then(|| rest.trim_end_matches(is_decoration))
}

/// Cuts a part where a module starts that defines a function once more. A dump loses the messages that follow it.
fn modules(code: &str, part: Range<usize>, is_dump: bool) -> Vec<Range<usize>> {
    // Where each op at the left margin ends, with the resources after it.
    let (mut ends, mut offset) = (Vec::new(), part.start);
    for line in code[part.clone()].split_inclusive('\n') {
        offset += line.len();
        if line.starts_with("#-}") {
            ends.pop();
        }
        if line.starts_with('}') || line.starts_with("#-}") {
            ends.push(offset);
        }
    }
    let rest = code[ends.last().copied().unwrap_or(part.start)..part.end].trim_start();
    if !is_dump || ends.is_empty() || rest.starts_with('#') {
        ends.pop_if(|_| functions(rest).is_empty());
        ends.push(part.end);
    }
    let mut modules = vec![Range { start: part.start, end: part.start }];
    let mut defined = std::collections::HashSet::new();
    for end in ends {
        let current = modules.last_mut().expect("there is one");
        let (start, op) = (current.end, &code[current.end..end]);
        let names: Vec<_> = functions(op).into_iter().map(|(name, _)| name).collect();
        let is_module =
            op.lines().any(|line| line.starts_with("module") || line.starts_with("\"builtin.module\""));
        if is_module && names.iter().any(|name| defined.contains(name)) {
            defined.clear();
            modules.push(start..end);
        } else {
            current.end = end;
        }
        defined.extend(names);
    }
    modules
}

fn functions(code: &str) -> Vec<(String, bool)> {
    let mut starts: Vec<_> = FUNCTIONS.iter().flat_map(|keyword| code.match_indices(keyword)).collect();
    starts.sort_unstable();
    let ends = starts.iter().skip(1).map(|&(at, _)| at).chain([code.len()]);
    let function = |(&(start, keyword), end): (&(usize, &str), usize)| {
        let text = Some(&code[start + keyword.len()..end]).filter(|text| text.contains("return"))?;
        let name =
            if text.starts_with('"') { text.split_once("sym_name = ")?.1 } else { text.split_once('@')?.1 };
        let name = match name.strip_prefix('"') {
            Some(quoted) => quoted.split('"').next()?,
            None => SourceText::new(name).name_at(0),
        };
        Some((name.to_owned(), keyword == FUNCTIONS[0]))
    };
    starts.iter().zip(ends).filter_map(function).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const F: &str = "func.func @f() {\n  return\n}\n";

    fn titles(text: &str) -> Vec<String> {
        split(&SourceText::new(text))
            .iter()
            .map(|it| format!("{} {}", it.line, it.described().title))
            .collect()
    }

    #[test]
    fn only_the_marker_itself_splits() {
        let text = format!(
            "// RUN: x\n// -----\n{F}// -----\r\n// CHECK: func.func @c return\n{}",
            F.replace("@f", "@g")
        );
        assert_eq!(titles(&text), ["3 @f", "7 @g"]);
        assert!(titles(&text.replace("-----", "--------")).is_empty());
    }

    #[test]
    fn a_log_loses_its_command_and_its_messages() {
        let text = format!(
            "$ mlir-opt x\n// -----// IR Dump After A (a) //----- //\n{F}x.mlir:1:1: error\n// *** IR Dump After B ***\n{F}module {{\n{F}"
        );
        assert_eq!(titles(&text), ["3 After A (a)", "8 After B", "11 The output"]);
        let source = SourceText::new(&text);
        assert_eq!(split(&source)[0].text(&source), format!("\n\n{F}"));
    }

    #[test]
    fn a_second_module_is_a_section_only_if_it_would_be_hidden() {
        let module = |name| format!("module {{\n  func.func @{name}() {{ return }}\n}}\n");
        assert_eq!(titles(&(module("f") + "#map = 1\n" + &module("f"))), ["1 @f", "4 @f"]);
        assert!(titles(&(module("f") + &module("g"))).is_empty());
    }
}
