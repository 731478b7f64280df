//! Numbers as images, for the viewer and the report.

pub(super) use crate::capture::peak;
use crate::scene_file::Sheet;
use image::{Rgb, RgbImage};

const MOST_CELLS_A_SIDE: usize = 512;
const MOST_POINTS_IN_A_CURVE: usize = 580;

const ORANGE: [f32; 3] = [255.0, 170.0, 60.0];
const BLUE: [f32; 3] = [70.0, 170.0, 255.0];
const GREY: [f32; 3] = [110.0; 3];
const MAGENTA: Rgb<u8> = Rgb([255, 0, 255]);
/// The level of each channel where a value is zero.
const DARK: f32 = 16.0;

// These are in the units of the SVG file, which is 600 by 400.
const CURVES_LEFT: f32 = 10.0;
const CURVES_WIDTH: f32 = 580.0;

/// Draws a grid of values: orange above zero, blue below, brightest at ±`scale`, and magenta for NaN. The
/// first row is at the bottom. Where cells share a pixel the largest wins, so a single wrong one still
/// shows. With a `limit`, values within it are grey, and the others have at least half brightness.
pub(super) fn heat_map(sheet: &Sheet<f32>, scale: f32, limit: Option<f32>) -> RgbImage {
    let columns = sheet.columns();
    let rows = sheet.rows();
    // How many columns and rows of cells share one pixel.
    let across = columns.div_ceil(MOST_CELLS_A_SIDE).max(1);
    let up = rows.div_ceil(MOST_CELLS_A_SIDE).max(1);
    let width = columns.div_ceil(across);
    let height = rows.div_ceil(up).max(1);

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
        heat_color(largest[y as usize * width + x as usize], scale, limit)
    })
}

fn heat_color(value: f32, scale: f32, limit: Option<f32>) -> Rgb<u8> {
    if value.is_nan() {
        return MAGENTA;
    }
    // The square root lets small values show beside large ones.
    let mut strength = (value.abs() / scale.max(f32::MIN_POSITIVE)).min(1.0).sqrt();
    let mut full = if value > 0.0 { ORANGE } else { BLUE };
    match limit {
        Some(limit) if value.abs() <= limit => full = GREY,
        Some(_) => strength = 0.5 + strength / 2.0,
        None => {}
    }
    Rgb(full.map(|level| (DARK + (level - DARK) * strength) as u8))
}

/// Returns an SVG plot with the original as a wide orange line and the port as a thin blue one over it.
/// Their differences, `gaps`, are plotted below on their own scale. A band marks each one over `limit`.
pub(super) fn curves(original: &[f32], port: &[f32], gaps: &[f32], limit: f32) -> String {
    let count = original.len().max(port.len()).max(1);
    let x_axis = XAxis::of(count);
    let scale = peak(original).max(peak(port));
    let gap_scale = peak(gaps).max(limit);
    let above = YAxis { middle: 130.0, reach: 95.0, scale };
    let below = YAxis { middle: 315.0, reach: 50.0, scale: gap_scale };

    let parts = [
        bands(gaps, x_axis, |gap| gap.abs() > limit, "#e33"),
        bands(gaps, x_axis, |gap| gap.is_nan(), "#f0f"),
        r##"<path d="M10 30V230M10 130H590M10 265V370M10 315H590" stroke="#566470"/>"##.to_owned(),
        line(original, x_axis, above, "#ffaa3c", 8),
        line(port, x_axis, above, "#2a8cff", 3),
        line(gaps, x_axis, below, "#e5ecf1", 2),
        text([10, 22], "start", &format!("values, ±{scale:.2e}")),
        text([10, 256], "start", &format!("difference, ±{gap_scale:.2e}")),
        text([10, 393], "start", "[0]"),
        text([590, 393], "end", &format!("[{}]", count - 1)),
    ];
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 600 400" width="600" height="400" fill="none" stroke-linejoin="round" font-family="sans-serif" font-size="22">{}</svg>"#,
        parts.concat()
    )
}

/// How values are spread across the plot.
#[derive(Clone, Copy)]
struct XAxis {
    /// How many values share a point.
    run: usize,
    /// The distance between two points, in SVG units.
    step: f32,
}

impl XAxis {
    fn of(count: usize) -> Self {
        let run = count.div_ceil(MOST_POINTS_IN_A_CURVE);
        Self { run, step: CURVES_WIDTH / count.div_ceil(run) as f32 }
    }

    fn place(self, point: usize) -> f32 {
        CURVES_LEFT + self.step * (point as f32 + 0.5)
    }
}

/// Zero is drawn at `middle`, and a value of `scale` is `reach` above that.
#[derive(Clone, Copy)]
struct YAxis {
    middle: f32,
    reach: f32,
    scale: f32,
}

impl YAxis {
    fn place(self, value: f32) -> f32 {
        self.middle - self.reach * (value / self.scale.max(f32::MIN_POSITIVE))
    }
}

fn line(values: &[f32], x_axis: XAxis, y_axis: YAxis, color: &str, width: u32) -> String {
    let mut points = String::new();
    for (point, run) in values.chunks(x_axis.run).enumerate() {
        // The largest of each run of values is kept, so that a spike survives.
        let finite = run.iter().filter(|value| value.is_finite());
        if let Some(&largest) = finite.max_by(|a, b| a.abs().total_cmp(&b.abs())) {
            points += &format!("{:.0},{:.0} ", x_axis.place(point), y_axis.place(largest));
        }
    }
    format!(r#"<polyline points="{points}" stroke="{color}" stroke-width="{width}"/>"#)
}

/// Draws a vertical band through both plots at each gap for which `is_marked` is true.
fn bands(gaps: &[f32], x_axis: XAxis, is_marked: impl Fn(&f32) -> bool, color: &str) -> String {
    let mut path = String::new();
    for (point, run) in gaps.chunks(x_axis.run).enumerate() {
        if run.iter().any(&is_marked) {
            path += &format!("M{:.1} 30V370", x_axis.place(point));
        }
    }
    let width = x_axis.step.max(4.0);
    format!(r#"<path d="{path}" stroke="{color}" stroke-width="{width}" opacity=".7"/>"#)
}

fn text([x, y]: [u32; 2], anchor: &str, words: &str) -> String {
    format!(r##"<text x="{x}" y="{y}" text-anchor="{anchor}" fill="#e5ecf1">{words}</text>"##)
}
