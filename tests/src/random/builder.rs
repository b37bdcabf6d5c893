//! Writes a random function, line by line, and knows which values are in scope.

use std::fmt::Display;

use fastrand::Rng;

use super::types::{COMMON, Element, FLOATS, INTEGERS, Kind, Ty, bits, list, scalar};

const MAX_DEPTH: usize = 2;
const SPECIAL_FLOATS: [&str; 8] = ["0", "-0", "inf", "-inf", "nan", "1e-7", "60000", "-0.5"];

/// Adds some lines, and leaves at least one value in scope.
pub type Statement = fn(&mut Builder);

pub struct Builder {
    pub rng: Rng,
    kinds: &'static [&'static [Statement]],
    text: String,
    /// The functions and globals that it has come to need.
    pub symbols: String,
    names: usize,
    depth: usize,
    values: Vec<(String, Ty)>,
    /// The values that a statement has ended with, which the function returns.
    shown: Vec<(String, Ty)>,
    /// Inside a `linalg` body or an affine loop, where only arithmetic on numbers may go.
    pub is_scalar_only: bool,
}

impl Builder {
    pub fn new(seed: u64, kinds: &'static [&'static [Statement]]) -> Self {
        let (text, symbols, names, depth, values, shown, is_scalar_only) = Default::default();
        Self { rng: Rng::with_seed(seed), kinds, text, symbols, names, depth, values, shown, is_scalar_only }
    }

    /// The source, and the arguments for it.
    pub fn finish(mut self, statements: usize) -> (String, Vec<String>) {
        let elements = INTEGERS.into_iter().chain(FLOATS);
        self.values = elements.map(|element| (self.name(), scalar(element))).collect();
        let parameters = self.values.clone();
        let args = parameters.iter().map(|(_, ty)| self.argument(ty)).collect();
        (0..statements).for_each(|_| self.statement());
        let (names, types) =
            (list(self.shown.iter().map(|it| &it.0)), list(self.shown.iter().map(|it| &it.1)));
        let parameters = list(parameters.iter().map(|(name, ty)| format!("{name}: {ty}")));
        let returned = if names.is_empty() { String::new() } else { format!("{names} : {types}") };
        (
            format!(
                "func.func @main({parameters}) -> ({types}) {{\n{}  return {returned}\n}}\n{}",
                self.text, self.symbols
            ),
            args,
        )
    }

    fn argument(&mut self, ty: &Ty) -> String {
        if ty.is_float() && self.rng.u8(..8) == 0 {
            self.pick(&SPECIAL_FLOATS).to_owned()
        } else {
            self.literal(ty)
        }
    }

    fn literal(&mut self, ty: &Ty) -> String {
        if ty.is_float() {
            let denominator = self.pick(&[1.0, 1.0, 8.0, 37.0]);
            return format!("{:.4}", f64::from(self.rng.i32(-40..40)) / denominator);
        }
        let smallest = i128::MIN >> (128 - bits(ty.element));
        let number = match self.rng.u8(..8) {
            _ if ty.element == "i1" => return self.rng.bool().to_string(),
            0 => smallest,
            1 => !smallest,
            2 | 3 => self.rng.i128(smallest..=!smallest),
            _ => self.rng.i128(-9..=9),
        };
        number.to_string()
    }

    pub fn statement(&mut self) {
        // Arithmetic comes first among the kinds.
        let kind = if self.is_scalar_only || self.depth >= MAX_DEPTH || self.rng.u8(..5) == 0 {
            self.kinds[0]
        } else {
            self.pick(self.kinds)
        };
        self.pick(kind)(self);
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.rng.usize(..items.len())]
    }

    pub fn shape(&mut self, rank: usize) -> Vec<usize> {
        (0..rank).map(|_| self.pick(&[1, 2, 2, 3, 4, 4, 5][..if rank > 2 { 4 } else { 7 }])).collect()
    }

    pub fn permutation(&mut self, rank: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..rank).collect();
        self.rng.shuffle(&mut order);
        order
    }

    /// A type with one of these elements, and of any kind that may stand here.
    pub fn ty(&mut self, elements: &[Element]) -> Ty {
        let kind = if self.is_scalar_only {
            Kind::Scalar
        } else {
            self.pick(&[Kind::Scalar, Kind::Scalar, Kind::Vector, Kind::Tensor])
        };
        let rank = if kind == Kind::Scalar { 0 } else { self.rng.usize(1..=2) };
        self.reused(kind, rank, elements)
    }

    /// A tensor or a vector of a common element.
    pub fn shaped(&mut self, kind: Kind, rank: usize) -> Ty {
        self.reused(kind, rank, &COMMON)
    }

    /// Often the type of a value in scope, so that statements build on each other.
    fn reused(&mut self, kind: Kind, rank: usize, elements: &[Element]) -> Ty {
        let fits = |ty: &&Ty| {
            ty.kind == kind && ty.shape.len() == rank && elements.contains(&ty.element) && ty.count() <= 32
        };
        match self.values.iter().map(|(_, ty)| ty).rfind(fits) {
            Some(ty) if self.rng.bool() => ty.clone(),
            _ => Ty { kind, shape: self.shape(rank), element: self.pick(elements) },
        }
    }

    pub fn name(&mut self) -> String {
        self.names += 1;
        format!("%v{}", self.names)
    }

    pub fn line(&mut self, text: impl Display) {
        self.text += &format!("{}{text}\n", "  ".repeat(self.depth + 1));
    }

    /// A value that only the statement which makes it uses.
    pub fn temporary(&mut self, op: impl Display) -> String {
        let name = self.name();
        self.line(format!("{name} = {op}"));
        name
    }

    /// The outcome of a statement, which later ones may use.
    pub fn result(&mut self, op: impl Display, ty: &Ty) -> String {
        let name = self.temporary(op);
        self.keep(&name, ty);
        name
    }

    pub fn keep(&mut self, name: &str, ty: &Ty) {
        self.values.push((name.to_owned(), ty.clone()));
        if self.depth == 0 {
            self.shown.push((name.to_owned(), ty.clone()));
        }
    }

    /// A constant with this number throughout.
    pub fn splat(&mut self, number: impl Display, ty: &Ty) -> String {
        match ty.kind {
            Kind::Scalar if ty.element == "i1" => {
                self.temporary(format!("arith.constant {}", number.to_string() != "0"))
            }
            Kind::Scalar => self.temporary(format!("arith.constant {number} : {ty}")),
            _ => self.temporary(format!("arith.constant dense<{number}> : {ty}")),
        }
    }

    /// A constant with one number of the range throughout.
    pub fn small(&mut self, range: std::ops::Range<i8>, ty: &Ty) -> String {
        let number = self.rng.i8(range);
        self.splat(number, ty)
    }

    pub fn index(&mut self, number: impl Display) -> String {
        self.splat(number, &scalar("index"))
    }

    /// An index that is known only at run time, and is less than `bound`.
    pub fn index_below(&mut self, bound: usize) -> String {
        let (any, bound) = (self.value(&scalar("index")), self.index(bound));
        self.temporary(format!("arith.remui {any}, {bound} : index"))
    }

    /// An index for each dimension.
    pub fn indices(&mut self, shape: &[usize]) -> String {
        list(shape.iter().map(|&size| self.index_below(size)).collect::<Vec<_>>())
    }

    /// The text of a `dense` attribute's elements.
    pub fn elements(&mut self, ty: &Ty) -> String {
        let Some((&rows, inner)) = ty.shape.split_first() else { return self.literal(ty) };
        format!("[{}]", list((0..rows).map(|_| self.elements(&ty.shaped(inner))).collect::<Vec<_>>()))
    }

    /// A value in scope, or a new one.
    pub fn value(&mut self, ty: &Ty) -> String {
        let known: Vec<_> =
            self.values.iter().filter(|(_, own)| own == ty).map(|(name, _)| name.clone()).collect();
        if !known.is_empty() && self.rng.u8(..6) > 0 {
            return known[self.rng.usize(..known.len()).max(self.rng.usize(..known.len()))].clone();
        }
        let name = if ty.kind != Kind::Scalar && ty.count() <= 16 && self.rng.u8(..3) > 0 {
            let elements = list((0..ty.count()).map(|_| self.value(&scalar(ty.element))).collect::<Vec<_>>());
            let dialect = if ty.kind == Kind::Vector { "vector" } else { "tensor" };
            self.temporary(format!("{dialect}.from_elements {elements} : {ty}"))
        } else {
            let elements = self.elements(ty);
            self.splat(if elements == "false" { "0" } else { &elements }, ty)
        };
        if ty.kind != Kind::Scalar {
            self.values.push((name.clone(), ty.clone()));
        }
        name
    }

    /// Writes the inside of a region, in which `arguments` are in scope.
    pub fn region(&mut self, arguments: &[(&str, &Ty)], fill: impl FnOnce(&mut Self)) {
        let (scope, was_scalar_only) = (self.values.len(), self.is_scalar_only);
        self.depth += 1;
        self.values.extend(arguments.iter().map(|&(name, ty)| (name.to_owned(), ty.clone())));
        fill(self);
        self.depth -= 1;
        self.values.truncate(scope);
        self.is_scalar_only = was_scalar_only;
    }

    /// A few statements, and then a value that builds on `base`.
    pub fn computed(&mut self, base: &str, ty: &Ty) -> String {
        (0..self.rng.usize(..3)).for_each(|_| self.statement());
        let (other, op) = (self.value(ty), ty.arith(self.pick(&["add", "sub", "mul"])));
        self.temporary(format!("{op} {base}, {other} : {ty}"))
    }
}
