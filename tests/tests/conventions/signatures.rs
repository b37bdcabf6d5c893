//! Seeded random functions that return some of their arguments.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

#[derive(Clone, Debug)]
pub struct Echo {
    pub types: Vec<String>,
    /// The argument that each result is.
    pub returned: Vec<usize>,
}

impl Echo {
    pub fn new(types: &[&str], returned: impl IntoIterator<Item = usize>) -> Self {
        Self {
            types: types.iter().map(|&ty| ty.to_owned()).collect(),
            returned: returned.into_iter().collect(),
        }
    }

    pub fn of_all(types: &[&str]) -> Self {
        Self::new(types, 0..types.len())
    }

    pub fn source(&self) -> String {
        let arguments: Vec<_> =
            self.types.iter().enumerate().map(|(at, ty)| format!("%a{at}: {ty}")).collect();
        let values: Vec<_> = self.returned.iter().map(|at| format!("%a{at}")).collect();
        let types = self.returned.iter().map(|&at| self.types[at].as_str()).collect::<Vec<_>>().join(", ");
        format!(
            "func.func @echo({}) -> ({types}) {{\n  return {} : {types}\n}}\n",
            arguments.join(", "),
            values.join(", ")
        )
    }
}

/// The same ones every time.
pub fn echoes(count: usize, types: impl Strategy<Value = String>) -> Vec<Echo> {
    let picks = prop::collection::vec(any::<prop::sample::Index>(), 1..=4);
    let strategy = (prop::collection::vec(types, 1..=12), picks).prop_map(|(types, picks)| Echo {
        returned: picks.iter().map(|pick| pick.index(types.len())).collect(),
        types,
    });
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

pub fn one_of(texts: &'static [&'static str]) -> impl Strategy<Value = String> {
    prop::sample::select(texts).prop_map(str::to_owned)
}

/// Anything that can cross a call.
pub fn any_type() -> impl Strategy<Value = String> {
    const NUMBERS: &[&str] = &[
        "i1", "i7", "i8", "ui8", "i16", "i24", "i32", "si32", "i64", "ui64", "i65", "i128", "index", "f16",
        "bf16", "f32", "f64",
    ];
    const LANES: &[&str] = &["i1", "i4", "i8", "i16", "i32", "i64", "f16", "f32", "f64"];
    let element = || {
        prop_oneof![
            4 => one_of(NUMBERS),
            1 => one_of(&["f16", "f32", "f64", "i32"]).prop_map(|part| format!("complex<{part}>")),
            2 => (one_of(&["1x", "2x", "3x", "4x", "8x", "2x3x", "2x2x2x"]), one_of(LANES))
                .prop_map(|(shape, lane)| format!("vector<{shape}{lane}>")),
        ]
    };
    let shape = one_of(&["", "3x", "?x", "2x?x", "0x", "*x", "2x1x2x"]);
    prop_oneof![
        element(),
        (shape, element()).prop_map(|(shape, element)| format!("memref<{shape}{element}>"))
    ]
}
