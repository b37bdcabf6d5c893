//! The limit on a value's number of dimensions.

use super::error::Problem;

/// The highest rank that a guest follows.
pub const MAX_RANK: usize = 64;

pub(super) fn check_rank(rank: usize) -> Result<(), Problem> {
    if rank > MAX_RANK {
        return Err(Problem::new(format!("its rank is {rank}, and the most is {MAX_RANK}")));
    }
    Ok(())
}
