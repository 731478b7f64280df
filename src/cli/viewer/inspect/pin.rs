//! The numbers at one place: as they are now, and over time as curves and as a table.

use super::chart::{axis, curve};
use crate::base::Vec2;
use crate::cli::viewer::history::Moment;
use crate::scene_file::Probe;
use egui::{RichText, Ui};

/// How many curves, and how many table columns, fit in the inspector.
const CURVES: usize = 3;
const COLUMNS: usize = 4;

/// One number in each of the frames. It is `None` in a frame that lacks it.
struct Series {
    name: String,
    values: Vec<Option<f32>>,
}

/// One of the port's numbers, and the original's wherever the capture has it.
struct Quantity {
    port: Series,
    original: Option<Series>,
}

impl Quantity {
    /// Follows the reading at `index` through the frames. There is a probe for each moment.
    fn follow(name: &str, index: usize, moments: &[Moment], probes: &[Option<Probe>]) -> Self {
        let mut port = Series { name: name.to_owned(), values: Vec::new() };
        let mut original = Series { name: "original".to_owned(), values: Vec::new() };
        for (moment, probe) in moments.iter().zip(probes) {
            let reading = probe.as_ref().and_then(|probe| probe.readings.get(index));
            port.values.push(reading.map(|reading| reading.value));
            original.values.push(reading.and_then(|reading| moment.original_of(reading)));
        }
        let has_original = original.values.iter().any(Option::is_some);
        Self { port, original: has_original.then_some(original) }
    }
}

fn monospace(text: String) -> RichText {
    RichText::new(text).monospace().size(11.0)
}

/// Formats a number in at most ten characters. *Copy rows* gives every digit.
fn figure(number: Option<f32>) -> String {
    match number {
        None => "-".to_owned(),
        Some(number) if number.abs() < 100.0 => format!("{number:.5}"),
        Some(number) if number.abs() < 1e4 => format!("{number:.3}"),
        Some(number) => format!("{number:.3e}"),
    }
}

/// Shows a line for each reading of the newest frame. `has_original` adds a column for the original.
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

/// Shows the history of the readings at `at`, in node space, as curves and a table.
pub(super) fn show_over_time(ui: &mut Ui, moments: &[Moment], at: Vec2) {
    let probes: Vec<Option<Probe>> = moments.iter().map(|moment| moment.probe(at)).collect();
    let Some(Some(now)) = probes.last() else { return show_too_few(ui) };
    let [first, .., last] = moments else { return show_too_few(ui) };

    let mut quantities = Vec::new();
    for (index, reading) in now.readings.iter().enumerate() {
        quantities.push(Quantity::follow(reading.name, index, moments, &probes));
    }
    // Quantities that can be compared with the original come first.
    quantities.sort_by_key(|quantity| quantity.original.is_none());

    for quantity in quantities.iter().take(CURVES) {
        show_curve(ui, moments, &quantity.port, quantity.original.as_ref());
    }
    axis(ui, [&first.frame.to_string(), "frame", &last.frame.to_string()]);

    let mut columns = Vec::new();
    for quantity in &quantities {
        columns.push(&quantity.port);
        columns.extend(&quantity.original);
    }
    if ui
        .button("Copy rows")
        .on_hover_text("Every number of every frame, for a spreadsheet")
        .clicked()
    {
        ui.ctx().copy_text(as_spreadsheet(moments, &columns));
    }
    ui.label(monospace(as_table(moments, &columns[..columns.len().min(COLUMNS)])));
}

fn show_too_few(ui: &mut Ui) {
    ui.weak("Play or step to follow it.");
}

/// A point for each frame that has a value.
fn points_of(series: &Series, moments: &[Moment]) -> Vec<Vec2> {
    let pairs = moments.iter().zip(&series.values);
    pairs.filter_map(|(moment, &value)| Some(Vec2::new(moment.frame as f32, value?))).collect()
}

fn show_curve(ui: &mut Ui, moments: &[Moment], ours: &Series, original: Option<&Series>) {
    let line = points_of(ours, moments);
    let dots = original.map_or(Vec::new(), |original| points_of(original, moments));
    let values = line.iter().chain(&dots).map(|point| point.y);
    let Some(low) = values.clone().reduce(f32::min) else { return };
    let Some(high) = values.reduce(f32::max) else { return };
    let name = if dots.is_empty() {
        ours.name.clone()
    } else {
        format!("{} (dots: the original)", ours.name)
    };
    curve(ui, &name, &line, &dots, [low, high], line.len().checked_sub(1));
}

/// Formats the columns for display, with the newest frame at the top.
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

/// Formats the columns as tab-separated text at full precision, with the oldest frame at the top.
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
