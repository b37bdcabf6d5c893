//! TOSA from before 1.0, which turned many attributes into operands and gave several ops their zero points.
//!
//! Tools print one op a line, and the old ops all have the syntax of the generic form. So each line is rewritten by itself.

use std::collections::HashMap;

use mlirplay_api::diagnostic::{Diagnostic, Edit, Fix, FixedField};
use regex_lite::Regex;

use crate::source::SourceText;

const OP: &str = r#"^(\s*)(%[\w.$-]+) = "?tosa\.(\w+)"?\s*\(?([^{<:)]*)\)?\s*(?:<?\{(.*)\}>?)?\s*:\s*\((.*)\)\s*->\s*(.*)$"#;
/// What only old TOSA has, and takes judgement to rewrite.
const BY_HAND: [&str; 6] =
    ["quantization_info", "tosa.fully_connected", "multiplier = ", "border = ", "out_shape = ", "tosa.dim "];
const HELP: &str =
    "This is TOSA from before TOSA 1.0, in which shapes, shifts and zero points became operands.";

struct OldOp<'a> {
    indent: &'a str,
    result: &'a str,
    name: &'a str,
    /// Each with its type.
    operands: Vec<(String, String)>,
    attributes: Vec<(&'a str, String)>,
    result_type: &'a str,
    /// The lines that define its new operands.
    before: String,
}

/// `None` unless `line` has such an op.
pub fn explain(error: &Diagnostic, line: u32, source: &SourceText) -> Option<Diagnostic> {
    let refused = source.line(line);
    if !source.text[refused.clone()].contains("tosa.") {
        return None;
    }
    let (pattern, mut constants, mut edits, mut start) =
        (Regex::new(OP).expect("it is well-formed"), HashMap::new(), Vec::new(), 0);
    for line in source.text.split_inclusive('\n') {
        let bare = line.trim_end();
        if let Some(text) = upgrade_line(bare, &pattern, &mut constants) {
            edits.push(Edit { start, end: start + bare.len(), text });
        }
        start += line.len();
    }
    if BY_HAND.iter().any(|words| source.text[refused.clone()].contains(words)) {
        return Some(
            error
                .clone()
                .with_help(format!("{HELP} This op has to be rewritten by hand, or exported again.")),
        );
    }
    edits.iter().find(|edit| edit.start == refused.start)?;
    let fix = Fix { title: "Update to TOSA 1.0".to_owned(), field: FixedField::Source, edits };
    Some(error.clone().with_help(HELP.to_owned()).with_fix(fix))
}

/// `constants` has the numbers of each small constant so far.
fn upgrade_line(line: &str, pattern: &Regex, constants: &mut HashMap<String, Vec<String>>) -> Option<String> {
    // The data of a constant can be megabytes, which the pattern would be slow on.
    if let Some((head, data)) = line.split_once("{value = ").filter(|(head, _)| head.contains("tosa.const")) {
        let result = head.split('=').next()?.trim();
        constants.extend(small_constant(data).map(|numbers| (result.to_owned(), numbers)));
        return Some(format!("{head}{{values = {data}"));
    }
    if line.contains("tosa.const")
        || !line.contains("tosa.")
        || BY_HAND.iter().any(|words| line.contains(words))
    {
        return None;
    }
    let found = pattern.captures(line)?;
    let group = |at| found.get(at).map_or("", |group| group.as_str());
    let attribute =
        |text| str::split_once(text, '=').map(|(name, value)| (name.trim(), value.trim().to_owned()));
    let mut op = OldOp {
        indent: group(1),
        result: group(2),
        name: group(3),
        operands: items(group(4))
            .zip(items(group(6)))
            .map(|(name, ty)| (name.to_owned(), ty.to_owned()))
            .collect(),
        attributes: items(group(5)).filter_map(attribute).collect(),
        result_type: group(7),
        before: String::new(),
    };
    op.upgrade(constants)?;
    Some(op.text())
}

/// The elements of `dense<[1, 0]> : tensor<2xi32>`.
fn small_constant(data: &str) -> Option<Vec<String>> {
    let (numbers, ty) =
        data[..data.floor_char_boundary(256)].strip_prefix("dense<")?.split_once("> : tensor<")?;
    let numbers: Vec<_> =
        numbers.split(['[', ']', ',', ' ']).filter(|it| !it.is_empty()).map(str::to_owned).collect();
    let count = ty.split('x').map_while(|size| size.parse::<u8>().ok()).try_fold(1, u8::checked_mul)?;
    Some(if numbers.len() == 1 { vec![numbers[0].clone(); count.into()] } else { numbers })
}

/// Splits at the commas outside brackets.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let cuts = move |letter: char| {
        depth += i32::from("<[{(".contains(letter)) - i32::from(">]})".contains(letter));
        letter == ',' && depth == 0
    };
    list.split(cuts).map(str::trim).filter(|item| !item.is_empty())
}

fn element(tensor: &str) -> &str {
    tensor.split('>').next().unwrap_or_default().rsplit(['x', '<']).next().unwrap_or_default()
}

impl OldOp<'_> {
    /// `None` if it is no old op, or cannot be rewritten.
    fn upgrade(&mut self, constants: &HashMap<String, Vec<String>>) -> Option<()> {
        let input = element(&self.operands.first()?.1).to_owned();
        let is_float = input.contains('f');
        match (self.name, self.operands.len()) {
            ("reshape", 1) => self.shape_from("new_shape")?,
            ("tile", 1) => self.shape_from("multiples")?,
            ("slice", 1) => self.shape_from("start").and_then(|()| self.shape_from("size"))?,
            ("transpose", 2) => {
                let order = constants.get(&self.operands.pop()?.0)?;
                self.attributes.push(("perms", format!("array<i32: {}>", order.join(", "))));
            }
            ("pad", 2) => {
                let padding = constants.get(&self.operands.pop()?.0)?;
                self.shape("padding", padding);
                self.scalar("fill", "0", &input);
            }
            ("clamp", 1) => {
                for (new, float, integer) in
                    [("min_val", "min_fp", "min_int"), ("max_val", "max_fp", "max_int")]
                {
                    let [float, integer] = [self.take(float)?, self.take(integer)?];
                    let bound = if is_float { float } else { integer };
                    self.attributes.push((new, format!("{} : {input}", bound.split(':').next()?.trim())));
                }
            }
            ("mul", 2) => {
                let shift = self.take("shift").unwrap_or("0".to_owned());
                self.scalar("shift", shift.split(':').next()?.trim(), "i8");
            }
            ("conv2d" | "conv3d" | "depthwise_conv2d", 3) | ("avg_pool2d" | "negate", 1) | ("matmul", 2) => {
                let second = element(self.operands.get(1).map_or(self.result_type, |(_, ty)| ty)).to_owned();
                self.scalar("zero0", "0", &input);
                self.scalar("zero1", "0", &second);
                if !["negate", "matmul"].contains(&self.name)
                    && !self.attributes.iter().any(|it| it.0 == "acc_type")
                {
                    self.attributes.push(("acc_type", if is_float { "f32" } else { "i32" }.to_owned()));
                }
            }
            ("div" | "int_div", 2) => self.name = "intdiv",
            _ => return None,
        }
        Some(())
    }

    fn take(&mut self, attribute: &str) -> Option<String> {
        Some(self.attributes.remove(self.attributes.iter().position(|(name, _)| *name == attribute)?).1)
    }

    /// Moves an `array<i64: 2, 3>`, or the `[2, 3]` that came before it, to an operand.
    fn shape_from(&mut self, attribute: &str) -> Option<()> {
        let list = self.take(attribute)?;
        let numbers = list.trim_start_matches("array<i64").split(['[', ']', ':', ',', ' ', '>']);
        self.shape(attribute, &numbers.filter(|it| !it.is_empty()).map(str::to_owned).collect::<Vec<_>>());
        Some(())
    }

    fn shape(&mut self, role: &str, numbers: &[String]) {
        let (rank, list) = (
            numbers.len(),
            if numbers.is_empty() { String::new() } else { format!("[{}]", numbers.join(", ")) },
        );
        self.operand(
            role,
            &format!("tosa.const_shape {{values = dense<{list}> : tensor<{rank}xindex>}}"),
            format!("!tosa.shape<{rank}>"),
        );
    }

    fn scalar(&mut self, role: &str, number: &str, element: &str) {
        let (ty, point) = (format!("tensor<1x{element}>"), if element.contains('f') { ".0" } else { "" });
        self.operand(
            role,
            &format!("\"tosa.const\"() <{{values = dense<{number}{point}> : {ty}}}>"),
            ty.clone(),
        );
    }

    fn operand(&mut self, role: &str, definition: &str, ty: String) {
        let name = format!("%{role}_{}", &self.result[1..]);
        self.before += &format!("{}{name} = {definition} : () -> {ty}\n", self.indent);
        self.operands.push((name, ty));
    }

    fn text(&self) -> String {
        let Self { indent, result, name, result_type, before, .. } = self;
        let (operands, types): (Vec<_>, Vec<_>) = self.operands.iter().cloned().unzip();
        let attributes: Vec<_> =
            self.attributes.iter().map(|(name, value)| format!("{name} = {value}")).collect();
        let attributes =
            if attributes.is_empty() { String::new() } else { format!(" {{{}}}", attributes.join(", ")) };
        format!(
            "{before}{indent}{result} = tosa.{name} {}{attributes} : ({}) -> {result_type}",
            operands.join(", "),
            types.join(", ")
        )
    }
}
