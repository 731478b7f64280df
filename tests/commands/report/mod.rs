//! The report, in a browser.

mod browser;
mod reading;

use crate::support::*;
use crate::{Desk, copy_folder, wait_for};
use browser::Browser;
use serde_json::json;
use std::fs;

/// The colour on a canvas, at a share of its width and half way down.
fn colour(browser: &mut Browser, canvas: &str, share: f64) -> serde_json::Value {
    browser.ask(&format!(
        "((canvas) => [...canvas.getContext('2d').getImageData(canvas.width * {share}, \
        canvas.height / 2, 1, 1).data.slice(0, 3)])($('canvas.{canvas}'))"
    ))
}

fn paint(desk: &Desk, frame: &str, colour: impl Fn(u32, u32) -> Option<[u8; 3]>) {
    let mut picture = open_picture(desk.path(frame));
    for (x, y, pixel) in picture.enumerate_pixels_mut() {
        pixel.0 = colour(x, y).unwrap_or(pixel.0);
    }
    picture.save(desk.path(frame)).unwrap();
}

fn change_value(desk: &Desk, array: &str, index: usize, change: fn(f32) -> f32) {
    let mut bytes = fs::read(desk.path(array)).unwrap();
    let value = &mut bytes.as_chunks_mut().0[index];
    *value = change(f32::from_le_bytes(*value)).to_le_bytes();
    desk.write(array, bytes);
}

#[test]
#[ignore = "needs chromium"]
fn the_report_reads_on_a_phone_and_its_links_outlive_it() {
    const ODD: &str = "z<marquee>&é#%";
    let desk = Desk::with_capture("waves-splash");
    copy_folder(&project("captures/pge-gel"), &desk.path(ODD));
    let scene = format!("{ODD}/scene.toml");
    desk.edit(&scene, "frames =", "engine = \"cocos2d-iphone\"\nframes =");
    desk.edit("cap/scene.toml", "\"sea\"", "\"</script><marquee>\"");
    desk.run("render cap --out named --frames 30 --state").exits(0);
    desk.run(&format!("compare named {ODD} missing --report report")).exits(2);

    let mut browser = Browser::open(&desk, 320, "");
    let fits = "document.documentElement.scrollWidth <= innerWidth && !$('marquee')";
    assert_eq!(browser.texts(".name"), ["missing", ODD, "named"]);
    assert_eq!(browser.ask(fits), true);
    assert_eq!(browser.ask("$$('.details').every((text) => text.clientWidth > 280)"), true);
    assert_eq!(browser.ask("$('li .differs').getBoundingClientRect().bottom < 568"), true);
    assert_mentions(browser.texts(".hint code").concat(), &["engine = "]);
    let thumbnails =
        "Promise.all($$('img').map((image) => image.decode())).then((all) => all.length)";
    assert_eq!(browser.ask(thumbnails), 2);
    browser.screenshot("narrow-overview");

    browser.click("li:has(.differs) .thumbnail");
    browser.wait(".frame", "frame 30");
    assert_eq!(browser.ask(fits), true);
    browser.screenshot("narrow-capture");
    let layout = "$$('.scrubber, canvas').map((part) => part.offsetTop + ' ' + part.offsetWidth)";
    let before = browser.ask(layout);
    browser.drag(".scrubber", 0.1, 0.99);
    browser.wait(".frame", "frame 90");
    assert_eq!(browser.ask(layout), before);
    let link = browser.ask("location.hash");
    browser.click(".back");
    browser.wait("h2", "not compared");
    browser.click(".details a");
    browser.wait(".frame", "frame 90");

    desk.edit(&scene, "engine = \"cocos2d-iphone\"", "");
    desk.run(&format!("compare named ./{ODD}/ --report report")).exits(0);
    browser.go(link.as_str().unwrap());
    assert_eq!(browser.texts("h2"), [format!("./{ODD}/: match")]);
    browser.click(".back");
    browser.wait("h2", "2 of 2 captures match");
    browser.go("#capture=named");
    browser.wait("figcaption:has(+ .plot)", "</script><marquee>.heights, frame 30");
    browser.go("#capture=missing");
    browser.wait(".hint", "no capture named missing.");
}

#[test]
#[ignore = "needs chromium"]
fn three_wrong_pixels_are_found_and_read_on_both_sides() {
    let desk = Desk::with_capture("pge-gel");
    desk.run("render cap --out own --frames 9 --kernel literal").exits(0);
    let port = open_picture(desk.path("own/frames/0009.png"));
    paint(&desk, "own/frames/0009.png", |x, y| match (x, y) {
        (401, 77) => Some([255, 0, 255]),
        (402 | 403, 77) => Some(port[(x, y)].0.map(|level| level ^ 8)),
        _ => None,
    });
    desk.run("compare own --exact --report report").exits(1);
    let values = |x: u32, y: u32, original: [u8; 3]| {
        let [original, port] = [original, port[(x, y)].0].map(|pixel| pixel.map(i32::from));
        [original, port, [0, 1, 2].map(|channel| port[channel] - original[channel])]
            .map(|[red, green, blue]| format!("({x}, {y}): {red}, {green}, {blue}"))
    };

    let mut browser = Browser::open(&desk, 1400, "#capture=own");
    browser.wait(".frame", "frame 9");
    browser.screenshot("whole");
    browser.click(".to-worst");
    assert_eq!(browser.texts(".values"), values(401, 77, [255, 0, 255]));
    browser.screenshot("zoom");
    // Left of its numbers, the pixel below is of one colour, as no ring crosses it.
    let colours_down = "((canvas) => new Set(new Uint32Array(canvas.getContext('2d').getImageData(\
        canvas.width * 0.442, canvas.height / 2 + canvas.width * 0.083, 1, canvas.width * 0.1\
        ).data.buffer)).size)($('canvas.port'))";
    assert_eq!(browser.ask(colours_down), 1);
    browser.press("ArrowUp");
    assert_eq!(browser.texts(".values"), values(401, 76, port[(401, 76)].0));
    browser.click(".to-worst");

    // Seven pixels are in view, so these shares are in the middle one, clear of its numbers.
    assert_eq!(colour(&mut browser, "wipe", 0.45), json!([255, 0, 255]));
    browser.drag("canvas.wipe", 0.5, 0.2);
    assert_eq!(colour(&mut browser, "wipe", 0.45), json!(port[(401, 77)].0));
    browser.drag("canvas.port", 0.64, 0.64);
    assert_eq!(browser.texts(".values"), values(402, 77, port[(402, 77)].0.map(|level| level ^ 8)));
    browser.press("ArrowDown");
    assert_eq!(browser.texts(".values"), values(402, 78, port[(402, 78)].0));

    (0..4).for_each(|_| browser.click(".zoom-out"));
    assert_eq!(browser.texts(".values"), ["", "", ""]);
    browser.drag("canvas.difference", 0.25, 0.25);
    let place = browser.texts(".values").remove(0);
    let (x, _) = place[1..].split_once(',').unwrap();
    assert!(x.parse::<u32>().unwrap().abs_diff(120) <= 2, "{place}");
}

#[test]
#[ignore = "needs chromium"]
fn a_film_shows_one_frame_however_its_pictures_arrive() {
    let desk = Desk::with_capture("pge-gel");
    desk.run("render cap --out own --frames 1,2,3,4").exits(0);
    for frame in 1..=4 {
        paint(&desk, &format!("own/frames/000{frame}.png"), |_, _| Some([frame; 3]));
    }
    desk.run("compare own --report report").exits(1);
    let mut browser = Browser::open(&desk, 1400, "");
    let is_at = |browser: &mut Browser, frame: u8| {
        browser.wait(".frame", &format!("frame {frame}"));
        assert_eq!(colour(browser, "original", 0.01), json!([frame, frame, frame]));
    };
    let next_request = |browser: &mut Browser| {
        let request = wait_for("a request", || {
            browser.ask("0");
            browser.held.pop()
        });
        json!({ "requestId": request })
    };
    browser.call("Fetch.enable", json!({ "patterns": [{ "urlPattern": "*.js" }] }));
    browser.go("#capture=own");
    let first = next_request(&mut browser);
    browser.call("Fetch.continueRequest", first);
    is_at(&mut browser, 1);

    browser.click(".play");
    let second = next_request(&mut browser);
    is_at(&mut browser, 1);
    browser.call("Fetch.continueRequest", second);
    let third = next_request(&mut browser);
    is_at(&mut browser, 2);
    wait_for("a sign", || (browser.ask("$('.loading').checkVisibility()") == true).then_some(()));
    assert_eq!(browser.texts(".loading"), ["Loading frame 3…"]);
    browser.screenshot("slow");

    // The slider ends the film, whose last picture comes late.
    browser.drag(".scrubber", 0.01, 0.01);
    browser.call("Fetch.continueRequest", third);
    let first = next_request(&mut browser);
    browser.call("Fetch.continueRequest", first);
    is_at(&mut browser, 1);
    assert_eq!(browser.texts(".play"), ["Play"]);
    assert_eq!(browser.ask("$('.loading').checkVisibility()"), false);

    // A held key outruns the pictures. The one that comes is shown, and frame 3 is skipped.
    browser.press("ArrowRight");
    let second = next_request(&mut browser);
    (0..2).for_each(|_| browser.press("ArrowRight"));
    browser.call("Fetch.continueRequest", second);
    is_at(&mut browser, 2);
    let fourth = next_request(&mut browser);
    browser.call("Fetch.continueRequest", fourth);
    is_at(&mut browser, 4);

    browser.call("Fetch.disable", json!({}));
    fs::remove_dir_all(desk.path("report/pictures")).unwrap();
    browser.go("#capture=own");
    browser.wait(".status", "cannot be loaded.");
}

#[test]
#[ignore = "needs chromium"]
fn a_capture_opens_on_the_state_that_differs() {
    let desk = Desk::with_capture("waves-splash");
    change_value(&desk, "cap/state/0005.sea.heights.f32", 20, |height| height + 0.01);
    change_value(&desk, "cap/state/0005.sea.heights.f32", 40, |_| f32::NAN);
    fs::remove_file(desk.path("cap/frames/0030.png")).unwrap();
    copy_folder(&project("captures/pge-gel"), &desk.path("mesh"));
    change_value(&desk, "mesh/state/0090.pool.tex_coords.f32", 700, |value| value + 0.01);
    desk.run("compare cap mesh --report report").exits(1);

    let mut browser = Browser::open(&desk, 1280, "#capture=cap");
    browser.wait(".frame", "frame 5");
    assert_eq!(browser.texts("h2"), ["cap: differs from frame 5, in the state"]);
    assert_mentions(&browser.texts(".status")[0], &["The state differs"]);
    assert_eq!(browser.texts("figcaption:has(+ .plot)"), ["sea.heights, frame 5"]);
    let in_view = "$$('canvas, figcaption').every((part) => \
        part.getBoundingClientRect().bottom < innerHeight)";
    assert_eq!(browser.ask(in_view), true);
    browser.screenshot("curves");
    // How many red bands, and how many magenta ones.
    let bands = |browser: &mut Browser| {
        let file = browser.ask("$('.plot img').getAttribute('src')");
        let plot = desk.read(&format!("report/{}", file.as_str().unwrap()));
        [1, 2].map(|path| plot.split("<path").nth(path).unwrap().matches('M').count())
    };
    assert_eq!(bands(&mut browser), [1, 1]);
    browser.click(".scrubber");
    browser.wait(".frame", "frame 30");
    assert_eq!(browser.texts(".status"), ["This frame has no picture."]);
    assert_eq!(bands(&mut browser), [0, 0]);

    browser.go("#capture=mesh");
    browser.wait(".frame", "frame 90");
    assert_eq!(browser.texts(".ring").len(), 1);
    browser.screenshot("heat-map");
}

#[test]
#[ignore = "needs chromium"]
fn the_address_holds_the_frame_and_the_place() {
    let desk = Desk::with_capture("pge-gel");
    paint(&desk, "cap/frames/0030.png", |x, y| ((x, y) == (401, 77)).then_some([255, 0, 255]));
    desk.run("compare cap --exact --report report").exits(1);

    let mut browser = Browser::open(&desk, 1280, "#capture=cap");
    browser.wait(".frame", "frame 30");
    let history = browser.ask("history.length");
    browser.click(".to-worst");
    browser.drag(".scrubber", 0.99, 0.99);
    browser.wait(".frame", "frame 90");
    let values = browser.texts(".values");
    let link = "#capture=cap&frame=90&x=401&y=77&span=7";
    browser.wait_for_address(link);
    assert_eq!(browser.ask("history.length"), history);

    browser.go(link);
    browser.wait(".frame", "frame 90");
    assert_eq!(browser.texts(".values"), values);
    assert_eq!(browser.texts("section > .hint"), [""; 0]);
    for _ in 0..2 {
        browser.click(".details a");
        browser.wait(".frame", "frame 30");
        browser.drag(".scrubber", 0.99, 0.99);
        browser.wait_for_address("#capture=cap&frame=90");
    }

    for (asked, opened) in [("77", 90), ("-1", 30), ("<b>", 30)] {
        browser.go(&format!("#capture=cap&frame={asked}&x=9999&y=-1&span=0"));
        browser.wait_for_address(&format!("#capture=cap&frame={opened}&x=479&y=0&span=7"));
        let notice = format!("This capture has no frame {asked}, so it opened on frame {opened}.");
        assert_eq!(browser.texts("section > .hint"), [notice]);
    }
}

#[test]
#[ignore = "needs chromium"]
fn keys_zoom_into_an_identical_frame_and_stay_inside_it() {
    let desk = Desk::with_capture("pge-gel");
    desk.run("render cap --out own --frames 9 --kernel literal").exits(0);
    desk.run("compare own --exact --report report").exits(0);

    let mut browser = Browser::open(&desk, 1280, "#capture=own");
    browser.wait(".status", "identical.");
    assert_mentions(&browser.texts(".controls small")[0], &["+ and -", "0", "arrows", "Shift"]);
    for (key, presses, place) in [
        ("+", 1, "&x=240&y=160&span=120"),
        ("ArrowRight", 2, "&x=242&y=160&span=120"),
        ("Shift+ArrowDown", 4, "&x=242&y=319&span=120"),
        ("+", 3, "&x=242&y=319&span=7"),
        ("-", 1, "&x=242&y=319&span=28"),
        ("0", 1, ""),
    ] {
        (0..presses).for_each(|_| browser.press(key));
        browser.wait_for_address(&format!("#capture=own&frame=9{place}"));
        assert_eq!(browser.ask("scrollY"), 0);
    }
}

#[test]
#[ignore = "needs chromium"]
fn an_original_that_is_larger_than_the_port_is_shown_whole() {
    let desk = Desk::with_capture("pge-gel");
    let red_at_the_edge = |x, _| image::Rgb([if x < 900 { 0u8 } else { 255 }, 0, 0]);
    let large = image::RgbImage::from_fn(960, 640, red_at_the_edge);
    large.save(desk.path("cap/frames/0030.png")).unwrap();
    desk.run("compare cap --report report").exits(1);

    let mut browser = Browser::open(&desk, 1280, "#capture=cap");
    browser.wait(".frame", "frame 30");
    assert_eq!(colour(&mut browser, "original", 0.97), json!([255, 0, 0]));
}

#[test]
#[ignore = "needs chromium"]
fn still_water_is_listed_apart_from_the_matches() {
    let desk = Desk::with_capture("waves-splash");
    copy_folder(&project("captures/waves-still"), &desk.path("calm"));
    desk.run("compare cap calm --report report").exits(0);
    let mut browser = Browser::open(&desk, 1280, "");
    assert_eq!(
        browser.texts("li:only-child div:has(> .name)"),
        ["calm: no moving water", "cap: match"]
    );
    let colours = browser.ask("$$('.name + span').map((words) => getComputedStyle(words).color)");
    assert_ne!(colours[0], colours[1]);
    assert_mentions(
        browser.texts("h2").concat(),
        &["1 of 2 captures match, 1 with no moving water"],
    );
}
