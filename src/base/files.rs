//! Reading a file without trusting its size.

use crate::base::error::{Error, Result};
use crate::base::limit::check_memory;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// The first bytes of a file, and the size of all of it.
pub(crate) fn peek(path: &Path, count: u64) -> Result<(Vec<u8>, u64)> {
    let mut start = Vec::new();
    let read = File::open(path)
        .and_then(|file| (&file).take(count).read_to_end(&mut start).and(file.metadata()));
    read.map(|metadata| (start, metadata.len())).map_err(Error::io("read", path))
}

/// The bytes of a file of at most `limit` bytes. An endless one, such as a device, is refused too.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let too_large = |size: String| {
        Error::invalid(format!("the file has {size} bytes, but the limit is {limit}"))
            .at(path.display())
    };
    let file = File::open(path).map_err(Error::io("read", path))?;
    let size = file.metadata().map_err(Error::io("read", path))?.len();
    if size > limit {
        return Err(too_large(size.to_string()));
    }
    check_memory("the file", size as usize).map_err(|error| error.at(path.display()))?;
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(limit + 1).read_to_end(&mut bytes).map_err(Error::io("read", path))?;
    if bytes.len() as u64 > limit {
        return Err(too_large(format!("more than {limit}")));
    }
    Ok(bytes)
}

/// Refuses text where there should be `wanted`, as when Git LFS has left a pointer in a file's place.
pub(crate) fn refuse_text(bytes: &[u8], wanted: &str) -> Result<()> {
    let is_plain = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    // A few floats could be plain letters by chance.
    if bytes.len() < 40 || !bytes.iter().all(is_plain) || !bytes.contains(&b' ') {
        return Ok(());
    }
    let is_pointer = bytes.starts_with(b"version https://git-lfs");
    let text = if is_pointer { "a Git LFS pointer; run `git lfs pull`" } else { "text" };
    Err(Error::invalid(format!("the file is not {wanted}, but {text}")))
}
