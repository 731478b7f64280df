//! Keeping up with a capture that an app is still recording, or that someone edits.

use super::Capture;
use super::names::{self, SCENE};
use super::read::{ArrayFile, Moment};
use crate::base::Result;
use crate::scene_file::{GrowingScene, Growth, Registry};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

/// A writer that has left the scene alone for this long has finished its frame.
const REST: Duration = Duration::from_millis(300);
/// The whole capture is read again no more often than this.
const REREAD_EVERY: Duration = Duration::from_millis(250);

/// When a file or a folder was last changed, and its size.
type Stamp = Option<(SystemTime, u64)>;

/// The stamps of `scene.toml`, `frames` and `state`.
#[derive(Clone, Copy, PartialEq)]
struct Stamps {
    scene: Stamp,
    frames: Stamp,
    state: Stamp,
}

/// Keeps a [`Capture`] up to date with its folder.
pub(crate) struct Follower {
    pub(crate) capture: Capture,
    registry: Registry,
    /// Reads the scene file as it grows. It is `None` while the capture needs opening again.
    reader: Option<GrowingScene>,
    /// The indices of the nodes that can have state arrays, among the first `nodes_seen` nodes.
    with_arrays: Vec<usize>,
    nodes_seen: usize,
    /// The scene file's stamp at the last `look`. `changed_at` is when that stamp was last seen to change.
    scene_stamp: Stamp,
    changed_at: Instant,
    /// The stamps from the last time that the whole capture was read.
    stamps_at_rest: Option<Stamps>,
    reread_at: Instant,
}

impl Follower {
    pub(crate) fn open(folder: &Path, registry: &Registry) -> Result<Self> {
        let stamps = stamps_of(folder);
        let age = stamps.scene.and_then(|(modified, _)| modified.elapsed().ok());
        let is_busy = age.is_some_and(|age| age < REST);
        let (scene, file) = GrowingScene::open(&folder.join(SCENE), registry, is_busy)?;
        let now = Instant::now();
        Ok(Self {
            capture: Capture::listed(folder, file, is_busy)?,
            registry: registry.clone(),
            reader: Some(scene),
            with_arrays: Vec::new(),
            nodes_seen: 0,
            scene_stamp: stamps.scene,
            // An idle writer counts as having been idle for long enough.
            changed_at: if is_busy { now } else { now - REST },
            stamps_at_rest: (!is_busy).then_some(stamps),
            reread_at: now,
        })
    }

    /// Whether something is writing the scene.
    pub(crate) fn is_busy(&self) -> bool {
        self.changed_at.elapsed() < REST
    }

    /// Reads whatever is new on the disk. After an error, a later call tries again.
    pub(crate) fn look(&mut self) -> Result<Growth> {
        let stamps = stamps_of(&self.capture.folder);
        let has_changed = stamps.scene != self.scene_stamp;
        if has_changed {
            self.scene_stamp = stamps.scene;
            self.changed_at = Instant::now();
        }

        // While the recorder writes, read only the new frames. A full read could not keep up.
        if self.reader.is_some() && self.is_busy() {
            return Ok(if has_changed { self.read_new_frames() } else { Growth::Unchanged });
        }

        let is_up_to_date = self.reader.is_some() && self.stamps_at_rest == Some(stamps);
        if is_up_to_date || self.reread_at.elapsed() < REREAD_EVERY {
            return Ok(Growth::Unchanged);
        }

        self.reread_at = Instant::now();
        if let Some(growth) = self.read_to_the_end() {
            self.stamps_at_rest = Some(stamps);
            return Ok(growth);
        }

        // Something that had already been read has changed, so start again.
        *self = Self::open(&self.capture.folder, &self.registry)?;
        Ok(Growth::Replaced)
    }

    /// Adds the frames that have been appended to the scene. Their files are looked up by name, because
    /// listing a folder gets slower as the folder grows.
    fn read_new_frames(&mut self) -> Growth {
        let known_frames = self.capture.scene.frames();
        let Some(growth) = self.read_scene(true) else { return Growth::Unchanged };

        let nodes = &self.capture.scene.nodes;
        for (index, node) in nodes.iter().enumerate().skip(self.nodes_seen) {
            if !node.description.arrays.is_empty() {
                self.with_arrays.push(index);
            }
        }
        self.with_arrays.retain(|&node| nodes[node].removed.is_none_or(|gone| gone > known_frames));
        self.nodes_seen = nodes.len();

        for frame in known_frames..self.capture.scene.frames() {
            let moment =
                Moment { picture: self.find_picture(frame), arrays: self.find_arrays(frame) };
            if moment != Moment::default() {
                Arc::make_mut(&mut self.capture.moments).insert(frame, moment);
            }
        }
        growth
    }

    fn find_picture(&self, frame: u32) -> Option<PathBuf> {
        let path = self.capture.folder.join(names::frame_file(frame));
        // The recorder writes PPM. Another writer probably keeps to the format of its first picture.
        let first = self.capture.pictures().next().and_then(|(_, path)| path.extension());
        let extensions = ["ppm".as_ref(), "png".as_ref()].into_iter().chain(first);
        extensions.map(|extension| path.with_extension(extension)).find(|path| is_plain_file(path))
    }

    fn find_arrays(&self, frame: u32) -> Vec<ArrayFile> {
        let mut files = Vec::new();
        for &node in &self.with_arrays {
            let entry = &self.capture.scene.nodes[node];
            for (array, (name, _)) in entry.description.arrays.iter().enumerate() {
                let path = self.capture.folder.join(names::array_file(frame, &entry.name, name));
                if is_plain_file(&path) {
                    files.push(ArrayFile { path, node, array });
                }
            }
        }
        // Use the same order as a full listing, which is later compared with this one.
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files
    }

    /// Reads the rest of the scene and lists every file. Returns `None` if anything that had already been
    /// read has changed.
    fn read_to_the_end(&mut self) -> Option<Growth> {
        let growth = self.read_scene(false)?;
        let known = &self.capture;
        let listed = Capture::listed(&known.folder, known.scene.clone(), false).ok();
        let Some(listed) = listed.filter(|listed| listed.starts_with(known)) else {
            self.reader = None;
            return None;
        };
        let has_more = listed.moments.len() > known.moments.len();
        self.capture.moments = listed.moments;
        Some(if has_more { Growth::Longer } else { growth })
    }

    /// Reads what has been appended to the scene. Returns `None` if the scene must be opened again. Any
    /// mistake in it is then reported by that opening.
    fn read_scene(&mut self, is_busy: bool) -> Option<Growth> {
        let read =
            self.reader.as_mut()?.read_more(&mut self.capture.scene, &self.registry, is_busy);
        if matches!(read, Ok(Growth::Replaced) | Err(_)) {
            self.reader = None;
            return None;
        }
        read.ok()
    }
}

fn stamps_of(folder: &Path) -> Stamps {
    Stamps {
        scene: stamp_of(&folder.join(SCENE)),
        frames: stamp_of(&folder.join("frames")),
        state: stamp_of(&folder.join("state")),
    }
}

fn stamp_of(path: &Path) -> Stamp {
    let found = path.metadata().ok()?;
    Some((found.modified().ok()?, found.len()))
}

/// Whether `path` is a file and not a symbolic link, which could lead out of the capture.
fn is_plain_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| found.is_file())
}
