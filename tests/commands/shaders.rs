//! Samplers and vertex shaders, as a user of the commands meets them.

use crate::support::*;
use crate::{Desk, Ran};

fn desk() -> Desk {
    let desk = Desk::new();
    for name in ["all.toml", "all.fsh", "all.vsh", "bars.png", "push.png"] {
        std::fs::copy(project("tests/shaders").join(name), desk.path(name)).unwrap();
    }
    desk
}

/// The bars are pushed one place to the left and wrap round. Red and blue change places, and a base is mixed in.
#[track_caller]
fn assert_bars(desk: &Desk) -> Ran {
    let ran = desk.run("render all.toml --out out --frames 0").exits(0);
    let frame = open_picture(desk.path("out/frames/0000.png"));
    let seen = [4, 12, 20, 28].map(|x| frame.get_pixel(x, 8).0);
    let right = [[25, 178, 76], [153, 51, 76], [25, 178, 204], [25, 51, 204]];
    assert_eq!(pixels_amiss(seen.as_flattened(), right.as_flattened(), 1), 0, "{seen:?}");
    ran
}

#[test]
fn images_and_a_vertex_shader_are_used_and_travel_in_a_capture() {
    let desk = desk();
    assert!(!assert_bars(&desk).stderr.contains("warning"));
    assert_eq!(desk.list("out/images").len(), 4);
    for name in ["all.fsh", "all.vsh", "bars.png", "push.png"] {
        std::fs::remove_file(desk.path(name)).unwrap();
    }
    assert_mentions(desk.run("compare out --exact --allow-still").exits(0).stdout, &["identical"]);
}

#[test]
fn a_sampler_takes_a_live_texture() {
    let desk = desk();
    let live = "[[node]]\nname = 'live'\ntype = 'RenderTexture'\nsize = [32, 16]\n\
        [[node]]\nname = 'push'\ntype = 'Sprite'\nparent = 'live'\nimage = 'push.png'\nscale = [99, 99]\n[[node]]";
    desk.edit("all.toml", "[[node]]", live);
    desk.edit("all.toml", "\"push.png\"", "{ node = 'live' }");
    assert_bars(&desk);
}

#[test]
fn a_uniform_or_an_attribute_with_nothing_to_read_gets_one_warning() {
    let desk = desk();
    desk.edit("all.toml", "u_push =", "# u_push =");
    desk.edit("all.toml", "u_level =", "# u_level =");
    desk.edit("all.vsh", "vec2 a_texCoord", "vec2 a_texCoord, a_more");
    desk.edit("all.vsh", "+ vec2", "+ a_more + vec2");
    let said = desk.run("render all.toml --out out").exits(0).stderr;
    assert_eq!(said.matches("no image for the sampler \"u_push\"").count(), 1, "{said}");
    assert_eq!(said.matches("no value for the uniform").count(), 1, "{said}");
    assert_mentions(&said, &["\"u_level\""]);
    assert_eq!(said.matches("unknown attribute `a_more`").count(), 1, "{said}");
    assert_mentions(&said, &["expected one of: a_position, a_color, a_texCoord"]);
}

#[test]
fn a_misspelt_attribute_gets_its_node_and_the_likely_spelling() {
    let desk = desk();
    desk.edit("all.vsh", "vec2 a_texCoord", "vec2 a_texcoord");
    desk.edit("all.vsh", "= a_texCoord", "= a_texcoord");
    let said = desk.run("render all.toml --out out").exits(0).stderr;
    let warning = "unknown attribute `a_texcoord`; did you mean `a_texCoord`?";
    assert_eq!(said.matches(warning).count(), 1, "{said}");
    assert_mentions(&said, &["warning: node `n` in frame", "all.fsh"]);
}

#[test]
fn a_late_value_that_only_the_driver_can_refuse_is_found_before_frame_0() {
    let desk = desk();
    let event = "0.5\n[[event]]\nframe = 9\nnode = 'n'\ncall = 'set'\nuniforms = { 'u_light.gain' = [1, 2] }";
    desk.edit("all.toml", "0.5", event);
    desk.run("render all.toml --out out --frames 0")
        .fails_with(&["all.toml:22", "declared as float"]);
}

#[test]
fn a_misspelt_uniform_is_refused_with_its_node_and_a_suggestion() {
    let desk = desk();
    desk.edit("all.toml", "u_level", "u_levle");
    desk.run("render all.toml --out out --frames 0")
        .fails_with(&["all.toml:7", "did you mean `u_level`"]);
}

#[test]
fn a_capture_carries_the_image_that_suits_its_content_scale() {
    for (scale, used) in [(1, "small"), (2, "large"), (3, "large")] {
        let desk = Desk::new();
        desk.write("small.ppm", [&b"P6 4 2 255 "[..], &[100; 24]].concat());
        desk.write("large.ppm", [&b"P6 8 4 255 "[..], &[200; 96]].concat());
        let nodes = [
            "name = 'a', type = 'Sprite', position = [9, 9], image = { file = 'small.ppm', hd = 'large.ppm' }",
            "name = 'b', type = 'Sprite', position = [40, 9], image = { file = 'small.ppm', content_scale = 0.5 }",
        ];
        desk.write("s.toml", format!("content_scale = {scale}\n{}", scene_text(&nodes, &[])));
        desk.run("render s.toml --out out --frames 0").exits(0);
        let frame = open_picture(desk.path("out/frames/0000.png"));
        let points = |level| frame.pixels().filter(|it| it[0] == level).count() / (scale * scale);
        assert_eq!([points(100), points(200)], if used == "small" { [40, 0] } else { [32, 8] });
        assert_eq!(desk.list("out/images").len(), 1 + usize::from(used == "large"));
        desk.run("compare out --exact --allow-still").exits(0);
        std::fs::copy(desk.path("large.ppm"), desk.path("large.gif")).unwrap();
        desk.edit("s.toml", "large.ppm", "large.gif");
        desk.run("render s.toml --out large.gif").fails_with(&["being read"]);
    }
}

#[test]
fn a_grey_profile_does_not_drain_a_photo_of_its_colours() {
    use image::ImageEncoder;
    let (desk, mut jpeg) = (Desk::new(), Vec::new());
    let mut encoder = image::codecs::jpeg::JpegEncoder::new(&mut jpeg);
    encoder
        .set_icc_profile(moxcms::ColorProfile::new_gray_with_gamma(2.2).encode().unwrap())
        .unwrap();
    encoder.encode_image(&image::RgbImage::from_pixel(48, 32, [200, 40, 40].into())).unwrap();
    desk.write("red.jpg", jpeg);
    desk.run("render effect --image red.jpg --out out --frames 0").exits(0);
    let shown = open_picture(desk.path("out/frames/0000.png"))[(99, 99)].0;
    assert!(pixels_over(&shown, &[200, 40, 40], 4).is_empty(), "{shown:?}");
}
