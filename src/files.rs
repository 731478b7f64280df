//! Reading a file without trusting its size.

use crate::error::{Error, Result};
use std::fs::File;
use std::io::Read;
use std::path::Path;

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
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(limit + 1).read_to_end(&mut bytes).map_err(Error::io("read", path))?;
    if bytes.len() as u64 > limit {
        return Err(too_large(format!("more than {limit}")));
    }
    Ok(bytes)
}
