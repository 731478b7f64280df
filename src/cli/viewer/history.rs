//! The numbers that the selected node has had over the last few seconds.

use crate::base::{Vec2, Vec4};
use crate::capture::Capture;
use crate::cli::plot::peak;
use crate::cli::trace::by_node;
use crate::render::Draw;
use crate::scene::Node;
use crate::scene_file::{Description, Player, Probe, Prober, Reading, Sheet};
use std::sync::Arc;

const MOST_FRAMES: usize = 180;
/// The limit on heights stored across all frames. A very fine mesh therefore gets a shorter history.
const MOST_VALUES: usize = 8 << 20;
/// A peak more than this many times the next height is a spike. Scaling a plot to it would flatten the rest.
const SPIKE: f32 = 3.0;
/// In a mesh with more vertices, finding the nearest one in every frame of the history is too slow.
const MOST_VERTICES_SEARCHED: usize = 20_000;
const CORNERS_OF_A_QUAD: usize = 4;

/// One frame of the history.
pub(super) struct Moment {
    pub(super) frame: u32,
    pub(super) prober: Option<Prober>,
    /// The original's state arrays, by name, if the capture has any for this frame.
    originals: Vec<(&'static str, Vec<f32>)>,
}

impl Moment {
    pub(super) fn probe(&self, at: Vec2) -> Option<Probe> {
        self.prober.as_ref()?(at)
    }

    /// The original's value that corresponds to one of the port's readings.
    pub(super) fn original_of(&self, reading: &Reading) -> Option<f32> {
        let (array, index) = reading.in_state?;
        let (_, values) = self.originals.iter().find(|(name, _)| *name == array)?;
        values.get(index).copied()
    }
}

#[derive(Default)]
pub(super) struct History {
    node: usize,
    /// The oldest first.
    pub(super) moments: Vec<Moment>,
    /// A copy of the newest frame's heights. A touch can change the node's own heights between draws.
    pub(super) heights: Option<Heights>,
    /// The largest height so far, ignoring spikes. It sets the plots' scale, so fading waves visibly shrink.
    pub(super) reach: f32,
}

impl History {
    /// Adds the frame that has just been drawn and traced.
    pub(super) fn add(&mut self, player: &Player, index: usize, original: Option<&Capture>) {
        if index != self.node {
            *self = Self { node: index, ..Self::default() };
        }
        let frame = player.next_frame().saturating_sub(1);
        let Some(node) = player.node(index) else {
            self.heights = None;
            return self.moments.clear();
        };
        let description = &player.file().nodes[index].description;
        self.heights =
            heights_of(node, description).and_then(|sheet| Heights::new(sheet, node, description));
        let sheet = self.heights.as_ref().map(|heights| &heights.sheet);
        self.reach = self.reach.max(sheet.map_or(0.0, peak_without_spike));

        let values = sheet.map_or(1, |sheet| sheet.values().len().max(1));
        let frames = (MOST_VALUES / values).clamp(1, MOST_FRAMES) as u32;
        // Drop old frames, and after a step back also those that are now in the future.
        let recent = frame.saturating_sub(frames - 1)..frame;
        self.moments.retain(|old| recent.contains(&old.frame));
        // Start again after a gap, since a curve across missing frames would be misleading.
        if self.moments.last().is_some_and(|last| last.frame + 1 != frame) {
            self.moments.clear();
        }

        let prober = match &description.probe {
            Some(read) => read(node),
            None => {
                let last_draw = draws(player, index).last().map(|(_, draw)| draw);
                Some(plain_prober(node, description, last_draw))
            }
        };
        let originals =
            original.map_or(Vec::new(), |capture| arrays_in(capture, frame, index, node));
        self.moments.push(Moment { frame, prober, originals });
    }
}

/// Reads the capture's state arrays for one node in one frame. An array whose length differs from the port's
/// is left out, since their indices would not correspond.
fn arrays_in(
    capture: &Capture,
    frame: u32,
    index: usize,
    node: &dyn Node,
) -> Vec<(&'static str, Vec<f32>)> {
    let files = capture.moments.get(&frame).into_iter().flat_map(|moment| &moment.arrays);
    let mut arrays = Vec::new();
    for file in files.filter(|file| file.node == index) {
        let (name, read) = &capture.scene.nodes[index].description.arrays[file.array];
        if let Ok(values) = file.read()
            && read(node).is_some_and(|ours| ours.values().len() == values.len())
        {
            arrays.push((*name, values));
        }
    }
    arrays
}

/// The prober for a node type that has none. It reads the height, and the nearest vertex of the last draw.
fn plain_prober(node: &dyn Node, description: &Description, draw: Option<&Draw>) -> Prober {
    let field = Field::of(node, description);
    let mesh = draw.and_then(Vertices::of);

    Box::new(move |at| {
        let mut probe = None;
        if let Some(field) = &field {
            probe = Some(field.probe(at)?);
        }
        if let Some(mesh) = &mesh {
            let vertex = mesh.nearest(at)?;
            let tex_coord = mesh.tex_coords[vertex];
            let found = probe.unwrap_or_else(|| Probe::new(format!("vertex {vertex}"), at));
            probe = Some(found.number("s", tex_coord.x).number("t", tex_coord.y));
        }
        probe
    })
}

fn heights_of(node: &dyn Node, description: &Description) -> Option<Sheet<f32>> {
    let read = description.height_field.as_ref()?;
    read(node)
}

/// The values that a plain prober reads.
struct Field {
    name: &'static str,
    /// The name of the state array that holds the same values. It is used to look up the original's values.
    array: Option<&'static str>,
    heights: Heights,
}

impl Field {
    fn of(node: &dyn Node, description: &Description) -> Option<Self> {
        let mut arrays =
            description.arrays.iter().filter_map(|(name, read)| Some((*name, read(node)?)));
        let (name, sheet) = match heights_of(node, description) {
            Some(sheet) => ("height", sheet),
            // If the node has no heights, treat its first state array as heights.
            None => arrays.clone().next()?,
        };
        let array =
            arrays.find(|(_, array)| array.values() == sheet.values()).map(|(name, _)| name);
        Some(Self { name, array, heights: Heights::new(sheet, node, description)? })
    }

    fn probe(&self, at: Vec2) -> Option<Probe> {
        let cell = self.heights.cell(at)?;
        let value = *self.heights.sheet.values().get(cell)?;
        let probe = Probe::new(self.heights.name_of(cell), at);
        Some(match self.array {
            Some(array) => probe.state(self.name, value, array, cell),
            None => probe.number(self.name, value),
        })
    }
}

/// The mesh that a plain prober searches.
struct Vertices {
    positions: Arc<[Vec4]>,
    tex_coords: Arc<[Vec4]>,
}

impl Vertices {
    fn of(draw: &Draw) -> Option<Self> {
        // The corners of a plain quad say nothing about what lies between them.
        let count = draw.tex_coords.len();
        if count <= CORNERS_OF_A_QUAD || count > MOST_VERTICES_SEARCHED {
            return None;
        }
        Some(Self { positions: draw.positions.clone(), tex_coords: draw.tex_coords.clone() })
    }

    fn nearest(&self, at: Vec2) -> Option<usize> {
        let count = self.positions.len().min(self.tex_coords.len());
        (0..count).min_by(|&a, &b| self.distance(a, at).total_cmp(&self.distance(b, at)))
    }

    fn distance(&self, vertex: usize, at: Vec2) -> f32 {
        let position = self.positions[vertex];
        Vec2::new(position.x, position.y).distance(at)
    }
}

/// A sheet of heights, laid over its node.
pub(super) struct Heights {
    pub(super) sheet: Sheet<f32>,
    /// Where the first and the last value are, in node space.
    pub(super) span: [Vec2; 2],
}

impl Heights {
    /// Places the heights at the vertices of the node's wireframe if they match it, and otherwise at the
    /// centres of cells that cover the node.
    fn new(sheet: Sheet<f32>, node: &dyn Node, description: &Description) -> Option<Self> {
        let size = node.base().content_size();
        let half_a_cell = size / Vec2::new(sheet.columns() as f32, sheet.rows() as f32) / 2.0;
        let grid = description.wireframe.as_ref().and_then(|read| read(node));
        let grid =
            grid.filter(|grid| sheet.rows() == 1 || grid.values().len() == sheet.values().len());
        let span = match grid.as_ref().map(Sheet::values) {
            Some(&[first, .., last]) => [first, last],
            _ => [half_a_cell, size - half_a_cell],
        };
        (sheet.rows() > 0).then_some(Self { sheet, span })
    }

    /// The index of the value that is nearest to a point in node space, unless it is off the water.
    pub(super) fn cell(&self, at: Vec2) -> Option<usize> {
        let [first, last] = self.span;
        let columns = self.sheet.columns();
        let most = Vec2::new(columns as f32, self.sheet.rows() as f32) - 1.0;
        // A point on the edge between two cells belongs to the later one, whatever the rounding.
        let cell = ((at - first) / (last - first) * most + 0.501).floor();
        // With only one row or column, the index on that axis is always 0.
        let cell = Vec2::select(most.cmpeq(Vec2::ZERO), Vec2::ZERO, cell);
        (cell == cell.clamp(Vec2::ZERO, most)).then(|| cell.y as usize * columns + cell.x as usize)
    }

    fn name_of(&self, cell: usize) -> String {
        let columns = self.sheet.columns();
        match self.sheet.rows() {
            1 => format!("column {cell}"),
            _ => format!("column {}, row {}", cell % columns, cell / columns),
        }
    }
}

/// The largest absolute height, or the next largest if that is a spike. A sheet of one row has no spikes:
/// there, one high column is a splash.
pub(super) fn peak_without_spike(sheet: &Sheet<f32>) -> f32 {
    let top = peak(sheet.values());
    let lower = sheet.values().iter().map(|height| height.abs()).filter(|&height| height < top);
    let next = lower.fold(0.0, f32::max);
    if top > SPIKE * next && sheet.rows() > 1 { next } else { top }
}

/// What a node drew on the screen in the latest traced frame, with the text of each call.
pub(super) fn draws(player: &Player, node: usize) -> impl Iterator<Item = (&String, &Draw)> {
    let turns = by_node(player).into_iter().filter(move |turn| turn.node == node);
    let calls = turns.flat_map(|turn| turn.calls);
    calls.filter_map(|call| match &call.draw {
        Some(draw) if !draw.is_offscreen => Some((&call.text, draw)),
        _ => None,
    })
}
