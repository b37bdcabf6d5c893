//! How a runner is set up.

use bytesize::MIB;
use mlirplay_values::limits::Limits;

#[derive(Clone, Debug)]
pub struct RunnerSettings {
    pub limits: Limits,
    /// How many warm workers wait for each target.
    pub spares: usize,
    pub cache_bytes: u64,
    /// Whether a slower start is worth quicker runs.
    pub long_lived: bool,
    /// One that the compiler is to do without, to see whether it is still needed.
    pub disabled_workaround: Option<String>,
}

impl Default for RunnerSettings {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            spares: 2,
            cache_bytes: 64 * MIB,
            long_lived: true,
            disabled_workaround: None,
        }
    }
}

impl RunnerSettings {
    /// For a command that runs a request or two, and exits.
    pub fn brief(limits: Limits) -> Self {
        Self { limits, spares: 0, cache_bytes: 0, long_lived: false, disabled_workaround: None }
    }

    /// For one that calls the same code again and again.
    pub fn brief_with_cache(limits: Limits) -> Self {
        Self { cache_bytes: Self::default().cache_bytes, ..Self::brief(limits) }
    }
}
