//! What the store promises, on a folder.

use std::io;

use mlirplay_api::request::RunRequest;
use mlirplay_api::snippet::Recording;

use super::*;

fn share(source: &str, toolchain: &str) -> Share {
    Share { request: RunRequest::new(source), recorded: Recording::new(toolchain.to_owned(), Vec::new(), 0) }
}

#[tokio::test]
async fn the_first_recording_of_a_request_stays() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&Location::Folder(folder.path().join("not yet/größe #1")), None).unwrap();
    let id = store.put(Record::new(share("a", "first"))).await.unwrap();
    assert_eq!(store.put(Record::new(share("a", "second"))).await.unwrap(), id);
    assert_eq!(store.get(&id).await.unwrap(), Some(share("a", "first")));
    assert_eq!(std::fs::read_dir(folder.path().join("not yet/größe #1")).unwrap().count(), 1);
}

#[test]
fn no_flipped_bit_and_no_cut_goes_unnoticed() {
    let share = share("func.func @f()", "22");
    let id = Id::of(&share.request);
    let record = record::encode(&id, &share).into_bytes();
    assert_eq!(record::decode(&id, &record).unwrap(), share);
    for at in 0..record.len() {
        assert!(record::decode(&id, &record[..at]).is_err(), "cut at {at}");
        for bit in 0..8 {
            let mut damaged = record.clone();
            damaged[at] ^= 1 << bit;
            assert!(record::decode(&id, &damaged).is_err(), "bit {bit} of byte {at}");
        }
    }
    assert!(matches!(record::decode(&Id::of(&RunRequest::new("")), &record), Err(StoreError::Damaged)));
}

#[tokio::test]
async fn a_share_of_a_later_release_is_not_mistaken_for_damage_and_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::open(&Location::Folder(folder.path().to_owned()), None).unwrap();
    let share = share("a", "22");
    let file = folder.path().join(format!("{}.share", Id::of(&share.request)));
    std::fs::write(&file, "mlirplay-share 2 new\n").unwrap();
    assert!(matches!(store.put(Record::new(share)).await, Err(StoreError::Newer)));
    assert_eq!(std::fs::read_to_string(file).unwrap(), "mlirplay-share 2 new\n");
}

#[test]
fn a_full_disk_is_named() {
    let source = Box::new(io::Error::from_raw_os_error(libc::ENOSPC));
    let error = StoreError::from(object_store::Error::Generic { store: "LocalFileSystem", source });
    assert_eq!(error.to_string(), "the store's disk is full");
}

#[tokio::test]
async fn a_full_store_restores_a_damaged_share_and_takes_no_new_one() {
    let folder = tempfile::tempdir().unwrap();
    let open = |cap| Store::open(&Location::Folder(folder.path().to_owned()), cap).unwrap();
    let id = open(None).put(Record::new(share("a", "22"))).await.unwrap();
    std::fs::write(folder.path().join(format!("{id}.share")), "damaged").unwrap();
    let full = open(Some(1));
    full.put(Record::new(share("a", "22"))).await.unwrap();
    assert_eq!(full.get(&id).await.unwrap(), Some(share("a", "22")));
    assert!(matches!(full.put(Record::new(share("b", "22"))).await, Err(StoreError::Full(1))));
}
