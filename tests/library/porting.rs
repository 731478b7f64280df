//! The calls in the table of `docs/node-reference.md`, and subclasses.

use crate::support::*;
use cocos_water::extras::{GridAction, GridVertices, NodeGrid, Ripple3D};
use cocos_water::render::{Attribute, BlendFactor, Indices, Pass, Primitive, Program};
use cocos_water::scene_file::{Call, Choice, Key, NodeType, Player, Registry, SceneFile};
use cocos_water::*;

/// Paints a texture as a class for cocos2d-iphone would, and tiles the stage with it.
struct Tiles {
    base: NodeBase,
    sprite: Sprite,
    texture: Texture,
}

impl Tiles {
    /// The bottom half is red, and the sprite lies in its left corner.
    fn paint(sprite: &mut Sprite, painter: &mut Painter<'_>) -> Result<()> {
        let scale = painter.stage().content_scale();
        let vertices =
            [[0.0, 0.0], [16.0, 0.0], [0.0, 8.0], [16.0, 8.0]].map(|[x, y]| Vec3::new(x, y, 0.0));
        let colors = [Vec4::new(1.0, 0.0, 0.0, 1.0); 4];
        let mut gl = painter.fixed_function();
        gl.disable_texture_2d();
        gl.push_matrix()?;
        gl.scalef(scale, scale, 1.0);
        gl.vertex_pointer(&vertices);
        gl.color_pointer(&colors);
        gl.draw_arrays(Primitive::TriangleStrip, 0, 4)?;
        gl.pop_matrix();
        drop(gl);
        sprite.visit_alone(painter)?;
        Ok(())
    }
}

impl Node for Tiles {
    inherit!(Node from base);

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        let texture = self.texture.clone();
        let draw = |painter: &mut Painter<'_>| Self::paint(&mut self.sprite, painter);
        painter
            .draw_into(Pass::render_texture(&texture, painter.stage())?.clear([0.0; 4]), draw)?;

        let vertices = [[0.0, 0.0], [2.0, 0.0], [0.0, 2.0], [2.0, 2.0]].map(Vec2::from);
        let tex_coords = vertices;
        let mut gl = painter.fixed_function();
        gl.scalef(32.0, 32.0, 1.0);
        gl.bind_texture_2d(&texture)?;
        gl.enable_texture_2d();
        gl.color4f(1.0, 1.0, 1.0, 1.0);
        gl.vertex_pointer(&vertices);
        gl.tex_coord_pointer(&tex_coords);
        gl.enable_client_state(Attribute::Color);
        assert_refused(gl.draw_arrays(Primitive::Triangles, 0, 3), &["shortest array has 0"]);
        gl.disable_client_state(Attribute::Color);
        gl.draw_arrays(Primitive::TriangleStrip, 0, 4)?;

        // Multiplying by white changes nothing.
        gl.disable_texture_2d();
        gl.blend_func(BlendFunc::new(BlendFactor::DstColor, BlendFactor::Zero));
        gl.line_width(2.0)?;
        gl.point_size(2.0)?;
        gl.draw_elements(Primitive::Triangles, &Indices::new(vec![0, 1, 2]))?;
        drop(gl);

        let mut gl = painter.use_program(&Program::POSITION_TEXTURE)?;
        gl.vertex_attrib_pointer(Attribute::Position, &vertices);
        gl.enable_vertex_attribs(&[Attribute::Position, Attribute::TexCoord]);
        assert_refused(gl.draw_arrays(Primitive::Triangles, 0, 3), &["shortest array has 0"]);
        gl.enable_vertex_attribs(&[Attribute::Position]);
        gl.draw_arrays(Primitive::Triangles, 0, 0)
    }
}

fn play<T: Node>(node_type: NodeType<T>, text: &str) -> Player {
    let mut registry = Registry::builtin();
    registry.register(node_type).unwrap();
    let file = SceneFile::parse(text, project("captures/images/s.toml"), &registry).unwrap();
    Player::new(&file, Kernel::Literal).unwrap()
}

#[test]
fn a_class_for_es_1_paints_its_texture_the_engines_way_up() {
    let tiles = NodeType::new("Tiles", "Tiles the stage.", |args, director| {
        let size = director.stage().size();
        let first = director.random().zero_1();
        let second = director.random().integer();
        let n = 10;
        let third = director.random().integer() % n;
        assert_eq!((size.x, first, second, third), (32.0, 0.840_187_7, 846_930_886, 7));

        let mut sprite = Sprite::create_with_texture(args.get("image")?);
        sprite.set_texture(plain(4, 4, [0, 255, 0]));
        let size = sprite.base().content_size();
        assert_eq!(size, Vec2::splat(4.0));
        sprite.base_mut().set_position([8.0, 8.0])?;
        sprite.base_mut().set_scale([0.5, 0.5])?;
        sprite.set_blend_func(Some(BlendFunc::ADDITIVE));
        let texture = Texture::target(32, 32, TargetFormat::Rgba8)?;
        let texture = texture.with_sampling(Sampling::Nearest).with_wrap(Wrap::Repeat, Wrap::Clamp);
        Ok(Tiles { base: NodeBase::default(), sprite, texture })
    });
    let scene = scene_text(&["name = 'n', type = 'Tiles', image = 'small.png'"], &[]);
    let scene = scene.replace("[480, 320]", "[32, 32]\ncontent_scale = 2");
    let frame = render(&mut play(tiles.key(Key::picture("image")), &scene), 1, &mut headless());
    let at = |x: u32, up: u32| frame.pixel(x, 63 - up).unwrap();
    for tile in [0, 32] {
        assert_eq!([at(tile + 4, 4), at(tile + 4, 20)], [[255, 0, 0], [0; 3]]);
        assert_eq!(
            [at(tile + 17, 15), at(tile + 17, 17), at(tile + 19, 17)],
            [[255, 255, 0], [0, 255, 0], [0; 3]]
        );
        assert_eq!(at(tile + 4, 36), [0; 3], "t is clamped");
    }
}

/// Counts, and draws its superclass twice.
struct Doubled<T> {
    inner: T,
    splashes: u32,
    draws: u32,
}

fn doubled<T>(inner: T) -> Doubled<T> {
    Doubled { inner, splashes: 0, draws: 0 }
}

impl<T: Node> Subclass for Doubled<T> {
    type Superclass = T;

    fn superclass(&self) -> &T {
        &self.inner
    }

    fn superclass_mut(&mut self) -> &mut T {
        &mut self.inner
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        self.draws += 1;
        self.superclass_mut().draw(painter)?;
        self.superclass_mut().draw(painter)
    }
}

#[test]
fn a_subclass_overrides_calls_and_draw_at_any_depth() {
    let wide = Waves1DNode::node_type()
        .subclass("Wide", "Splashes widely.", |waves, _| Ok(doubled(waves)))
        .override_call("make_splash_at", |node, args, director, inherited| {
            node.splashes += 1;
            inherited(node, &args.with("width", 40), director)
        });
    let stubborn = wide
        .subclass("Stubborn", "Is never reset.", |wide, _| Ok(doubled(wide)))
        .command("reset", |node| node.splashes += 1);
    let sea = "name = 'n', type = 'Stubborn', bounds = [0, 0, 480, 160], count = 49, damping = 1, diffusion = 1";
    let events = [
        "frame = 0, node = 'n', call = 'make_splash_at', x = 240, amount = 1",
        "frame = 0, node = 'n', call = 'reset'",
    ];
    let mut player = play(stubborn, &scene_text(&[sea], &events));
    run(&mut player, 1);
    // Each of four draws is a step, in which the kick carries on.
    assert_eq!(array(&player, "heights")[22..27], [0.0, 2.5, 5.0, 2.5, 0.0]);

    player.call("n", Call::new("make_splash_at").with("x", 9)).unwrap();
    let node = &player.scene()[player.find::<Doubled<Doubled<Waves1DNode>>>("n").unwrap()];
    assert_eq!([node.draws, node.inner.draws, node.splashes, node.inner.splashes], [1, 2, 1, 2]);
}

#[test]
fn a_superclass_keeps_its_own_visit_and_a_call_is_not_declared_twice() {
    let mut scene = Scene::new(Stage::new([8.0, 8.0], 1.0).unwrap());
    let layer = scene
        .add(doubled(doubled(RenderTexture::create(*scene.director().stage()).unwrap())))
        .unwrap();
    scene.add_child(layer, Sprite::create_with_texture(plain(8, 8, [255; 3]))).unwrap();
    assert_eq!(
        headless().render(&mut scene).unwrap().pixel(1, 6),
        Some([0; 3]),
        "it went into the texture"
    );

    let twice = Waves1DNode::node_type().subclass("Twice", "", |waves, _| Ok(doubled(waves)));
    let twice = twice.command("reset", |_| ()).command("reset", |_| ());
    let refusal = Registry::default().register(twice).unwrap_err();
    assert_mentions(format!("{refusal:?}"), &["node type `Twice`: call `reset` is reserved"]);
}

#[test]
fn an_override_of_a_call_that_does_not_exist_is_refused() {
    let misspelt = Waves1DNode::node_type()
        .subclass("Wide", "", |waves, _| Ok(doubled(waves)))
        .override_call("make_splosh", |node, args, director, inherited| {
            inherited(node, args, director)
        });
    let parts = ["node type `Wide`", "`make_splosh` overrides no", "make_splash_at", "reset"];
    assert_refused(Registry::default().register(misspelt), &parts);
}

const VERTEX: &str = "attribute vec4 a_position; attribute vec2 a_texCoord; varying vec2 v_at;
    void main() { gl_Position = CC_MVPMatrix * a_position; v_at = a_texCoord; }";
const FRAGMENT: &str = "varying vec2 v_at; uniform sampler2D u_mask; uniform float u_gain;
    void main() { gl_FragColor = texture2D(CC_Texture0, v_at) + u_gain * texture2D(u_mask, v_at); }";
const PROGRAM: Program = Program::new("masked", VERTEX, FRAGMENT);

#[derive(Clone, Copy, PartialEq)]
enum Pace {
    Slow,
    Fast,
}

impl Choice for Pace {
    const NAMES: &[(&str, Self)] = &[("slow", Self::Slow), ("fast", Self::Fast)];
}

/// Draws a sprite's quad with shaders of its own, and adds more of a second texture at each step.
struct Masked {
    sprite: Sprite,
    mask: Texture,
    clock: StepClock,
    gain: f32,
}

impl Node for Masked {
    inherit!(Node from sprite);

    fn update(&mut self, dt: f32, _: &mut Director) -> Result<()> {
        let steps = self.clock.advance(dt)?;
        self.gain += 0.1 * steps as f32;
        Ok(())
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        let Self { sprite, mask, gain, .. } = &*self;
        let texture = sprite.texture();
        let size = sprite.base().content_size();
        let corners = [Vec2::Y, Vec2::ZERO, Vec2::ONE, Vec2::X].map(|corner| corner * size);
        let max = Vec2::new(texture.max_s(), texture.max_t());
        let tex_coords = corners.map(|corner| sprite.tex_coord_at(corner) * max);

        let transform = painter.transform();
        let mut gl = painter.use_program(&PROGRAM)?;
        gl.set_uniforms_for_builtins(&transform);
        gl.bind_texture_2d(texture)?;
        gl.bind_texture_2d_n(1, mask)?;
        gl.set_uniform("u_mask", 1);
        gl.set_uniform("u_gain", *gain);
        gl.vertex_attrib_pointer(Attribute::Position, &corners);
        gl.vertex_attrib_pointer(Attribute::TexCoord, &tex_coords);
        gl.draw_arrays(Primitive::TriangleStrip, 0, 4)
    }
}

#[test]
fn a_class_with_its_own_shaders_draws_a_sprites_quad_with_two_textures() {
    let key = Key::one_of::<Pace>("pace").default(Pace::Slow);
    let masked = NodeType::new("Masked", "Adds a mask.", |args, _| {
        let pace: Pace = args.get("pace")?;
        let rate = if pace == Pace::Fast { 120.0 } else { 30.0 };
        let clock = StepClock::new(rate)?;
        let sprite = Sprite::create_with_texture(plain(8, 8, [255, 0, 0]));
        Ok(Masked { sprite, mask: plain(2, 2, [0, 250, 0]), clock, gain: 0.0 })
    });
    let node = "name = 'n', type = 'Masked', pace = 'fast', position = [20, 310]";
    let mut player = play(masked.key(key), &scene_text(&[node], &[]));
    let frame = render(&mut player, 2, &mut headless());
    assert_eq!([frame.pixel(20, 10), frame.pixel(30, 10)], [Some([255, 100, 0]), Some([0; 3])]);
}

/// Puts its `x` and one random number into the first vertex.
struct Marker {
    x: f32,
}

impl GridAction for Marker {
    fn duration(&self) -> f32 {
        DT
    }

    fn grid_size(&self) -> [usize; 2] {
        [1, 1]
    }

    fn update(&mut self, _: f32, grid: &mut GridVertices) {
        let number = grid.random().zero_1();
        grid.set_vertex(0, 0, Vec3::new(self.x, number, 0.0));
    }
}

#[test]
fn a_grid_action_takes_the_scenes_random_numbers_and_is_reached_while_it_runs() -> Result<()> {
    let stage = Stage::new([8.0, 8.0], 1.0)?;
    let mut scene = Scene::new(stage);
    let mut expected = Random::new(7);
    *scene.director_mut().random() = expected.clone();
    let grid = scene.add(NodeGrid::default())?;
    scene[grid].run_action(Ripple3D::create(9.0, [1, 1], [0.0, 0.0], 1.0, 1, 1.0)?, &stage)?;
    let action = Marker { x: 0.0 };
    scene[grid].run_action(action, &stage)?;

    for x in [3.0, 5.0] {
        let running = scene[grid].actions_mut::<Marker>().last();
        running.unwrap().x = x;
        scene.update(DT)?;
        assert_eq!(scene[grid].vertices().unwrap()[0], Vec3::new(x, expected.zero_1(), 0.0));
    }
    assert_eq!(scene.director_mut().random().integer(), expected.integer());
    assert_eq!(scene[grid].actions_mut::<Marker>().count(), 0, "it has ended");

    // The rings reach the last vertex only once they have been moved there.
    assert_eq!(scene[grid].vertices().unwrap()[3].z, 0.0);
    scene[grid].actions_mut::<Ripple3D>().next().unwrap().set_position([8.0, 8.0])?;
    scene.update(DT)?;
    assert_ne!(scene[grid].vertices().unwrap()[3].z, 0.0);
    Ok(())
}

#[test]
fn the_recipes_for_games_keep_every_pixel_of_a_chessboard() -> Result<()> {
    let squares = (0..480 * 320).map(|index| (index % 480 + index / 480) % 2 * 255);
    let pixels: Vec<u8> = squares.flat_map(|level| [level as u8; 3]).collect();
    let flat = Stage::new([480.0, 320.0], 1.0)?.with_projection(Projection::Orthographic);
    let deep = Stage::new([480.0, 320.0], 1.0)?.with_z_eye(320.0 / 1.154_700_5)?;
    for stage in [flat, deep] {
        let mut scene = Scene::new(stage);
        let layer = scene.add(RenderTexture::create(stage)?)?;
        let board = Sprite::create_with_texture(Texture::from_rgb(480, 320, &pixels)?);
        let board = scene.add_child(layer, board)?;
        let shown = scene.add(Sprite::create_with_texture(scene[layer].texture().clone()))?;
        for sprite in [board, shown] {
            scene[sprite].base_mut().set_position([240.0, 160.0])?;
        }
        assert_eq!(pixels_amiss(headless().render(&mut scene)?.pixels(), &pixels, 1), 0);
    }
    Ok(())
}
