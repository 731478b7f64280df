//! The report, in a browser.

use crate::support::*;
use crate::{Desk, Ran, copy_folder};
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
