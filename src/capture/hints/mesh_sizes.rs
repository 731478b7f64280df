//! Guessing the size of the original's mesh from its state arrays.

use super::trial::EditedCapture;
use crate::capture::read::Moment;
use crate::scene_file::{Description, Key, Value};

const MOST_SIZES: usize = 12;
/// The most grid shapes to try for one array of heights.
const MOST_GRIDS: usize = 4;
/// The most default sizes to try.
const MOST_DEFAULTS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Size {
    Columns(usize),
    /// Across and up.
    Quads([usize; 2]),
}

impl Size {
    /// The key that gives a node of this type such a size, if it has one. A subclass inherits the key.
    fn key_of(self, node: &Description) -> Option<&Key> {
        let name = match self {
            Self::Columns(_) => "count",
            Self::Quads(_) => "quad_count",
        };
        node.keys.iter().find(|key| key.name == name)
    }

    fn value(self) -> Value {
        match self {
            Self::Columns(count) => Value::from(count as i32),
            Self::Quads([across, up]) => Value::from([across as i32, up as i32]),
        }
    }
}

/// One edit for each mesh size that the arrays allow. If they allow none, it tries the engines' defaults.
pub(super) fn mesh_sizes(edited: &EditedCapture, sample: &[&Moment]) -> Vec<EditedCapture> {
    let nodes = &edited.capture.scene.nodes;
    let mut sizes: Vec<(usize, Size, &Key)> = Vec::new();
    for file in sample.iter().flat_map(|moment| &moment.arrays) {
        let description = &nodes[file.node].description;
        let (array, _) = description.arrays[file.array];
        let values = file.read().unwrap_or_default();
        for size in sizes_of(array, &values) {
            if let Some(key) = size.key_of(description) {
                sizes.push((file.node, size, key));
            }
        }
    }
    if sizes.is_empty() {
        return engines_defaults(edited);
    }

    // Each frame of the sample tends to give the same sizes.
    sizes.sort_by_key(|&(node, size, _)| (node, size));
    sizes.dedup_by_key(|&mut (node, size, _)| (node, size));
    sizes.truncate(MOST_SIZES);

    let mut resized = Vec::new();
    for (node, size, key) in sizes {
        resized.push(edited.with_key(node, key, &size.value()));
    }
    resized
}

/// One edit for each engine's default, where a key has a different default on each engine.
fn engines_defaults(edited: &EditedCapture) -> Vec<EditedCapture> {
    let mut edits = Vec::new();
    for (index, node) in edited.capture.scene.nodes.iter().enumerate() {
        for key in &node.description.keys {
            if let Some(usual) = &key.default
                && let Some(on_iphone) = &key.iphone_default
                && edits.len() < MOST_DEFAULTS
            {
                edits.push(edited.with_key(index, key, usual));
                edits.push(edited.with_key(index, key, on_iphone));
            }
        }
    }
    edits
}

/// The sizes at which a node could have these values in the array of this name.
fn sizes_of(array: &str, values: &[f32]) -> Vec<Size> {
    match array {
        "tex_coords" => strips_of(values).into_iter().collect(),
        // The heights may be one row of columns, or a grid.
        "heights" => [vec![Size::Columns(values.len())], bordered_grids_of(values)].concat(),
        _ => Vec::new(),
    }
}

/// Infers the quad count from `tex_coords`, by finding the strip length along which s rises most evenly.
fn strips_of(values: &[f32]) -> Option<Size> {
    // Each column of a strip has two vertices, each with an s and a t.
    let s: Vec<f32> = values.iter().step_by(4).copied().collect();
    let widths = (2..=s.len()).filter(|&columns| s.len().is_multiple_of(columns));
    let columns = widths.min_by(|&a, &b| unevenness(&s, a).total_cmp(&unevenness(&s, b)))?;
    Some(Size::Quads([columns - 1, s.len() / columns]))
}

/// How far `s` is from rising in equal steps along strips that have `columns` columns.
fn unevenness(s: &[f32], columns: usize) -> f32 {
    let mut sum = 0.0;
    for (index, own) in s.iter().enumerate() {
        let even = s[columns - 1] * (index % columns) as f32 / (columns - 1) as f32;
        sum += (own - even).abs();
    }
    sum
}

/// The quad counts of the few squarest grids in which `values` has only zeros on the left and right borders.
fn bordered_grids_of(values: &[f32]) -> Vec<Size> {
    let mut grids = Vec::new();
    for columns in 3..=values.len() / 3 {
        if values.len().is_multiple_of(columns)
            && values.chunks(columns).all(|row| row[0] == 0.0 && row[columns - 1] == 0.0)
        {
            grids.push([columns - 2, values.len() / columns - 2]);
        }
    }
    grids.sort_by_key(|&[across, up]| across.abs_diff(up));
    grids.into_iter().take(MOST_GRIDS).map(Size::Quads).collect()
}
