//! `--image`, with photos as phones take them.

use crate::Desk;
use crate::support::*;
use image::{GrayImage, Luma};

fn first_frame(desk: &Desk, scene: &str) -> image::RgbImage {
    desk.run(&format!("render {scene} --out out --frames 0")).exits(0);
    open_picture(desk.path("out/frames/0000.png"))
}

#[test]
fn a_demo_applies_the_colour_profile_and_a_scene_file_does_not() {
    let desk = Desk::new();
    desk.write("p3.jpg", include_bytes!("display-p3.jpg"));
    let sprite = "name = 'a', type = 'Sprite', image = 'p3.jpg', position = [240, 160]";
    desk.write("s.toml", scene_text(&[sprite], &[]));
    for (scene, color) in [("pge --image p3.jpg", [230, 40, 31]), ("s.toml", [211, 61, 46])] {
        let frame = first_frame(&desk, scene);
        let shown = frame[(frame.width() / 2, frame.height() / 2)].0;
        assert!(pixels_over(&shown, &color, 3).is_empty(), "{scene}: {shown:?}");
    }
}

#[test]
fn a_panorama_is_shrunk_and_a_monster_gets_the_remedy() {
    let desk = Desk::new();
    let halves = |x, _| Luma([if x < 8500 { 40 } else { 200 }]);
    GrayImage::from_fn(17_000, 170, halves).save(desk.path("wide.png")).unwrap();
    let frame = first_frame(&desk, "effect --image wide.png");
    assert_eq!((frame.dimensions(), frame[(9, 3)][0], frame[(700, 3)][0]), ((720, 7), 40, 200));

    desk.write("huge.ppm", "P6 30000 20000 255 ");
    desk.run("demo --image huge.ppm").fails_with(&["huge.ppm", "30000 x 20000", "-resize"]);
}

#[test]
fn only_the_names_lie_over_a_photo_in_the_opening() {
    let desk = Desk::new();
    GrayImage::from_pixel(720, 480, Luma([200])).save(desk.path("grey.png")).unwrap();
    let frame = first_frame(&desk, "four --image grey.png");
    for (left, top) in [(362, 0), (0, 242), (362, 242)] {
        let under_the_name = image::imageops::crop_imm(&frame, left + 2, top + 30, 354, 206);
        assert!(
            under_the_name.to_image().pixels().all(|pixel| pixel.0 == [200; 3]),
            "{left} {top}"
        );
    }
}

#[test]
fn heic_and_avif_are_named_whatever_the_file_is_called() {
    let desk = Desk::new();
    for (brands, name) in [("heic\0\0\0\0mif1heic", "HEIC"), ("mif1\0\0\0\0mif1avif", "AVIF")] {
        desk.write("photo.jpg", format!("\0\0\0\x18ftyp{brands}"));
        desk.run("demo --image photo.jpg").fails_with(&[name, "convert"]);
    }
}
