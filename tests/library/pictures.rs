//! Picture files in the forms that people have them. `tests/commands/tools.rs` has the forms that
//! only other programs write.

use crate::support::*;
use cocos_water::scene_file::{Player, Registry, SceneFile};
use cocos_water::{Kernel, Texture};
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

/// A scene of 12 x 1 points, with a sprite for each image table. The file is three texels wide.
fn sprites(engine: &str, tables: &[&str]) -> Player {
    let folder = tempfile::tempdir().unwrap();
    let header = b"P7\nWIDTH 3\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n";
    let texels = [10, 0, 0, 128, 100, 0, 0, 128, 200, 0, 0, 128];
    std::fs::write(folder.path().join("00"), [&header[..], &texels].concat()).unwrap();
    let mut text = format!(
        "version = 1\nsize = [12, 1]\nframes = 1\nprojection = '2d'\nengine = '{engine}'\n"
    );
    for (name, keys) in tables.iter().enumerate() {
        text += &format!(
            "[[node]]\nname = '{name}'\ntype = 'Sprite'\nimage = {{ file = '00', {keys} }}\n\
             rect = [0, 0, 6, 1]\nanchor_point = [0, 0]\nscale = [2, 1]\nblend_func = 'replace'\n"
        );
    }
    let file = SceneFile::parse(&text, folder.path().join("scene.toml"), &Registry::builtin());
    Player::new(&file.unwrap(), Kernel::Literal).unwrap()
}

#[test]
fn an_image_table_sets_the_filter_and_the_wrap() {
    let mut headless = headless();
    for (wrap, beyond) in [
        ("'clamp'", [200, 200, 200]),
        ("'mirror'", [200, 100, 10]),
        ("['repeat', 'clamp']", [10, 100, 200]),
        ("['clamp', 'repeat']", [200, 200, 200]),
    ] {
        let keys = format!("filter = 'nearest', premultiplied = false, wrap = {wrap}");
        let frame = render(&mut sprites("cocos2d-x", &[&keys]), 1, &mut headless);
        let reds = Vec::from_iter(frame.pixels().iter().copied().step_by(6));
        assert_eq!(reds, [[10, 100, 200], beyond].concat(), "{wrap}");
    }
}

#[test]
fn an_image_table_sets_the_alpha_and_the_padding() {
    let tables = [
        "premultiplied = true, padded = false",
        "premultiplied = false, wrap = 'repeat', padded = true",
        "wrap = 'repeat'",
        "filter = 'linear'",
    ];
    let player = sprites("cocos2d-iphone", &tables);
    let textures: [Texture; _] =
        ["0", "1", "2", "3"].map(|name| player.settings(name).unwrap().get("image").unwrap());
    let facts = |it: &Texture| (it.pixels().unwrap()[4], it.has_premultiplied_alpha(), it.max_s());
    assert_eq!(
        textures.each_ref().map(facts),
        [(100, true, 1.0), (100, false, 0.75), (50, true, 1.0), (50, true, 0.75)]
    );
    assert!(
        std::ptr::eq(textures[0].pixels().unwrap(), textures[1].pixels().unwrap()),
        "decoded once"
    );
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

    let mut webp = Vec::new();
    let mut encoder = image::codecs::webp::WebPEncoder::new_lossless(&mut webp);
    encoder.set_exif_metadata([&b"Exif\0\0"[..], quarter_turn].concat()).unwrap();
    picture.write_with_encoder(encoder).unwrap();
    assert_eq!(Texture::from_encoded(&webp).unwrap().size_in_pixels(), [16, 32]);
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
    assert_refused(Texture::from_file(&path), &["水.jpg", "not a picture"]);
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

#[test]
fn any_other_format_gets_the_remedy() {
    let plist = b"<?xml version='1.0'?> <plist version='1.0'><dict/></plist>";
    for bytes in [&b"PVR\x03\0\0\0\0"[..], b"CCZ!\0\0\0\x02", b"DDS |\0\0\0", b"II*\0", plist] {
        assert_refused(Texture::from_encoded(bytes), &["convert it to PNG", "record the app"]);
    }
}
