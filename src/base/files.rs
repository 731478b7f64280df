//! Reading a file without trusting its size.

use crate::base::error::{Error, Result};
use crate::base::limit::check_memory;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// The first bytes of a file, and the size of all of it.
pub(crate) fn peek(path: &Path, count: u64) -> Result<(Vec<u8>, u64)> {
    let read = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        let mut start = Vec::with_capacity(size.min(count) as usize);
        file.take(count).read_to_end(&mut start).map(|_| (start, size))
    };
    read().map_err(Error::io("read", path))
}

/// The bytes of a file of at most `limit` bytes. An endless one, such as a device, is refused too.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let size = path.metadata().map_err(Error::io("read", path))?.len();
    let at_file = |error: Error| error.at(path.display());
    if size > limit {
        return Err(at_file(invalid!("the file has {size} bytes, but the limit is {limit}")));
    }
    check_memory("the file", size as usize).map_err(at_file)?;
    let (bytes, _) = peek(path, limit + 1)?;
    if bytes.len() as u64 > limit {
        return Err(at_file(invalid!("the file has more than the limit of {limit} bytes")));
    }
    Ok(bytes)
}

/// What a file is, if it is text where there should be data, as when Git LFS has left a pointer there.
pub(crate) fn kind_of_text(bytes: &[u8]) -> Option<&'static str> {
    let is_plain = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    // A few floats could be plain letters by chance.
    let is_text = bytes.len() >= 40 && bytes.iter().all(is_plain) && bytes.contains(&b' ');
    let is_pointer = bytes.starts_with(b"version https://git-lfs");
    is_text.then_some(if is_pointer { "a Git LFS pointer; run `git lfs pull`" } else { "text" })
}

/// FNV-1a. Unlike the standard hasher, it is the same in every release of Rust.
pub(crate) fn stable_hash(bytes: impl IntoIterator<Item = u8>) -> u64 {
    let add = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, add)
}
