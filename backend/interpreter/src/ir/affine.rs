//! Affine maps and their values.

#[derive(Clone, Debug)]
pub enum AffineExpr {
    Constant(i64),
    /// A dimension or a symbol. The symbols are counted after the dimensions.
    Input(usize),
    Binary(AffineOperator, Box<[AffineExpr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AffineOperator {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

#[derive(Clone, Debug)]
pub struct AffineMap {
    /// How many dimensions and symbols it takes.
    pub inputs: usize,
    pub results: Vec<AffineExpr>,
}

impl AffineExpr {
    /// The error is a divisor that is not positive, for which MLIR defines no result.
    pub(crate) fn evaluate(&self, inputs: &[i64]) -> Result<i64, i64> {
        let (operator, left, right) = match self {
            Self::Constant(number) => return Ok(*number),
            Self::Input(at) => return Ok(inputs[*at]),
            Self::Binary(operator, sides) => {
                (operator, sides[0].evaluate(inputs)?, sides[1].evaluate(inputs)?)
            }
        };
        Ok(match operator {
            AffineOperator::Add => left.wrapping_add(right),
            AffineOperator::Mul => left.wrapping_mul(right),
            _ if right <= 0 => return Err(right),
            AffineOperator::Mod => left.rem_euclid(right),
            AffineOperator::FloorDiv => left.div_euclid(right),
            AffineOperator::CeilDiv => left.div_euclid(right) + i64::from(left.rem_euclid(right) != 0),
        })
    }

    /// The position of the input, if the expression is nothing but one.
    pub(crate) fn input(&self) -> Option<usize> {
        if let Self::Input(at) = self { Some(*at) } else { None }
    }

    /// Whether it is a constant plus constant multiples of its inputs.
    pub(crate) fn is_linear(&self) -> bool {
        match self {
            Self::Binary(AffineOperator::Add, sides) => sides.iter().all(Self::is_linear),
            Self::Binary(AffineOperator::Mul, sides) => {
                sides[0].is_linear() && matches!(sides[1], Self::Constant(_))
            }
            Self::Binary(..) => false,
            _ => true,
        }
    }
}
