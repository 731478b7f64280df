//! Numbers as images, for the viewer and the report.

use crate::scene_file::Sheet;
use image::{Rgb, RgbImage};

const MOST_CELLS_A_SIDE: usize = 512;
const MOST_POINTS_IN_A_CURVE: usize = 580;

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

/// An SVG file with the original as a wide orange line, and the port as a thin blue one over it.
pub(super) fn curves(original: &[f32], port: &[f32]) -> String {
    let peak = peak(original).max(peak(port)).max(f32::MIN_POSITIVE);
    let line = |values: &[f32], color: &str, width: u32| {
        // The largest of each run of values is kept, so that a spike survives.
        let runs = values.chunks(values.len().div_ceil(MOST_POINTS_IN_A_CURVE).max(1));
        let last = runs.len().max(2) - 1;
        let point = |(index, run): (usize, &[f32])| {
            let largest = run
                .iter()
                .filter(|value| value.is_finite())
                .max_by(|a, b| a.abs().total_cmp(&b.abs()))?;
            Some(format!("{},{:.0} ", 10 + 580 * index / last, 200.0 - 170.0 * (largest / peak)))
        };
        let points: String = runs.enumerate().filter_map(point).collect();
        format!(r#"<polyline points="{points}" stroke="{color}" stroke-width="{width}"/>"#)
    };
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 400" width="600" height="400" fill="none" stroke-linejoin="round">{}{}<text x="10" y="22" fill="#9aa7b2" font-family="sans-serif" font-size="20">±{peak:.2e}</text></svg>"##,
        line(original, "#ffaa3c", 8),
        line(port, "#2a8cff", 3),
    )
}
