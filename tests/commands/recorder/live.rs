//! `compare --window` on the folder of a stand-in that is still running.

use super::*;
use crate::window::display::{OpenWindow, Running};

/// The app goes on until it is killed, and goes wrong once a file named `spoil` is there.
#[test]
#[ignore = "needs gcc, the EGL and GL headers, Xvfb, xdotool and ImageMagick"]
fn the_window_follows_an_app_and_flags_its_first_difference() {
    let desk = build(C, "tests/recorder/live.c -lEGL -lGL");
    for way in ["scene", "alone"] {
        let mut app = desk.program(desk.path("program"), way);
        let mut app = Running(app.stderr(Stdio::null()).spawn().unwrap());
        wait_for("the folder", || desk.path(way).exists().then_some(()));
        let window = OpenWindow::of(&format!("compare {way} --window --no-hints"), &desk);
        let first = window.shot();
        window.wait_until("later waves", |shot| pixels_over(shot, &first, 30).len() > 2000);
        assert!(!desk.read("stderr").contains("differs"), "{}", desk.read("stderr"));

        desk.write("spoil", "");
        let frame = wait_for("the app's mistake", || {
            fs::read_to_string(desk.path("spoilt")).ok()?.parse::<u32>().ok()
        });
        let flag = format!("frame {frame} is the first that differs");
        wait_for(&flag, || desk.read("stderr").find(&flag));
        assert!(app.0.try_wait().unwrap().is_none(), "it is still recording");
        assert_eq!(window.close(), Some(1));
        drop(app);
        for name in ["spoil", "spoilt"] {
            fs::remove_file(desk.path(name)).unwrap();
        }
    }
}
