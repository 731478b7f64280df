//! A scene file in memory.

use super::node_type::{Description, SET};
use super::picture::Picture;
use super::value::Data;
use super::{Args, Value};
use crate::base::{Error, Rect, Result, Stage};
use crate::scene::Kernel;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) const VERSION: i64 = 1;
pub(crate) const MAX_FRAMES: u32 = 10_000_000;
pub(crate) const MAX_EVENTS: usize = 1_000_000;

#[derive(Clone, Debug)]
pub(crate) struct NodeEntry {
    pub(crate) name: String,
    pub(crate) description: Arc<Description>,
    /// An index into the file's nodes, before this one.
    pub(crate) parent: Option<usize>,
    /// The frames in which the node is added and removed.
    pub(crate) added: u32,
    pub(crate) removed: Option<u32>,
    /// The node's keys as the file gives them, without defaults.
    pub(crate) args: Args,
    pub(crate) line: usize,
    pub(crate) key_lines: Vec<(&'static str, usize)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub(crate) frame: u32,
    /// Indices into the file's nodes, and into that node's calls.
    pub(crate) node: usize,
    pub(crate) call: usize,
    pub(crate) args: Args,
    pub(crate) line: usize,
}

impl Event {
    pub(crate) fn is_set(&self) -> bool {
        self.call == SET
    }
}

/// What the `[[frame]]` tables say about one frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct FrameEntry {
    pub(crate) dt: Option<f32>,
    pub(crate) ignore: Vec<Rect>,
    /// The nodes that are removed in this frame by tables appended after the scene was first read.
    pub(super) removed_late: Vec<usize>,
}

/// A scene that has been read and checked, with its images decoded. Cloning one is cheap.
#[derive(Clone, Debug)]
pub struct SceneFile {
    pub(crate) path: PathBuf,
    pub(crate) stage: Stage,
    pub(crate) clear_color: [f32; 4],
    /// What a comparison leaves out: rectangles of the stage, and the low bits of each channel.
    pub(crate) ignore: Vec<Rect>,
    pub(crate) color_bits: Option<[u8; 3]>,
    pub(crate) frames: u32,
    /// The frame lengths in seconds, which are used in rotation. Never empty.
    pub(crate) dt: Arc<[f32]>,
    pub(crate) frame_entries: Arc<BTreeMap<u32, FrameEntry>>,
    /// Notes on what the recorder could not record: each distinct note, with the frame of the first
    /// table that has it.
    pub(crate) left_out: Arc<Vec<(u32, String)>>,
    pub(crate) seed: u32,
    pub(crate) nodes: Arc<Vec<NodeEntry>>,
    /// Sorted by frame, and in file order within a frame.
    pub(crate) events: Arc<Vec<Event>>,
    pub(crate) picture_paths: Vec<PathBuf>,
    pub(crate) warnings: Vec<String>,
}

impl SceneFile {
    /// The size, content scale and projection.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// How many frames the scene lasts.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// The rectangles of the stage that a comparison leaves out of every frame.
    pub fn ignore(&self) -> &[Rect] {
        &self.ignore
    }

    /// The bits of red, green and blue in the original's buffer, if the file gives them.
    pub fn color_bits(&self) -> Option<[u8; 3]> {
        self.color_bits
    }

    /// Returns [`color_bits`](Self::color_bits), but only if a channel has fewer than 8 bits.
    pub(crate) fn short_color_bits(&self) -> Option<[u8; 3]> {
        self.color_bits.filter(|bits| *bits != [8; 3])
    }

    /// Warnings about things that are allowed but are probably mistakes. Each names its file and line.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The length of a frame, in seconds.
    pub fn dt(&self, frame: u32) -> f32 {
        if let Some(entry) = self.frame_entries.get(&frame)
            && let Some(dt) = entry.dt
        {
            return dt;
        }
        match *self.dt {
            [only] => only,
            _ => self.dt[frame as usize % self.dt.len()],
        }
    }

    /// The rectangles that a comparison leaves out of this frame.
    pub(crate) fn ignore_in(&self, frame: u32) -> impl Iterator<Item = &Rect> {
        let own = self.frame_entries.get(&frame).map_or(&[][..], |entry| &entry.ignore);
        self.ignore.iter().chain(own)
    }

    /// The scene's own path, and those of its images and shaders.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.path).chain(&self.picture_paths).map(PathBuf::as_path)
    }

    /// Returns a copy of the scene on another stage. Its images are decoded again for that stage.
    pub(crate) fn on_stage(&self, stage: Stage) -> Result<SceneFile> {
        if stage == self.stage {
            return Ok(self.clone());
        }
        let mut nodes = self.nodes.to_vec();
        let mut events = self.events.to_vec();
        let of_nodes = nodes.iter_mut().map(|node| &mut node.args);
        let of_events = events.iter_mut().map(|event| &mut event.args);

        // Keys that shared a picture go on sharing it.
        let mut decoded = HashMap::new();
        for value in of_nodes.chain(of_events).flat_map(Args::parts_mut) {
            let Data::Picture(Picture { file, options, .. }) = value.0.clone() else { continue };
            let key = (Arc::as_ptr(&file.bytes), options.is_raw());
            if let Entry::Vacant(place) = decoded.entry(key) {
                place.insert(Picture::decode(&file.given_name, file.bytes, &stage, options)?);
            }
            value.0 = Data::Picture(decoded[&key].with_options(options));
        }
        Ok(SceneFile { stage, nodes: nodes.into(), events: events.into(), ..self.clone() })
    }

    /// Returns a copy of the scene in which one node's `key` has this value in every frame.
    pub(crate) fn with_key(&self, node: usize, key: &'static str, value: &Value) -> Self {
        let mut changed = self.clone();
        Arc::make_mut(&mut changed.nodes)[node].args.set(key, value.clone());
        // A `set` that states the key would otherwise undo the change.
        for (index, event) in self.events.iter().enumerate() {
            if event.node == node && event.is_set() && event.args.value(key).is_some() {
                Arc::make_mut(&mut changed.events)[index].args.set(key, value.clone());
            }
        }
        changed
    }

    /// The first key that keeps a node from running on the literal kernel.
    pub(crate) fn key_that_needs_tuned(&self) -> Option<&'static str> {
        for node in self.nodes.iter() {
            if let Some(key) = node.description.key_that_needs_tuned(&node.args) {
                return Some(key);
            }
        }
        let mut sets = self.events.iter().filter(|event| event.is_set());
        sets.find_map(|event| self.nodes[event.node].description.key_that_needs_tuned(&event.args))
    }

    /// Names the kernel, and any key that keeps a node from running on it.
    pub(crate) fn kernel_in_words(&self, kernel: Kernel) -> String {
        match (kernel, self.key_that_needs_tuned()) {
            (Kernel::Tuned, _) => "tuned".to_owned(),
            (Kernel::Literal, Some(key)) => format!("literal (tuned where `{key}` is on)"),
            (Kernel::Literal, None) => "literal".to_owned(),
        }
    }

    /// The total length of these frames, in seconds.
    pub(crate) fn seconds(&self, frames: std::ops::Range<u32>) -> f64 {
        frames.map(|frame| f64::from(self.dt(frame))).sum()
    }

    /// Copies in what has been appended to `longer` since `self` was cloned from it. The cost depends
    /// only on the new part. Returns `(frame, node)` for each removal in the new `[[frame]]` tables.
    pub(super) fn catch_up_with(&mut self, longer: &Self) -> Vec<(u32, usize)> {
        let mut removals = Vec::new();
        if longer.frames <= self.frames {
            return removals;
        }
        take_tail(&mut self.nodes, &longer.nodes);
        take_tail(&mut self.events, &longer.events);
        take_tail(&mut self.left_out, &longer.left_out);
        for (&frame, entry) in longer.frame_entries.range(self.frames..) {
            Arc::make_mut(&mut self.frame_entries).insert(frame, entry.clone());
            for &node in &entry.removed_late {
                Arc::make_mut(&mut self.nodes)[node].removed = longer.nodes[node].removed;
                removals.push((frame, node));
            }
        }
        self.ignore.clone_from(&longer.ignore);
        self.frames = longer.frames;
        removals
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub(crate) fn call_name(&self, event: &Event) -> &'static str {
        self.nodes[event.node].description.calls[event.call].name
    }

    /// Whether the event only changes settings: it is a `set`, or a call whose name starts with `set_`.
    pub(crate) fn only_arranges(&self, event: &Event) -> bool {
        self.nodes[event.node].description.calls[event.call].is_setter
    }

    /// Puts the line and the node in front of an error.
    pub(crate) fn blame(&self, entry: &NodeEntry, line: usize, error: Error) -> Error {
        error.at(format_args!("node `{}`", entry.name.escape_debug())).at(self.place(line))
    }

    /// Like [`blame`](Self::blame), with the line of the key that the error names, or else of the node.
    pub(super) fn blame_node(&self, entry: &NodeEntry, error: Error) -> Error {
        self.blame(entry, entry.line_of(&error), error)
    }

    pub(crate) fn place(&self, line: usize) -> String {
        format!("{}:{line}", self.path.display())
    }
}

impl NodeEntry {
    /// The line of the key that the error names, or else of the node.
    pub(super) fn line_of(&self, error: &Error) -> usize {
        let key_line = self.key_lines.iter().find(|(key, _)| Some(*key) == error.name());
        key_line.map_or(self.line, |&(_, line)| line)
    }
}

/// Appends what `longer` has beyond the end of `list`. A shared list is copied only if it grows.
fn take_tail<T: Clone>(list: &mut Arc<Vec<T>>, longer: &[T]) {
    if longer.len() > list.len() {
        let tail = &longer[list.len()..];
        Arc::make_mut(list).extend_from_slice(tail);
    }
}

/// A node, its parent, and so on up.
pub(crate) fn lineage(nodes: &[NodeEntry], node: Option<usize>) -> impl Iterator<Item = usize> {
    std::iter::successors(node, |&node| nodes[node].parent)
}

/// The frame in which the node or one of its ancestors is first removed, if any is.
pub(crate) fn gone_at(nodes: &[NodeEntry], node: usize) -> Option<u32> {
    lineage(nodes, Some(node)).filter_map(|node| nodes[node].removed).min()
}

/// Refuses a frame in which the node is not in the scene.
pub(crate) fn check_present(nodes: &[NodeEntry], node: usize, frame: u32) -> Result<()> {
    let added = nodes[node].added;
    let problem = if frame < added {
        format!("is only added in frame {added}")
    } else if let Some(gone) = gone_at(nodes, node)
        && frame >= gone
    {
        format!("has been removed in frame {gone}")
    } else {
        return Ok(());
    };
    let name = nodes[node].name.escape_debug();
    Err(invalid!("`{name}` is needed in frame {frame}, but {problem}"))
}
