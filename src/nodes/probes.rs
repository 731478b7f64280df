//! The numbers that the viewer shows for one place on each of the four classes. They have the same
//! names as in the lessons.

use super::mesh;
use super::tuned::grid_mesh::Grid;
use crate::base::{Texture, Vec2};
use crate::scene::{Node, Sprite};
use crate::scene_file::{Probe, Prober, Sheet};
use crate::translation::waves_1d_node::Waves1DNode;

/// What a splash added to one column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Splash {
    column: usize,
    amount: f32,
    pub(super) frames_drawn: u32,
}

impl Splash {
    pub(super) fn new(column: usize, amount: f64) -> Self {
        Self { column, amount: amount as f32, frames_drawn: 0 }
    }
}

/// Probes the column of the waves that is nearest to a point.
pub(super) fn columns(waves: &Waves1DNode, last_splash: Option<Splash>) -> Prober {
    let bounds = waves.bounds;
    let dx = waves.dx();
    let h1 = waves.h1.clone();
    let h2 = waves.h2.clone();
    Box::new(move |at| {
        let nearest = ((at.x - bounds.origin.x) / dx).round();
        if !(0.0..h2.len() as f32).contains(&nearest) {
            return None;
        }
        let column = nearest as usize;

        let mut title = format!("column {column}");
        let mut splash = 0.0;
        if let Some(last) = last_splash {
            title += &format!("\nlast splash: {:+.3} on column {}", last.amount, last.column);
            // A splash's amount is reported only in the first frame that is drawn after it.
            if last.column == column && last.frames_drawn <= 1 {
                splash = last.amount;
            }
        }

        let place = bounds.origin + Vec2::new(nearest * dx, bounds.size.y + h2[column]);
        let probe = Probe::new(title, place)
            .state("h2", h2[column], "heights", column)
            .number("h1", h1[column])
            .number("speed", h2[column] - h1[column])
            .number("splash", splash);
        Some(probe)
    })
}

/// The ring's shader, recomputed on the CPU. Lengths are in texture coordinates.
pub(super) struct Ring {
    pub(super) sprite: Sprite,
    pub(super) distance: f32,
    pub(super) range: f32,
    pub(super) center: Vec2,
    pub(super) stretch: Vec2,
    /// The least and the greatest coordinates that are read.
    pub(super) bounds: [Vec2; 2],
}

impl Ring {
    /// The shader's `p`.
    fn offset_from_center(&self, coordinate: Vec2) -> Vec2 {
        (coordinate - self.center) * self.stretch
    }

    fn wave_height(&self, p: Vec2) -> f32 {
        let behind_ring = self.distance - p.length();
        (behind_ring * 2.0).cos() * (self.range - behind_ring.abs()).max(0.0) * 2.0
    }

    /// `waveHeight` in the middle of each cell of a grid over the sprite.
    pub(super) fn heights(&self) -> Sheet<f32> {
        const COLUMNS: usize = 360;
        const ROWS: usize = 240;
        let cell_size = self.sprite.base().content_size() / Vec2::new(COLUMNS as f32, ROWS as f32);
        let mut heights = Vec::with_capacity(COLUMNS * ROWS);
        for row in 0..ROWS {
            for column in 0..COLUMNS {
                let middle = Vec2::new(column as f32, row as f32) + 0.5;
                let coordinate = self.sprite.tex_coord_at(middle * cell_size);
                heights.push(self.wave_height(self.offset_from_center(coordinate)));
            }
        }
        Sheet::new(COLUMNS, heights).with_unit("texture coordinates")
    }

    /// Probes where the pixel at a point reads the image.
    pub(super) fn prober(self) -> Prober {
        let size = self.sprite.base().content_size();
        Box::new(move |at| {
            if at != at.clamp(Vec2::ZERO, size) {
                return None;
            }
            let own = self.sprite.tex_coord_at(at);
            let p = self.offset_from_center(own);
            let height = self.wave_height(p);
            let bent = own + p.normalize_or_zero() * height / self.stretch;
            let read = bent.max(self.bounds[0]).min(self.bounds[1]);

            // The same place in the node's points.
            let origin = self.sprite.tex_coord_at(Vec2::ZERO);
            let source = (read - origin) / (self.sprite.tex_coord_at(size) - origin) * size;
            let title =
                format!("({:.1}, {:.1}) reads from ({:.1}, {:.1})", at.x, at.y, source.x, source.y);
            let probe =
                Probe::new(format!("{title}\nits own s, t: {:.5}, {:.5}", own.x, own.y), at)
                    .number("waveHeight", height)
                    .number("reads s", read.x)
                    .number("reads t", read.y)
                    .state("u_rippleDistance", self.distance, "uniforms", 0)
                    .state("u_rippleRange", self.range, "uniforms", 1)
                    .number("dist", p.length());
            Some(probe)
        })
    }
}

/// A mesh whose vertices stay put, with the texture coordinates that it is drawn with.
pub(super) struct BentMesh {
    grid: Grid,
    /// In strips, as in the state array.
    tex_coords: Vec<Vec2>,
    size: Vec2,
    max: Vec2,
    is_inverse: bool,
}

/// One vertex of such a mesh.
struct Vertex {
    x: usize,
    y: usize,
    /// Its index in the strips.
    index: usize,
    place: Vec2,
    tex_coord: Vec2,
    at_rest: Vec2,
}

impl BentMesh {
    pub(super) fn new(
        grid: Grid,
        tex_coords: Vec<Vec2>,
        texture: &Texture,
        is_inverse: bool,
    ) -> Self {
        Self {
            grid,
            tex_coords,
            size: texture.content_size(),
            max: mesh::max_coordinate(texture),
            is_inverse,
        }
    }

    fn nearest(&self, at: Vec2) -> Option<Vertex> {
        let Grid { columns, rows } = self.grid;
        let quads = Vec2::new((columns - 1) as f32, (rows - 1) as f32);
        let nearest = (at / self.size * quads).round();
        if nearest != nearest.clamp(Vec2::ZERO, quads) {
            return None;
        }
        let [x, y] = nearest.to_array().map(|index| index as usize);
        // Only the top row is not the bottom of a strip.
        let strip = y.min(rows - 2);
        let index = 2 * (strip * columns + x) + (y - strip);
        let share = nearest / quads;
        let at_rest =
            Vec2::new(share.x, if self.is_inverse { share.y } else { 1.0 - share.y }) * self.max;
        Some(Vertex {
            x,
            y,
            index,
            place: share * self.size,
            tex_coord: self.tex_coords[index],
            at_rest,
        })
    }
}

impl Vertex {
    fn title(&self) -> String {
        format!("vertex {}, {}: number {} in the strips", self.x, self.y, self.index)
    }

    fn add_s_and_t(&self, probe: Probe) -> Probe {
        let first = 2 * self.index;
        let probe = probe.state("s", self.tex_coord.x, "tex_coords", first);
        probe.state("t", self.tex_coord.y, "tex_coords", first + 1)
    }
}

/// Probes the nearest vertex of `pgeRippleSprite`. `units_per_point` is the number of mesh units in a point.
pub(super) fn sine_mesh(mesh: BentMesh, pushes: Sheet<f32>, units_per_point: f32) -> Prober {
    Box::new(move |at| {
        let vertex = mesh.nearest(at * units_per_point)?;
        let push = pushes.values()[vertex.y * pushes.columns() + vertex.x];
        let probe = Probe::new(vertex.title(), vertex.place / units_per_point).number("push", push);
        Some(
            vertex
                .add_s_and_t(probe)
                .number("s at rest", vertex.at_rest.x)
                .number("t at rest", vertex.at_rest.y),
        )
    })
}

/// Probes the nearest vertex of `PhysicsRippleSprite`, and the one cell whose slopes shift it.
/// `heights` have the listing's border.
pub(super) fn wave_grid(mesh: BentMesh, heights: Vec<f32>) -> Prober {
    Box::new(move |at| {
        let vertex = mesh.nearest(at)?;
        // A cell shifts the vertex at its bottom left. The last cells also shift the right and top edges.
        let x = vertex.x.min(mesh.grid.columns - 2);
        let y = vertex.y.min(mesh.grid.rows - 2);
        let row = mesh.grid.columns + 1;
        let cell = (y + 1) * row + x + 1;
        let offset = vertex.tex_coord - vertex.at_rest;

        let title = format!("{}\nshifted by cell {x}, {y}", vertex.title());
        let probe = Probe::new(title, vertex.place).state("height", heights[cell], "heights", cell);
        let probe = vertex
            .add_s_and_t(probe)
            .number("above - below", heights[cell + row] - heights[cell - row])
            .number("s offset", offset.x)
            .number("left - right", heights[cell - 1] - heights[cell + 1])
            .number("t offset", offset.y);
        Some(probe)
    })
}
