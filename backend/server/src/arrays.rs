//! Reads the files that hold arrays: `.npy`, `.npz` and safetensors.

use std::io::{Cursor, Read};
use std::sync::Arc;

use bytesize::ByteSize;
use mlirplay_values::arguments::MAX_RANK;
use mlirplay_values::files::Array;
use mlirplay_values::import::{self, ImportError, Kind};
use mlirplay_values::type_text;
use mlirplay_values::types::Element;
use safetensors::{Dtype, SafeTensors};
use zip::ZipArchive;

/// Looking an argument's name up takes time for each.
const MOST_ARRAYS: usize = 4096;

/// `limit` is for all the arrays together, once they are inflated.
pub fn read(file: &str, bytes: &[u8], limit: u64) -> Result<Vec<Arc<Array>>, ImportError> {
    let arrays = match Kind::of(file, bytes) {
        Kind::Npy => vec![import::npy(file, bytes)?],
        Kind::Npz => npz(file, bytes, limit)?,
        Kind::Safetensors => safetensors(bytes).map_err(|cause| ImportError::new(file, cause))?,
        Kind::Text => return Err(ImportError::new(file, "is no .npy, .npz or safetensors file")),
    };
    Ok(arrays.into_iter().map(Arc::new).collect())
}

fn check_count(count: usize) -> Result<(), String> {
    if count > MOST_ARRAYS { Err(format!("has more than {MOST_ARRAYS} arrays")) } else { Ok(()) }
}

fn npz(file: &str, bytes: &[u8], limit: u64) -> Result<Vec<Array>, ImportError> {
    let refuse = |cause: String| ImportError::new(file, cause);
    let damaged = |error: &dyn std::error::Error| refuse(format!("is damaged: {error}"));
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    check_count(archive.len()).map_err(refuse)?;
    let (mut arrays, mut left) = (Vec::new(), limit);
    for at in 0..archive.len() {
        let member = archive.by_index(at).map_err(|error| damaged(&error))?;
        let Some(name) = member.name().strip_suffix(".npy").map(str::to_owned) else {
            let cause = "is a zip archive of other things than arrays, such as .xlsx or .pt; save them as .npz, \
                         safetensors or CSV";
            return Err(refuse(cause.to_owned()));
        };
        let mut inflated = Vec::new();
        member.take(left + 1).read_to_end(&mut inflated).map_err(|error| damaged(&error))?;
        left = left
            .checked_sub(inflated.len() as u64)
            .ok_or_else(|| refuse(format!("holds more than {} (--max-arguments)", ByteSize(limit))))?;
        let array = import::npy(&format!("`{name}` in {file}"), &inflated)?;
        arrays.push(Array { name: Some(name), ..array });
    }
    Ok(arrays)
}

fn safetensors(bytes: &[u8]) -> Result<Vec<Array>, String> {
    let tensors = SafeTensors::deserialize(bytes).map_err(|error| format!("is damaged: {error}"))?;
    check_count(tensors.len())?;
    let mut arrays = Vec::new();
    for (name, tensor) in tensors.iter() {
        let (dtype, rank) = (tensor.dtype(), tensor.shape().len());
        let element = element(dtype).filter(|_| rank <= MAX_RANK);
        let element = element
            .ok_or_else(|| format!("holds `{name}` as {dtype} of rank {rank}, which no argument takes"))?;
        let mut data = tensor.data().to_vec();
        if dtype == Dtype::BOOL {
            data.iter_mut().for_each(|byte| *byte = (*byte != 0).into());
        }
        let shape = tensor.shape().iter().map(|&size| size as u64).collect();
        arrays.push(Array { name: Some(name.to_owned()), element, shape, data });
    }
    arrays.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(arrays)
}

fn element(dtype: Dtype) -> Option<Element> {
    let spelled = match dtype {
        Dtype::BOOL => "i1".to_owned(),
        Dtype::F8_E4M3 => "f8E4M3FN".to_owned(),
        Dtype::F8_E5M2 => "f8E5M2".to_owned(),
        Dtype::F8_E8M0 => "f8E8M0FNU".to_owned(),
        Dtype::C64 => return type_text::scalar("f32").map(Element::Complex),
        _ => dtype.to_string().replace('I', "si").replace('U', "ui").to_lowercase(),
    };
    type_text::scalar(&spelled).map(Element::Scalar)
}
