//! Picture files in the forms that people have them. `tests/commands/tools.rs` has the forms that
//! only other programs write.

use crate::support::*;
use cocos_water::Texture;
use image::{DynamicImage, ImageEncoder, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
use std::io::Cursor;

fn encode(picture: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    picture.write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn decoded(picture: &DynamicImage, format: ImageFormat) -> (Vec<u8>, bool) {
    let texture = Texture::from_encoded(&encode(picture, format)).unwrap();
    (texture.pixels().unwrap().to_vec(), texture.has_premultiplied_alpha())
}

#[test]
fn every_lossless_form_gives_the_same_texture() {
    use ImageFormat::*;
    let opaque: DynamicImage =
        RgbImage::from_fn(7, 5, |x, y| Rgb([x as u8 * 36, y as u8 * 60, 9])).into();
    for format in [WebP, Bmp, Tga, Gif, Pnm] {
        assert_eq!(decoded(&opaque, format), decoded(&opaque, Png), "{format:?}");
    }
    assert_eq!(decoded(&opaque.to_rgb16().into(), Png), decoded(&opaque, Png));

    let soft: DynamicImage =
        RgbaImage::from_fn(7, 5, |x, y| Rgba([200, 200, 200, (x * 30 + y) as u8])).into();
    for (form, format) in [
        (&soft, WebP),
        (&soft, Bmp),
        (&soft, Tga),
        (&soft.to_rgba16().into(), Png),
        (&soft.to_luma_alpha8().into(), Png),
    ] {
        assert_eq!(decoded(form, format), decoded(&soft, Png), "{format:?}");
    }
    assert_eq!(
        decoded(&soft, Png).0,
        Texture::from_rgba(7, 5, soft.as_bytes()).unwrap().pixels().unwrap()
    );
    assert_eq!(decoded(&soft, Png).0[4..8], [24, 24, 24, 30], "200 * 31 >> 8");
}

#[test]
fn a_photo_is_turned_by_its_exif_orientation() {
    let picture = RgbImage::from_fn(32, 16, |x, _| Rgb([if x < 16 { 255 } else { 0 }; 3]));
    let mut jpeg = Vec::new();
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut jpeg);
    let quarter_turn = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0";
    encoder.set_exif_metadata(quarter_turn.to_vec()).unwrap();
    encoder.encode_image(&picture).unwrap();

    let texture = Texture::from_encoded(&jpeg).unwrap();
    assert_eq!(texture.size_in_pixels(), [16, 32]);
    assert!(texture.pixels().unwrap()[15 * 4] > 240, "the left half is now on top");
}

#[test]
fn a_jpeg_that_is_cut_short_is_refused_and_one_with_a_tail_is_not() {
    let whole = std::fs::read(project("assets/pictures/pool.jpg")).unwrap();
    assert_refused(Texture::from_encoded(&whole[..whole.len() / 2]), &["ends too early"]);
    let with_tail = Texture::from_encoded(&[&whole[..], b"as phones append"].concat()).unwrap();
    assert_eq!(with_tail.pixels(), Texture::from_encoded(&whole).unwrap().pixels());
}

#[test]
fn a_jpeg_that_lacks_only_its_end_marker_is_whole() {
    let whole = std::fs::read(project("assets/pictures/pool.jpg")).unwrap();
    let unended = Texture::from_encoded(&whole[..whole.len() - 2]).unwrap();
    assert_eq!(unended.pixels(), Texture::from_encoded(&whole).unwrap().pixels());
    assert_refused(Texture::from_encoded(&whole[..whole.len() - 40]), &["ends too early"]);
}

#[test]
fn a_png_from_an_ios_app_bundle_has_its_true_colours() {
    let texture = Texture::from_encoded(include_bytes!("xcode.png")).unwrap();
    let row = &texture.pixels().unwrap().as_chunks::<4>().0[4 * 8..];
    assert_eq!((row[1], row[6]), ([200, 100, 20, 255], [100, 50, 10, 128]));
}

#[test]
fn the_content_decides_the_format() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("-wässer 水.jpg");
    std::fs::write(&path, encode(&RgbImage::new(3, 1).into(), ImageFormat::Tga)).unwrap();
    assert_eq!(Texture::from_file(&path).unwrap().size_in_pixels(), [3, 1]);
    std::fs::write(&path, "<html>404, and some more words</html>").unwrap();
    assert_refused(Texture::from_file(&path), &["水.jpg", "not a PNG"]);
}

#[test]
fn a_small_file_cannot_claim_a_huge_picture() {
    assert_refused(Texture::from_encoded(b"P6 60000 60000 255 abc"), &["60000 x 60000", "16384"]);
    assert_refused(
        Texture::from_encoded(b"P6 16000 16000 255 abc"),
        &["16000 x 16000", "67108864"],
    );
    assert_refused(Texture::from_encoded(b"P6 0 0 255 "), &["picture"]);
    assert_refused(Texture::from_rgba(2, 2, &[0; 15]), &["16 bytes, not 15"]);
}
