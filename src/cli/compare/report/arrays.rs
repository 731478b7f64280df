//! What the report shows of a state array: a plot, or a line of text where a plot would be blank.

use crate::base::Result;
use crate::capture::{ArrayDifference, Limits, counted};
use crate::cli::plot;
use crate::platform::Frame;
use crate::scene_file::Sheet;

pub(super) struct Figure {
    pub(super) plot: Option<Plot>,
    /// How to read the plot, or the text that replaces it.
    pub(super) legend: String,
    /// Where a circle marks the largest difference, as fractions of the plot's width and height.
    pub(super) ring: Option<[f32; 2]>,
}

/// A plot's file.
pub(super) struct Plot {
    pub(super) extension: &'static str,
    pub(super) bytes: Vec<u8>,
}

pub(super) fn figure(
    original: &[f32],
    port: Option<&Sheet<f32>>,
    difference: &ArrayDifference,
    limits: Limits,
) -> Result<Figure> {
    let limit = difference.limit as f32;
    let Some(port) = port else {
        return Ok(words("The port has no such array in this frame.".to_owned()));
    };
    let is_grid = port.rows() > 1;
    if difference.wrong_size.is_some() {
        // A grid's rows, laid end to end, make no curve that can be read.
        if is_grid {
            return Ok(words("The two grids are of different sizes, so cannot be mapped.".into()));
        }
        return Ok(curves(original, port.values(), &[], limit));
    }

    // Use text where a plot would be blank: equal grids give a black map, and equal constants a flat line.
    let gaps = gaps(original, port.values(), limits);
    let is_equal = gaps.iter().all(|&gap| gap == 0.0);
    if is_equal && (is_grid || is_level(original)) {
        return Ok(words(describe_equal(original)));
    }
    if is_grid {
        return map(Sheet::new(port.columns(), gaps), difference);
    }
    Ok(curves(original, port.values(), &gaps, limit))
}

/// Returns port minus original for each value. Values with the same bits give zero, even NaNs. With
/// `limits.exact`, no other pair gives zero.
fn gaps(original: &[f32], port: &[f32], limits: Limits) -> Vec<f32> {
    let mut gaps = Vec::with_capacity(port.len());
    for (original, port) in original.iter().zip(port) {
        if port.to_bits() == original.to_bits() {
            gaps.push(0.0);
        } else if port == original && limits.exact {
            // 0 and -0 differ only in their bits, so they get a tiny gap.
            gaps.push(f32::MIN_POSITIVE);
        } else {
            gaps.push(port - original);
        }
    }
    gaps
}

fn is_level(values: &[f32]) -> bool {
    values.iter().all(|value| value.to_bits() == values[0].to_bits())
}

fn words(legend: String) -> Figure {
    Figure { plot: None, legend, ring: None }
}

fn describe_equal(values: &[f32]) -> String {
    let mut legend = format!("Both sides have the same {}", counted(values.len(), "value"));
    if let Some(first) = values.first() {
        if is_level(values) {
            legend += &format!(": each is {first:?}");
        } else {
            let least = values.iter().copied().fold(*first, f32::min);
            let most = values.iter().copied().fold(*first, f32::max);
            legend += &format!(", from {least:?} to {most:?}");
        }
    }
    legend + "."
}

fn curves(original: &[f32], port: &[f32], gaps: &[f32], limit: f32) -> Figure {
    let svg = plot::curves(original, port, gaps, limit);
    let legend = "The original in orange, the port in blue, and port minus original below. Red \
        marks values over the limit, and magenta NaN.";
    let plot = Plot { extension: "svg", bytes: svg.into_bytes() };
    Figure { plot: Some(plot), legend: legend.to_owned(), ring: None }
}

fn map(gaps: Sheet<f32>, difference: &ArrayDifference) -> Result<Figure> {
    // Scale to the largest gap. Scaled to the limit, rounding errors would look black.
    let scale = plot::peak(gaps.values());
    let map = plot::heat_map(&gaps, scale, Some(difference.limit as f32));
    let legend = format!(
        "Port minus original: black where equal, grey within the limit, then orange if positive \
        and blue if negative, up to {scale:.1e}. Magenta is NaN. A ring marks the largest."
    );

    // The first row is at the bottom.
    let column = difference.index % gaps.columns();
    let row = difference.index / gaps.columns();
    let across = (column as f32 + 0.5) / gaps.columns() as f32;
    let down = 1.0 - (row as f32 + 0.5) / gaps.rows() as f32;
    let plot = Plot { extension: "png", bytes: Frame(map).to_png()? };
    Ok(Figure { plot: Some(plot), legend, ring: Some([across, down]) })
}
