//! The fast kernel of `PhysicsRippleSprite`. It gives the literal one's bits.
//!
//! It keeps each vertex once, computes a row's coordinates while its heights are still in cache,
//! skips the cells that no wave has reached, and stops when the water has settled.

mod drops;
mod reach;
mod sweep;

pub(crate) use drops::{Dent, Drops, LARGEST_TABLE_RADIUS};

use super::grid_mesh::{Grid, GridMesh};
use super::settling::Settling;
use crate::error::Result;
use crate::render::Painter;
use crate::texture::Texture;
use crate::translation::physics_ripple_sprite::{PhysicsRippleSprite, PhysicsRippleSpriteConfig};
use glam::Vec2;
use reach::Reach;
use sweep::Sweep;

/// The fields that others can see mean what the translation's do.
#[derive(Clone, Debug)]
pub(crate) struct Physics {
    pub(crate) config: PhysicsRippleSpriteConfig,
    pub(crate) texture: Texture,
    pub(crate) ripple_source: Vec<f32>,
    pub(crate) ripple_dest: Vec<f32>,
    pub(crate) elapse_time: f32,
    pub(crate) loss: f32,
    mesh: GridMesh,
    tex_coords: Vec<Vec2>,
    /// The coordinates of still water, by column and by row.
    still_s: Vec<f32>,
    still_t: Vec<f32>,
    reach: Reach,
    settling: Settling,
}

impl From<PhysicsRippleSprite> for Physics {
    fn from(listing: PhysicsRippleSprite) -> Self {
        let PhysicsRippleSprite { config, texture, ripple_source, ripple_dest, .. } = listing;
        let (columns, rows) = (config.quad_count_x, config.quad_count_y);
        let grid = Grid::of_quads(columns, rows);
        // Each array of strips is freed as soon as it is converted, which keeps the peak low.
        let [vertices, tex_coords] =
            [listing.vertices, listing.tex_coords].map(|strips| grid.gather(&strips));
        // Zeros that were never written have no memory yet, and getting it would slow the first steps.
        let [ripple_source, ripple_dest] = [ripple_source, ripple_dest].map(|old| old.to_vec());
        let (max_s, max_t) = (texture.max_s(), texture.max_t());
        let still_s: Vec<f32> = (0..=columns).map(|x| x as f32 / columns as f32 * max_s).collect();
        let still_t: Vec<f32> =
            (0..=rows).map(|y| max_t - y as f32 / rows as f32 * max_t).collect();

        let mut reach = Reach::new(columns, rows);
        let flat = ripple_source.iter().chain(&ripple_dest).all(|&height| height == 0.0);
        if !(flat && tex_coords.iter().copied().eq(still(&still_s, &still_t))) {
            reach.include(0..columns, 0..rows);
        }
        Self {
            config,
            texture,
            ripple_source,
            ripple_dest,
            elapse_time: listing.elapse_time,
            loss: listing.loss,
            mesh: GridMesh::new(grid, vertices),
            tex_coords,
            still_s,
            still_t,
            reach,
            settling: Settling::default(),
        }
    }
}

impl From<Physics> for PhysicsRippleSprite {
    fn from(physics: Physics) -> Self {
        let grid = physics.mesh.grid;
        let [vertices, tex_coords] =
            [physics.mesh.vertices, physics.tex_coords].map(|rows| grid.to_strips(&rows));
        Self {
            config: physics.config,
            texture: physics.texture,
            buffer_size: vertices.len(),
            vertices,
            tex_coords,
            ripple_coeffs: Default::default(),
            ripple_source: physics.ripple_source,
            ripple_dest: physics.ripple_dest,
            elapse_time: physics.elapse_time,
            loss: physics.loss,
        }
    }
}

impl Physics {
    pub(crate) fn reset(&mut self) {
        self.ripple_source.fill(0.0);
        self.ripple_dest.fill(0.0);
        self.elapse_time = 0.0;
    }

    /// With `along_slope`, the two offsets are not crossed as the listing's are.
    #[inline]
    pub(crate) fn update(&mut self, dt: f32, along_slope: bool) {
        let interval = self.config.update_interval;
        self.elapse_time += dt;
        if self.elapse_time >= interval {
            self.elapse_time -= (self.elapse_time / interval) as i32 as f32 * interval;
            self.step(along_slope);
        }
    }

    fn step(&mut self, along_slope: bool) {
        if self.reach.cells() == 0 {
            return;
        }
        self.reach.spread();
        let Self { ripple_source: source, reach, still_s, still_t, .. } = self;
        let sweep = Sweep { source, reach, still_s, still_t, loss: self.loss, along_slope };
        sweep.run(&mut self.ripple_dest, &mut self.tex_coords);
        std::mem::swap(&mut self.ripple_source, &mut self.ripple_dest);

        if self.settling.falls_asleep([&self.ripple_source, &self.ripple_dest]) {
            self.ripple_source.fill(0.0);
            self.ripple_dest.fill(0.0);
            self.straighten();
        }
    }

    /// For water whose heights are all zero.
    pub(crate) fn straighten(&mut self) {
        for (bent, still) in self.tex_coords.iter_mut().zip(still(&self.still_s, &self.still_t)) {
            *bent = still;
        }
        self.reach.clear();
    }

    pub(crate) fn add_dent(&mut self, dent: &Dent, drops: &mut Drops) {
        drops.add(dent, &mut self.ripple_source);
        self.reach.include(dent.columns(), dent.rows());
        self.settling.wake();
    }

    /// Row by row.
    pub(crate) fn vertices(&self) -> &[Vec2] {
        &self.mesh.vertices
    }

    /// Row by row.
    pub(crate) fn tex_coords(&self) -> &[Vec2] {
        &self.tex_coords
    }

    pub(crate) fn draw(&self, painter: &mut Painter<'_>) -> Result<()> {
        self.mesh.draw(painter, &self.texture, &self.tex_coords)
    }
}

fn still<'a>(s: &'a [f32], t: &'a [f32]) -> impl Iterator<Item = Vec2> + 'a {
    t.iter().flat_map(move |&t| s.iter().map(move |&s| Vec2::new(s, t)))
}
