//! The report explains what it shows, and shows what was asked for.

use super::browser::Browser;
use super::{change_value, paint};
use crate::support::*;
use crate::{Desk, copy_folder, wait_for};
use serde_json::json;

/// The picture that an `img` shows.
fn picture_in(desk: &Desk, browser: &mut Browser, selector: &str) -> image::RgbImage {
    let file = browser.ask(&format!("$({selector:?}).getAttribute('src')"));
    open_picture(desk.path("report").join(file.as_str().unwrap()))
}

#[test]
#[ignore = "needs chromium"]
fn an_array_is_a_plot_that_shows_something_or_a_line_of_text() {
    let desk = Desk::with_capture("pge-gel");
    desk.run("render cap --out own --frames 30,90 --state --kernel literal").exits(0);
    change_value(&desk, "own/state/0090.pool.tex_coords.f32", 700, f32::next_up);
    copy_folder(&project("captures/waves-still"), &desk.path("calm"));
    desk.run("compare own calm --report report").exits(0);

    let mut browser = Browser::open(&desk, 1280, "#capture=own&frame=30");
    browser.wait(".frame", "frame 30");
    assert_mentions(&browser.texts(".plot")[0], &["Both sides have the same", "values, from"]);
    assert_eq!(browser.texts(".plot img").len(), 0);
    browser.screenshot("equal-array");

    // One bit of rounding is far below the limit, but is still seen.
    browser.go("#capture=own&frame=90");
    browser.wait(".frame", "frame 90");
    assert!(picture_in(&desk, &mut browser, ".plot img").pixels().any(|pixel| pixel[0] > 100));
    assert_eq!(browser.texts(".ring").len(), 1);

    browser.go("#capture=calm");
    browser.wait(".plot", "48 values: each is 0.0.");

    desk.write("own/state/0030.pool.tex_coords.f32", [0; 8]);
    desk.run("compare own --report report --no-hints").exits(1);
    browser.go("#capture=own");
    browser.wait(".plot", "of different sizes, so cannot be mapped.");
}

#[test]
#[ignore = "needs chromium"]
fn a_pixel_that_does_not_count_says_why() {
    let desk = Desk::with_capture("pge-gel");
    desk.run("render cap --out own --frames 30 --kernel literal").exits(0);
    let keys = "ignore = [[0, 0, 40, 320]]\ncolor_bits = [5, 6, 5]\nversion = 1";
    desk.edit("own/scene.toml", "version = 1", keys);
    let port = open_picture(desk.path("own/frames/0030.png"));
    // A pixel whose red is off by 5 levels or more when only its low bits are wrong.
    let lossy = (100..400).find(|&x| port[(x, 9)][0].abs_diff(port[(x, 9)][0] ^ 7) >= 5).unwrap();
    let [red, green, blue] = port[(lossy, 9)].0;
    paint(&desk, "own/frames/0030.png", |x, y| match (x, y) {
        (39 | 40, 9) => Some([255, 0, 255]),
        (x, 9) if x == lossy => Some([red ^ 7, green, blue]),
        _ => None,
    });
    desk.run("compare own --report report").exits(0);

    let mut browser = Browser::open(&desk, 1280, "");
    for (x, excuse) in [
        (39, Some("left out by ignore")),
        (40, None),
        (41, None),
        (lossy, Some("not over, as color_bits leaves out all but the top 5, 6, 5 bits")),
    ] {
        browser.go(&format!("#capture=own&x={x}&y=9&span=7"));
        browser.wait(".frame", "frame 30");
        let readout = browser.texts(".values").remove(2);
        assert_eq!(readout.split("; ").nth(1), excuse, "{readout}");
    }
    browser.screenshot("left-out");
}

#[test]
#[ignore = "needs chromium"]
fn still_water_says_why_it_is_no_match() {
    let desk = Desk::with_capture("waves-still");
    desk.run("compare cap --allow-still --report report").exits(0);
    let mut browser = Browser::open(&desk, 1280, "#capture=cap");
    assert_mentions(browser.texts(".hint").concat(), &["no match", "no water moves", "Disturb"]);
}

#[test]
#[ignore = "needs chromium"]
fn a_link_to_a_place_shows_it_on_a_phone_where_a_finger_moves_it() {
    let desk = Desk::with_capture("iphone-demo-565");
    desk.run("compare cap --report report").exits(0);
    let mut browser = Browser::open(&desk, 320, "#capture=cap&frame=100&x=200&y=100&span=30");
    browser.wait(".frame", "frame 100");
    let is_in_view = "$$('.values').slice(0, 2).every((values) => \
        values.getBoundingClientRect().bottom < innerHeight) && \
        $('canvas').getBoundingClientRect().top > $('.scrubber').getBoundingClientRect().bottom";
    wait_for("the pictures", || (browser.ask(is_in_view) == true).then_some(()));
    browser.screenshot("narrow-place");

    // A pixel is ten of the screen's, so this is three to the right and five down.
    let scrolled = browser.ask("scrollY");
    let top = browser.ask("$('canvas').getBoundingClientRect().top").as_f64().unwrap();
    for (kind, points) in [
        ("touchStart", json!([{ "x": 100, "y": top + 50.0 }])),
        ("touchMove", json!([{ "x": 115, "y": top + 75.0 }])),
        ("touchMove", json!([{ "x": 130, "y": top + 100.0 }])),
        ("touchEnd", json!([])),
    ] {
        browser.call("Input.dispatchTouchEvent", json!({ "type": kind, "touchPoints": points }));
    }
    browser.wait_for_address("#capture=cap&frame=100&x=197&y=95&span=30");
    assert_eq!(browser.ask("scrollY"), scrolled);
}

#[test]
#[ignore = "needs chromium"]
fn dragging_pans_and_never_zooms() {
    let desk = Desk::with_capture("pge-gel");
    desk.run("compare cap --report report").exits(0);
    let mut browser = Browser::open(&desk, 1280, "#capture=cap&frame=30&x=200&y=100&span=40");
    browser.wait(".frame", "frame 30");
    browser.drag("canvas.port", 0.75, 0.25);
    browser.wait_for_address("#capture=cap&frame=30&x=220&y=100&span=40");

    browser.press("0");
    browser.drag("canvas.port", 0.75, 0.25);
    assert_eq!(browser.texts(".values"), ["", "", ""]);
}

#[test]
#[ignore = "needs chromium"]
fn a_thumbnail_is_the_frame_that_opens_and_a_title_names_the_capture() {
    let desk = Desk::with_capture("pge-gel");
    // The ripple has hardly begun in the frames that would otherwise open: the first and the middle.
    desk.run("render cap --out all/own --frames 0,1,2,60 --kernel literal").exits(0);
    let scene = desk.read("all/own/scene.toml");
    let comments = "# A <b>gel</b> ripple,\n# at 1 / 60 s.\n\n# No more.\n";
    desk.write("all/own/scene.toml", format!("{comments}{scene}"));
    desk.run("compare all --report report").exits(0);

    let mut browser = Browser::open(&desk, 1280, "");
    let comment = "A <b>gel</b> ripple, at 1 / 60 s.";
    assert_eq!(browser.ask("document.title"), "cocos-water: 1 of 1 captures match");
    assert_eq!(browser.texts(".comment"), [comment]);
    let moving = image::DynamicImage::from(open_picture(desk.path("all/own/frames/0060.png")))
        .thumbnail(192, 192);
    assert!(picture_in(&desk, &mut browser, ".thumbnail img") == moving.into_rgb8());
    browser.click(".thumbnail");
    browser.wait(".frame", "frame 60");
    assert_eq!(browser.ask("document.title"), format!("own: match. {comment}"));

    // The first frame that differs is shown, though a later one is worse.
    paint(&desk, "all/own/frames/0001.png", |x, _| (x < 20).then_some([255, 0, 255]));
    paint(&desk, "all/own/frames/0060.png", |_, _| Some([255, 0, 255]));
    desk.run("compare all --report report --no-hints").exits(1);
    browser.go("");
    let thumbnail = picture_in(&desk, &mut browser, ".thumbnail img");
    assert!(thumbnail[(0, 0)][0] == 255 && thumbnail[(100, 0)][0] < 255);
    browser.click(".thumbnail");
    browser.wait(".frame", "frame 1");
}
