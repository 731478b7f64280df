//! What the descriptions of the two mesh nodes share.

use crate::Result;
use crate::nodes::{Grid, QUAD_COUNT, check_quad_count};
use crate::scene_file::{Args, Key, Sheet};
use glam::Vec2;

pub(super) fn quad_count_key(default: [i32; 2]) -> Key {
    Key::numbers(QUAD_COUNT, 2).whole().default(default).slider(1.0, 256.0).help("across and up")
}

pub(super) fn cells(args: &Args) -> Result<usize> {
    let [across, up] = args.get("quad_count")?;
    check_quad_count(across, up).map(|()| across * up)
}

/// One row for each strip.
pub(super) fn tex_coord_array(tex_coords: &[Vec2], quad_count_x: usize) -> Sheet<f32> {
    Sheet::new(4 * (quad_count_x + 1), bytemuck::cast_slice(tex_coords).to_vec())
}

/// For each vertex: where it is, and how far it reads the picture from there, in points.
pub(super) fn shifts(
    grid: Grid,
    tex_coords: &[Vec2],
    size: Vec2,
    inverse: bool,
) -> impl Iterator<Item = (Vec2, Vec2)> + use<> {
    let quads = Vec2::new((grid.columns - 1) as f32, (grid.rows - 1) as f32);
    grid.gather(tex_coords).into_iter().enumerate().map(move |(index, Vec2 { x: s, y: t })| {
        let place = Vec2::new((index % grid.columns) as f32, (index / grid.columns) as f32) / quads;
        (place * size, (Vec2::new(s, if inverse { t } else { 1.0 - t }) - place) * size)
    })
}

/// The vertices never move, so the wireframe shows where the picture under each has gone.
pub(super) fn wireframe(grid: Grid, shifts: impl Iterator<Item = (Vec2, Vec2)>) -> Sheet<Vec2> {
    Sheet::new(grid.columns, shifts.map(|(place, shift)| place - shift).collect())
}
