//! Spellings of ops and types that MLIR has removed, and what they are now.
//!
//! These search text, so they are consulted only about a line that MLIR has refused.

use std::ops::Range;

use bytesize::KIB;
use mlirplay_api::diagnostic::{Diagnostic, Edit, Fix, FixedField};
use regex_lite::{Captures, Regex};

use super::rewrites::{self, Verdict};
use crate::source::SourceText;

/// Searching more would take longer than the hint is worth.
const MAX_SOURCE_BYTES: usize = 256 * KIB as usize;
const MAX_NOTES: usize = 20;

/// Text in which angle brackets are balanced.
const NESTED: &str = "(?:[^<>]|<(?:[^<>]|<(?:[^<>]|<(?:[^<>]|<[^<>]*>)*>)*>)*>)+";
/// What comes before an op's name.
const OP: &str = r"((?m:^)[ \t]*|[={][ \t]*)";

enum Cure {
    /// A replacement, with `${1}` for the first group.
    Template(&'static str),
    Computed(fn(&Captures) -> Verdict),
}

struct Spelling {
    /// A regular expression, with `OP` and `NESTED` for the above.
    pattern: &'static str,
    help: &'static str,
    cure: Cure,
}

const fn template(pattern: &'static str, help: &'static str, with: &'static str) -> Spelling {
    Spelling { pattern, help, cure: Cure::Template(with) }
}

const fn computed(pattern: &'static str, help: &'static str, with: fn(&Captures) -> Verdict) -> Spelling {
    Spelling { pattern, help, cure: Cure::Computed(with) }
}

const POINTERS: &str =
    "Pointers have no element type any more: write `!llvm.ptr`, and name the type where it is used.";

/// Applied in order, each to what the earlier ones left. Each has a case in `tests/tests/compiler/spellings.txt`.
#[rustfmt::skip]
static SPELLINGS: &[Spelling] = &[
    template(r"OP(?:builtin\.)?func(\s+(?:private\s+|public\s+)?@)", "`func` is now `func.func`.", "${1}func.func${2}"),
    computed(r"OP(?:std\.)?([a-z_0-9]+)(\s*[^\s=:])",
        "The standard dialect was split up: its ops now start with `arith.`, `math.`, `memref.`, `cf.` or `func.`.",
        rewrites::standard_op),
    template(r#"(arith\.cmp[if]\s+)"([a-z]+)""#, "A comparison's predicate has no quotes.", "${1}${2}"),
    template(r"(arith\.|atomic_rmw\s+)(max|min)f\b",
        "`maxf` is now `maximumf`, which passes a NaN on as it did; `maxnumf` would skip it. `minf` likewise.",
        "${1}${2}imumf"),
    template(r"(vector\.(?:reduction|multi_reduction|scan|kind)\s*<\s*)(max|min)f\b",
        "The kind `maxf` is now `maxnumf`, which skips a NaN as it did; `maximumf` would pass it on. `minf` likewise.",
        "${1}${2}numf"),
    template(r"math\.abs(\s[^:]*:\s*(?:\w+<[^>]*x)?b?f\d)", "`math.abs` is now `math.absf`.", "math.absf${1}"),
    template(r"llvm\.mlir\.null\b", "`llvm.mlir.null` is now `llvm.mlir.zero`.", "llvm.mlir.zero"),
    computed(r"(llvm\.load\b[^:{\n]*(?:\{[^}]*\})?\s*:\s*)!llvm\.ptr(?:<(NESTED)>)?(\s*->)?",
        "`llvm.load` now names what it loads: `llvm.load %p : !llvm.ptr -> f32`.", rewrites::load),
    computed(r"(llvm\.store\b[^:{\n]*(?:\{[^}]*\})?\s*:\s*)!llvm\.ptr<(NESTED)>", POINTERS, rewrites::store),
    computed(r"(llvm\.getelementptr\b[^:]*:\s*\()!llvm\.ptr<(NESTED)>([^)]*\)\s*->\s*)!llvm\.ptr<NESTED>", POINTERS,
        rewrites::element_pointer),
    template(r"(llvm\.call\s+%[\w.$-]+\([^)]*\)\s*:\s*)\(",
        "An indirect call now names the pointer's type first: `: !llvm.ptr, (i64) -> i64`.", "${1}!llvm.ptr, ("),
    computed(r"\bptr<(NESTED)>", POINTERS, rewrites::pointer),
    computed(r"linalg\.init_tensor\s*\[([^\]]*)\]",
        "`linalg.init_tensor` is now `tensor.empty`, which takes only the dynamic sizes.", rewrites::empty_tensor),
    computed(r"linalg\.elemwise_(binary|unary)\s*(?:\{([^}]*)\}\s*)?",
        "`linalg.elemwise_binary` and `_unary` are now `linalg.elementwise kind=#linalg.elementwise_kind<add>`.",
        rewrites::elementwise),
    computed(r"linalg\.(batch_)?matmul_transpose_([ab])\b",
        "A transposed product is now `linalg.matmul` with `indexing_maps`.", rewrites::transposed_product),
    template(r"bufferization\.to_memref\b", "`bufferization.to_memref` is now `bufferization.to_buffer`.",
        "bufferization.to_buffer"),
    computed(r"(bufferization\.to_(buffer|tensor)\b[^:\n]*:\s*)(memref<(NESTED)>)(\s+to\b)?",
        "`to_buffer` and `to_tensor` now name both types: `: tensor<4xf32> to memref<4xf32>`.", rewrites::both_types),
    computed(r"memref\.tensor_store\s+(%[\w.$#-]+)\s*,\s*(%[\w.$#-]+)\s*:\s*(memref<(NESTED)>)",
        "`memref.tensor_store` is now `bufferization.materialize_in_destination`.", rewrites::tensor_store),
    template(r#"(dl_entry<[^,]*,\s*(?:dense<[^>]*>\s*:\s*vector<\d+x|\d+\s*:\s*))i32>"#,
        "The numbers of a `dlti.dl_spec` are now `i64`.", "${1}i64>"),
    computed(r"vector\.splat(\s+%[\w.$#-]+\s*:\s*)vector<([^>]*)>",
        "`vector.splat` is now `vector.broadcast %x : f32 to vector<4xf32>`.", rewrites::splat),
    computed(r"([ \t]*)%([\w.$-]+)\s*=\s*vector\.(extract|insert)element\s+([^\[]*)\[\s*(?:(%[\w.$#-]+)\s*:\s*(\w+))?\s*\]\s*:\s*vector<([^>]*)>",
        "`vector.extractelement` and `vector.insertelement` are now `vector.extract` and `vector.insert`, with an `index`.",
        rewrites::element_access),
    computed(r"(vector\.extract\s+%[\w.$#-]+\s*\[([^\]]*)\]\s*:\s*)vector<([^>]*)>(\s+from\b)?",
        "`vector.extract` now names its result's type too: `: f32 from vector<4xf32>`.", rewrites::extract),
    computed(r"((?:tensor|memref)\.expand_shape\s+%[\w.$#-]+\s*\[(?:\s*\[[^\]]*\],?)*\s*\])(\s*:\s*\w+<NESTED>\s*into\s*\w+<([^<>,]*))",
        "`expand_shape` now needs its result's sizes: `output_shape [2, %n]`, before the colon.", rewrites::expand_shape),
    template(r"offset\s*:\s*(\?|-?\d+)\s*,\s*strides\s*:\s*(\[[^\]]*\])",
        "A strided layout is now written `strided<[?], offset: ?>`.", "strided<${2}, offset: ${1}>"),
];

struct Finding {
    range: Range<usize>,
    /// `None` where the rewrite takes judgement.
    replacement: Option<String>,
}

impl Spelling {
    fn find(&self, text: &str) -> Vec<Finding> {
        let pattern = self.pattern.replace("NESTED", NESTED).replace("OP", OP);
        let mut is_code = vec![false; text.len()];
        SourceText::new(text).code().for_each(|(at, _)| is_code[at] = true);
        let finding = |found: Captures| {
            let range = found.get(0).filter(|whole| is_code[whole.start()])?.range();
            let replacement = match self.cure {
                Cure::Template(template) => {
                    let mut replacement = String::new();
                    found.expand(template, &mut replacement);
                    Some(replacement)
                }
                Cure::Computed(compute) => match compute(&found) {
                    Verdict::Current => return None,
                    Verdict::ByHand => None,
                    Verdict::Rewrite(replacement) => Some(replacement),
                },
            };
            Some(Finding { range, replacement })
        };
        Regex::new(&pattern)
            .expect("the table is well-formed")
            .captures_iter(text)
            .filter_map(finding)
            .collect()
    }
}

/// `None` unless an old spelling is on `line`.
pub fn explain(error: &Diagnostic, line: u32, source: &SourceText) -> Option<Vec<Diagnostic>> {
    if source.text.len() > MAX_SOURCE_BYTES {
        return None;
    }
    let text = source.for_parser();
    let refused = source.line(line);
    let (mut helps, mut notes) = (Vec::new(), Vec::new());
    for spelling in SPELLINGS {
        for Finding { range, .. } in spelling.find(&text) {
            if range.start < refused.end && range.end > refused.start {
                helps.extend((!helps.contains(&spelling.help)).then_some(spelling.help));
            } else {
                let start = range.end - text[range].trim_start_matches([' ', '\t', '=', '{']).len();
                notes.push(Diagnostic::note(spelling.help).at(source.position_at(start)));
            }
        }
    }
    if helps.is_empty() {
        return None;
    }
    notes.sort_by_key(|note| note.line);
    notes.dedup_by(|later, earlier| (later.line, &later.message) == (earlier.line, &earlier.message));
    let explained = error.clone().with_help(helps.join(" ")).with_fix(update(&text));
    Some(std::iter::once(explained).chain(notes.into_iter().take(MAX_NOTES)).collect())
}

/// One fix for every old spelling in the source that has a mechanical rewrite.
fn update(old: &str) -> Option<Fix> {
    let mut new = old.to_owned();
    for spelling in SPELLINGS {
        for Finding { range, replacement } in spelling.find(&new).into_iter().rev() {
            replacement.inspect(|replacement| new.replace_range(range, replacement));
        }
    }
    let same = |(old, new): &(char, char)| old == new;
    let start: usize = old.chars().zip(new.chars()).take_while(same).map(|(old, _)| old.len_utf8()).sum();
    let ends = old[start..].chars().rev().zip(new[start..].chars().rev());
    let kept: usize = ends.take_while(same).map(|(old, _)| old.len_utf8()).sum();
    let edit = Edit { start, end: old.len() - kept, text: new[start..new.len() - kept].to_owned() };
    (old != new).then(|| Fix {
        title: "Update the old spellings".to_owned(),
        field: FixedField::Source,
        edits: vec![edit],
    })
}
