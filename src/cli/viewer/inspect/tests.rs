//! The inspector and the twin on the demos, with no window.

use super::*;
use crate::cli::args::DemoName;
use crate::cli::demos::Demo;
use crate::cli::viewer::source::{Source, Watched};
use crate::render::Renderer;
use crate::scene::Kernel;
use crate::scene_file::{Call, Player, Registry, SceneFile, TouchKind};

const SIZE: Vec2 = Vec2::new(720.0, 480.0);

struct Inspected(Session, Inspector);

impl Inspected {
    fn demo(name: DemoName, kernel: Kernel) -> Self {
        let demo = Demo::new(name, None, Default::default()).unwrap();
        Self(Session::new(Source::Demo(demo), 1.0, kernel, None).unwrap(), Inspector::default())
    }

    fn file(rest: &str) -> Self {
        let text = format!("version = 1\nsize = [720, 480]\nframes = 99\n{rest}");
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/pictures/s.toml");
        let file = SceneFile::parse(&text, path, &Registry::builtin()).unwrap();
        let source = Source::File(Box::new(Watched::new(file, Registry::builtin())));
        Self(Session::new(source, 1.0, Kernel::Literal, None).unwrap(), Inspector::default())
    }

    fn toggle(&mut self, tool: Tool) -> &mut Self {
        self.1.toggle(tool, &mut self.0);
        self
    }

    fn step(&mut self, frames: u32) -> &mut Self {
        for _ in 0..frames {
            self.0.step();
            self.0.advance(0.0, |scene, _| scene.draw(&mut Renderer::null())).unwrap();
            self.1.look(&mut self.0, true);
            assert_eq!(self.0.error, None);
        }
        self
    }

    fn click(&mut self, x: f32, y: f32) -> &mut Self {
        self.0.touch(Vec2::new(x, y), TouchKind::Press);
        self
    }

    /// Every text of the inspector, with the pointer at a scene point.
    fn read(&mut self, x: f32, y: f32) -> String {
        self.1.pointer = Some(Vec2::new(x, SIZE.y - y) / SIZE);
        let output = egui::Context::default().run(Default::default(), |context| {
            egui::CentralPanel::default().show(context, |ui| self.1.show(ui, &self.0));
        });
        let texts = output.shapes.into_iter().filter_map(|clipped| match clipped.shape {
            egui::Shape::Text(text) => Some(format!("{}\n", text.galley.text())),
            _ => None,
        });
        texts.collect()
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in\n{text}"));
}

fn after<'a>(text: &'a str, start: &str) -> &'a str {
    text.lines().rev().find_map(|line| line.strip_prefix(start)).unwrap()
}

fn state(player: &Player) -> Vec<f32> {
    player.state().flat_map(|array| array.sheet.values().to_vec()).collect()
}

#[test]
fn only_an_open_inspector_has_frames_traced() {
    let mut bench = Inspected::demo(DemoName::Pge, Kernel::Literal);
    let calls = |bench: &mut Inspected| bench.step(1).0.live.player.scene().traced_calls().len();
    assert_eq!(calls(&mut bench), 0);
    assert!(calls(bench.toggle(Tool::Calls)) > 40);
    assert_has(&bench.read(0.0, 0.0), &["STRIP, 122, 122)\n38 more of glDrawArrays"]);
    assert_eq!(calls(bench.toggle(Tool::Calls)), 0);
}

#[test]
fn the_probe_finds_a_vertex_in_its_strip_on_either_kernel() {
    let [literal, tuned] = [Kernel::Literal, Kernel::Tuned].map(|kernel| {
        let mut bench = Inspected::demo(DemoName::Pge, kernel);
        let text = bench.toggle(Tool::Triangles).click(350.0, 230.0).step(20).read(361.0, 242.0);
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
    let mut bench = Inspected::file(
        "node = [{ name = 'n', type = 'PgeRippleSprite', image = 'pool.jpg' }]
        event = [{ frame = 4, node = 'n', call = 'set_inverse', inverse = true }]",
    );
    bench.toggle(Tool::Triangles).step(1).0.call(Call::new("set").with("quad_count", [4, 4]));
    assert_has(&bench.step(1).read(185.0, 130.0), &["at rest (0.25000, 0.75000)"]);
    assert_has(&bench.step(4).read(185.0, 130.0), &["at rest (0.25000, 0.25000)"]);
}

#[test]
fn a_drop_is_read_in_its_own_cell_and_the_scale_stays_as_it_dies() {
    let mut bench = Inspected::demo(DemoName::Physics, Kernel::Literal);
    bench.toggle(Tool::Heights).step(1).0.call(Call::new("set").with("update_interval", 1.0));
    let text = bench.click(303.0, 123.0).step(1).read(303.0, 123.0);
    assert_has(&text, &["column 50, row 20", ": -512\n", "trough -1000", "crest +1000"]);
    bench.0.call(Call::new("set").with("update_interval", 0.01));
    assert_has(&bench.step(60).read(303.0, 123.0), &["crest +1000"]);
    bench.1.fit_scale();
    assert!(after(&bench.step(1).read(303.0, 123.0), "crest +").parse::<f32>().unwrap() < 200.0);
}

#[test]
fn a_sine_ripple_has_troughs_as_well_as_crests() {
    let mut bench = Inspected::demo(DemoName::Pge, Kernel::Literal);
    bench.toggle(Tool::Heights).click(350.0, 230.0).step(39);
    let heights = [372.0, 384.0, 396.0, 408.0, 420.0]
        .map(|x| after(&bench.read(x, 228.0), "height in frame 39: ").parse::<f32>().unwrap());
    assert!(
        heights.iter().any(|&it| it > 0.1) && heights.iter().any(|&it| it < -0.1),
        "{heights:?}"
    );
}

#[test]
fn a_type_with_no_heights_or_mesh_says_so() {
    let mut bench = Inspected::file("node = [{ name = 'n', type = 'Node' }]");
    bench.toggle(Tool::Heights).toggle(Tool::Warp).toggle(Tool::Triangles).step(1);
    assert_has(&bench.read(9.0, 9.0), &["Node has no heights", "has no mesh", "no triangles"]);
}

#[test]
fn beside_a_twin_the_readings_say_whose_they_are() {
    let mut bench = Inspected::demo(DemoName::Physics, Kernel::Literal);
    assert!(!bench.toggle(Tool::Heights).step(1).read(9.0, 9.0).contains("B's"));
    bench.0.toggle_twin().unwrap();
    assert_has(&bench.step(1).read(9.0, 9.0), &["readings are B's"]);
}

#[test]
fn a_twin_gets_the_clicks_and_keeps_the_settings_it_began_with() {
    let run = |depths: [f32; 2]| {
        let mut bench = Inspected::demo(DemoName::Physics, Kernel::Literal);
        bench.click(99.0, 99.0).step(3).0.call(Call::new("set").with("depth", depths[0]));
        bench.0.toggle_twin().unwrap();
        bench.0.call(Call::new("set").with("depth", depths[1]));
        let live = &bench.click(300.0, 200.0).step(6).0.live;
        [state(&live.twin.as_ref().unwrap().player), state(&live.player)]
    };
    let ([a, b], [same_a, same_b]) = (run([100.0, 300.0]), run([100.0, 100.0]));
    assert!(a != b && a == same_a && a == same_b);
    assert!(run([300.0, 100.0]) == [b, a]);
}
