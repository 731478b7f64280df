//! What a node of one's own can and cannot do while drawing.

use crate::support::*;
use cocos_water::render::{Attribute, Indices, Pass, Primitive, Program};
use cocos_water::*;

struct Drawing<F>(NodeBase, F);

impl<F: FnMut(&mut Painter<'_>) -> Result<()> + Send + 'static> Node for Drawing<F> {
    fn base(&self) -> &NodeBase {
        &self.0
    }

    fn base_mut(&mut self) -> &mut NodeBase {
        &mut self.0
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        self.1(painter)
    }
}

fn draw(drawing: impl FnMut(&mut Painter<'_>) -> Result<()> + Send + 'static) -> Result<Frame> {
    let mut scene = Scene::new(Stage::new([16.0, 16.0], 1.0)?);
    scene.add(Drawing(NodeBase::default(), drawing))?;
    headless().render(&mut scene)
}

static TRIANGLE: [Vec2; 3] = [Vec2::ZERO, Vec2::new(40.0, 0.0), Vec2::new(0.0, 40.0)];

#[test]
fn a_draw_cannot_leave_its_arrays() {
    let past_the_end = draw(|painter| {
        let mut gl = painter.use_program(&Program::POSITION_TEXTURE)?;
        gl.vertex_attrib_pointer(Attribute::Position, &TRIANGLE);
        gl.vertex_attrib_pointer(Attribute::TexCoord, &TRIANGLE[..2]);
        gl.draw_arrays(Primitive::Triangles, 0, 3)
    });
    assert_refused(past_the_end, &["reads 3 vertices", "has 2"]);
    let wild_index = draw(|painter| {
        let mut gl = painter.fixed_function();
        gl.vertex_pointer(&TRIANGLE);
        gl.draw_elements(Primitive::Triangles, &Indices::new(vec![0, 1, u32::MAX]))
    });
    assert_refused(wild_index, &["has 3"]);
    assert_refused(
        draw(|painter| painter.fixed_function().draw_arrays(Primitive::Lines, usize::MAX, 2)),
        &["has 0"],
    );
}

#[test]
fn a_leaked_scope_leaves_no_array_to_the_next() {
    let frame = draw(|painter| {
        let freed = vec![Vec2::ZERO; 3];
        let mut leaked = painter.use_program(&Program::POSITION_TEXTURE)?;
        leaked.vertex_attrib_pointer(Attribute::Position, &freed);
        std::mem::forget(leaked);
        drop(freed);

        let mut gl = painter.fixed_function();
        gl.vertex_pointer(&TRIANGLE);
        gl.draw_arrays(Primitive::Triangles, 0, 3)
    });
    assert_eq!(frame.unwrap().pixel(8, 8), Some([255; 3]));
}

#[test]
fn no_other_context_can_be_made_current_in_a_frame() {
    assert_refused(draw(|_| Headless::new().map(drop)), &["already being drawn"]);
}

#[test]
fn only_targets_can_be_drawn_into() {
    assert_refused(
        draw(|painter| painter.draw_into(Pass::onto(&plain(2, 2, [0; 3])), |_| Ok(()))),
        &["Texture::target"],
    );
}

#[test]
fn a_broken_shader_gives_the_log_with_its_own_line_number() {
    const BROKEN: Program = Program::for_sprite(
        "broken",
        "// 1\n// 2\nvoid main() {\n    gl_FragColor = misspelt;\n}\n",
    );
    let log = draw(|painter| painter.use_program(&BROKEN).map(drop)).unwrap_err().to_string();
    assert_mentions(&log, &["`broken`", "fragment shader", "misspelt"]);
    assert!(log.contains("broken:4(") || !is_mesa(&headless()), "{log}");
}

#[test]
fn points_have_a_size_in_both_kinds_of_scope() {
    static MIDDLE: [Vec2; 1] = [Vec2::splat(8.0)];
    let fixed = draw(|painter| {
        let mut gl = painter.fixed_function();
        gl.point_size(4.0)?;
        gl.vertex_pointer(&MIDDLE);
        gl.draw_arrays(Primitive::Points, 0, 1)
    });
    let vertex = "attribute vec4 a_position; void main() { gl_PointSize = 6.0; gl_Position = CC_MVPMatrix * a_position; }";
    let program = Program::owned(
        "dots",
        vertex,
        "void main() { gl_FragColor = vec4(gl_PointCoord, 1.0, 1.0); }",
    );
    let shaded = draw(move |painter| {
        let mut gl = painter.use_program(&program)?;
        gl.set_uniforms_for_builtins(&Mat4::IDENTITY);
        gl.vertex_attrib_pointer(Attribute::Position, &MIDDLE);
        gl.draw_arrays(Primitive::Points, 0, 1)
    });
    assert_eq!(
        [fixed, shaded].map(|frame| pixels_over(frame.unwrap().pixels(), &[0; 768], 99).len()),
        [16, 36]
    );
}

#[test]
fn a_sprite_that_a_wider_projection_shows_is_not_culled() {
    let mut scene = Scene::new(Stage::new([16.0, 16.0], 1.0).unwrap());
    let widen = |painter: &mut Painter<'_>| {
        painter.set_projection(render::orthographic(Vec2::splat(32.0), 1.0));
        Ok(())
    };
    scene.add(Drawing(NodeBase::default(), widen)).unwrap();
    let sprite = scene.add(Sprite::create_with_texture(plain(8, 8, [255; 3]))).unwrap();
    scene[sprite].base_mut().set_position([24.0, 24.0]).unwrap();
    assert_eq!(headless().render(&mut scene).unwrap().pixel(12, 4), Some([255; 3]));
}

#[test]
fn nodes_survive_a_panic_in_draw() {
    let mut scene = Scene::new(Stage::new([16.0, 16.0], 1.0).unwrap());
    let parent = scene.add(NodeBase::default()).unwrap();
    let child = scene
        .add_child(parent, Drawing(NodeBase::default(), |_: &mut Painter<'_>| panic!("on purpose")))
        .unwrap();
    let mut headless = headless();
    assert!(
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| headless.draw(&mut scene)))
            .is_err()
    );
    assert!(
        scene.get(parent).is_some()
            && scene.children(parent) == [child.erased()]
            && scene.remove(child)
    );
    headless.draw(&mut scene).unwrap();
}

static QUAD: [Vec2; 4] =
    [Vec2::ZERO, Vec2::new(16.0, 0.0), Vec2::new(0.0, 16.0), Vec2::new(16.0, 16.0)];
static TINTS: [[u8; 4]; 4] = [[255, 0, 255, 255]; 4];

#[test]
fn both_pipelines_multiply_a_texture_by_an_array_of_colours() {
    let texture = || Texture::from_rgb(2, 1, &[200, 200, 0, 0, 100, 100]).unwrap();
    let (first, second, tex_coords) = (texture(), texture(), QUAD.map(|at| at / 16.0));
    let fixed = draw(move |painter| {
        let mut gl = painter.fixed_function();
        gl.bind_texture_2d(&first)?;
        gl.vertex_pointer(&QUAD);
        gl.color_pointer(&TINTS);
        gl.tex_coord_pointer(&tex_coords);
        gl.draw_arrays(Primitive::TriangleStrip, 0, 4)
    });
    let with = |program: &'static Program| {
        let texture = second.clone();
        draw(move |painter| {
            let vertices: Vec<_> = (0..4).map(|i| (QUAD[i], TINTS[i], tex_coords[i])).collect();
            let transform = painter.transform();
            let mut gl = painter.use_program(program)?;
            gl.set_uniforms_for_builtins(&transform);
            gl.bind_texture_2d(&texture)?;
            gl.interleaved_pointer(Attribute::Position, &vertices, |vertex| &vertex.0)?;
            gl.interleaved_pointer(Attribute::Color, &vertices, |vertex| &vertex.1)?;
            gl.interleaved_pointer(Attribute::TexCoord, &vertices, |vertex| &vertex.2)?;
            gl.draw_arrays(Primitive::TriangleStrip, 0, 4)
        })
    };
    static PROGRAMS: [Program; 2] = [Program::POSITION_TEXTURE_COLOR, Program::POSITION_COLOR];
    let edges = |frame: Result<Frame>| frame.map(|it| [1, 14].map(|x| it.pixel(x, 8).unwrap()));
    assert_eq!(edges(fixed).unwrap(), [[200, 0, 0], [0, 0, 100]]);
    assert_eq!(edges(with(&PROGRAMS[0])).unwrap(), [[200, 0, 0], [0, 0, 100]]);
    assert_eq!(edges(with(&PROGRAMS[1])).unwrap(), [[255, 0, 255]; 2]);
}

#[test]
fn a_line_is_turned_and_widened() {
    static LINE: [Vec2; 2] = [Vec2::new(0.0, -8.0), Vec2::new(16.0, -8.0)];
    let frame = draw(|painter| {
        let mut gl = painter.fixed_function();
        gl.rotatef(90.0, 0.0, 0.0, 1.0);
        gl.line_width(4.0)?;
        gl.vertex_pointer(&LINE);
        gl.draw_arrays(Primitive::Lines, 0, 2)
    });
    let frame = frame.unwrap();
    let lit: Vec<_> = (0..16).filter(|&x| frame.pixel(x, 3) == Some([255; 3])).collect();
    assert_eq!(lit, [6, 7, 8, 9]);
}

#[test]
fn an_interleaved_array_is_a_field_of_its_own_vertices() {
    let elsewhere = draw(|painter| {
        painter.fixed_function().interleaved_pointer(Attribute::Position, &TINTS, |_| &QUAD[0])
    });
    assert_refused(elsewhere, &["the same field"]);
    let too_few = draw(|painter| {
        let mut gl = painter.fixed_function();
        gl.interleaved_pointer(Attribute::Position, &TRIANGLE, |at| at)?;
        gl.draw_arrays(Primitive::TriangleStrip, 0, 4)
    });
    assert_refused(too_few, &["has 3"]);
}
