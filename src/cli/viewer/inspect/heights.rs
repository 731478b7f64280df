//! A node's heights: the map, its legend, and a cross-section through the pointer.

use crate::cli::plot;
use crate::cli::viewer::upload;
use crate::scene_file::Sheet;
use egui::{Align2, Color32, FontId, Rect, Sense, Shape, TextureHandle, Ui, vec2};
use glam::Vec2;

pub(super) const CUT: Color32 = Color32::from_rgba_premultiplied(170, 170, 170, 170);
const MOST_POINTS: usize = 1024;

pub(super) struct Heights {
    sheet: Sheet<f32>,
    /// Where the first and the last value are, in node space.
    span: [Vec2; 2],
    frame: u32,
    /// The frame that was on show before this one.
    earlier: Option<(u32, Sheet<f32>)>,
    /// The largest height on the axes. It never falls by itself, so dying waves are seen to die.
    scale: f32,
    /// egui frees a texture with its last handle.
    pictures: Vec<TextureHandle>,
}

/// Heights belong to the vertices of the node's `grid` if they match it, and otherwise to cells
/// that cover the node.
pub(super) fn span(sheet: &Sheet<f32>, grid: Option<&Sheet<Vec2>>, size: Vec2) -> [Vec2; 2] {
    let half_a_cell = size / Vec2::new(sheet.columns() as f32, sheet.rows() as f32) / 2.0;
    let grid = grid.filter(|grid| sheet.rows() == 1 || grid.values().len() == sheet.values().len());
    match grid.map(Sheet::values) {
        Some(&[first, .., last]) => [first, last],
        _ => [half_a_cell, size - half_a_cell],
    }
}

/// The next of 1, 2 and 5 times a power of ten.
fn round_up(peak: f32) -> f32 {
    let power = 10_f32.powf(peak.log10().floor());
    [1.0, 2.0, 5.0, 10.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|&it| it >= peak)
        .unwrap_or(peak)
}

/// Four digits at most, in a form that fits an axis.
fn short(number: f32) -> String {
    let text = format!("{number:.3e}");
    match text.parse::<f32>() {
        Ok(rounded) if rounded == 0.0 || rounded.abs() >= 1e-4 => (rounded + 0.0).to_string(),
        _ => text,
    }
}

impl Heights {
    pub(super) fn new(sheet: Sheet<f32>, span: [Vec2; 2], frame: u32, last: Option<Self>) -> Self {
        let last =
            last.filter(|last| last.frame <= frame && last.sheet.columns() == sheet.columns());
        let scale =
            round_up(plot::peak(sheet.values())).max(last.as_ref().map_or(0.0, |it| it.scale));
        let earlier = last.and_then(|last| match last.frame == frame {
            true => last.earlier,
            false => Some((last.frame, last.sheet)),
        });
        Self { sheet, span, frame, earlier, scale, pictures: Vec::new() }
    }

    fn last_cell(&self) -> Vec2 {
        Vec2::new(self.sheet.columns() as f32, self.sheet.rows() as f32) - 1.0
    }

    /// The column and row that are nearest to a point in node space, unless it is off the water.
    fn cell(&self, at: Vec2) -> Option<[usize; 2]> {
        let ([first, last], most) = (self.span, self.last_cell());
        let cell = ((at - first) / (last - first) * most).round();
        let cell = if self.sheet.rows() == 1 { cell.with_y(0.0) } else { cell };
        (cell == cell.clamp(Vec2::ZERO, most)).then_some([cell.x as usize, cell.y as usize])
    }

    /// The ends of the cross-section through `at`. One row is all section, so its column is marked.
    pub(super) fn cut(&self, at: Vec2) -> [Vec2; 2] {
        match self.sheet.rows() {
            1 => self.span.map(|end| end.with_x(at.x)),
            _ => self.span.map(|end| end.with_y(at.y)),
        }
    }

    pub(super) fn probe(&self, at: Vec2) -> Vec<String> {
        let Some([column, row]) = self.cell(at) else { return Vec::new() };
        let name = match self.sheet.rows() {
            1 => format!("column {column}"),
            _ => format!("column {column}, row {row}"),
        };
        let earlier = self.earlier.iter().map(|(frame, sheet)| (*frame, sheet));
        let lines = earlier.chain([(self.frame, &self.sheet)]).filter_map(|(frame, sheet)| {
            let height = sheet.values().get(row * sheet.columns() + column)?;
            Some(format!("height in frame {frame}: {}", short(*height)))
        });
        [name].into_iter().chain(lines).collect()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, at: Option<Vec2>) {
        let cell = at.and_then(|at| self.cell(at));
        ui.horizontal(|ui| {
            if ui
                .small_button("fit")
                .on_hover_text("Fits the scale to the present heights")
                .clicked()
            {
                self.scale = round_up(plot::peak(self.sheet.values()));
            }
            ui.label(
                self.sheet.unit().map_or("Height".to_owned(), |unit| format!("Height in {unit}")),
            );
        });
        self.section(ui, cell.map_or(self.sheet.rows() / 2, |[_, row]| row), cell.map(|[x, _]| x));
        self.pictures.clear();
        if self.sheet.rows() > 1 {
            let ramp = (-50..=50).map(|step| step as f32 / 50.0).collect();
            let [map, legend] = [(&self.sheet, self.scale), (&Sheet::row(ramp), 1.0)]
                .map(|(sheet, scale)| upload(ui.ctx(), &plot::heat_map(sheet, scale, None)));
            let (width, shape) = (ui.available_width(), (self.span[1] - self.span[0]).abs());
            // In the node's own shape, so that what is round looks round.
            let size =
                (shape * (Vec2::new(width, 170.0) / shape).min_element()).max(Vec2::splat(20.0));
            let area =
                ui.vertical_centered(|ui| ui.image((map.id(), vec2(size.x, size.y)))).inner.rect;
            if let Some([_, row]) = cell {
                let up = (row as f32 + 0.5) / self.sheet.rows() as f32;
                ui.painter().hline(area.x_range(), area.bottom() - up * area.height(), (1.0, CUT));
            }
            ui.image((legend.id(), vec2(width, 8.0)));
            let scale = short(self.scale);
            axis(ui, [format!("trough -{scale}"), "0".to_owned(), format!("crest +{scale}")]);
            self.pictures = vec![map, legend];
        }
    }

    fn section(&self, ui: &mut Ui, row: usize, column: Option<usize>) {
        let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 96.0), Sense::hover());
        let (painter, columns) = (ui.painter(), self.sheet.columns());
        let heights = &self.sheet.values()[row * columns..][..columns];
        let point = |column: usize| {
            let up = heights[column] / self.scale.max(f32::MIN_POSITIVE);
            area.lerp_inside(vec2(column as f32 / self.last_cell().x.max(1.0), 0.5 - up / 2.0))
        };
        // The largest of each run is kept, so that a spike survives.
        let run = columns.div_ceil(MOST_POINTS);
        let largest = (0..columns).step_by(run).filter_map(|first| {
            (first..columns.min(first + run))
                .max_by(|&a, &b| heights[a].abs().total_cmp(&heights[b].abs()))
        });
        painter.rect_filled(area, 0.0, Color32::from_gray(16));
        painter.hline(area.x_range(), area.center().y, (1.0, Color32::from_gray(80)));
        let points = largest.map(point).filter(|point| point.is_finite()).collect();
        painter.add(Shape::line(points, (1.5, Color32::LIGHT_BLUE)));
        if let Some(column) = column {
            painter.circle_filled(point(column), 3.0, Color32::WHITE);
        }
        label(ui, area, Align2::LEFT_TOP, format!("+{}", short(self.scale)));
        label(ui, area, Align2::LEFT_BOTTOM, format!("-{}", short(self.scale)));
        let [left, right] = self.span.map(|end| short(end.x));
        let along =
            if self.sheet.rows() > 1 { format!(", along row {row}") } else { String::new() };
        axis(ui, [left, format!("x in points{along}"), right]);
    }
}

fn label(ui: &Ui, area: Rect, align: Align2, text: String) {
    let font = FontId::proportional(11.0);
    ui.painter().text(align.pos_in_rect(&area), align, text, font, Color32::from_gray(190));
}

/// A line with a text at each end, and one in the middle.
fn axis(ui: &mut Ui, texts: [String; 3]) {
    let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), 14.0), Sense::hover());
    for (text, align) in
        texts.into_iter().zip([Align2::LEFT_TOP, Align2::CENTER_TOP, Align2::RIGHT_TOP])
    {
        label(ui, area, align, text);
    }
}
