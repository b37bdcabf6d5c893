//! Files of `f32` arrays, as NumPy and PyTorch write them.

use std::io::{Cursor, Write};

use serde_json::{Map, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// Each array is a name and its numbers, and has rank 1.
pub type Named<'a> = [(&'a str, &'a [f32])];

fn bytes(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub fn npy(numbers: &[f32]) -> Vec<u8> {
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({},), }}\n", numbers.len());
    [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), &bytes(numbers)].concat()
}

/// Compressed.
pub fn npz(arrays: &Named) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, numbers) in arrays {
        archive.start_file(format!("{name}.npy"), SimpleFileOptions::default()).unwrap();
        archive.write_all(&npy(numbers)).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn safetensors(arrays: &Named) -> Vec<u8> {
    let (mut header, mut data) = (Map::new(), Vec::new());
    for (name, numbers) in arrays {
        let offsets = [data.len(), data.len() + 4 * numbers.len()];
        header.insert(
            (*name).to_owned(),
            json!({ "dtype": "F32", "shape": [numbers.len()], "data_offsets": offsets }),
        );
        data.extend(bytes(numbers));
    }
    let header = serde_json::to_vec(&header).unwrap();
    [&(header.len() as u64).to_le_bytes()[..], &header, &data].concat()
}
