//! What the shaders do to one pixel, recomputed on the CPU for the viewer.

use cocos_water::Vec2;
use cocos_water::scene_file::{Probe, Prober, Sheet};

/// Probes the pixel at a point. `heights` have a border of one cell, and the cells inside it cover
/// `size`. Near the outline of a mask, the shader shifts the image less than this says.
pub(super) fn pixels(heights: Sheet<f32>, size: Vec2, refraction: f32) -> Prober {
    let cells = Vec2::new(heights.columns() as f32, heights.rows() as f32) - 2.0;
    Box::new(move |at| {
        if at != at.clamp(Vec2::ZERO, size) {
            return None;
        }
        // The slope of the cell under the pixel, as in `gpu_slopes.frag`.
        let cell = (at / size * cells).min(cells - 1.0);
        // The 1 steps over the border.
        let [x, y] = cell.to_array().map(|cell| cell as usize + 1);
        let index = y * heights.columns() + x;
        let behind =
            Vec2::new(heights.values()[index - 1], heights.values()[index - heights.columns()]);
        let ahead =
            Vec2::new(heights.values()[index + 1], heights.values()[index + heights.columns()]);
        let slope = (ahead - behind) / (2.0 * size / cells);
        // The shader limits steep slopes in the same way.
        let slope = slope / (1.0 + 4.0 * slope.length_squared()).sqrt();

        // `gpu_ripple.frag` then reads the image from further up the slope.
        let source = at + slope * refraction;
        let probe = Probe::new(format!("the point ({:.1}, {:.1})", at.x, at.y), at)
            .state("height", heights.values()[index], "heights", index)
            .number("reads x", source.x)
            .number("reads y", source.y)
            .number("slope x", slope.x)
            .number("slope y", slope.y);
        Some(probe)
    })
}
