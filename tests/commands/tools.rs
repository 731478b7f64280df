//! Checks that take another program: a browser, or an encoder that is not ours.

use crate::support::*;
use crate::{Desk, Ran, copy_folder};
use cocos_water::Texture;
use std::os::unix::fs::MetadataExt;

#[test]
#[ignore = "needs chromium"]
fn the_report_works_in_a_browser() {
    let desk = Desk::with_capture("waves-splash");
    copy_folder(&project("captures/film-pge"), &desk.path("z<marquee>"));
    std::fs::copy(desk.path("images/small.png"), desk.path("z<marquee>/frames/0020.png")).unwrap();
    desk.edit("cap/scene.toml", "\"sea\"", "\"</script><marquee>\"");
    desk.run("render cap --out named --frames 30 --state").exits(0);
    desk.run("compare named z<marquee> --report report").exits(1);

    desk.write(
        "report/probe.html",
        format!(
            "{}<script>{}</script>",
            desk.read("report/index.html"),
            include_str!("report_probe.js")
        ),
    );
    let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --user-data-dir=profile --virtual-time-budget=9000 --dump-dom";
    let mut chromium = desk.program("chromium", flags);
    // Chromium will not start as root with its sandbox.
    chromium.args((desk.path("").metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    let page = Ran::of(chromium.arg(desk.path("report/probe.html"))).exits(0).stdout;

    let title = page.split("<title>").nth(1).unwrap().split("</title>").next().unwrap();
    let unescape = |part: &str| {
        format!("{}{}", char::from(u8::from_str_radix(&part[..2], 16).unwrap()), &part[2..])
    };
    let seen: serde_json::Value =
        serde_json::from_str(&title.split('%').skip(1).map(unescape).collect::<String>()).unwrap();
    assert_eq!(
        seen["headings"],
        serde_json::json!(["z<marquee>: differs from frame 20", "named: match"])
    );
    assert_eq!(
        ["injected", "brokenImages", "heatMaps", "curves", "thumbnails"]
            .map(|key| seen[key].as_u64().unwrap()),
        [0, 0, 1, 1, 2]
    );
    assert_eq!((&seen["startsAt"], &seen["played"]), (&"20".into(), &true.into()));
    assert_mentions(&seen["scrubbed"], &["frame 3"]);
    assert_mentions(&seen["wipe"], &["20%"]);
}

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
