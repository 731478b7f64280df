//! The session beside an original, with no window: films, changed keys, and recordings that grow.

use super::beside::Original;
use super::inspect::Tool;
use super::session::Drawn;
use super::source::Source;
use super::tests::{TICK, Tester, assert_has};
use crate::capture::{Comparer, Limits, Screen, Verdict};
use crate::scene::Kernel;
use crate::scene_file::Registry;
use egui::Key;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

fn capture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("captures").join(name)
}

impl Tester {
    fn beside(folders: &[PathBuf]) -> Self {
        let comparer =
            Comparer { limits: Limits::default(), kernel: Kernel::Literal, screen: Screen::open() };
        let original = Original::open(folders, &Registry::builtin(), comparer).unwrap();
        Self::before_a_frame(Source::Capture(Box::new(original)), Kernel::Literal, None)
    }

    fn original(&self) -> &Original {
        self.session.original().unwrap()
    }

    /// Runs one tick as the window does, and goes on until the port has reached the goal frame.
    fn tick(&mut self, seconds: f32) -> &mut Self {
        let reloaded = self.session.reload_if_changed(|_| Ok(()));
        self.session.report(reloaded);
        self.pass(seconds);
        while self.session.live.player.next_frame() != self.original().goal + 1 {
            self.pass(0.0);
        }
        self.session.check_original(Instant::now());
        self
    }

    fn press(&mut self, keys: &[Key]) -> &mut Self {
        for &key in keys {
            self.session.press(key).unwrap();
            self.tick(0.0);
        }
        self
    }

    #[track_caller]
    fn tick_until(&mut self, is_done: impl Fn(&Original) -> bool) -> &mut Self {
        let start = Instant::now();
        while !is_done(self.tick(TICK).original()) {
            assert!(start.elapsed() < Duration::from_secs(60), "{:?}", self.session.error);
            std::thread::sleep(Duration::from_millis(2));
        }
        self
    }

    fn verdict(&mut self) -> Verdict {
        self.tick_until(|original| original.verdicts.report.is_some());
        self.original().verdicts.report.as_ref().unwrap().verdict
    }
}

#[test]
fn a_film_plays_at_its_true_speed_and_leads_to_the_next() {
    let mut tester = Tester::beside(&[capture("film-iphone-demo"), capture("film-pge")]);
    // This capture runs at 60 frames a second, and has a picture of every other frame.
    assert_eq!(tester.tick(0.0).tick(0.51).session.frame(), 30);
    tester.tick(4.0);
    assert_eq!((tester.original().playlist.index, tester.session.frame()), (1, 0));
    assert_eq!(tester.press(&[Key::M]).tick(1.01).session.frame(), 5);
    // The user has pressed a key, so this film now loops instead of leading to the next.
    tester.tick(40.0);
    assert_eq!((tester.original().playlist.index, tester.session.frame()), (1, 0));
}

#[test]
fn stills_say_that_they_are_stills_and_wait_to_be_stepped() {
    let mut tester = Tester::beside(&[capture("iphone-demo")]);
    let first = tester.tick(0.0).tick(5.0).session.frame();
    assert_has(&tester.read(9.0, 9.0), &["not a film, but 3 stills"]);
    assert!(tester.press(&[Key::ArrowRight]).session.frame() > first);
    assert_eq!(tester.press(&[Key::ArrowLeft]).session.frame(), first);
}

#[test]
fn a_pin_has_the_originals_number_beside_the_ports_for_each_kind_of_state() {
    for (name, frame, numbers) in [
        ("film-waves", 20, &["h2"][..]),
        ("film-effect", 20, &["u_rippleDistance", "u_rippleRange"]),
        ("film-pge", 20, &["s", "t"]),
        ("film-physics", 20, &["height", "s", "t"]),
        ("film-iphone-demo", 40, &["s", "t"]),
        ("ripple3d-basic", 30, &["x", "y", "z"]),
    ] {
        let mut tester = Tester::beside(&[capture(name)]);
        tester.session.go_near(frame);
        let text = tester.toggle(Tool::Pin).tick(0.0).read(375.0, 262.0);
        for number in numbers {
            let line = text.lines().find(|line| line.starts_with(&format!("{number} "))).unwrap();
            let [_, port, original] = line.split_whitespace().collect::<Vec<_>>()[..] else {
                panic!("{text}")
            };
            assert!(port == original && port.parse::<f32>().unwrap() != 0.0, "{name}: {text}");
        }
    }
}

/// The words of the reading `s`: its name, the port's number and the original's.
fn row_of_s(text: &str) -> Vec<&str> {
    let row = text.lines().find(|line| line.starts_with("s ")).unwrap();
    row.split_whitespace().collect()
}

#[test]
fn a_changed_key_replays_the_port_and_can_be_put_back() {
    let mut tester = Tester::beside(&[capture("pge-gel")]);
    tester.session.go_near(30);
    let before = tester.toggle(Tool::Pin).tick(0.0).read(495.0, 300.0);

    tester.set("cycle", 0.4);
    assert_eq!(tester.pass(0.0).last(), Some(&Drawn::Scene));
    assert!(tester.verdict() == Verdict::Differs);
    let changed = tester.read(495.0, 300.0);
    assert_has(&changed, &["With your changes, the capture DIFFERS", "Frame 30 DIFFERS"]);
    assert!(
        row_of_s(&changed)[1] != row_of_s(&before)[1]
            && row_of_s(&changed)[2] == row_of_s(&before)[2]
    );

    // A value that the node refuses changes nothing.
    tester.set("cycle", -1.0);
    assert!(tester.session.error.take().unwrap().contains("cycle"));
    tester.session.put_back("cycle", None);
    assert!(tester.verdict() == Verdict::Match);
    assert_eq!(row_of_s(&tester.read(495.0, 300.0)), row_of_s(&before));
}

/// Writes a capture frame by frame, in the order that the recorder does.
struct Recording {
    folder: tempfile::TempDir,
    tables: String,
    frames: u32,
}

impl Recording {
    const NODES: &str = "\n[[node]]\nname = 'sea'\ntype = 'Waves1DNode'\nbounds = [0, 0, 64, 24]\n\
        count = 16\ndamping = 0.99\ndiffusion = 0.8\nopacity = 255\n";

    /// The TOML tables of one frame. They add a splash, and a node that is removed three frames later.
    fn tables_of(frame: u32) -> String {
        let gone =
            frame.checked_sub(3).map_or(String::new(), |old| format!("removed = ['mark {old}']"));
        format!(
            "\n[[node]]\nname = 'mark {frame}'\ntype = 'Waves1DNode'\nadded = {frame}\nbounds = [{frame}, 40, 4, 4]\n\
            count = 2\ndamping = 0.9\ndiffusion = 0.8\n\
            \n[[event]]\nframe = {frame}\nnode = 'sea'\ncall = 'make_splash_at'\nx = {}\nrandom = 0.125\n\
            \n[[frame]]\nnumber = {frame}\ndt = 0.0{}\n{gone}\n",
            frame * 7 % 64,
            15 + frame % 4,
        )
    }

    /// Starts an empty recording. It first renders the whole run, as the source of each frame's files.
    fn of(frames: u32) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut recording = Self { folder, tables: Self::NODES.to_owned(), frames };
        recording.tables.extend((0..frames).map(Self::tables_of));
        for part in ["frames", "state"] {
            fs::create_dir_all(recording.path("live").join(part)).unwrap();
        }
        recording.save_scene();
        let [scene, out] = ["live", "whole"].map(|name| recording.path(name).into_os_string());
        let arguments =
            ["cocos-water".into(), "render".into(), scene, "--state".into(), "--out".into(), out];
        crate::cli::run_with(arguments, Registry::builtin());
        Self { tables: Self::NODES.to_owned(), frames: 0, ..recording }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn save_scene(&self) {
        let top =
            format!("version = 1\nframes = {}\nsize = [64, 48]\nprojection = '2d'\n", self.frames);
        fs::write(self.path("live/scene.toml"), top + &self.tables).unwrap();
    }

    /// Appends a frame, but writes only the fraction `share` of each of its files.
    fn add_frame(&mut self, share: f32) {
        self.tables += &Self::tables_of(self.frames);
        self.frames += 1;
        self.save_scene();
        self.write_files(self.frames - 1, share);
    }

    fn write_files(&self, frame: u32, share: f32) {
        for name in [format!("frames/{frame:04}.png"), format!("state/{frame:04}.sea.heights.f32")]
        {
            let bytes = fs::read(self.path("whole").join(&name)).unwrap();
            fs::write(
                self.path("live").join(name),
                &bytes[..(share * bytes.len() as f32) as usize],
            )
            .unwrap();
        }
    }

    /// Writes the first two frames, and opens a viewer on the recording.
    fn watched(&mut self) -> Tester {
        self.add_frame(1.0);
        self.add_frame(1.0);
        Tester::beside(&[self.path("live")])
    }
}

#[test]
fn a_recording_is_followed_without_starting_again_and_its_first_difference_is_flagged() {
    let mut recording = Recording::of(40);
    fs::copy(recording.path("whole/frames/0005.png"), recording.path("whole/frames/0030.png"))
        .unwrap();
    let mut tester = recording.watched();
    let sea = tester.tick(TICK).session.live.player.handle("sea");
    for frame in 2..40 {
        recording.add_frame(1.0);
        tester.tick_until(|original| original.verdicts.latest() >= Some(frame - 1));
        assert!(tester.session.frame() >= frame - 1);
        let expected =
            if tester.original().verdicts.latest() >= Some(30) { &[30][..] } else { &[] };
        assert!(tester.original().verdicts.differing().iter().eq(expected), "in frame {frame}");
    }
    assert_eq!(tester.session.live.player.handle("sea"), sea, "the same run has gone on");

    // The last frame is only read once the recorder has stopped writing.
    assert!(tester.tick_until(|original| original.goal == 39).verdict() == Verdict::Differs);
    assert_eq!(tester.press(&[Key::D]).session.frame(), 30);
    assert_has(
        &tester.press(&[Key::ArrowLeft]).read(9.0, 9.0),
        &["Frame 29 is within", "first in frame 30"],
    );
}

#[test]
fn a_half_written_file_is_never_a_difference() {
    let mut recording = Recording::of(8);
    let mut tester = recording.watched();
    recording.add_frame(1.0);
    tester.tick_until(|original| original.goal >= 1);

    // The writer stalls within the files of a frame, and then within the next one's table.
    recording.add_frame(0.5);
    tester.tick_until(|original| original.goal == 3).tick(TICK);
    assert_eq!(tester.original().verdicts.latest(), Some(2));
    recording.write_files(3, 1.0);
    let whole = recording.tables.clone();
    let next = Recording::tables_of(4);
    for cut in [9, next.find("125").unwrap() + 1] {
        recording.tables = whole.clone() + &next[..cut];
        recording.save_scene();
        tester.tick(TICK).tick_until(|original| !original.is_busy()).tick(TICK);
        assert!(
            tester.original().verdicts.differing().is_empty()
                && tester.original().verdicts.failure.is_none()
        );
    }

    recording.tables = whole;
    for _ in 4..8 {
        recording.add_frame(1.0);
    }
    assert!(tester.tick_until(|original| original.goal == 7).verdict() == Verdict::Match);
    assert_eq!(tester.session.error, None);
}

#[test]
fn an_edit_of_the_scene_is_checked_anew() {
    let mut recording = Recording::of(8);
    let mut tester = recording.watched();
    assert!(tester.tick_until(|original| original.last_kept() == 1).verdict() == Verdict::Match);
    recording.tables = recording.tables.replace("opacity = 255", "opacity = 155");
    recording.save_scene();
    tester.tick_until(|original| original.verdicts.differing().contains(&0));
}
