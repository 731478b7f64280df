//! One vertex over time, as curves and as a table.

use super::chart::{axis, curve};
use crate::base::Vec2;
use crate::cli::viewer::history::Moment;
use egui::{RichText, Ui};

const ROWS: usize = 10;

/// `cell` is an index into the heights, and `vertex` one into the texture coordinates.
pub(super) fn show(ui: &mut Ui, moments: &[Moment], cell: Option<usize>, vertex: Option<usize>) {
    let read = |moment: &Moment| {
        let height = moment.heights.as_ref().and_then(|sheet| sheet.values().get(cell?).copied());
        let coordinates = vertex.and_then(|vertex| moment.tex_coords.get(vertex));
        [height, coordinates.map(|it| it.x), coordinates.map(|it| it.y)]
    };
    let [first, .., last] = moments else { return drop(ui.weak("Play or step to follow it.")) };
    let mut table = "frame".to_owned();
    for (index, name) in ["height", "s", "t"].into_iter().enumerate() {
        let point = |it: &Moment| Some(Vec2::new(it.frame as f32, read(it)[index]?));
        let points: Vec<_> = moments.iter().filter_map(point).collect();
        let values = || points.iter().map(|point| point.y);
        if let Some(range) = values().reduce(f32::min).zip(values().reduce(f32::max)) {
            curve(ui, name, &points, range.into(), Some(points.len() - 1));
            table += &format!("{name:>12}");
        }
    }
    axis(ui, [&first.frame.to_string(), "frame", &last.frame.to_string()]);
    for moment in moments.iter().rev().take(ROWS) {
        table += &format!("\n{:5}", moment.frame);
        table.extend(read(moment).iter().flatten().map(|number| format!("{number:12.5}")));
    }
    ui.label(RichText::new(table).monospace().size(11.0));
}
