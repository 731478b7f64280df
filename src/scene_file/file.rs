//! A scene file in memory.

use super::Args;
use super::node_type::Description;
use crate::Stage;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(super) const VERSION: i64 = 1;
pub(crate) const MAX_FRAMES: u32 = 10_000_000;
pub(crate) const MAX_EVENTS: usize = 250_000;

#[derive(Clone)]
pub(crate) struct NodeEntry {
    pub(crate) name: String,
    pub(crate) description: Arc<Description>,
    /// An index into the file's nodes, before this one.
    pub(crate) parent: Option<usize>,
    /// As the file gives them, without defaults.
    pub(crate) args: Args,
    pub(super) line: usize,
    pub(super) key_lines: Vec<(&'static str, usize)>,
}

#[derive(Clone)]
pub(super) struct Event {
    pub(super) frame: u32,
    /// Indices into the file's nodes, and into that node's calls.
    pub(super) node: usize,
    pub(super) call: usize,
    pub(super) args: Args,
    pub(super) line: usize,
}

/// A scene that has been read and checked, with its pictures decoded. Cloning one is cheap.
#[derive(Clone)]
pub struct SceneFile {
    pub(super) path: PathBuf,
    pub(super) stage: Stage,
    pub(super) clear_color: [f32; 4],
    pub(super) frames: u32,
    /// Never empty.
    pub(super) dt: Arc<[f32]>,
    pub(super) seed: u32,
    pub(crate) nodes: Arc<[NodeEntry]>,
    /// By frame, and in file order within one.
    pub(super) events: Arc<[Event]>,
    pub(super) picture_paths: Vec<PathBuf>,
    pub(super) warnings: Vec<String>,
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

    /// The length of a frame, in seconds.
    pub fn dt(&self, frame: u32) -> f32 {
        match *self.dt {
            [only] => only,
            _ => self.dt[frame as usize % self.dt.len()],
        }
    }

    /// What is allowed but probably a mistake, each with its file and line.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The scene's own path, and those of its pictures.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        std::iter::once(&self.path).chain(&self.picture_paths).map(PathBuf::as_path)
    }

    pub(crate) fn without_events(self) -> Self {
        Self { events: Arc::new([]), ..self }
    }

    /// The length of every frame, if they all have the same.
    pub(crate) fn even_dt(&self) -> Option<f32> {
        self.dt.iter().all(|&dt| dt == self.dt[0]).then_some(self.dt[0])
    }

    pub(super) fn place(&self, line: usize) -> String {
        format!("{}:{line}", self.path.display())
    }
}

impl std::fmt::Debug for SceneFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "SceneFile({}: {} nodes, {} events)",
            self.path.display(),
            self.nodes.len(),
            self.events.len()
        )
    }
}
