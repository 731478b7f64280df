//! The grid of a node type's `wireframe`, which shows where the image has gone.

use crate::scene_file::Sheet;
use egui::{Color32, Painter, Pos2, Shape};
use glam::Vec2;

/// A finer grid is drawn with every second line, or third, as it would otherwise be solid.
const MOST_LINES: usize = 128;

pub(super) fn paint(painter: &Painter, grid: &Sheet<Vec2>, place: impl Fn(Vec2) -> Pos2) {
    let at = |column: usize, row: usize| place(grid.values()[row * grid.columns() + column]);
    let thinned = |count: usize| {
        (0..count).filter(move |i| i % count.div_ceil(MOST_LINES) == 0 || i + 1 == count)
    };
    let (columns, rows) = (thinned(grid.columns()), thinned(grid.rows()));
    let stroke = (1.0, Color32::from_rgba_unmultiplied(255, 60, 160, 190));
    let across = rows.clone().map(|row| columns.clone().map(|column| at(column, row)).collect());
    let up = columns.clone().map(|column| rows.clone().map(|row| at(column, row)).collect());
    painter.extend(across.chain(up).map(|points| Shape::line(points, stroke)));
}
