//! A node's heights: the map, its legend, and a cross-section through the pointer.

use super::chart::{axis, curve, short};
use crate::base::Vec2;
use crate::cli::plot;
use crate::cli::viewer::history::{Heights, peak_without_spike};
use crate::cli::viewer::upload;
use crate::scene_file::Sheet;
use egui::{Color32, TextureFilter, Ui, vec2};

/// The colour of the line that marks the cross-section.
pub(super) const CUT: Color32 = Color32::from_rgba_premultiplied(170, 170, 170, 170);
const TALLEST_MAP: f32 = 170.0;
const SMALLEST_MAP: Vec2 = Vec2::splat(20.0);

/// The ends of the line that marks the row through `at`. If there is only one row, it marks the column.
pub(super) fn cut(heights: &Heights, at: Vec2) -> [Vec2; 2] {
    if heights.sheet.rows() == 1 {
        heights.span.map(|end| end.with_x(at.x))
    } else {
        heights.span.map(|end| end.with_y(at.y))
    }
}

/// Shows the cross-section and the map, scaled to fit `reach`. The "fit" button sets that to the current peak.
pub(super) fn show(ui: &mut Ui, heights: &Heights, at: Option<Vec2>, reach: &mut f32) {
    let sheet = &heights.sheet;
    ui.horizontal(|ui| {
        if ui.small_button("fit").on_hover_text("Fits the scale to these heights").clicked() {
            *reach = peak_without_spike(sheet);
        }
        ui.label(sheet.unit().map_or("Height".to_owned(), |unit| format!("Height in {unit}")));
    });
    // `reach` is the tallest wave so far. It ignores a lone spike, so it is 0 if flat water has only that.
    let scale = round_up(if *reach > 0.0 { *reach } else { plot::peak(sheet.values()) });

    let columns = sheet.columns();
    let cell = at.and_then(|at| heights.cell(at));
    let row = cell.map_or(sheet.rows() / 2, |cell| cell / columns);
    let section = sheet.values()[row * columns..][..columns].iter().enumerate();
    let points: Vec<_> = section.map(|(x, &height)| Vec2::new(x as f32, height)).collect();
    curve(ui, &format!("row {row}"), &points, &[], [-scale, scale], cell.map(|it| it % columns));
    axis(ui, [&short(heights.span[0].x), "x in points", &short(heights.span[1].x)]);
    if sheet.rows() > 1 {
        show_map(ui, heights, row, scale);
    }
}

/// Shows the heat map and its legend, with a line across `row`.
fn show_map(ui: &mut Ui, heights: &Heights, row: usize, scale: f32) {
    let ramp = Sheet::row((-50..=50).map(|step| step as f32 / 50.0).collect());
    let map =
        upload(ui.ctx(), &plot::heat_map(&heights.sheet, scale, None), TextureFilter::Nearest);
    let legend = upload(ui.ctx(), &plot::heat_map(&ramp, 1.0, None), TextureFilter::Nearest);

    // Keep the node's aspect ratio, so that round ripples look round.
    let width = ui.available_width();
    let shape = (heights.span[1] - heights.span[0]).abs();
    let fit = (Vec2::new(width, TALLEST_MAP) / shape).min_element();
    let size = (shape * fit).max(SMALLEST_MAP);
    let area = ui.vertical_centered(|ui| ui.image((map.id(), vec2(size.x, size.y)))).inner.rect;
    let up = (row as f32 + 0.5) / heights.sheet.rows() as f32;
    ui.painter().hline(area.x_range(), area.bottom() - up * area.height(), (1.0, CUT));

    ui.image((legend.id(), vec2(width, 8.0)));
    axis(ui, [&format!("trough -{}", short(scale)), "0", &format!("crest +{}", short(scale))]);
}

/// Rounds up to 1, 2 or 5 times a power of ten.
fn round_up(peak: f32) -> f32 {
    let power = 10_f32.powf(peak.log10().floor());
    let steps = [1.0, 2.0, 5.0, 10.0].map(|digit| digit * power);
    steps.into_iter().find(|&it| it >= peak).unwrap_or(peak)
}
