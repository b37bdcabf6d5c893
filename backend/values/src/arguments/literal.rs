//! Tells the forms of an argument apart, and finds the shape that one gives.

use std::fmt::Display;

use super::error::{Problem, quoted};
use super::numbers::{Contents, Numbers};
use super::reader::Reader;
use super::scan;
use crate::cell::product;
use crate::number::hex_digits;
use crate::type_text;
use crate::types::Element;

pub(super) struct Literal {
    pub source: Contents,
    pub outline: Outline,
}

/// What the text says about the shape.
pub(super) enum Outline {
    /// One number, which fills any shape.
    Open,
    /// Brackets, which say nothing of the sizes inside an empty list.
    Nested(Vec<u64>),
    /// Rows and columns, of a value that may have another rank.
    Table(u64, u64),
    Stated(Vec<u64>),
}

impl Reader<'_> {
    pub fn literal(&self, text: &str) -> Result<Literal, Problem> {
        let bare = text.trim();
        if bare.is_empty() {
            return Err(
                Problem::new("no value is given").help("Try a number, a list such as [1, 2], or iota.")
            );
        }
        if bare.starts_with('@') {
            return Err(Problem::new(format!(
                "{} names a file that did not come with the request",
                quoted(bare)
            ))
            .help("Drop the file on the argument's field, or pass it to `mlirplay run --arg`."));
        }
        let flag = scan::unquoted(bare.strip_prefix("--input=").unwrap_or(bare));
        let (before, after) = flag.split_once('=').map_or((flag, None), |(ty, values)| (ty, Some(values)));
        // Alone, `0xf32` is a number and not an empty shape.
        if let Some(spelled) = type_text::shaped(before).filter(|_| hex_digits(flag).is_none()) {
            return self.iree(spelled, after.map(str::trim));
        }
        let mut pieces = scan::split(bare, |c| c == ':');
        if let (Some(value), Some(ty), None) = (pieces.next(), pieces.next(), pieces.next())
            && let Some(spelled) = type_text::spelled(ty)
        {
            return self.typed(value, spelled);
        }
        self.untyped(text)
    }

    pub fn untyped(&self, text: &str) -> Result<Literal, Problem> {
        let bare = text.trim();
        if let Some(source) = fill(bare)? {
            return Ok(Literal { source, outline: Outline::Open });
        }
        if let Some(literal) = self.attribute(bare, None)? {
            return Ok(literal);
        }
        if let Some((name, inner)) = scan::call(bare)
            && let Some(literal) = self.python(name, inner)?
        {
            return Ok(literal);
        }
        if bare.starts_with(|c| self.opens_list(c)) { self.list(bare) } else { self.rows(text) }
    }

    /// A list, or one element.
    pub fn list_or_element(&self, text: &str) -> Result<Literal, Problem> {
        if text.starts_with(|c| self.opens_list(c)) {
            return self.list(text);
        }
        let mut numbers = self.numbers();
        self.push_element(text, &mut numbers)?;
        Ok(Literal { source: Contents::Uniform(numbers), outline: Outline::Open })
    }

    pub fn numbers(&self) -> Numbers {
        Numbers::new(self.cell.format)
    }

    /// How many elements, of one or more parts each, have been read.
    pub fn elements(&self, numbers: &Numbers) -> u64 {
        numbers.len() / self.cell.width()
    }
}

pub(super) fn fill(text: &str) -> Result<Option<Contents>, Problem> {
    let seed = match scan::call(text) {
        Some(("random", seed)) => seed,
        _ if text.eq_ignore_ascii_case("random") => "",
        _ => return Ok(text.eq_ignore_ascii_case("iota").then_some(Contents::Iota)),
    };
    let seed =
        seed.parse().map_err(|_| Problem::new("`random` needs a whole number as its seed: random(1)"))?;
    Ok(Some(Contents::Random(seed)))
}

impl Literal {
    /// Gives it the shape that a type or a `shape=` beside it states.
    pub fn stating(self, stated: Vec<u64>) -> Result<Self, Problem> {
        let wanted: Vec<_> = stated.iter().copied().map(Some).collect();
        match self.own_shape(Some(&wanted)) {
            Some(own) if own != stated => Err(Problem::new(format!(
                "the value is {}, but says that it is {}",
                described(&own),
                described(&stated)
            ))),
            _ => Ok(Self { outline: Outline::Stated(stated), ..self }),
        }
    }

    /// Its shape, with what the text leaves open taken from the type's.
    pub fn shape_for(&self, wanted: Option<&[Option<u64>]>, element: &Element) -> Result<Vec<u64>, Problem> {
        let from_type = || match wanted {
            Some(wanted) => wanted.iter().copied().collect(),
            None => self.source.is_uniform().then(|| element.shape().to_vec()),
        };
        self.own_shape(wanted).or_else(from_type).ok_or_else(|| {
            let sizes = wanted.map_or(vec![Some(4)], <[_]>::to_vec);
            let outer = &sizes[..wanted.map_or(1, |_| sizes.len() - element.shape().len())];
            let example: String = outer.iter().map(|size| format!("{}x", size.unwrap_or(4))).collect();
            let fill = match self.source {
                Contents::Iota => "iota".to_owned(),
                Contents::Random(seed) => format!("random({seed})"),
                _ => "1".to_owned(),
            };
            Problem::new("the type has dynamic sizes, and a fill does not give them")
                .help(format!("List the elements, or put the shape first: {example}{element}={fill}"))
        })
    }

    fn own_shape(&self, wanted: Option<&[Option<u64>]>) -> Option<Vec<u64>> {
        Some(match (&self.outline, wanted) {
            (Outline::Open, _) => return None,
            (Outline::Nested(shape), Some(wanted)) if shape.last() == Some(&0) => {
                let inside = wanted.iter().skip(shape.len()).map(|size| size.unwrap_or(0));
                shape.iter().copied().chain(inside).collect()
            }
            (Outline::Nested(shape) | Outline::Stated(shape), _) => shape.clone(),
            (&Outline::Table(1, length), None | Some([_])) | (&Outline::Table(length, 1), Some([_])) => {
                vec![length]
            }
            (&Outline::Table(rows, columns), Some([outer @ .., _])) if outer.len() > 1 => {
                // Above rank 2, the rows are those of the last dimension, as in an exported CSV file.
                let outer: Option<Vec<_>> = outer.iter().copied().collect();
                [outer.filter(|outer| product(outer) == rows).unwrap_or(vec![rows]), vec![columns]].concat()
            }
            (&Outline::Table(rows, columns), _) => vec![rows, columns],
        })
    }
}

pub(super) fn check_shape(
    shape: &[u64],
    wanted: Option<&[Option<u64>]>,
    element: &Element,
) -> Result<(), Problem> {
    let fits = |(size, wanted): (&u64, &Option<u64>)| wanted.is_none_or(|wanted| wanted == *size);
    let needed = match wanted {
        None if shape.ends_with(element.shape()) => return Ok(()),
        None => format!("a shape that ends in {}", joined(element.shape())),
        Some(wanted) if shape.len() == wanted.len() && shape.iter().zip(wanted).all(fits) => return Ok(()),
        Some([]) => "a single number".to_owned(),
        Some(wanted) => {
            let sizes: Vec<_> =
                wanted.iter().map(|size| size.map_or("?".into(), |n| n.to_string())).collect();
            format!("shape {}", joined(&sizes))
        }
    };
    Err(Problem::new(format!("the value is {}, but the type needs {needed}", described(shape))))
}

fn described(shape: &[u64]) -> String {
    match shape.len() {
        0 => "a single number".to_owned(),
        1..=super::MAX_RANK => format!("of shape {}", joined(shape)),
        rank => format!("of rank {rank}"),
    }
}

fn joined(sizes: &[impl Display]) -> String {
    sizes.iter().map(ToString::to_string).collect::<Vec<_>>().join("x")
}
