//! Numbers as pictures, for the viewer and the report.

use crate::scene_file::Sheet;
use image::{Rgb, RgbImage};

const MOST_CELLS_A_SIDE: usize = 512;

/// The largest finite magnitude.
pub(super) fn peak(values: &[f32]) -> f32 {
    values.iter().map(|value| value.abs()).filter(|value| value.is_finite()).fold(0.0, f32::max)
}

/// Orange above zero and blue below, full at `scale`; magenta for NaN. The first row is at the
/// bottom. Where cells share a pixel the largest wins, so a single wrong one still shows.
pub(super) fn heat_map(sheet: &Sheet<f32>, scale: f32) -> RgbImage {
    let (columns, rows) = (sheet.columns(), sheet.rows());
    let [across, up] = [columns, rows].map(|cells| cells.div_ceil(MOST_CELLS_A_SIDE).max(1));
    let (width, height) = (columns.div_ceil(across), rows.div_ceil(up).max(1));

    let mut largest = vec![0.0_f32; width * height];
    for (y, row) in sheet.values().chunks_exact(columns).enumerate() {
        for (x, &value) in row.iter().enumerate() {
            let pixel = &mut largest[(height - 1 - y / up) * width + x / across];
            if value.is_nan() || value.abs() > pixel.abs() {
                *pixel = value;
            }
        }
    }
    RgbImage::from_fn(width as u32, height as u32, |x, y| {
        let value = largest[y as usize * width + x as usize];
        let strength = (value.abs() / scale.max(f32::MIN_POSITIVE)).min(1.0).sqrt();
        let full = if value > 0.0 { [255.0, 170.0, 60.0] } else { [70.0, 170.0, 255.0] };
        Rgb(if value.is_nan() {
            [255, 0, 255]
        } else {
            full.map(|full| (16.0 + (full - 16.0) * strength) as u8)
        })
    })
}
