//! A node's heights: the map, its legend, and a cross-section through the pointer.

use super::chart::{axis, curve, short};
use crate::base::Vec2;
use crate::cli::plot;
use crate::cli::viewer::history::peak_without_spike;
use crate::cli::viewer::upload;
use crate::scene_file::Sheet;
use egui::{Color32, Ui, vec2};

pub(super) const CUT: Color32 = Color32::from_rgba_premultiplied(170, 170, 170, 170);

pub(super) struct Heights {
    sheet: Sheet<f32>,
    /// Where the first and the last value are, in node space.
    span: [Vec2; 2],
}

impl Heights {
    /// Heights belong to the vertices of the node's `grid` if they match it, and otherwise to cells
    /// that cover the node.
    pub(super) fn new(sheet: Sheet<f32>, grid: Option<&Sheet<Vec2>>, size: Vec2) -> Self {
        let half_a_cell = size / Vec2::new(sheet.columns() as f32, sheet.rows() as f32) / 2.0;
        let grid = grid.filter(|it| sheet.rows() == 1 || it.values().len() == sheet.values().len());
        match grid.map(Sheet::values) {
            Some(&[first, .., last]) => Self { sheet, span: [first, last] },
            _ => Self { sheet, span: [half_a_cell, size - half_a_cell] },
        }
    }

    /// The index of the value that is nearest to a point in node space, unless it is off the water.
    pub(super) fn cell(&self, at: Vec2) -> Option<usize> {
        let ([first, last], columns) = (self.span, self.sheet.columns());
        let most = Vec2::new(columns as f32, self.sheet.rows() as f32) - 1.0;
        let cell = ((at - first) / (last - first) * most).round();
        let cell = if self.sheet.rows() == 1 { cell.with_y(0.0) } else { cell };
        (cell == cell.clamp(Vec2::ZERO, most)).then(|| cell.y as usize * columns + cell.x as usize)
    }

    /// The ends of the cross-section through `at`. One row is all section, so its column is marked.
    pub(super) fn cut(&self, at: Vec2) -> [Vec2; 2] {
        self.span
            .map(|end| if self.sheet.rows() == 1 { end.with_x(at.x) } else { end.with_y(at.y) })
    }

    pub(super) fn probe(&self, cell: usize) -> Option<String> {
        let (columns, height) = (self.sheet.columns(), short(*self.sheet.values().get(cell)?));
        Some(match self.sheet.rows() {
            1 => format!("column {cell}: height {height}"),
            _ => format!("column {}, row {}: height {height}", cell % columns, cell / columns),
        })
    }

    /// The axes hold `reach`, which the user can bring down to the present heights.
    pub(super) fn show(&self, ui: &mut Ui, cell: Option<usize>, reach: &mut f32) {
        let (sheet, columns) = (&self.sheet, self.sheet.columns());
        ui.horizontal(|ui| {
            if ui.small_button("fit").on_hover_text("Fits the scale to these heights").clicked() {
                *reach = peak_without_spike(sheet);
            }
            ui.label(sheet.unit().map_or("Height".to_owned(), |unit| format!("Height in {unit}")));
        });
        // On flat water there is nothing but the spike to show.
        let scale = round_up(if *reach > 0.0 { *reach } else { plot::peak(sheet.values()) });
        let row = cell.map_or(sheet.rows() / 2, |cell| cell / columns);
        let section = sheet.values()[row * columns..][..columns].iter().enumerate();
        let points: Vec<_> = section.map(|(x, &height)| Vec2::new(x as f32, height)).collect();
        curve(ui, &format!("row {row}"), &points, [-scale, scale], cell.map(|it| it % columns));
        axis(ui, [&short(self.span[0].x), "x in points", &short(self.span[1].x)]);
        if sheet.rows() == 1 {
            return;
        }

        let ramp = (-50..=50).map(|step| step as f32 / 50.0).collect();
        let [map, legend] = [(sheet, scale), (&Sheet::row(ramp), 1.0)]
            .map(|(sheet, scale)| upload(ui.ctx(), &plot::heat_map(sheet, scale, None)));
        let (width, shape) = (ui.available_width(), (self.span[1] - self.span[0]).abs());
        // In the node's own shape, so that what is round looks round.
        let size = (shape * (Vec2::new(width, 170.0) / shape).min_element()).max(Vec2::splat(20.0));
        let area = ui.vertical_centered(|ui| ui.image((map.id(), vec2(size.x, size.y)))).inner.rect;
        let up = (row as f32 + 0.5) / sheet.rows() as f32;
        ui.painter().hline(area.x_range(), area.bottom() - up * area.height(), (1.0, CUT));
        ui.image((legend.id(), vec2(width, 8.0)));
        axis(ui, [&format!("trough -{}", short(scale)), "0", &format!("crest +{}", short(scale))]);
    }
}

/// The next of 1, 2 and 5 times a power of ten.
fn round_up(peak: f32) -> f32 {
    let power = 10_f32.powf(peak.log10().floor());
    let steps = [1.0, 2.0, 5.0, 10.0].map(|digit| digit * power);
    steps.into_iter().find(|&it| it >= peak).unwrap_or(peak)
}
