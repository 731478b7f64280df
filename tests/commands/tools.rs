//! Checks that take an encoder that is not ours.

use crate::{Desk, Ran};
use cocos_water::Texture;

#[test]
#[ignore = "needs ImageMagick"]
fn pictures_from_another_encoder_decode_to_the_same_pixels() {
    let desk = Desk::with_capture("waves-still");
    let convert =
        |arguments: String| drop(Ran::of(&mut desk.program("convert", &arguments)).exits(0));
    convert("images/odd.png +dither -colors 16 PNG24:few.png".into());
    convert("images/odd.png -colorspace Gray -depth 8 PNG24:grey.png".into());
    convert("images/odd.png -colorspace Gray -threshold 50% PNG24:two.png".into());
    convert("images/badge.png +dither -colors 60 PNG32:soft.png".into());

    convert("soft.png -type PaletteAlpha indexed.png".into());
    convert("indexed.png PNG32:unindexed.png".into());
    let [indexed, unindexed] =
        ["indexed.png", "unindexed.png"].map(|name| Texture::from_file(desk.path(name)).unwrap());
    assert!(indexed.pixels() == unindexed.pixels());

    for (source, form, levels) in [
        ("few.png", "-interlace PNG PNG24:out", 0),
        ("few.png", "-define png:bit-depth=4 -define png:color-type=3 PNG:out", 0),
        ("few.png", "PNG48:out", 0),
        ("few.png", "-interlace GIF GIF:out", 0),
        ("few.png", "-compress RLE -type Palette BMP3:out", 0),
        ("few.png", "-compress RLE -orient TopLeft TGA:out", 0),
        ("few.png", "-compress none PPM:out", 0),
        ("two.png", "-define png:bit-depth=1 -define png:color-type=0 PNG:out", 0),
        ("two.png", "PBM:out", 0),
        ("grey.png", "-define png:bit-depth=16 -define png:color-type=0 PNG:out", 0),
        ("grey.png", "-type Grayscale -quality 100 JPEG:out", 4),
        ("few.png", "-interlace JPEG -quality 100 -sampling-factor 1x1 JPEG:out", 6),
        ("few.png", "-colorspace CMYK -quality 100 -sampling-factor 1x1 JPEG:out", 8),
        ("soft.png", "-interlace PNG PNG64:out", 0),
        ("soft.png", "-define webp:lossless=true -quality 100 WEBP:out", 0),
        ("soft.png", "-type TrueColorAlpha BMP:out", 0),
        ("soft.png", "PAM:out", 0),
    ] {
        convert(format!("{source} {form}"));
        let [expected, ours] =
            [source, "out"].map(|name| Texture::from_file(desk.path(name)).unwrap());
        assert_eq!(ours.size_in_pixels(), expected.size_in_pixels(), "{form}");
        let gap = ours
            .pixels()
            .unwrap()
            .iter()
            .zip(expected.pixels().unwrap())
            .map(|(a, b)| a.abs_diff(*b))
            .max()
            .unwrap();
        assert!(gap <= levels, "{form}: {gap} levels");
    }
}
