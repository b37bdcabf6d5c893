//! The name of a share.

use std::fmt;
use std::str::FromStr;

use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Snippet;
use sha2::{Digest, Sha256};

/// Crockford's base 32, which has no letter that looks like a digit.
const ALPHABET: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
/// In characters, each of which holds 5 bits of the hash.
const LENGTH: usize = 20;

/// Holds only letters and digits, so it is safe in a path, a header and a URL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Id(String);

impl Id {
    /// Hashes the request's snippet file, which leaves defaults out and so survives the addition of fields.
    pub fn of(request: &RunRequest) -> Self {
        let hash = Sha256::digest(Snippet::identity(request));
        Self(hash[..LENGTH].iter().map(|&byte| char::from(ALPHABET[usize::from(byte) % 32])).collect())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("a snippet's id is the {LENGTH} letters and digits after /s/ in its link")]
pub struct MalformedId;

impl FromStr for Id {
    type Err = MalformedId;

    fn from_str(text: &str) -> Result<Self, MalformedId> {
        let id = text.to_ascii_lowercase();
        let well_formed = id.len() == LENGTH && id.bytes().all(|byte| ALPHABET.contains(&byte));
        well_formed.then_some(Self(id)).ok_or(MalformedId)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
