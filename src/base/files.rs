//! Reading a file without trusting its size.

use crate::base::error::{Error, Result};
use crate::base::limit::check_memory;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// The start of a file.
pub(crate) struct Peeked {
    pub(crate) start: Vec<u8>,
    /// The size of the whole file.
    pub(crate) file_bytes: u64,
}

/// Reads at most `count` bytes.
pub(crate) fn peek(path: &Path, count: u64) -> Result<Peeked> {
    read_start(path, count).map_err(Error::io("read", path))
}

fn read_start(path: &Path, count: u64) -> std::io::Result<Peeked> {
    let file = File::open(path)?;
    let file_bytes = file.metadata()?.len();
    let mut start = Vec::with_capacity(file_bytes.min(count) as usize);
    file.take(count).read_to_end(&mut start)?;
    Ok(Peeked { start, file_bytes })
}

/// The bytes of a file of at most `limit` bytes. An endless one, such as a device, is refused too.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let size = path.metadata().map_err(Error::io("read", path))?.len();
    let at_file = |error: Error| error.at(path.display());
    if size > limit {
        return Err(at_file(invalid!("the file has {size} bytes, but the limit is {limit}")));
    }
    check_memory("the file", size as usize).map_err(at_file)?;

    // A device or a pipe gives its size as 0. One byte past the limit shows that there is more.
    let bytes = peek(path, limit + 1)?.start;
    if bytes.len() as u64 > limit {
        return Err(at_file(invalid!("the file has more than the limit of {limit} bytes")));
    }
    Ok(bytes)
}

/// Describes, for an error message, a file that holds text in place of binary data, such as a Git LFS
/// pointer. Returns `None` if the bytes do not look like text.
pub(crate) fn kind_of_text(bytes: &[u8]) -> Option<&'static str> {
    // In bytes. A shorter binary file could be all printable characters by chance.
    const SHORTEST_TEXT: usize = 40;

    let is_plain = bytes.iter().all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace());
    if bytes.len() < SHORTEST_TEXT || !is_plain || !bytes.contains(&b' ') {
        return None;
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Some("a Git LFS pointer; run `git lfs pull`");
    }
    Some("text")
}

/// FNV-1a. Unlike the standard hasher, it is the same in every release of Rust.
pub(crate) fn stable_hash(bytes: impl IntoIterator<Item = u8>) -> u64 {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x100_0000_01b3;

    bytes.into_iter().fold(OFFSET_BASIS, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME))
}
