//! A share as it is stored: the line `mlirplay-share VERSION CHECKSUM`, then its JSON.

use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Share;
use object_store::PutPayload;
use sha2::{Digest, Sha256};

use super::Id;
use super::error::StoreError;

const MAGIC: &str = "mlirplay-share";
const VERSION: &str = "1";

/// A share that is ready to be written. Of its recording it keeps only the text.
pub struct Record {
    pub(super) id: Id,
    pub(super) request: RunRequest,
    pub(super) payload: PutPayload,
}

impl Record {
    pub fn new(share: Share) -> Self {
        let id = Id::of(&share.request);
        Self { payload: encode(&id, &share).into(), id, request: share.request }
    }
}

pub fn encode(id: &Id, share: &Share) -> String {
    let json = serde_json::to_string(share).expect("a share is plain data") + "\n";
    format!("{MAGIC} {VERSION} {}\n{json}", checksum(id, &json))
}

pub fn decode(id: &Id, bytes: &[u8]) -> Result<Share, StoreError> {
    let text = str::from_utf8(bytes).map_err(|_| StoreError::Damaged)?;
    let (first_line, json) = text.split_once('\n').ok_or(StoreError::Damaged)?;
    match first_line.split(' ').collect::<Vec<_>>()[..] {
        // Intact but unreadable means that it has something which this release does not know.
        [MAGIC, VERSION, sum] if sum == checksum(id, json) => {
            serde_json::from_str(json).map_err(|_| StoreError::Newer)
        }
        [MAGIC, version, ..] if version.parse().is_ok_and(|version: u32| version > 1) => {
            Err(StoreError::Newer)
        }
        _ => Err(StoreError::Damaged),
    }
}

/// Covers the id, so that an object under another's name counts as damaged.
fn checksum(id: &Id, json: &str) -> String {
    format!("{:x}", Sha256::new().chain_update(id.to_string()).chain_update(json).finalize())
}
