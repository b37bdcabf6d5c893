//! Reads the file and the line that an op's `loc(…)` stands for.
//!
//! This goes by the text, because the parser has given each op its place in the pasted text instead, and cannot read
//! the dialects of an import at all.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::source::SourceText;

/// Aliases may name each other, in a cycle too.
const MOST_NESTED_ALIASES: u32 = 64;

/// A string with the line that follows it, if one does, or else an alias.
static ITEM: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""((?:[^"\\]|\\.)*)"(?:\s*:\s*(\d+))?|#[\w.$-]+"#).expect("it is well-formed")
});

pub struct Origins<'a> {
    /// What stands in the `loc(…)` of the op that starts at an offset.
    of_ops: HashMap<usize, &'a str>,
    aliases: HashMap<&'a str, &'a str>,
    resolved: HashMap<&'a str, Option<String>>,
}

impl<'a> Origins<'a> {
    /// `starts` has the offset of each op's name.
    pub fn new(source: &SourceText<'a>, starts: &HashSet<usize>) -> Self {
        let (text, mut of_ops, mut aliases) = (source.text, HashMap::new(), HashMap::new());
        // For each open bracket: where it is, and the last op that has started directly inside it.
        let mut open: Vec<(usize, Option<usize>)> = vec![(0, None)];
        let mut previous = 0;
        for (at, byte) in text.contains("loc(").then(|| source.code()).into_iter().flatten() {
            // The name of an op in the generic form is a string, which `code` skips.
            if let Some(start) = [previous + 1, at].into_iter().rfind(|it| starts.contains(it)) {
                open.last_mut().expect("the outermost is never closed").1 = Some(start);
            }
            previous = at;
            match byte {
                b'(' | b'[' | b'{' => open.push((at, None)),
                b')' | b']' | b'}' if open.len() > 1 => {
                    let (opened, _) = open.pop().expect("one is open");
                    let Some(before) = text[..opened]
                        .strip_suffix("loc")
                        .filter(|it| it.ends_with([' ', '=', ')', '>', '}']))
                    else {
                        continue;
                    };
                    let alias = before
                        .trim_end()
                        .strip_suffix('=')
                        .filter(|_| open.len() == 1)
                        .and_then(|it| it.rfind('#'));
                    match (alias, open[open.len() - 1].1) {
                        (Some(alias), _) => {
                            _ = aliases.insert(
                                &text[alias..=alias + source.name_at(alias + 1).len()],
                                &text[opened..at],
                            )
                        }
                        (None, Some(op)) => _ = of_ops.insert(op, &text[opened..at]),
                        (None, None) => {}
                    }
                }
                _ => {}
            }
        }
        Self { of_ops, aliases, resolved: HashMap::new() }
    }

    /// Such as `model.py:12`. Of a call site, it is the callee's.
    pub fn of_op(&mut self, start: usize) -> Option<String> {
        self.first_place(self.of_ops.get(&start)?, 0)
    }

    fn first_place(&mut self, location: &'a str, depth: u32) -> Option<String> {
        ITEM.captures_iter(location).find_map(|item| match (item.get(1), item.get(2)) {
            (Some(file), Some(line)) => Some(format!("{}:{}", file.as_str(), line.as_str())),
            (Some(_), None) => None,
            _ => self.alias(item.get(0)?.as_str(), depth + 1),
        })
    }

    fn alias(&mut self, name: &'a str, depth: u32) -> Option<String> {
        if !self.resolved.contains_key(name) && depth < MOST_NESTED_ALIASES {
            self.resolved.insert(name, None);
            let place = self.first_place(self.aliases.get(name)?, depth);
            self.resolved.insert(name, place);
        }
        self.resolved.get(name)?.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_op_gets_its_own_location_through_any_aliases() {
        let text = r#"#a = loc("x")
            func.func @f(%x: f32 loc("arg.py":1:1)) {
              %m = memref.alloc() : memref<f32>
              %r = scf.if %c -> f32 {
                %i = "arith.negf"(%x) : (f32) -> f32 loc(#call) // loc("comment.py":1:1)
              } loc(fused[#a, "outer.py":7:2])
              %n = math.exp %x : f32 loc(#cycle)
            }
            #file = loc("/home/a b/model.py":12:4 to :9)
            #call = loc("jit(f)/neg"(callsite("f"(#file) at "main.py":3:0)))
            #cycle = loc(fused[#cycle, #cycle])"#;
        let starts =
            ["memref.alloc", "scf.if", "\"arith.negf", "math.exp"].map(|name| text.find(name).unwrap());
        let mut origins = Origins::new(&SourceText::new(text), &starts.into());
        let found = starts.map(|start| origins.of_op(start));
        assert_eq!(
            found.each_ref().map(Option::as_deref),
            [None, Some("outer.py:7"), Some("/home/a b/model.py:12"), None]
        );
    }
}
