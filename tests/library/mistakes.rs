//! A node of one's own gets the engine's uniforms, and its mistakes are named.

use crate::support::*;
use cocos_water::render::{Attribute, Primitive, Program, Uniform};
use cocos_water::scene_file::{NodeType, Player, Registry, SceneFile};
use cocos_water::*;

/// Covers a stage of 8 x 8 points, and sets no built-in uniform itself.
struct Shaded {
    base: NodeBase,
    program: Program,
    uniform: Option<(&'static str, Uniform)>,
}

impl Node for Shaded {
    inherit!(Node from base);

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        let corners = [Vec2::ZERO, Vec2::new(20.0, 0.0), Vec2::new(0.0, 20.0)];
        let mut gl = painter.use_program(&self.program)?;
        if let Some((name, value)) = self.uniform {
            gl.set_uniform(name, value);
        }
        gl.vertex_attrib_pointer(Attribute::Position, &corners);
        gl.draw_arrays(Primitive::Triangles, 0, 3)
    }
}

fn shaded(fragment: &'static str, uniform: Option<(&'static str, Uniform)>) -> Scene {
    let vertex = "attribute vec4 a_position;
        void main() { gl_Position = CC_PMatrix * CC_MVMatrix * a_position; }";
    let program = Program::new("mine", vertex, fragment);
    let mut scene = Scene::new(Stage::new([8.0, 8.0], 1.0).unwrap());
    scene.add(Shaded { base: NodeBase::default(), program, uniform }).unwrap();
    scene
}

#[test]
fn the_built_in_uniforms_have_their_values_in_any_program() {
    let mut headless = headless();
    for (fragment, expected) in [
        ("void main() { gl_FragColor = vec4(CC_Time.xyz, 1.0); }", [10, 102, 204]),
        ("void main() { gl_FragColor = vec4(CC_SinTime.zw, CC_CosTime.w, 1.0); }", [51, 99, 235]),
        // The fifth to the seventh of glibc's numbers.
        ("void main() { gl_FragColor = vec4(CC_Random01.xyz, 1.0); }", [232, 50, 85]),
        ("void main() { gl_FragColor = vec4(CC_NormalMatrix[1], 1.0); }", [0, 255, 0]),
    ] {
        let mut scene = shaded(fragment, None);
        scene.update(0.1).unwrap();
        scene.update(0.3).unwrap();
        let pixel = headless.render(&mut scene).unwrap().pixel(4, 4).unwrap();
        assert!(pixels_over(&pixel, &expected, 1).is_empty(), "{pixel:?} from {fragment}");
        assert_eq!(scene.director_mut().random().integer(), Random::default().integer());
    }
}

#[test]
fn a_node_can_give_a_built_in_uniform_its_own_value() {
    let own = Some(("CC_Time", Vec4::ONE.into()));
    let mut scene = shaded("void main() { gl_FragColor = CC_Time; }", own);
    assert_eq!(headless().render(&mut scene).unwrap().pixel(4, 4), Some([255; 3]));
}

const TYPED: &str = "uniform vec2 u_at; uniform float u_weights[2]; uniform bool u_on;
    void main() { gl_FragColor = vec4(u_at, u_weights[1], u_on); }";

#[test]
fn a_uniform_of_the_wrong_type_is_named_with_its_program_and_node() {
    let mut headless = headless();
    for (name, value, problem) in [
        ("u_at", Uniform::Float(1.0), "declared as vec2, and cannot be set to an f32"),
        ("u_weights[1]", Uniform::Int(1), "declared as float, and cannot be set to an i32"),
    ] {
        let drawn = headless.draw(&mut shaded(TYPED, Some((name, value))));
        assert_refused(drawn, &["node `Shaded #1` in frame 0: program `mine`", name, problem]);
    }
    // GL lets either kind of number set a `bool`.
    for value in [Uniform::Int(1), Uniform::Float(1.0)] {
        headless.draw(&mut shaded(TYPED, Some(("u_on", value)))).unwrap();
    }
}

#[test]
fn checking_a_uniform_allocates_nothing_in_a_steady_frame() {
    let mut headless = headless();
    let mut scene = shaded(TYPED, Some(("u_at", Vec2::ONE.into())));
    headless.draw(&mut scene).unwrap();
    let tally = allocator::tally(|| {
        scene.update(DT).unwrap();
        headless.draw(&mut scene).unwrap();
    });
    assert_eq!(tally.allocations, 0);
}

/// Fails in its third update, or else in the draw after its fourth.
struct Fragile {
    base: NodeBase,
    updates: u32,
}

fn fragile() -> Fragile {
    Fragile { base: NodeBase::default(), updates: 0 }
}

impl Node for Fragile {
    inherit!(Node from base);

    fn update(&mut self, _: f32, _: &mut Director) -> Result<()> {
        self.updates += 1;
        if self.updates == 3 { Err(Error::invalid("it broke")) } else { Ok(()) }
    }

    fn draw(&mut self, _: &mut Painter<'_>) -> Result<()> {
        if self.updates == 4 { Err(Error::invalid("it tore")) } else { Ok(()) }
    }
}

#[test]
fn an_error_in_a_scene_names_the_node_and_the_frame() {
    let mut scene = Scene::new(Stage::new([8.0, 8.0], 1.0).unwrap());
    let parent = scene.add(NodeBase::default()).unwrap();
    let child = scene.add_child(parent, fragile()).unwrap();
    scene.update(DT).unwrap();
    scene.update(DT).unwrap();
    let error = scene.update(DT).unwrap_err();
    assert_eq!(error.to_string(), "node `Fragile #2` in frame 2: it broke");
    assert!(matches!(error.root_cause(), Error::Invalid(_)));

    scene.set_name(child, "vase").unwrap();
    scene.update(DT).unwrap();
    let error = scene.draw(&mut Renderer::null()).unwrap_err();
    assert_eq!(error.to_string(), "node `vase` in frame 3: it tore");
}

#[test]
fn an_error_under_a_player_has_the_files_name_for_the_node() {
    let node_type = NodeType::new("Fragile", "Breaks.", |_, _| Ok(fragile()));
    let node_type = node_type.call("drop", [], |_, _, _| Err(Error::invalid("it fell")));
    let mut registry = Registry::builtin();
    registry.register(node_type).unwrap();

    for (events, expected) in [
        (&[][..], "node `vase` in frame 2: it broke"),
        (&["frame = 1, node = 'vase', call = 'drop'"], "s.toml:9: node `vase` in frame 1: it fell"),
    ] {
        let text = scene_text(&["name = 'vase', type = 'Fragile'"], events);
        let file = SceneFile::parse(&text, "s.toml", &registry).unwrap();
        let mut player = Player::new(&file, Kernel::Tuned).unwrap();
        let error = (0..3).find_map(|_| player.update().err()).unwrap();
        assert_eq!(error.to_string(), expected);
    }
}
