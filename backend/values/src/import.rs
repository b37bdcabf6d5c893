//! Files as argument text, so that a request never refers to a file.

use crate::arguments::MAX_RANK;
use crate::cell::{little_endian, product};
use crate::dtype::Dtype;
use crate::number::Format;
use crate::value::{nested, tuple};

pub(crate) const NPY_MAGIC: &[u8] = b"\x93NUMPY";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file} {cause}")]
pub struct ImportError {
    file: String,
    cause: String,
}

/// A `.npy` file becomes `array([…], dtype=…)`. `None` for a file that may be text, which the caller decodes for
/// [`text_argument`]: the page leaves that to the browser, and so need not load a decoder.
pub fn binary_argument(file_name: &str, bytes: &[u8]) -> Result<Option<String>, ImportError> {
    let text = if let Some(rest) = bytes.strip_prefix(NPY_MAGIC) {
        npy(rest)
    } else if bytes.starts_with(b"PK\x03\x04") {
        Err("is a zip archive, such as .npz, .xlsx or .pt; save one array as .npy or CSV".to_owned())
    } else if file_name.to_lowercase().ends_with(".npy") {
        Err("does not start as a .npy file does".to_owned())
    } else {
        return Ok(None);
    };
    text.map(Some).map_err(|cause| ImportError { file: file_name.to_owned(), cause })
}

/// A text file, such as CSV, is the argument that it holds.
pub fn text_argument(file_name: &str, text: &str) -> Result<String, ImportError> {
    if text.contains('\0') {
        let cause = "is neither a .npy file nor text in UTF-8 or in UTF-16 with a byte order mark; save it as \
                     CSV in UTF-8";
        return Err(ImportError { file: file_name.to_owned(), cause: cause.to_owned() });
    }
    // Tabs at the end are empty cells, and stay.
    Ok(text.trim_end_matches(['\r', '\n']).to_owned())
}

struct Header<'a> {
    descr: &'a str,
    column_major: bool,
    shape: Vec<u64>,
}

fn npy(after_magic: &[u8]) -> Result<String, String> {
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
    if count == 0 {
        return Ok(format!("array([], shape={}, dtype={})", tuple(&shape), dtype.name()));
    }
    let format = Format::widest(dtype.element().scalar());
    let number = |bytes: &[u8]| {
        let bits = little_endian(bytes);
        match dtype.kind {
            'b' => format.text((bits != 0).into()),
            _ if descr.starts_with('>') => format.text(bits.swap_bytes() >> (128 - format.bits())),
            _ => format.text(bits),
        }
    };
    let element = |at: u64| {
        let position = if column_major { transposed(at, &shape) } else { at };
        let bytes = &data[position as usize * size..][..size];
        match dtype.kind {
            'c' => format!("({},{})", number(&bytes[..size / 2]), number(&bytes[size / 2..])),
            _ => number(bytes),
        }
    };
    Ok(format!("array({}, dtype={})", nested(&shape, (0..count).map(element), "\n"), dtype.name()))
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
