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
    // Mesa writes 0:4(20), Apple and AMD 0:4:, and NVIDIA 0(4).
    assert!(["0:4(", "0:4:", "0(4)"].iter().any(|line| log.contains(line)), "{log}");
}
