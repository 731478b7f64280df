//! A curve in a box, for heights across the water and for one vertex over time.

use crate::base::Vec2;
use egui::{Align2, Color32, FontId, Sense, Shape, Ui, vec2};

const MOST_POINTS: usize = 1024;

/// Formats a number for an axis, with at most four significant digits.
pub(super) fn short(number: f32) -> String {
    let text = format!("{number:.3e}");
    match text.parse::<f32>() {
        // Adding zero turns -0 into 0.
        Ok(rounded) if rounded == 0.0 || rounded.abs() >= 1e-4 => (rounded + 0.0).to_string(),
        _ => text,
    }
}

/// Plots `line` across the full width, with y clamped to `range`, and highlights its point at index `marked`.
/// `dots` are drawn behind the line.
pub(super) fn curve(
    ui: &mut Ui,
    name: &str,
    line: &[Vec2],
    dots: &[Vec2],
    range: [f32; 2],
    marked: Option<usize>,
) {
    let Some((first, last)) = line.first().zip(line.last()) else { return };
    axis(ui, [name, "", &range.map(short).join(" to ")]);
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 48.0), Sense::hover());

    let [low, high] = range;
    let middle = (low + high) / 2.0;
    // The height is negative, because y runs down the screen.
    let size = Vec2::new(last.x - first.x, low - high);
    let place = |point: &Vec2| {
        let share = (*point - Vec2::new(first.x, middle)) / size;
        // A lone point or a flat curve divides 0 by 0. Here x runs from 0 to 1, and y from -0.5 to 0.5.
        let share = Vec2::select(share.is_nan_mask(), Vec2::ZERO, share);
        area.lerp_inside(vec2(share.x, 0.5 + share.y.clamp(-0.5, 0.5)))
    };

    // Thin the line to `MOST_POINTS`. Keep the point of each run that is furthest from 0, so spikes survive.
    let runs = line.chunks(line.len().div_ceil(MOST_POINTS));
    let largest = runs.filter_map(|run| run.iter().max_by(|a, b| a.y.abs().total_cmp(&b.y.abs())));
    let points = largest.filter(|point| point.is_finite()).map(place).collect();

    let painter = ui.painter();
    painter.rect_filled(area, 0.0, Color32::from_gray(16));
    painter.hline(area.x_range(), area.center().y, (1.0, Color32::from_gray(80)));
    for dot in dots {
        painter.circle_filled(place(dot), 2.5, Color32::ORANGE);
    }
    painter.add(Shape::line(points, (1.5, Color32::LIGHT_BLUE)));
    if let Some(index) = marked {
        painter.circle_filled(place(&line[index]), 3.0, Color32::WHITE);
    }
}

/// Shows a row of three labels: left, centre and right.
pub(super) fn axis(ui: &mut Ui, texts: [&str; 3]) {
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 13.0), Sense::hover());
    let aligns = [Align2::LEFT_TOP, Align2::CENTER_TOP, Align2::RIGHT_TOP];
    for (text, align) in texts.into_iter().zip(aligns) {
        let font = FontId::proportional(11.0);
        ui.painter().text(align.pos_in_rect(&area), align, text, font, Color32::from_gray(190));
    }
}
