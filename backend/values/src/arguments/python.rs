//! Arrays as NumPy, PyTorch and JAX print them: `array([1., 2.], dtype=float32)`.

use super::attribute::number_type;
use super::error::{Problem, quoted};
use super::literal::{Literal, Outline};
use super::reader::Reader;
use super::scan;
use crate::dtype::Dtype;

impl Reader<'_> {
    /// Reads `name(inner)`; `None` if the name is not an array's or a NumPy scalar's.
    pub fn python(&self, name: &str, inner: &str) -> Result<Option<Literal>, Problem> {
        // `np.float32(1), np.float32(2)` is a row.
        if inner.find(')').is_some_and(|end| !inner[..end].contains('(')) {
            return Ok(None);
        }
        if scalar_dtype(name).is_some() {
            self.check_dtype(name)?;
        } else if !is_array(name) {
            return Ok(None);
        }
        let mut pieces = scan::split(inner, |c| c == ',');
        let data = pieces.next().unwrap_or_default();
        let mut stated = None;
        for piece in pieces.filter(|piece| !piece.is_empty()) {
            let unexpected = || Problem::new(format!("{} is unexpected in `{name}(…)`", quoted(piece)));
            match scan::keyword(piece).ok_or_else(unexpected)? {
                ("dtype", dtype) => self.check_dtype(scan::unquoted(dtype))?,
                ("shape" | "size", shape) => stated = Some(scan::integers(shape).ok_or_else(unexpected)?),
                ("device" | "requires_grad" | "grad_fn" | "weak_type", _) => {}
                _ => return Err(unexpected()),
            }
        }
        let literal = self.list_or_element(data)?;
        match stated {
            // An empty array prints as `[]` whatever its shape.
            Some(shape) if data == "[]" && shape.contains(&0) => {
                Ok(Some(Literal { outline: Outline::Stated(shape), ..literal }))
            }
            Some(shape) => literal.stating(shape).map(Some),
            None => Ok(Some(literal)),
        }
    }

    /// The number in a scalar as Python prints it: `np.float32(1.0)`, `np.True_` or `tensor(1.5)`. Other words stay as they are.
    pub fn unwrapped<'w>(&self, word: &'w str) -> Result<&'w str, Problem> {
        if !word.starts_with(|c: char| c.is_ascii_alphabetic()) {
            return Ok(word);
        }
        match (scan::call(word), word.rsplit('.').next()) {
            (Some((name, inner)), _) if scalar_dtype(name).is_some() => {
                self.check_dtype(name).map(|()| inner)
            }
            (Some((name, inner)), _) if is_array(name) => Ok(inner),
            (_, Some(truth @ ("True_" | "False_"))) => Ok(truth.trim_end_matches('_')),
            _ => Ok(word),
        }
    }

    pub fn check_dtype(&self, name: &str) -> Result<(), Problem> {
        let own = number_type(self.element);
        let fitting = Dtype::holding(&own);
        let stated = dtype(name);
        if stated.is_some_and(|stated| Some(stated) == fitting || self.takes(&stated.element())) {
            return Ok(());
        }
        let problem =
            Problem::new(format!("the value has dtype {}, but the element type is {own}", quoted(name)));
        Err(problem.help(match fitting {
            Some(dtype) => format!("Nothing is cast for you. Convert it with .astype(np.{}).", dtype.name()),
            None => "Nothing is cast for you. Leave the dtype out.".to_owned(),
        }))
    }
}

fn is_array(name: &str) -> bool {
    ["array", "asarray", "tensor", "matrix"].iter().any(|known| known.eq_ignore_ascii_case(name))
}

fn scalar_dtype(name: &str) -> Option<Dtype> {
    Dtype::named(if name == "bool_" { "bool" } else { name })
}

/// Reads what follows `dtype=`: `float32`, `torch.float`, `np.double` or `<f4`.
fn dtype(path: &str) -> Option<Dtype> {
    let (module, name) = path.rsplit_once('.').unwrap_or(("", path));
    let sized = match (module == "torch", name) {
        (true, "float") | (_, "single") => "float32",
        (false, "float") | (_, "double" | "float_") => "float64",
        (_, "half") => "float16",
        (true, "int") | (_, "intc") => "int32",
        (false, "int") | (_, "long" | "longlong" | "int_" | "intp") => "int64",
        (_, "short") => "int16",
        (_, "byte") => "int8",
        (_, "ubyte") => "uint8",
        (true, "cfloat") | (_, "csingle") => "complex64",
        (_, "complex" | "cdouble") => "complex128",
        _ => name,
    };
    scalar_dtype(sized).or_else(|| Dtype::coded(name.trim_start_matches(['<', '>', '=', '|'])))
}
