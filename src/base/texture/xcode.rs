//! The PNG files in an iOS app bundle. Xcode marks them with a `CgBI` chunk, strips the wrapper from
//! their compressed data, and stores premultiplied BGRA.

use super::alpha::unpremultiplied;
use image::DynamicImage;

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// Data chunks that hold only zlib's header, and room for its checksum, which the decoder skips.
const ZLIB_START: &[u8] = b"\0\0\0\x02IDAT\x78\x9c\x62\xa4\x91\x2b";
const ZLIB_END: &[u8] = b"\0\0\0\x04IDAT\0\0\0\0\xea\x23\xe7\x07";

/// A file that any decoder can read, if `bytes` is one of Xcode's. Its colours are still Xcode's.
pub(super) fn as_plain_png(bytes: &[u8]) -> Option<Vec<u8>> {
    let mut rest = bytes.strip_prefix(SIGNATURE).filter(|rest| rest.get(4..8) == Some(b"CgBI"))?;
    let (mut plain, mut was_data) = (SIGNATURE.to_vec(), false);
    while let Some(([length, kind], _)) = rest.as_chunks::<4>().0.split_first_chunk() {
        let (chunk, after) = rest
            .split_at((u32::from_be_bytes(*length) as usize).saturating_add(12).min(rest.len()));
        if std::mem::replace(&mut was_data, kind == b"IDAT") != was_data {
            plain.extend(if was_data { ZLIB_START } else { ZLIB_END });
        }
        if kind != b"CgBI" {
            plain.extend(chunk);
        }
        rest = after;
    }
    Some(plain)
}

pub(super) fn with_plain_colors(image: DynamicImage) -> DynamicImage {
    let (has_alpha, mut rgba) = (image.color().has_alpha(), image.into_rgba8());
    for pixel in rgba.pixels_mut() {
        pixel.0.swap(0, 2);
    }
    if has_alpha {
        unpremultiplied(rgba).into()
    } else {
        DynamicImage::from(rgba).into_rgb8().into()
    }
}
