//! Arrays as NumPy, PyTorch and JAX print them: `array([1., 2.], dtype=float32)`.

use super::attribute::number_type;
use super::error::{Problem, quoted};
use super::literal::{Literal, Outline, Reader};
use super::scan;
use crate::dtype::Dtype;

impl Reader<'_> {
    /// Reads `name(inner)`; `None` if the name is not an array's or a NumPy scalar's.
    pub fn python(&self, name: &str, inner: &str) -> Result<Option<Literal>, Problem> {
        if Dtype::named(name).is_some() {
            self.check_dtype(name)?;
        } else if !["array", "asarray", "tensor", "matrix"]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
        {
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

    fn check_dtype(&self, name: &str) -> Result<(), Problem> {
        let own = number_type(self.element);
        let fitting = Dtype::holding(&own);
        let stated = Dtype::named(name.rsplit('.').next().unwrap_or(name));
        if stated.is_some_and(|stated| Some(stated) == fitting || self.takes(&stated.element())) {
            return Ok(());
        }
        let problem =
            Problem::new(format!("the array has dtype {}, but the element type is {own}", quoted(name)));
        Err(problem.help(match fitting {
            Some(dtype) => format!("Nothing is cast for you. Convert it with .astype(np.{}).", dtype.name()),
            None => "Nothing is cast for you. Leave the dtype out.".to_owned(),
        }))
    }
}
