//! The functions with which a C caller prints its results.

use mlirplay_values::types::{Element, Scalar};

use super::types::{Types, word};
use crate::form::{Form, Word};
use crate::text::{Definitions, joined};

const PRINT_ARRAY: &str = r#"
// Element [i, j, ...] is at data[offset + i * strides[0] + j * strides[1] + ...].
static void print_array(const void *data, Index offset, Index rank, const Index *sizes, const Index *strides,
                        void (*print)(const void *, int64_t)) {
  if (rank == 0) {
    print(data, offset);
    return;
  }
  putchar('[');
  for (Index i = 0; i < sizes[0]; i++) {
    fputs(i ? ", " : "", stdout);
    print_array(data, offset + i * strides[0], rank - 1, sizes + 1, strides + 1, print);
  }
  putchar(']');
}"#;

const PRINT_UNRANKED: &str = "
static void print_unranked(memref_unranked memref, void (*print)(const void *, int64_t)) {
  const memref_any_rank *ranked = memref.descriptor;
  const Index *sizes = ranked->sizes_then_strides;
  print_array(ranked->aligned, ranked->offset, memref.rank, sizes, sizes + memref.rank, print);
}";

const PRINT_BITS: &str = r#"
// Prints the integer in `count` bits from bit `first` on. The bits around it are undefined.
static void print_bits(const uint8_t *bytes, int64_t first, int count, int is_signed) {
  unsigned __int128 number = 0;
  for (int64_t bit = first + count - 1; bit >= first; bit--)
    number = number << 1 | (bytes[bit >> 3] >> (bit & 7) & 1);
  if (is_signed && number >> (count - 1)) {
    putchar('-');
    number = -number << (128 - count) >> (128 - count);
  }
  char digits[40] = {0}, *start = &digits[39];
  do
    *--start = (char)('0' + number % 10);
  while (number /= 10);
  fputs(start, stdout);
}"#;

pub fn array_printer(types: &mut Types, functions: &mut Definitions) {
    types.index();
    functions.add(PRINT_ARRAY);
}

pub fn unranked_printer(types: &mut Types, functions: &mut Definitions) {
    array_printer(types, functions);
    types.any_rank();
    functions.add(PRINT_UNRANKED);
}

/// The name of a function that prints element `at` of `data`.
pub fn printer(form: &Form, types: &mut Types, functions: &mut Definitions) -> String {
    let statements = match &form.element {
        Element::Scalar(_) if form.is_odd() => {
            bits(form, &format!("at * {}", 8 * form.extent.size), functions)
        }
        Element::Scalar(_) => {
            let (format, cast) = match form.word {
                Word::Signed(bits) => (format!("\"%\" PRId{bits}"), ""),
                Word::Unsigned(bits) => (format!("\"%\" PRIu{bits}"), ""),
                Word::Float(Scalar::F64) => ("\"%.17g\"".to_owned(), ""),
                Word::Float(Scalar::F32) => ("\"%.9g\"".to_owned(), ""),
                Word::Float(_) => ("\"%.5g\"".to_owned(), "(float)"),
            };
            format!("printf({format}, {cast}((const {} *)data)[at]);", word(form.word))
        }
        Element::Complex(_) => {
            let part = printer(&form.scalar(), types, functions);
            format!(
                "putchar('(');\n  {part}(data, 2 * at);\n  putchar(',');\n  {part}(data, 2 * at + 1);\n  putchar(')');"
            )
        }
        Element::Vector { shape, scalar } => {
            let lane = if form.is_odd() {
                let statement = bits(form, "at", functions);
                define(&format!("{scalar}_at_bit"), &statement, functions)
            } else {
                printer(&form.scalar(), types, functions)
            };
            array_printer(types, functions);
            let lists = match shape.len() {
                0 => "NULL, NULL".to_owned(),
                _ => format!("(Index[]){{{}}}, (Index[]){{{}}}", joined(shape), joined(form.lane_strides())),
            };
            format!(
                "print_array((const {} *)data + at, 0, {}, {lists}, {lane});",
                types.element(form),
                shape.len()
            )
        }
    };
    define(&form.name(), &statements, functions)
}

fn define(name: &str, statements: &str, functions: &mut Definitions) -> String {
    functions.add(format!("static void print_{name}(const void *data, int64_t at) {{\n  {statements}\n}}"));
    format!("print_{name}")
}

/// A statement that prints the odd integer from bit `first` on.
fn bits(form: &Form, first: &str, functions: &mut Definitions) -> String {
    if form.is_bool() {
        return format!(
            "// Only one bit is defined.\n  int64_t bit = {first};\n  \
             fputs(((const uint8_t *)data)[bit >> 3] >> (bit & 7) & 1 ? \"true\" : \"false\", stdout);"
        );
    }
    functions.add(PRINT_BITS);
    format!("print_bits(data, {first}, {}, {});", form.bits, u8::from(form.is_signed()))
}
