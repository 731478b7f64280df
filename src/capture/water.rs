//! Which water a comparison has checked.
//!
//! A node is water unless its type says that it is not. A water node counts as checked once a compared
//! picture or array of the port differs clearly from what it would be with that node frozen.

use super::pixels::Pixels;
use super::read::ArrayFile;
use super::still::Still;
use super::{ArrayDifference, Judge, Screen, counted};
use crate::base::Result;
use crate::scene::Kernel;
use crate::scene_file::{Frozen, SceneFile, Sheet};
use image::RgbImage;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt::{self, Display, Formatter};

/// The most replays in one comparison. A replay is a run of the scene with one water node frozen. It
/// goes on until that node is seen to move.
const MOST_REPLAYS: usize = 16;
/// A report names at most this many unchecked water nodes, and only counts the rest.
const MOST_NAMED: usize = 16;

/// How much water was checked. A pixel or an array moves if it differs, by more than the limit,
/// from what it is in a run where the water stands still.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "cli", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Water {
    /// Whether the scene has a node that is water.
    pub present: bool,
    /// The number of frames that have a picture.
    pub frames: usize,
    /// The number of pictures in which the port's water moved.
    pub frames_moved: usize,
    /// The number of pictures with so much movement that the frame would differ if half of it were wrong.
    pub frames_checked: usize,
    /// The number of moving pixels, summed over all pictures.
    pub moving_pixels: u64,
    /// The number of moving pixels that were not ignored.
    pub moving_pixels_compared: u64,
    /// The number of state arrays that were compared.
    pub arrays: usize,
    /// The number of arrays in which the water moved.
    pub arrays_moved: usize,
}

impl Display for Water {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        if self.frames > 0 {
            parts.push(format!("{} of {}", self.frames_moved, counted(self.frames, "frame")));
        }
        if self.arrays > 0 {
            parts.push(format!("{} of {}", self.arrays_moved, counted(self.arrays, "array")));
        }
        write!(f, "water: it moved in {}", parts.join(" and "))?;
        // Rounded down, so that 100% means all.
        if let Some(share) = (1000 * self.moving_pixels_compared).checked_div(self.moving_pixels) {
            write!(f, "; {}% of its moving pixels were compared", share as f64 / 10.0)?;
        }
        Ok(())
    }
}

/// One of a node's arrays, at one length.
#[derive(PartialEq, Eq, Hash)]
struct ArrayKey {
    node: usize,
    array: usize,
    length: usize,
}

/// What is known of each water node so far. Nodes are identified by their indices in the scene.
#[derive(Default)]
pub(super) struct Waters {
    pub(super) totals: Water,
    /// The water nodes that have had a call, or that move by themselves. No other can have moved.
    disturbed: BTreeSet<usize>,
    checked: BTreeSet<usize>,
    /// For each node that is disturbed and not yet checked, a run with only that node frozen.
    replays: BTreeMap<usize, Still>,
    replays_made: usize,
    /// The nodes that needed a replay after `MOST_REPLAYS` had been reached.
    untested: BTreeSet<usize>,
    nodes_seen: usize,
    events_seen: usize,
    /// Some arrays are missing from the frozen run, so it cannot show whether they move. Each of those
    /// is compared with its own first copy of the same length.
    first_arrays: HashMap<ArrayKey, Vec<f32>>,
}

impl Waters {
    /// Notes which water nodes have been disturbed by the end of `frame`.
    pub(super) fn go_to(&mut self, frame: u32, scene: &SceneFile) {
        for (index, node) in scene.nodes.iter().enumerate().skip(self.nodes_seen) {
            self.totals.present |= node.description.is_water;
            if node.description.is_water && node.description.moves_by_itself {
                self.disturbed.insert(index);
            }
        }
        self.nodes_seen = scene.nodes.len();

        for event in &scene.events[self.events_seen..] {
            if event.frame > frame {
                break;
            }
            self.events_seen += 1;
            if scene.nodes[event.node].description.is_water && !scene.only_arranges(event) {
                self.disturbed.insert(event.node);
            }
        }
    }

    /// Counts an array, and marks its node as checked if the array moved. `still` has all the water frozen,
    /// which is enough here because an array depends on no other node.
    pub(super) fn add_array(
        &mut self,
        file: &ArrayFile,
        port: &[f32],
        still: &Still,
        judge: &Judge,
    ) {
        let ArrayFile { node, array, .. } = *file;
        let frozen = file.in_port(&still.player);
        let at_rest = match frozen.as_ref().map(Sheet::values) {
            Some(values) if values.len() == port.len() => values,
            _ => {
                let key = ArrayKey { node, array, length: port.len() };
                self.first_arrays.entry(key).or_insert_with(|| port.to_vec())
            }
        };

        // Only `differs` is wanted, so the frame and the names do not matter.
        let difference = ArrayDifference::between(0, ["", ""], port, Some(at_rest), judge.limits);
        self.totals.arrays += 1;
        if difference.differs && still.player.file().nodes[node].description.is_water {
            self.totals.arrays_moved += 1;
            self.mark_checked(node);
        }
    }

    /// Counts a picture. `moved` is where it differs from a run with all the water frozen. Returns whether
    /// enough pixels moved for a wrong movement to be noticed.
    pub(super) fn add_picture(&mut self, moved: &Pixels, judge: &Judge, frame_pixels: u64) -> bool {
        let all = moved.count();
        let compared = judge.compared(moved.clone()).count();
        let is_enough = judge.limits.would_notice(compared, frame_pixels);
        self.totals.frames += 1;
        if all > 0 {
            self.totals.frames_moved += 1;
        }
        if is_enough {
            self.totals.frames_checked += 1;
        }
        self.totals.moving_pixels += all;
        self.totals.moving_pixels_compared += compared;
        is_enough
    }

    /// Marks as checked each water node whose own movement shows in the port's picture.
    pub(super) fn credit_picture(
        &mut self,
        port: &RgbImage,
        scene: &SceneFile,
        kernel: Kernel,
        judge: &Judge,
        screen: &mut Screen,
    ) -> Result<()> {
        // If only one node is disturbed, all the movement must be its own.
        if self.disturbed.len() == 1 {
            self.checked.extend(&self.disturbed);
            return Ok(());
        }

        let frame_pixels = (port.len() / 3) as u64 - judge.ignored_pixels();
        let waiting: Vec<usize> = self.disturbed.difference(&self.checked).copied().collect();
        for node in waiting {
            if scene.nodes[node].added > judge.frame {
                continue;
            }
            if !self.replays.contains_key(&node) && self.replays_made < MOST_REPLAYS {
                self.replays.insert(node, Still::new(scene, kernel, Frozen::Node(node))?);
                self.replays_made += 1;
            }
            let Some(replay) = self.replays.get_mut(&node) else {
                self.untested.insert(node);
                continue;
            };

            // Only this node is frozen in the replay, so any difference is this node's movement.
            replay.player.catch_up_with(scene);
            replay.go_to(judge.frame, true, screen)?;
            let moved = judge.compared(replay.moved_in(port, judge));
            if judge.limits.would_notice(moved.count(), frame_pixels) {
                self.mark_checked(node);
            }
        }
        Ok(())
    }

    fn mark_checked(&mut self, node: usize) {
        self.checked.insert(node);
        self.replays.remove(&node);
    }

    pub(super) fn checked(&self) -> &BTreeSet<usize> {
        &self.checked
    }

    /// Whether the scene has water that should move, in a compared frame or after the last one.
    pub(super) fn should_move(&self, scene: &SceneFile) -> bool {
        let mut calls = scene.events.iter().filter(|event| !scene.only_arranges(event));
        self.totals.moving_pixels > 0
            || calls.any(|call| scene.nodes[call.node].description.is_water)
    }

    /// A report line for each water node that was not checked.
    pub(super) fn left_out(&self, scene: &SceneFile) -> Vec<String> {
        let waters = (0..scene.nodes.len()).filter(|&node| scene.nodes[node].description.is_water);
        let unchecked: Vec<usize> = waters.filter(|node| !self.checked.contains(node)).collect();
        let mut lines = Vec::new();
        for node in unchecked.iter().take(MOST_NAMED) {
            let name = scene.nodes[*node].name.escape_debug();
            lines.push(if self.untested.contains(node) {
                format!(
                    "`{name}`, as the pictures are only searched for {MOST_REPLAYS} moving waters"
                )
            } else {
                format!("`{name}`, which moves in nothing that was kept")
            });
        }
        if unchecked.len() > MOST_NAMED {
            let others = counted(unchecked.len() - MOST_NAMED, "more unchecked water");
            lines.push(others);
        }
        lines
    }
}
