//! Where the water ends, as a texture with one pixel for each cell.

use cocos_water::{Result, Sampling, Texture};

/// The water's effect on the image fades in over this many cells from a mask's outline.
const FADE_IN_CELLS: f32 = 3.0;

/// What the edge of the pool does to a wave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edges {
    /// The wave bounces back, as off a wall.
    #[default]
    Reflect,
    /// The wave dies away, as on a beach.
    Absorb,
}

/// The width of an absorbing beach, in cells. A narrower one would itself reflect long waves.
pub(super) fn beach_width(cells: [u32; 2]) -> f32 {
    (0.08 * cells[0].max(cells[1]) as f32).max(6.0)
}

/// Builds the shore texture. Red is 1 on water and 0 on land, green is the beach's drag, and blue fades
/// in from the mask's outline. Rows run from the bottom, inside a border of land.
pub(super) fn build(cells: [u32; 2], edges: Edges, mask: Option<&Texture>) -> Result<Texture> {
    let [width, height] = cells.map(|side| side as usize + 2);
    cocos_water::check_memory("the shore", width * height * cocos_water::BYTES_A_CELL)?;

    // Each cell's distance to land starts at 0 on land, and at the maximum on water.
    let mask_pixels = Mask::new(mask);
    let mut to_land = vec![0.0_f32; width * height];
    for y in 1..height - 1 {
        for x in 1..width - 1 {
            let s = (x as f32 - 0.5) / cells[0] as f32;
            let t = (y as f32 - 0.5) / cells[1] as f32;
            if mask_pixels.is_water(s, 1.0 - t) {
                to_land[y * width + x] = f32::MAX;
            }
        }
    }
    spread_distance(&mut to_land, width);

    let beach = beach_width(cells);
    let mut pixels = Vec::with_capacity(3 * to_land.len());
    for &distance in &to_land {
        let water = if distance > 0.0 { 1.0 } else { 0.0 };
        let drag =
            if edges == Edges::Absorb { (1.0 - distance / beach).max(0.0).powi(2) } else { 0.0 };
        let shown = if mask.is_some() { (distance / FADE_IN_CELLS).min(1.0) } else { 1.0 };
        pixels.extend([water, drag, shown].map(|channel| (channel * 255.0).round() as u8));
    }
    Ok(Texture::from_rgb(width as u32, height as u32, &pixels)?.with_sampling(Sampling::Nearest))
}

/// The pixels that say where the water is.
struct Mask<'a> {
    width: usize,
    height: usize,
    pixels: &'a [[u8; 4]],
    /// Whether any pixel is transparent. If so, alpha marks the water and the colours are ignored.
    by_alpha: bool,
}

impl<'a> Mask<'a> {
    /// No mask is the same as one white pixel.
    fn new(mask: Option<&'a Texture>) -> Self {
        let [width, height] =
            mask.map_or([1, 1], Texture::size_in_pixels).map(|side| side as usize);
        let pixels = mask.and_then(Texture::pixels).unwrap_or(&[255; 4]).as_chunks::<4>().0;
        let by_alpha = pixels.iter().any(|pixel| pixel[3] < 128);
        Self { width, height, pixels, by_alpha }
    }

    /// Whether it has water at texture coordinate (s, t).
    fn is_water(&self, s: f32, t: f32) -> bool {
        let x = ((s * self.width as f32) as usize).min(self.width - 1);
        let y = ((t * self.height as f32) as usize).min(self.height - 1);
        let [red, green, blue, alpha] = self.pixels[y * self.width + x].map(u32::from);
        if self.by_alpha { alpha >= 128 } else { red + green + blue >= 3 * 128 }
    }
}

/// A chamfer distance transform: one sweep up the grid and one down. The border is land already.
fn spread_distance(to_land: &mut [f32], width: usize) {
    let diagonal = std::f32::consts::SQRT_2;
    // The neighbours that a sweep has already passed: how far back in the array, and how far away.
    let behind = [(1, 1.0), (width - 1, diagonal), (width, 1.0), (width + 1, diagonal)];
    for _ in 0..2 {
        for cell in width + 1..to_land.len() {
            let mut least = to_land[cell];
            for (back, step) in behind {
                least = least.min(to_land[cell - back] + step);
            }
            to_land[cell] = least;
        }
        // This reverses the grid for the second sweep, and restores it afterwards.
        to_land.reverse();
    }
}
