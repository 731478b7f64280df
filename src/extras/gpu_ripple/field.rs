//! The height field in its float textures, and the passes that work on it.

use super::pace::Pace;
use super::rain::Raindrop;
use super::shore::beach_width;
use cocos_water::render::{Attribute, BlendFactor, Pass, Primitive, Program, ProgramScope};
use cocos_water::scene_file::Sheet;
use cocos_water::{BlendFunc, Painter, Result, Sampling, TargetFormat, Texture, Vec2, Vec4};

const STEP: Program = program!("extras/gpu_field", "gpu_step");
const SLOPES: Program = program!("extras/gpu_field", "gpu_slopes");
const CARRY_OVER: Program = program!("extras/gpu_field", "gpu_carry_over");
const DROP: Program = program!("extras/gpu_drop", "gpu_drop");

const CORNERS: [Vec2; 4] = [Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0), Vec2::ONE];
/// A narrower drop could fall between the cells' centres.
const SMALLEST_DROP_IN_CELLS: f32 = 1.5;
/// The speed that a drop of strength 1 gives the surface, as a multiple of the waves' speed.
const KICK: f32 = 4.0;

/// The water's state on the GPU. The textures have a border of one cell, and their rows run from the
/// bottom.
#[derive(Debug)]
pub(super) struct Field {
    cells: [u32; 2],
    /// The image's size in points.
    pub(super) size: Vec2,
    pub(super) shore: Texture,
    /// Red is the height, and green the height a step ago.
    current: Texture,
    spare: Texture,
    pub(super) slopes: Texture,
    /// The pace of the latest step.
    pace: Option<Pace>,
    /// Reused between steps, to save allocations.
    drop_vertices: DropVertices,
}

/// Two triangles for each drop, with the attributes that `gpu_drop.vert` explains.
#[derive(Debug, Default)]
struct DropVertices {
    places: Vec<Vec2>,
    offsets: Vec<Vec2>,
    kicks: Vec<f32>,
}

/// A float texture for these cells and their border.
fn target(cells: [u32; 2], sampling: Sampling) -> Result<Texture> {
    Ok(Texture::target(cells[0] + 2, cells[1] + 2, TargetFormat::Rgba32F)?.with_sampling(sampling))
}

impl Field {
    pub(super) fn new(cells: [u32; 2], size: Vec2, shore: Texture) -> Result<Self> {
        Ok(Self {
            cells,
            size,
            shore,
            current: target(cells, Sampling::Nearest)?,
            spare: target(cells, Sampling::Nearest)?,
            slopes: target(cells, Sampling::Linear)?,
            pace: None,
            drop_vertices: DropVertices::default(),
        })
    }

    /// Maps an image's texture coordinates to the field's: multiply by `xy`, and then add `zw`.
    pub(super) fn picture_to_field(&self) -> Vec4 {
        let texel = self.texel();
        let inner = Vec2::ONE - 2.0 * texel;
        Vec4::new(inner.x, -inner.y, texel.x, 1.0 - texel.y)
    }

    /// Rescales the heights if `pace` has changed, so that the change adds no energy to the waves.
    pub(super) fn carry_over(&mut self, painter: &mut Painter<'_>, pace: &Pace) -> Result<()> {
        match self.pace.replace(*pace) {
            Some(old) if old != *pace => self.rewrite(painter, &CARRY_OVER, |gl| {
                gl.set_uniform("u_shares", old.factors_for(pace));
            }),
            _ => Ok(()),
        }
    }

    /// Adds all the drops in one draw. Only the current height changes, so each drop also adds speed.
    pub(super) fn add_drops(
        &mut self,
        painter: &mut Painter<'_>,
        pace: &Pace,
        drops: Vec<Raindrop>,
    ) -> Result<()> {
        let cell_size = self.cell_size();
        let texel = self.texel();
        let DropVertices { places, offsets, kicks } = &mut self.drop_vertices;
        places.clear();
        offsets.clear();
        kicks.clear();
        for Raindrop { at, radius, strength } in drops {
            let radius = radius.max(SMALLEST_DROP_IN_CELLS * cell_size.max_element());
            for corner in [0, 1, 2, 3, 2, 1].map(|index| CORNERS[index]) {
                places.push(((at + corner * radius) / cell_size + 1.0) * texel);
                offsets.push(corner);
                kicks.push(-strength * KICK * pace.points_a_step);
            }
        }
        if places.is_empty() {
            return Ok(());
        }

        painter.draw_into(Pass::onto(&self.current), |painter| {
            let mut gl = painter.use_program(&DROP)?;
            gl.blend_func(BlendFunc::new(BlendFactor::One, BlendFactor::One));
            gl.bind_texture_2d(&self.shore)?;
            gl.vertex_attrib_pointer(Attribute::Position, places);
            gl.vertex_attrib_pointer(Attribute::TexCoord, offsets);
            // There are only three attributes, so the colour carries the kick.
            gl.vertex_attrib_pointer(Attribute::Color, kicks);
            gl.draw_arrays(Primitive::Triangles, 0, places.len())
        })
    }

    pub(super) fn step(&mut self, painter: &mut Painter<'_>, pace: &Pace) -> Result<()> {
        // The beach is the strip along the shore that absorbs waves. With the factor 6, a wave loses about
        // 98% of its height as it crosses the beach and comes back.
        let drag = 6.0 * pace.cells_a_step / beach_width(self.cells);
        let texel = self.texel();
        self.rewrite(painter, &STEP, |gl| {
            gl.set_uniform("u_texel", texel);
            gl.set_uniform("u_weights", Vec4::new(pace.own, pace.neighbours, pace.past, drag));
        })
    }

    /// Computes each cell's slope once, so that each pixel of the image needs only one look-up.
    pub(super) fn find_slopes(&self, painter: &mut Painter<'_>, depth: f32) -> Result<()> {
        self.run(painter, &SLOPES, &self.slopes, |gl| {
            gl.set_uniform("u_texel", self.texel());
            gl.set_uniform("u_cellSize", self.cell_size());
            gl.set_uniform("u_depth", depth);
        })
    }

    pub(super) fn read_heights(&self, painter: &mut Painter<'_>) -> Result<Option<Sheet<f32>>> {
        let columns = self.cells[0] as usize + 2;
        let cells = painter.read_target(&self.current)?;
        Ok(cells.map(|cells| Sheet::new(columns, cells.iter().map(|cell| cell.x).collect())))
    }

    /// Replaces the heights with what `program` makes of them.
    fn rewrite(
        &mut self,
        painter: &mut Painter<'_>,
        program: &Program,
        set_uniforms: impl FnOnce(&mut ProgramScope<'_, '_, '_>),
    ) -> Result<()> {
        self.run(painter, program, &self.spare, set_uniforms)?;
        std::mem::swap(&mut self.current, &mut self.spare);
        Ok(())
    }

    /// Runs `program` once for each cell of `target`, reading the current heights.
    fn run(
        &self,
        painter: &mut Painter<'_>,
        program: &Program,
        target: &Texture,
        set_uniforms: impl FnOnce(&mut ProgramScope<'_, '_, '_>),
    ) -> Result<()> {
        painter.draw_into(Pass::onto(target), |painter| {
            let mut gl = painter.use_program(program)?;
            gl.blend_func(BlendFunc::DISABLE);
            gl.bind_texture_2d(&self.current)?;
            gl.bind_texture_2d_n(1, &self.shore)?;
            set_uniforms(&mut gl);
            gl.vertex_attrib_pointer(Attribute::Position, &CORNERS);
            gl.draw_arrays(Primitive::TriangleStrip, 0, 4)
        })
    }

    fn cell_size(&self) -> Vec2 {
        self.size / Vec2::from(self.cells.map(|side| side as f32))
    }

    fn texel(&self) -> Vec2 {
        Vec2::from(self.cells.map(|side| 1.0 / (side + 2) as f32))
    }
}
