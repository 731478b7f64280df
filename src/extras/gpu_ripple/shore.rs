//! Where the water ends, as a texture with one pixel for each cell.

use cocos_water::{Result, Sampling, Texture};

/// What the edge of the pool does to a wave.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Edges {
    /// It bounces back, as off a wall.
    #[default]
    Reflect,
    /// It dies away, as on a beach.
    Absorb,
}

/// The width of an absorbing beach, in cells. A narrower one would itself reflect long waves.
pub(super) fn beach_width(cells: [u32; 2]) -> f32 {
    (0.08 * cells[0].max(cells[1]) as f32).max(6.0)
}

/// Red is 1 on water and 0 on land, green is the beach's drag, and blue fades in from the mask's
/// outline. Rows run from the bottom, inside a border of land.
pub(super) fn build(cells: [u32; 2], edges: Edges, mask: Option<&Texture>) -> Result<Texture> {
    let [width, height] = cells.map(|side| side as usize + 2);
    cocos_water::check_memory("the shore", width * height * cocos_water::BYTES_A_CELL)?;
    let is_water = water_test(mask);
    let mut to_land = vec![0.0_f32; width * height];
    for y in 1..height - 1 {
        for x in 1..width - 1 {
            let (s, t) = ((x as f32 - 0.5) / cells[0] as f32, (y as f32 - 0.5) / cells[1] as f32);
            if is_water(s, 1.0 - t) {
                to_land[y * width + x] = f32::MAX;
            }
        }
    }
    spread_distance(&mut to_land, width);

    let beach = beach_width(cells);
    let pixel = |&distance: &f32| {
        let drag =
            if edges == Edges::Absorb { (1.0 - distance / beach).max(0.0).powi(2) } else { 0.0 };
        let shown = if mask.is_some() { (distance / 3.0).min(1.0) } else { 1.0 };
        [f32::from(distance > 0.0), drag, shown].map(|channel| (channel * 255.0).round() as u8)
    };
    let pixels: Vec<u8> = to_land.iter().flat_map(pixel).collect();
    Ok(Texture::from_rgb(width as u32, height as u32, &pixels)?.with_sampling(Sampling::Nearest))
}

/// Whether the mask has water at texture coordinate (s, t).
fn water_test(mask: Option<&Texture>) -> impl Fn(f32, f32) -> bool {
    let [width, height] = mask.map_or([1, 1], Texture::size_in_pixels).map(|side| side as usize);
    let pixels = mask.and_then(Texture::pixels).unwrap_or(&[255; 4]).as_chunks::<4>().0;
    let by_alpha = pixels.iter().any(|pixel| pixel[3] < 128);
    move |s, t| {
        let x = ((s * width as f32) as usize).min(width - 1);
        let y = ((t * height as f32) as usize).min(height - 1);
        let [red, green, blue, alpha] = pixels[y * width + x].map(u32::from);
        if by_alpha { alpha >= 128 } else { red + green + blue >= 3 * 128 }
    }
}

/// A chamfer distance transform: one sweep up the grid and one down. The border is land already.
fn spread_distance(to_land: &mut [f32], width: usize) {
    let diagonal = std::f32::consts::SQRT_2;
    for _ in 0..2 {
        for cell in width + 1..to_land.len() {
            let behind = [(1, 1.0), (width - 1, diagonal), (width, 1.0), (width + 1, diagonal)];
            to_land[cell] = behind
                .iter()
                .fold(to_land[cell], |least, (back, step)| least.min(to_land[cell - back] + step));
        }
        to_land.reverse();
    }
}
