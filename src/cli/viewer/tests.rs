//! The session, the panel, the inspector and the twin, with no window.

use super::inspect::{Inspector, Tool};
use super::pace::MOST_FRAMES_A_TICK;
use super::session::Drawn;
use super::*;
use crate::cli::args::DemoName;
use crate::render::Renderer;
use crate::scene::Scene;
use crate::scene_file::{SceneFile, TouchKind};
use egui::{Event, PointerButton, RawInput, Rect, Shape};

pub(super) const TICK: f32 = 1.0 / 60.0;
const SIZE: Vec2 = Vec2::new(720.0, 480.0);
const SEA: &str =
    "type = 'Waves1DNode', bounds = [0, 0, 90, 50], count = 9, damping = 0.9, diffusion = 0.8";
const POOL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/pictures/pool.jpg");

/// The viewer without its window.
pub(super) struct Tester {
    pub(super) session: Session,
    inspector: Inspector,
    egui: egui::Context,
    clipboard: String,
}

impl Tester {
    pub(super) fn before_a_frame(
        source: Source,
        kernel: Kernel,
        recorder: Option<Recorder>,
    ) -> Self {
        let session = Session::new(source, 1.0, kernel, recorder).unwrap();
        Self {
            session,
            inspector: Default::default(),
            egui: Default::default(),
            clipboard: String::new(),
        }
    }

    /// A tester that has played its first frame.
    fn of(source: Source, kernel: Kernel, recorder: Option<Recorder>) -> Self {
        let mut tester = Self::before_a_frame(source, kernel, recorder);
        assert_eq!(tester.pass(0.0), [Drawn::Scene]);
        tester
    }

    fn opening(name: DemoName, kernel: Kernel) -> Self {
        Self::of(Source::Demo(Demo::new(name, None, Default::default()).unwrap()), kernel, None)
    }

    /// A demo with its opening ripple removed.
    fn demo(name: DemoName, kernel: Kernel) -> Self {
        let mut tester = Self::opening(name, kernel);
        tester.session.reset().unwrap();
        tester
    }

    /// A tester on a scene file that has one node and ten frames.
    fn playing(header: &str, node: &str, recorder: Option<Recorder>) -> Self {
        let node = format!("node = [{{ name = 'n', {node} }}]");
        let text = format!("version = 1\nsize = [720, 480]\nframes = 10\n{header}\n{node}");
        let path = Path::new(POOL).with_file_name("s.toml");
        let file = SceneFile::parse(&text, path, &Registry::builtin()).unwrap();
        let source = Source::File(Box::new(Watched::new(file, Registry::builtin())));
        Self::of(source, Kernel::Literal, recorder)
    }

    pub(super) fn pass(&mut self, seconds: f32) -> Vec<Drawn> {
        let mut frames = Vec::new();
        let draw = |scene: &mut Scene, drawn| {
            frames.push(drawn);
            scene.draw(&mut Renderer::null())
        };
        self.session.advance(seconds, draw).unwrap();
        self.inspector.refresh(&mut self.session, !frames.is_empty());
        frames
    }

    fn step(&mut self, frames: u32) -> &mut Self {
        for _ in 0..frames {
            self.session.step();
        }
        self.pass(0.0);
        assert_eq!(self.session.error, None);
        self
    }

    pub(super) fn toggle(&mut self, tool: Tool) -> &mut Self {
        self.inspector.toggle(tool, &mut self.session);
        self
    }

    fn twin(&mut self) -> &mut Self {
        self.session.toggle_twin().unwrap();
        while self.session.pending_twin.is_some() {
            assert!(!self.pass(TICK).contains(&Drawn::Scene));
        }
        self
    }

    fn click(&mut self, x: f32, y: f32) -> &mut Self {
        self.session.touch(Vec2::new(x, y), TouchKind::Press);
        self
    }

    pub(super) fn set(
        &mut self,
        key: &'static str,
        value: impl Into<crate::scene_file::Value>,
    ) -> &mut Self {
        self.session.set(key, value.into());
        self
    }

    /// The texts that are in view in a small window, and their places.
    fn lay_out(&mut self, events: &[Event]) -> Vec<(String, Rect)> {
        let screen_rect = Some(Rect::from_x_y_ranges(0.0..=1280.0, 0.0..=512.0));
        let input = RawInput { events: events.to_vec(), screen_rect, ..Default::default() };
        let output = self.egui.run(input, |context| {
            egui::CentralPanel::default()
                .show(context, |ui| panel::show(ui, &mut self.session, &self.inspector, ""));
        });
        for command in output.platform_output.commands {
            if let egui::OutputCommand::CopyText(text) = command {
                self.clipboard = text;
            }
        }
        let texts = output.shapes.into_iter().filter_map(|clipped| match clipped.shape {
            Shape::Text(text) => Some((text.galley.text().to_owned(), text.visual_bounding_rect())),
            _ => None,
        });
        texts.filter(|(_, place)| place.top() <= 500.0).collect()
    }

    /// The visible texts and their places, once the layout has settled.
    fn texts(&mut self) -> Vec<(String, Rect)> {
        // A grid needs a first pass to measure its columns.
        self.lay_out(&[]);
        self.lay_out(&[])
    }

    /// All the visible text, with the pointer at a point of the scene.
    pub(super) fn read(&mut self, x: f32, y: f32) -> String {
        self.inspector.point_at(Vec2::new(x, SIZE.y - y) / SIZE);
        assert_eq!(self.pass(0.0), []);
        let texts = self.texts();
        texts.into_iter().map(|(text, _)| text + "\n").collect()
    }

    fn click_the_control_of(&mut self, name: &str) -> &mut Self {
        let texts = self.texts();
        let label = texts.iter().find(|(text, _)| text == name).unwrap().1;
        let pos = self.egui.viewport(|viewport| {
            let widgets = viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets);
            let beside = widgets
                .filter(|widget| widget.sense.interactive() && widget.enabled)
                .map(|widget| widget.rect)
                .filter(|rect| rect.left() > label.right())
                .filter(|rect| rect.y_range().contains(label.center().y));
            beside.min_by(|a, b| a.left().total_cmp(&b.left())).unwrap().center()
        });
        self.click_at(pos)
    }

    fn click_the_text(&mut self, wanted: &str) -> &mut Self {
        let texts = self.texts();
        self.click_at(texts.iter().find(|(text, _)| text == wanted).unwrap().1.center())
    }

    fn click_at(&mut self, pos: egui::Pos2) -> &mut Self {
        self.lay_out(&[Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            let button = PointerButton::Primary;
            let modifiers = Default::default();
            self.lay_out(&[Event::PointerButton { pos, button, pressed, modifiers }]);
        }
        self
    }
}

#[track_caller]
pub(super) fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in\n{text}");
    }
}

fn after<'a>(text: &'a str, start: &str) -> &'a str {
    text.lines().rev().find_map(|line| line.strip_prefix(start)).unwrap()
}

/// One of the readings under the pointer.
fn number(text: &str, name: &str) -> f32 {
    let mut rests = text.lines().filter_map(|line| line.strip_prefix(name));
    rests.find_map(|rest| rest.trim().parse().ok()).unwrap_or_else(|| panic!("no {name} in {text}"))
}

fn state(player: &Player) -> Vec<f32> {
    player.state().flat_map(|array| array.sheet.values().to_vec()).collect()
}

#[test]
fn in_play_only_an_open_inspector_has_frames_traced() {
    let mut tester = Tester::demo(DemoName::Pge, Kernel::Literal);
    let calls = |tester: &mut Tester| {
        tester.pass(TICK);
        tester.session.live.player.scene().traced_calls().len()
    };
    assert_eq!(calls(&mut tester), 0);
    assert!(calls(tester.toggle(Tool::Calls)) > 40);
    assert_has(&tester.read(0.0, 0.0), &["STRIP, 122, 122)\n38 more of glDrawArrays"]);
    assert_eq!(calls(tester.toggle(Tool::Calls)), 0);
}

#[test]
fn the_probe_finds_a_vertex_in_its_strip_on_either_kernel() {
    let [literal, tuned] = [Kernel::Literal, Kernel::Tuned].map(|kernel| {
        let mut tester = Tester::demo(DemoName::Pge, kernel);
        let text = tester.toggle(Tool::Triangles).click(350.0, 230.0).step(20).read(361.0, 242.0);
        assert_has(&text, &["at (360.00, 240.00)", "at rest (0.50000, 0.50000)", "4800 triangles"]);
        assert_ne!(after(&text, "s, t now").trim(), "(0.50000, 0.50000)");
        text
    });
    // Strip 20 starts at 20 * 122, and has two vertices for each of the 30 columns to the left.
    assert_has(&literal, &["GL_TRIANGLE_STRIP, 2440, 122", "vertex 2500 ", "in 40 calls"]);
    assert_has(&tuned, &["in one call"]);
}

#[test]
fn the_coordinates_at_rest_follow_the_settings_and_the_files_calls() {
    let event = "event = [{ frame = 4, node = 'n', call = 'set_inverse', inverse = true }]";
    let mut tester = Tester::playing(event, "type = 'PgeRippleSprite', image = 'pool.jpg'", None);
    tester.toggle(Tool::Triangles).step(1).set("quad_count", [4, 4]);
    assert_has(&tester.step(1).read(185.0, 130.0), &["at rest (0.25000, 0.75000)"]);
    assert_has(&tester.step(4).read(185.0, 130.0), &["at rest (0.25000, 0.25000)"]);
}

#[test]
fn a_drop_is_read_in_its_own_cell_and_the_scale_stays_as_it_dies() {
    let mut tester = Tester::demo(DemoName::Physics, Kernel::Literal);
    tester.toggle(Tool::Heights).step(1).set("update_interval", 1.0);
    let text = tester.click(303.0, 123.0).step(1).read(301.0, 121.0);
    assert_has(&text, &["shifted by cell 50, 20", " -512.000\n", "trough -1000", "crest +1000"]);
    tester.set("update_interval", 0.01);
    assert_has(&tester.step(60).read(303.0, 123.0), &["crest +1000"]);
    tester.session.history.reach = 0.0;
    assert!(after(&tester.step(1).read(303.0, 123.0), "crest +").parse::<f32>().unwrap() < 200.0);
}

#[test]
fn a_sine_ripple_has_troughs_as_well_as_crests() {
    let mut tester = Tester::demo(DemoName::Pge, Kernel::Literal);
    tester.toggle(Tool::Heights).click(350.0, 230.0).step(39);
    let texts = [372.0, 384.0, 396.0, 408.0, 420.0].map(|x| tester.read(x, 228.0));
    let heights = texts.each_ref().map(|text| number(text, "push"));
    let has = |sign: f32| heights.iter().any(|height| sign * height > 0.1);
    assert!(has(1.0) && has(-1.0), "{heights:?}");
}

#[test]
fn a_type_with_no_heights_or_mesh_says_so() {
    let mut tester = Tester::playing("", "type = 'Node'", None);
    tester.toggle(Tool::Heights).toggle(Tool::Warp).toggle(Tool::Triangles).step(1);
    assert_has(&tester.read(9.0, 9.0), &["Node has no heights", "has no mesh", "no triangles"]);
}

#[test]
fn a_twin_starts_from_the_moment_gets_the_clicks_and_keeps_its_settings() {
    let run = |depths: [f32; 2]| {
        let mut tester = Tester::demo(DemoName::Physics, Kernel::Literal);
        tester.click(99.0, 99.0).step(3).set("depth", depths[0]);
        let moment = state(&tester.session.live.player);
        assert!(state(&tester.twin().session.live.twin.as_ref().unwrap().player) == moment);
        tester.set("depth", depths[1]);
        let live = &tester.click(300.0, 200.0).step(6).session.live;
        [state(&live.twin.as_ref().unwrap().player), state(&live.player)]
    };
    let [a, b] = run([100.0, 300.0]);
    let [same_a, same_b] = run([100.0, 100.0]);
    assert!(a != b && a == same_a && a == same_b);
    assert!(run([300.0, 100.0]) == [b, a]);
}

#[test]
fn a_slider_and_a_box_change_their_settings_and_the_panel_names_the_kernel_that_runs() {
    let mut tester = Tester::demo(DemoName::Physics, Kernel::Literal);
    let depth =
        |tester: &Tester| tester.session.live.player.settings("water")?.get::<f32>("depth").ok();
    assert_ne!(depth(&tester), depth(tester.click_the_control_of("depth")));
    assert!(!tester.read(9.0, 9.0).contains("run tuned"));
    let text = tester.click_the_control_of("fix_quirks").read(9.0, 9.0);
    assert_has(&text, &["`fix_quirks` makes this node run tuned"]);
}

#[test]
fn a_pinned_vertex_shows_the_frames_from_before_the_inspector_opened() {
    let mut tester = Tester::demo(DemoName::Pge, Kernel::Literal);
    let text = tester.click(350.0, 230.0).step(20).toggle(Tool::Triangles).read(361.0, 242.0);
    let now = after(&text, "s, t now").replace(['(', ',', ')'], "");
    tester.toggle(Tool::Pin).read(361.0, 242.0);
    let text = tester.step(9).read(9.0, 9.0);
    assert_has(&text, &["number 2500 ", "frame      push         s         t s at rest\n   29 "]);
    assert!(
        after(&text, "   20 ").split_whitespace().skip(1).take(2).eq(now.split_whitespace()),
        "{text}"
    );

    tester.click_the_text("Copy rows");
    let rows: Vec<Vec<&str>> =
        tester.clipboard.lines().map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows[0], ["frame", "push", "s", "t", "s at rest", "t at rest"]);
    assert_eq!((rows.len(), rows[20][0]), (30, "20"));
    assert!(now.contains(&format!("{:.5}", rows[20][2].parse::<f32>().unwrap())));
}

#[test]
fn what_was_just_asked_for_is_in_view() {
    let mut tester = Tester::demo(DemoName::Effect, Kernel::Literal);
    let text = tester.step(1).twin().toggle(Tool::Heights).toggle(Tool::Calls).read(9.0, 9.0);
    assert_has(&text, &["glUseProgram", "\nfix_quirks\n", "readings are B's"]);
    let mut tester = Tester::demo(DemoName::Gpu, Kernel::Literal);
    let text = tester.step(1).toggle(Tool::Heights).step(1).read(9.0, 9.0);
    assert_has(&text, &["\nread_back\n"]);
    assert!(tester.session.settings().unwrap().get::<bool>("read_back").unwrap());
}

#[test]
fn a_spike_leaves_the_scale_to_the_ring() {
    let mut tester = Tester::demo(DemoName::Pge, Kernel::Literal);
    let text = tester.toggle(Tool::Heights).click(360.0, 240.0).step(14).read(360.0, 240.0);
    assert_eq!(number(&text, "push").round(), 433.0);
    assert!(after(&text, "crest +").parse::<f32>().unwrap() <= 100.0, "{text}");
}

#[test]
fn frames_follow_the_clock_and_only_the_last_is_seen() {
    let mut tester = Tester::playing("", SEA, None);
    assert_eq!(tester.pass(3.0 * TICK), [Drawn::Unseen, Drawn::Unseen, Drawn::Scene]);
    tester.session.pace.speed = 0.5;
    assert_eq!([(); 4].map(|()| tester.pass(TICK).len()), [0, 1, 0, 1]);
}

#[test]
fn a_step_pauses_and_the_pause_is_not_made_up_for() {
    let mut tester = Tester::playing("", SEA, None);
    tester.session.step();
    assert_eq!([(); 2].map(|()| tester.pass(1.0).len()), [1, 0]);
    tester.session.pace.paused = false;
    assert_eq!(tester.pass(TICK).len(), 1);
}

#[test]
fn a_tiny_dt_leaves_no_backlog() {
    let mut tester = Tester::playing("dt = 1e-6", SEA, None);
    assert_eq!(tester.pass(TICK).len(), MOST_FRAMES_A_TICK as usize);
    assert_eq!(tester.pass(0.0).len(), 0);
}

#[test]
fn a_file_plays_past_its_end_unless_it_loops() {
    for (looping, next_frame) in [(false, 13), (true, 0)] {
        let mut tester = Tester::playing("", SEA, None);
        tester.session.looping = looping;
        tester.pass(12.0 * TICK);
        assert_eq!(tester.session.live.player.next_frame(), next_frame);
    }
}

#[test]
fn a_refused_call_is_shown_until_the_next_one() {
    let mut tester = Tester::playing("", SEA, None);
    tester.set("diffusion", 0.1);
    assert!(tester.session.error.as_ref().unwrap().contains("diffusion"));
    tester.set("diffusion", 0.7);
    assert_eq!(tester.session.error, None);
}

#[test]
fn a_dropped_image_needs_a_node_that_shows_one() {
    let refusal = Tester::playing("", SEA, None).session.drop_file(Path::new(POOL)).unwrap_err();
    assert!(refusal.to_string().contains("shows no image"));

    let mut tester = Tester::playing("", "type = 'Sprite', image = 'fish.png'", None);
    tester.session.drop_file(Path::new(POOL)).unwrap();
    tester.pass(TICK);
    let size = tester.session.live.player.node(0).unwrap().base().content_size();
    assert_eq!(size, Vec2::new(720.0, 480.0));
}

#[test]
fn recording_over_a_file_never_loses_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my.toml");
    let read = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
    std::fs::write(&path, "my work").unwrap();
    for touched in [false, true] {
        let mut tester = Tester::playing("", SEA, Some(Recorder::new(&path, Vec::new()).unwrap()));
        tester.pass(2.0 * TICK);
        assert_eq!(read("my.toml"), "my work");
        if touched {
            tester.click(40.0, 40.0);
        }
        tester.pass(2.0 * TICK);
    }
    assert!(read("my-take.toml").contains("Waves1DNode"), "the untouched take");
    assert_eq!(read("my-take-2.toml"), "my work");
    assert!(read("my.toml").contains("make_splash_at"));
}

#[test]
fn inspecting_a_node_on_the_gpu_leaves_an_old_recording_in_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my.toml");
    std::fs::write(&path, "my work").unwrap();
    let recorder = Recorder::new(&path, Vec::new()).unwrap();
    let mut tester =
        Tester::playing("", "type = 'GpuRippleSprite', image = 'pool.jpg'", Some(recorder));
    tester.toggle(Tool::Heights).pass(2.0 * TICK);
    assert!(tester.session.settings().unwrap().get::<bool>("read_back").unwrap());
    drop(tester);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "my work");
}

#[test]
fn neither_a_second_window_nor_a_later_save_loses_what_is_in_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("my.toml");
    let mut tester = Tester::playing("", SEA, Some(Recorder::new(&path, Vec::new()).unwrap()));
    let refusal = Recorder::new(&path, Vec::new()).err().unwrap();
    assert!(refusal.to_string().contains("another run"));
    std::fs::write(&path, "edited meanwhile").unwrap();
    tester.click(40.0, 40.0).pass(2.0 * TICK);
    assert_eq!(std::fs::read(folder.path().join("my-take.toml")).unwrap(), b"edited meanwhile");
}

#[test]
fn a_take_that_a_reset_ends_replays_its_touches_and_settings() {
    let folder = tempfile::tempdir().unwrap();
    let recorder = Recorder::new(&folder.path().join("my.toml"), Vec::new()).unwrap();
    let mut tester = Tester::playing("", SEA, Some(recorder));
    tester.click(40.0, 40.0).pass(2.0 * TICK);
    tester.set("damping", 0.5).pass(2.0 * TICK);
    let shown = state(&tester.session.live.player);
    tester.session.reset().unwrap();
    assert_ne!(state(&tester.session.live.player), shown);

    let take = SceneFile::load(folder.path().join("my-take.toml"), &Registry::builtin());
    let mut replay = Player::new(&take.unwrap(), Kernel::Literal).unwrap();
    for _ in 0..replay.file().frames() {
        replay.update().unwrap();
        replay.scene_mut().draw(&mut Renderer::null()).unwrap();
    }
    assert_eq!(state(&replay), shown);
}

#[test]
fn the_waves_show_a_splash_and_why_it_goes_on_growing() {
    let mut tester = Tester::demo(DemoName::Waves, Kernel::Literal);
    let text = tester.toggle(Tool::Pin).step(1).click(300.0, 200.0).step(1).read(300.0, 200.0);
    let splash = number(&text, "splash");
    assert!(splash != 0.0 && number(&text, "h1") == splash, "{text}");
    assert!((number(&text, "h2") - splash - number(&text, "speed")).abs() < 1e-4);

    let later = tester.step(1).read(300.0, 200.0);
    assert_eq!([number(&later, "splash"), number(&later, "h1")], [0.0, number(&text, "h2")]);
    assert!(number(&later, "h2").abs() > number(&text, "h2").abs());
}

#[test]
fn the_ring_shows_where_a_pixel_reads_from() {
    let mut tester = Tester::demo(DemoName::Effect, Kernel::Literal);
    // After a second, the ring is a quarter of the image from its middle.
    let text = tester.toggle(Tool::Heights).step(61).read(540.0, 240.0);
    assert!((number(&text, "u_rippleDistance") - 0.25).abs() < 1e-4);
    assert!((number(&text, "waveHeight") - 0.03).abs() < 1e-3, "{text}");
    assert!((number(&text, "reads s") - 0.78).abs() < 2e-3, "{text}");
    assert_has(&text, &["(539.7, 240.0) reads from (560.7, 240.0)"]);
    assert_has(&tester.read(600.0, 240.0), &["(599.6, 240.0) reads from (599.6, 240.0)"]);
}

#[test]
fn physics_reads_a_vertex_and_the_cell_that_shifts_it() {
    let mut tester = Tester::demo(DemoName::Physics, Kernel::Literal);
    tester.toggle(Tool::Heights).click(360.0, 240.0).step(8);
    // Each of these points is on the other side of a cell's edge from its nearest vertex.
    for (x, y) in [(359.0, 251.0), (371.0, 239.0), (347.0, 229.0)] {
        let text = tester.read(x, y);
        for (slope, offset) in [("above - below", "s offset"), ("left - right", "t offset")] {
            assert!((number(&text, slope) / 4096.0 - number(&text, offset)).abs() < 2e-5, "{text}");
        }
        assert!(number(&text, "s offset") != 0.0 || number(&text, "t offset") != 0.0);
    }
}

#[test]
fn each_class_moves_as_its_demo_opens() {
    for name in [DemoName::Waves, DemoName::Effect, DemoName::Pge, DemoName::Physics] {
        let mut tester = Tester::opening(name, Kernel::Literal);
        let early = state(&tester.step(5).session.live.player);
        assert!(state(&tester.step(5).session.live.player) != early, "{name}");
    }
}

#[test]
fn a_key_that_is_not_at_its_default_is_marked_and_one_click_puts_it_back() {
    let mut tester = Tester::opening(DemoName::Four, Kernel::Literal);
    let depth = |tester: &Tester| tester.session.settings().unwrap().get::<f32>("depth").unwrap();
    assert_eq!(depth(&tester), 2000.0);
    // The mark is a button, and the first control of its row.
    assert_eq!(depth(tester.click_the_control_of("depth")), 512.0);
    assert!(![512.0, 2000.0].contains(&depth(tester.click_the_control_of("depth"))));
}

#[test]
fn a_number_is_only_taken_once_it_has_been_typed() {
    let mut tester = Tester::playing("", SEA, None);
    let key = |key| Event::Key {
        key,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Default::default(),
    };
    tester.click_the_text("0.80").lay_out(&[]);
    for letter in ["0", ".", "5"] {
        tester.lay_out(&[Event::Text(letter.to_owned())]);
        assert_eq!(tester.session.error, None);
    }
    tester.lay_out(&[key(egui::Key::Enter)]);
    tester.lay_out(&[]);
    assert_eq!(tester.session.settings().unwrap().get::<f32>("diffusion").unwrap(), 0.5);
}

#[test]
fn the_controls_hold_still_and_only_those_that_apply_are_shown() {
    let mut tester = Tester::demo(DemoName::Pge, Kernel::Literal);
    let places = |tester: &mut Tester| {
        let texts = tester.texts();
        ["N  rain", "lifespan", "literal"]
            .map(|wanted| texts.iter().find(|(text, _)| text == wanted).unwrap().1)
    };
    let before = places(&mut tester);
    tester.session.press(egui::Key::T).unwrap();
    assert_eq!(places(tester.set("radius", 99).set("cycle", -1)), before);

    let ring = Tester::demo(DemoName::Effect, Kernel::Literal).read(9.0, 9.0);
    assert_has(&ring, &["\nspeed\n", "\nrange\n"]);
    assert!(["warp", "T  ", "literal"].iter().all(|absent| !ring.contains(absent)), "{ring}");
}

#[test]
fn the_panel_calls_a_nodes_keys_its_settings() {
    let mut tester = Tester::demo(DemoName::Pge, Kernel::Literal);
    assert_has(&tester.read(9.0, 9.0), &["\nSETTINGS\n"]);
    assert_has(&tester.twin().read(9.0, 9.0), &["\nSETTINGS OF B "]);
}

#[test]
fn the_button_for_f_has_the_name_that_the_lessons_use() {
    let text = Tester::demo(DemoName::Pge, Kernel::Literal).read(9.0, 9.0);
    assert_has(&text, &["\nF  inspector\n"]);
}

#[test]
fn hovering_leaves_a_wake_in_a_demo_but_a_file_needs_a_drag() {
    fn leaves_a_wake(mut tester: Tester, kind: TouchKind) -> bool {
        tester.pass(3.0 * TICK);
        let before = state(&tester.session.live.player);
        tester.session.touch(Vec2::new(300.0, 200.0), kind);
        tester.session.touch(Vec2::new(340.0, 200.0), kind);
        tester.pass(3.0 * TICK);
        state(&tester.session.live.player) != before
    }
    let pool = "type = 'PhysicsRippleSprite', image = 'pool.jpg'";
    assert!(leaves_a_wake(Tester::demo(DemoName::Physics, Kernel::Literal), TouchKind::Hover));
    assert!(!leaves_a_wake(Tester::playing("", pool, None), TouchKind::Hover));
    assert!(leaves_a_wake(Tester::playing("", pool, None), TouchKind::Drag));
}

#[test]
fn a_centre_that_is_not_set_shows_no_numbers_until_it_is_clicked() {
    // This ring is centred on the whole image, and not on the part that the sprite shows.
    let ring = "type = 'RippleEffectSprite', image = 'pool.jpg', rect = [0, 0, 400, 280]";
    let mut tester = Tester::playing("", ring, None);
    assert_has(&tester.read(9.0, 9.0), &["\ncenter\nnot set\n"]);

    tester.click_the_text("not set");
    let center = tester.session.settings().unwrap().get::<Vec2>("center").unwrap();
    assert_eq!(center, Vec2::new(200.0, 140.0));
}
