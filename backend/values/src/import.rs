//! Reads the files that hold arguments: `.npy`, and text such as CSV.

use crate::arguments::MAX_RANK;
use crate::cell::{little_endian, product};
use crate::dtype::Dtype;
use crate::files::Array;
use crate::value::tuple;

pub(crate) const NPY_MAGIC: &[u8] = b"\x93NUMPY";
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file} {cause}")]
pub struct ImportError {
    file: String,
    cause: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Npy,
    Npz,
    Safetensors,
    /// The caller decodes it for [`text_argument`]: the page leaves that to the browser, and so need not load a decoder.
    Text,
}

impl Kind {
    /// `start` is the file, or at least its first 16 bytes.
    pub fn of(file_name: &str, start: &[u8]) -> Self {
        let is_named = |extension| file_name.to_lowercase().ends_with(extension);
        match start {
            _ if start.starts_with(NPY_MAGIC) => Self::Npy,
            _ if start.starts_with(ZIP_MAGIC) || is_named(".npz") => Self::Npz,
            // The length of a JSON header, and then its start.
            [_, _, _, _, 0, 0, 0, 0, b'{', ..] => Self::Safetensors,
            _ if is_named(".safetensors") => Self::Safetensors,
            _ if is_named(".npy") => Self::Npy,
            _ => Self::Text,
        }
    }
}

impl ImportError {
    /// `cause` goes on from the file's name.
    pub fn new(file: &str, cause: impl Into<String>) -> Self {
        Self { file: file.to_owned(), cause: cause.into() }
    }
}

pub fn npy(file_name: &str, bytes: &[u8]) -> Result<Array, ImportError> {
    let rest = bytes.strip_prefix(NPY_MAGIC).ok_or_else(|| "does not start as a .npy file does".to_owned());
    rest.and_then(array).map_err(|cause| ImportError::new(file_name, cause))
}

/// A text file, such as CSV, is the argument that it holds.
pub fn text_argument(file_name: &str, text: &str) -> Result<String, ImportError> {
    if text.contains('\0') {
        let cause = "is neither a .npy file nor text in UTF-8 or in UTF-16 with a byte order mark; save it as \
                     CSV in UTF-8";
        return Err(ImportError::new(file_name, cause));
    }
    // Tabs at the end are empty cells, and stay.
    Ok(text.trim_end_matches(['\r', '\n']).to_owned())
}

struct Header<'a> {
    descr: &'a str,
    column_major: bool,
    shape: Vec<u64>,
}

fn array(after_magic: &[u8]) -> Result<Array, String> {
    let (header, data) = header(after_magic).ok_or("has a damaged .npy header")?;
    let Header { descr, column_major, shape } = header;
    let dtype = descr.get(1..).and_then(Dtype::coded);
    let dtype = dtype.ok_or("holds records, text or another dtype that no argument takes")?;
    let (count, size) = (product(&shape), dtype.size as usize);
    let needed = count.saturating_mul(size as u64);
    if needed != data.len() as u64 {
        return Err(format!(
            "has {} bytes of data, but its shape {} needs {needed}",
            data.len(),
            tuple(&shape)
        ));
    }
    let mut data = if column_major {
        (0..count).flat_map(|at| &data[transposed(at, &shape) as usize * size..][..size]).copied().collect()
    } else {
        data.to_vec()
    };
    if dtype.kind == 'b' {
        data.iter_mut().for_each(|byte| *byte = (*byte != 0).into());
    } else if descr.starts_with('>') {
        data.chunks_mut(if dtype.kind == 'c' { size / 2 } else { size }).for_each(<[u8]>::reverse);
    }
    Ok(Array { name: None, element: dtype.element(), shape, data })
}

/// Where column-major order keeps the element that is number `at` in row-major order.
fn transposed(mut at: u64, shape: &[u64]) -> u64 {
    shape.iter().rev().fold(0, |position, size| {
        let index = at % size;
        at /= size;
        position * size + index
    })
}

/// The header is a Python dictionary with three keys, whose length follows the version.
fn header(bytes: &[u8]) -> Option<(Header<'_>, &[u8])> {
    let (length, rest) = match bytes {
        [1, _, rest @ ..] => rest.split_at_checked(2)?,
        [2 | 3, _, rest @ ..] => rest.split_at_checked(4)?,
        _ => return None,
    };
    let (text, data) = rest.split_at_checked(usize::try_from(little_endian(length)).ok()?)?;
    let text = str::from_utf8(text).ok()?;
    let after = |key: &str| Some(text.split_once(key)?.1.split_once(':')?.1.trim_start());
    let sizes = after("shape")?.strip_prefix('(')?.split_once(')')?.0.split(',').map(str::trim);
    let shape: Vec<_> =
        sizes.filter(|size| !size.is_empty()).map(|size| size.parse().ok()).collect::<Option<_>>()?;
    let descr = after("descr")?.strip_prefix(['\'', '"']).and_then(|rest| rest.split(['\'', '"']).next());
    let column_major = after("fortran_order")?.starts_with("True");
    (shape.len() <= MAX_RANK)
        .then(|| (Header { descr: descr.unwrap_or_default(), column_major, shape }, data))
}
