//! Numbers as images, for the viewer and the report.

pub(super) use crate::capture::peak;
use crate::scene_file::Sheet;
use image::{Rgb, RgbImage};

const MOST_CELLS_A_SIDE: usize = 512;
const MOST_POINTS_IN_A_CURVE: usize = 580;

/// Orange above zero and blue below, full at `scale`; magenta for NaN. The first row is at the
/// bottom. Where cells share a pixel the largest wins, so a single wrong one still shows.
/// With a `limit`, values within it are grey, and the others are never faint.
pub(super) fn heat_map(sheet: &Sheet<f32>, scale: f32, limit: Option<f32>) -> RgbImage {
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
        let (full, strength) = match limit {
            Some(limit) if value.abs() <= limit => ([110.0; 3], strength),
            Some(_) => (full, 0.5 + strength / 2.0),
            None => (full, strength),
        };
        Rgb(if value.is_nan() {
            [255, 0, 255]
        } else {
            full.map(|full| (16.0 + (full - 16.0) * strength) as u8)
        })
    })
}

/// An SVG file with the original as a wide orange line and the port as a thin blue one over it.
/// Their `gaps` are below, on a scale of their own, and a band marks those that are over `limit`.
pub(super) fn curves(original: &[f32], port: &[f32], gaps: &[f32], limit: f32) -> String {
    let count = original.len().max(port.len()).max(1);
    let run = count.div_ceil(MOST_POINTS_IN_A_CURVE);
    let step = 580.0 / count.div_ceil(run) as f32;
    let x_of = |index: usize| 10.0 + step * (index as f32 + 0.5);

    let line = |values: &[f32], [middle, reach]: [f32; 2], scale: f32, color: &str, width: u32| {
        // The largest of each run of values is kept, so that a spike survives.
        let point = |(index, run): (usize, &[f32])| {
            let finite = run.iter().filter(|value| value.is_finite());
            let largest = finite.max_by(|a, b| a.abs().total_cmp(&b.abs()))?;
            let y = middle - reach * (largest / scale.max(f32::MIN_POSITIVE));
            Some(format!("{:.0},{y:.0} ", x_of(index)))
        };
        let points: String = values.chunks(run).enumerate().filter_map(point).collect();
        format!(r#"<polyline points="{points}" stroke="{color}" stroke-width="{width}"/>"#)
    };
    let bands = |is_marked: &dyn Fn(&f32) -> bool, color: &str| {
        let marked = gaps.chunks(run).enumerate().filter(|(_, run)| run.iter().any(is_marked));
        let path: String = marked.map(|(at, _)| format!("M{:.1} 30V370", x_of(at))).collect();
        let width = step.max(4.0);
        format!(r#"<path d="{path}" stroke="{color}" stroke-width="{width}" opacity=".7"/>"#)
    };
    let text = |[x, y]: [u32; 2], anchor: &str, words: String| {
        format!(r##"<text x="{x}" y="{y}" text-anchor="{anchor}" fill="#e5ecf1">{words}</text>"##)
    };

    let (scale, gap_scale) = (peak(original).max(peak(port)), peak(gaps).max(limit));
    let (above, below) = ([130.0, 95.0], [315.0, 50.0]);
    let parts = [
        bands(&|gap| gap.abs() > limit, "#e33"),
        bands(&|gap| gap.is_nan(), "#f0f"),
        r##"<path d="M10 30V230M10 130H590M10 265V370M10 315H590" stroke="#566470"/>"##.to_owned(),
        line(original, above, scale, "#ffaa3c", 8),
        line(port, above, scale, "#2a8cff", 3),
        line(gaps, below, gap_scale, "#e5ecf1", 2),
        text([10, 22], "start", format!("values, ±{scale:.2e}")),
        text([10, 256], "start", format!("difference, ±{gap_scale:.2e}")),
        text([10, 393], "start", "[0]".to_owned()),
        text([590, 393], "end", format!("[{}]", count - 1)),
    ];
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 400" width="600" height="400" fill="none" stroke-linejoin="round" font-family="sans-serif" font-size="22">{}</svg>"#,
        parts.concat()
    )
}
