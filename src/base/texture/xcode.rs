//! The PNG files in an iOS app bundle. Xcode marks them with a `CgBI` chunk, strips zlib's header and
//! checksum from their compressed data, and stores premultiplied BGRA.

use super::alpha::unpremultiplied;
use image::DynamicImage;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// The bytes of a chunk's length, kind and checksum.
const CHUNK_OVERHEAD: usize = 12;
/// Two complete `IDAT` chunks, each with its CRC. The first holds zlib's header. The second holds zeros in place of zlib's
/// checksum, which the decoder does not check.
const ZLIB_START: &[u8] = b"\0\0\0\x02IDAT\x78\x9c\x62\xa4\x91\x2b";
const ZLIB_END: &[u8] = b"\0\0\0\x04IDAT\0\0\0\0\xea\x23\xe7\x07";

/// Rewrites one of Xcode's files as a standard PNG, and returns `None` for any other file. The pixels
/// are still premultiplied BGRA; see [`with_plain_colors`].
pub(super) fn as_plain_png(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut rest = bytes.strip_prefix(SIGNATURE)?;
    let first_kind = rest.get(4..8)?;
    if first_kind != b"CgBI" {
        return None;
    }

    let mut plain = SIGNATURE.to_vec();
    let mut was_data = false;
    // A chunk starts with four bytes of length and four of kind.
    while let Some((length, after_length)) = rest.split_first_chunk::<4>()
        && let Some(kind) = after_length.first_chunk::<4>()
    {
        let chunk_bytes = (u32::from_be_bytes(*length) as usize).saturating_add(CHUNK_OVERHEAD);
        let (chunk, after) = rest.split_at(chunk_bytes.min(rest.len()));

        // zlib's wrapper goes back around the run of data chunks.
        let is_data = kind == b"IDAT";
        if is_data && !was_data {
            plain.extend(ZLIB_START);
        } else if was_data && !is_data {
            plain.extend(ZLIB_END);
        }
        was_data = is_data;

        if kind != b"CgBI" {
            plain.extend(chunk);
        }
        rest = after;
    }
    Some(plain)
}

/// From premultiplied BGRA to straight RGBA.
pub(super) fn with_plain_colors(image: DynamicImage) -> DynamicImage {
    let has_alpha = image.color().has_alpha();
    let mut rgba = image.into_rgba8();
    for pixel in rgba.pixels_mut() {
        pixel.0.swap(0, 2);
    }
    if has_alpha {
        unpremultiplied(rgba).into()
    } else {
        DynamicImage::from(rgba).into_rgb8().into()
    }
}
