//! How well compiled code agrees with the reference.

/// From the best to the worst. Each text describes the first place where the two are not the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Agreement {
    Exact,
    /// A value depends on an address, a clock or a layout, and was not compared.
    Unpredictable(String),
    /// Rounding that MLIR allows could explain every difference.
    Rounding(String),
    Differs(String),
}

impl Agreement {
    pub(super) fn severity(&self) -> u8 {
        match self {
            Self::Exact => 0,
            Self::Unpredictable(_) => 1,
            Self::Rounding(_) => 2,
            Self::Differs(_) => 3,
        }
    }

    /// The worse of the two, or this one if they are alike.
    pub(super) fn or_worse(self, other: Self) -> Self {
        if other.severity() > self.severity() { other } else { self }
    }
}
