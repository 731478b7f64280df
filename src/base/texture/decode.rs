//! Decodes image files, and encodes PNG. The decoder detects the format from the content, applies the
//! EXIF orientation and enforces the size limits.

use super::xcode;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::limit::{check_memory, check_pixels};
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits, RgbaImage};
use std::fmt::Display;
use std::io::Cursor;
use std::path::Path;

/// The largest image file.
pub(crate) const MAX_FILE_BYTES: u64 = 512 << 20;
/// The most memory that one decoded image may take. Only an image with float samples can exceed it.
pub(crate) const MAX_DECODED_BYTES: u64 = 512 << 20;
const JPEG_END: &[u8] = &[0xFF, 0xD9];
/// How much of a file is read first, in the hope that it holds the whole header.
const USUAL_HEADER_BYTES: u64 = 1 << 17;

/// Refuses an image by its header, before anything is allocated for it.
type SizeCheck = fn(&dyn ImageDecoder) -> Result<()>;

pub(crate) fn open(path: &Path) -> Result<DynamicImage> {
    decode(&files::read(path, MAX_FILE_BYTES)?).map_err(|error| error.at(path.display()))
}

/// The format of an image file. TGA has no signature, so it is recognised by a plausible header.
pub(crate) fn format_of(bytes: &[u8]) -> Result<ImageFormat> {
    match image::guess_format(bytes) {
        Ok(format) if format.reading_enabled() => Ok(format),
        _ if looks_like_tga(bytes) => Ok(ImageFormat::Tga),
        _ => Err(invalid!(
            "not a picture in PNG, JPEG, WebP, BMP, TGA, GIF or PNM, but {}. For any other format, such as HEIC, AVIF or \
             an engine's textures and sheets, convert it to PNG, or record the app, which reads any texture back from GL",
            files::kind_of_text(bytes).unwrap_or("other data")
        )),
    }
}

fn looks_like_tga(bytes: &[u8]) -> bool {
    const HEADER_BYTES: usize = 18;
    if bytes.len() <= HEADER_BYTES {
        return false;
    }
    let color_map_type = bytes[1];
    let image_type = bytes[2];
    let bits_a_pixel = bytes[16];
    color_map_type <= 1
        && matches!(image_type, 1..=3 | 9..=11)
        && matches!(bits_a_pixel, 8 | 15 | 16 | 24 | 32)
}

/// The dimensions and file size of an image, found without decoding its pixels.
pub(crate) struct Measures {
    /// In pixels, before any rotation.
    pub(crate) size: [u32; 2],
    pub(crate) file_bytes: u64,
}

pub(crate) fn measure(path: &Path) -> Result<Measures> {
    let files::Peeked { start, file_bytes } = files::peek(path, USUAL_HEADER_BYTES)?;
    if let Ok(size) = dimensions(&start)
        && file_bytes <= MAX_FILE_BYTES
    {
        return Ok(Measures { size, file_bytes });
    }

    // The header may be longer than usual. If the file is bad instead, reading it whole gives the error.
    let bytes = files::read(path, MAX_FILE_BYTES)?;
    let size = dimensions(&bytes).map_err(|error| error.at(path.display()))?;
    Ok(Measures { size, file_bytes })
}

pub(crate) fn dimensions(bytes: &[u8]) -> Result<[u32; 2]> {
    let plain = xcode::as_plain_png(bytes);
    Ok(header(plain.as_deref().unwrap_or(bytes), fits_a_texture)?.dimensions().into())
}

pub(crate) fn decode(bytes: &[u8]) -> Result<DynamicImage> {
    decode_with_profile(bytes, fits_a_texture).map(|(image, _)| image)
}

/// Decodes an image, and returns it with the file's ICC profile. Like the engines, it does not apply
/// the profile.
pub(crate) fn decode_with_profile(
    bytes: &[u8],
    check: SizeCheck,
) -> Result<(DynamicImage, Option<Vec<u8>>)> {
    if let Some(plain) = xcode::as_plain_png(bytes) {
        let (image, profile) = decode_with_profile(&plain, check)?;
        return Ok((xcode::with_plain_colors(image), profile));
    }

    let format = format_of(bytes)?;
    let mut decoder = header(bytes, check)?;
    let (width, height) = decoder.dimensions();
    // The decoded image and its RGBA copy are in memory at the same time.
    let needed = decoder.total_bytes() as usize + 4 * width as usize * height as usize;
    check_memory("the picture", needed)?;

    let profile = decoder.icc_profile().ok().flatten();
    // Some programs write JPEG's `Exif` prefix before the EXIF data in other formats too.
    let exif = decoder.exif_metadata().ok().flatten().unwrap_or_default();
    let orientation = Orientation::from_exif_chunk(exif.strip_prefix(b"Exif\0\0").unwrap_or(&exif));

    let mut image = if format == ImageFormat::Jpeg && !bytes.ends_with(JPEG_END) {
        decode_unended_jpeg(bytes, check)?
    } else {
        DynamicImage::from_decoder(decoder).map_err(broken)?
    };
    image.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));

    // The GIF decoder gives every image an alpha channel, and that would change its blending.
    if format == ImageFormat::Gif && image.as_rgba8().is_some_and(is_opaque) {
        image = image.into_rgb8().into();
    }
    Ok((image, profile))
}

/// Decodes a JPEG file that does not finish with the end marker, and fails if it is truncated.
///
/// The decoder silently invents any missing rows. So this decodes the file twice, once with junk bytes
/// appended. The two images differ only if the file is truncated.
fn decode_unended_jpeg(bytes: &[u8], check: SizeCheck) -> Result<DynamicImage> {
    const ANY_MORE_BYTES: &[u8] = &[0xA5; 16];

    let as_it_is = decode_as_stored(&[bytes, JPEG_END].concat(), check);
    let with_more = decode_as_stored(&[bytes, ANY_MORE_BYTES, JPEG_END].concat(), check);
    match (as_it_is, with_more) {
        (Ok(image), Ok(longer)) if image.as_bytes() == longer.as_bytes() => Ok(image),
        _ => Err(broken("the JPEG file ends too early")),
    }
}

fn decode_as_stored(bytes: &[u8], check: SizeCheck) -> Result<DynamicImage> {
    DynamicImage::from_decoder(header(bytes, check)?).map_err(broken)
}

fn is_opaque(rgba: &RgbaImage) -> bool {
    rgba.pixels().all(|pixel| pixel[3] == 255)
}

/// A decoder that has read the header, and no pixels yet.
fn header(bytes: &[u8], check: SizeCheck) -> Result<impl ImageDecoder> {
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format_of(bytes)?);
    reader.limits(limits);
    let decoder = reader.into_decoder().map_err(broken)?;
    check(&decoder)?;
    Ok(decoder)
}

fn fits_a_texture(decoder: &dyn ImageDecoder) -> Result<()> {
    let (width, height) = decoder.dimensions();
    check_pixels("picture", width, height)
}

pub(crate) fn png_of(image: &DynamicImage) -> Result<Vec<u8>> {
    let mut png = Cursor::new(Vec::new());
    image.write_to(&mut png, ImageFormat::Png).map_err(Error::invalid)?;
    Ok(png.into_inner())
}

fn broken(reason: impl Display) -> Error {
    invalid!("cannot decode the picture: {reason}")
}
