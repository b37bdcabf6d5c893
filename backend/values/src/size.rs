//! Numbers of bytes in messages.

use bytesize::ByteSize;

/// Such as `4 MiB` or `74.5 GiB`.
pub fn size(bytes: u64) -> String {
    ByteSize(bytes).to_string().replace(".0 ", " ")
}
