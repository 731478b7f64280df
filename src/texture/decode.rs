//! Picture files to pixels: by content, the right way up, and within the limits.

use crate::error::{Error, Result};
use crate::files;
use crate::limit::check_pixels;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};
use std::io::Cursor;
use std::path::Path;

/// The largest picture file.
pub(crate) const MAX_FILE_BYTES: u64 = 512 << 20;
/// The most that one picture may take when decoded, which only float samples can exceed.
const MAX_DECODED_BYTES: u64 = 512 << 20;

pub(crate) fn open(path: &Path) -> Result<DynamicImage> {
    decode(&files::read(path, MAX_FILE_BYTES)?).map_err(|error| error.at(path.display()))
}

/// The format of a picture file. TGA has no signature, so it is told by a plausible header.
pub(crate) fn format_of(bytes: &[u8]) -> Result<ImageFormat> {
    let looks_like_tga = bytes.len() > 18
        && bytes[1] <= 1
        && matches!(bytes[2], 1..=3 | 9..=11)
        && matches!(bytes[16], 8 | 15 | 16 | 24 | 32);
    match image::guess_format(bytes) {
        Ok(format) if format.reading_enabled() => Ok(format),
        _ if looks_like_tga => Ok(ImageFormat::Tga),
        _ => Err(Error::invalid("not a PNG, JPEG, WebP, BMP, TGA, GIF or PNM picture")),
    }
}

pub(crate) fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    let format = format_of(bytes)?;
    let broken = |error: ImageError| Error::invalid(format!("cannot decode the picture: {error}"));

    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits);
    let mut decoder = reader.into_decoder().map_err(broken)?;
    let (width, height) = decoder.dimensions();
    check_pixels("picture", width, height)?;

    if format == ImageFormat::Jpeg && jpeg_is_cut_short(bytes) {
        return Err(Error::invalid("cannot decode the picture: the JPEG file ends too early"));
    }

    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder).map_err(broken)?;
    image.apply_orientation(orientation);

    // The GIF decoder gives every picture an alpha channel, and that would change its blending.
    let opaque = |rgba: &image::RgbaImage| rgba.pixels().all(|pixel| pixel[3] == 255);
    if format == ImageFormat::Gif && image.as_rgba8().is_some_and(opaque) {
        return Ok(image.into_rgb8().into());
    }
    Ok(image)
}

/// The decoder would fill in what is missing with grey, and say nothing.
fn jpeg_is_cut_short(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xDA;
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    // The segments before the scan are skipped, since a thumbnail in one has an end of its own.
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let [0xFF, marker @ 0xC0..=0xFE, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    !rest.windows(2).any(|pair| pair == END_OF_IMAGE)
}
