//! The numbers at one place: as they are now, and over time as curves and as a table.

use super::chart::{axis, curve};
use crate::base::Vec2;
use crate::cli::viewer::history::Moment;
use crate::scene_file::Probe;
use egui::{RichText, Ui};

/// The column has room for this many curves, and for as many numbers in a row.
const CURVES: usize = 3;
const COLUMNS: usize = 4;

/// One number in each of the frames. It is `None` in a frame that lacks it.
struct Series {
    name: String,
    values: Vec<Option<f32>>,
}

fn monospace(text: String) -> RichText {
    RichText::new(text).monospace().size(11.0)
}

/// Enough digits to tell the port from the original, in ten letters at most.
fn figure(number: Option<f32>) -> String {
    match number {
        None => "-".to_owned(),
        Some(number) if number.abs() < 100.0 => format!("{number:.5}"),
        Some(number) if number.abs() < 1e4 => format!("{number:.3}"),
        Some(number) => format!("{number:.3e}"),
    }
}

/// A line for each number of the newest frame. With `has_original`, the original's stand beside them.
pub(super) fn show_now(ui: &mut Ui, moment: &Moment, probe: &Probe, has_original: bool) {
    let mut text = probe.title.clone();
    if has_original {
        text += &format!("\n{:17}{:>12}{:>12}", "", "port", "original");
    }
    for reading in &probe.readings {
        text += &format!("\n{:17}{:>12}", reading.name, figure(Some(reading.value)));
        if has_original && reading.in_state.is_some() {
            text += &format!("{:>12}", figure(moment.original_of(reading)));
        }
    }
    ui.label(monospace(text));
}

/// `at` is in node space.
pub(super) fn show_over_time(ui: &mut Ui, moments: &[Moment], at: Vec2) {
    let probes: Vec<Option<Probe>> = moments.iter().map(|moment| moment.probe(at)).collect();
    let ([first, .., last], Some(Some(now))) = (moments, probes.last()) else {
        ui.weak("Play or step to follow it.");
        return;
    };

    // Each number of the port's, and the original's wherever the capture has one.
    let mut pairs = Vec::new();
    for (index, reading) in now.readings.iter().enumerate() {
        let readings = || probes.iter().map(|probe| probe.as_ref()?.readings.get(index));
        let ours = readings().map(|reading| Some(reading?.value)).collect();
        let theirs: Vec<_> =
            readings().zip(moments).map(|(reading, moment)| moment.original_of(reading?)).collect();
        let original = Series { name: "original".to_owned(), values: theirs };
        let has_original = original.values.iter().any(Option::is_some);
        pairs.push((
            Series { name: reading.name.to_owned(), values: ours },
            has_original.then_some(original),
        ));
    }
    // What can be held against the original comes first.
    pairs.sort_by_key(|(_, original)| original.is_none());

    for (ours, original) in pairs.iter().take(CURVES) {
        show_curve(ui, moments, ours, original.as_ref());
    }
    axis(ui, [&first.frame.to_string(), "frame", &last.frame.to_string()]);
    let columns: Vec<&Series> = pairs
        .iter()
        .flat_map(|(ours, original)| [Some(ours), original.as_ref()])
        .flatten()
        .collect();
    if ui
        .button("Copy rows")
        .on_hover_text("Every number of every frame, for a spreadsheet")
        .clicked()
    {
        ui.ctx().copy_text(as_spreadsheet(moments, &columns));
    }
    ui.label(monospace(as_table(moments, &columns[..columns.len().min(COLUMNS)])));
}

fn show_curve(ui: &mut Ui, moments: &[Moment], ours: &Series, original: Option<&Series>) {
    let points_of = |series: &Series| -> Vec<Vec2> {
        let pairs = moments.iter().zip(&series.values);
        pairs
            .filter_map(|(moment, value)| Some(Vec2::new(moment.frame as f32, (*value)?)))
            .collect()
    };
    let line = points_of(ours);
    let dots = original.map_or(Vec::new(), points_of);
    let values = || line.iter().chain(&dots).map(|point| point.y);
    let Some(range) = values().reduce(f32::min).zip(values().reduce(f32::max)) else { return };
    let name = if dots.is_empty() {
        ours.name.clone()
    } else {
        format!("{} (dots: the original)", ours.name)
    };
    curve(ui, &name, &line, &dots, range.into(), line.len().checked_sub(1));
}

/// With the newest frame at the top.
fn as_table(moments: &[Moment], columns: &[&Series]) -> String {
    let mut table = "frame".to_owned();
    for column in columns {
        table += &format!("{:>10.9}", column.name);
    }
    for (row, moment) in moments.iter().enumerate().rev() {
        table += &format!("\n{:5}", moment.frame);
        for column in columns {
            table += &format!("{:>10}", figure(column.values[row]));
        }
    }
    table
}

/// With tabs between the cells, every digit, and the oldest frame at the top.
fn as_spreadsheet(moments: &[Moment], columns: &[&Series]) -> String {
    let mut text = "frame".to_owned();
    for column in columns {
        text += &format!("\t{}", column.name);
    }
    for (row, moment) in moments.iter().enumerate() {
        text += &format!("\n{}", moment.frame);
        for column in columns {
            text += &format!(
                "\t{}",
                column.values[row].map_or(String::new(), |value| value.to_string())
            );
        }
    }
    text + "\n"
}
