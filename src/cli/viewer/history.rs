//! The numbers that the selected node has had over the last few seconds.

use crate::base::Vec4;
use crate::cli::plot::peak;
use crate::cli::trace::by_node;
use crate::render::Draw;
use crate::scene_file::{Player, Sheet};
use std::sync::Arc;

const MOST_FRAMES: usize = 180;
/// A very fine mesh gets fewer frames.
const MOST_BYTES: usize = 128 << 20;
/// A peak that is this many times any other height is a spike, and would flatten the rest.
const SPIKE: f32 = 3.0;

pub(super) struct Moment {
    pub(super) frame: u32,
    pub(super) heights: Option<Sheet<f32>>,
    /// Those of the node's last draw.
    pub(super) tex_coords: Arc<[Vec4]>,
}

#[derive(Default)]
pub(super) struct History {
    node: usize,
    /// The oldest first. Their arrays all have one shape.
    pub(super) moments: Vec<Moment>,
    /// The largest height but for spikes. It never falls by itself, so dying waves are seen to die.
    pub(super) reach: f32,
}

impl History {
    /// Adds the frame that has just been drawn and traced.
    pub(super) fn add(&mut self, player: &Player, node: usize) {
        if node != self.node {
            *self = Self { node, ..Self::default() };
        }
        let heights = (player.node(node))
            .and_then(|it| player.file().nodes[node].description.height_field.as_ref()?(it))
            .filter(|sheet| sheet.rows() > 0);
        let values = heights.as_ref().map_or(&[][..], Sheet::values);
        self.reach = self.reach.max(heights.as_ref().map_or(0.0, peak_without_spike));
        let tex_coords = draws(player, node).last().map(|(_, draw)| draw.tex_coords.clone());
        let tex_coords = tex_coords.unwrap_or_default();
        let bytes = size_of_val(values) + size_of_val(&*tex_coords);
        let frames = (MOST_BYTES / bytes.max(1)).clamp(1, MOST_FRAMES) as u32;

        let now = Moment { frame: player.next_frame().saturating_sub(1), heights, tex_coords };
        let shape = |it: &Moment| {
            (it.heights.as_ref().map(|sheet| (sheet.columns(), sheet.rows())), it.tex_coords.len())
        };
        let recent = now.frame.saturating_sub(frames)..now.frame;
        self.moments.retain(|old| recent.contains(&old.frame) && shape(old) == shape(&now));
        self.moments.push(now);
    }
}

/// In a single row, one high column is a splash, and counts.
pub(super) fn peak_without_spike(sheet: &Sheet<f32>) -> f32 {
    let (heights, top) = (sheet.values(), peak(sheet.values()));
    let next = heights.iter().map(|it| it.abs()).filter(|&it| it < top).fold(0.0, f32::max);
    if top > SPIKE * next && sheet.rows() > 1 { next } else { top }
}

/// What a node drew on the screen in the latest traced frame, with the text of each call.
pub(super) fn draws(player: &Player, node: usize) -> impl Iterator<Item = (&String, &Draw)> {
    let runs = by_node(player).into_iter().filter(move |&(index, _)| index == node);
    (runs.flat_map(|(_, calls)| calls))
        .filter_map(|call| Some((&call.text, call.draw.as_ref().filter(|it| !it.is_offscreen)?)))
}
