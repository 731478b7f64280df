//! Listing what is in a capture. A file that makes no sense is an error, since
//! skipping it would let a capture pass unchecked.

use super::names::{self, SCENE, entries, file_name, is_named};
use super::{ArrayDifference, Judge};
use crate::base::{Error, Result, decode, files, one_line, unknown};
use crate::scene_file::{Player, Registry, SceneFile, Sheet};
use image::RgbImage;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A capture with no more pictures than this is shown as a slide show, one picture at a time. At
/// the capture's true speed, they would only flash by.
pub(crate) const MOST_SLIDES: usize = 9;
pub(crate) const SECONDS_PER_SLIDE: f64 = 1.0;

const MAX_ARRAY_BYTES: u64 = 512 << 20;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ArrayFile {
    pub(crate) path: PathBuf,
    /// Indices into the scene's nodes, and into that node's arrays.
    pub(crate) node: usize,
    pub(crate) array: usize,
}

impl ArrayFile {
    pub(crate) fn read(&self) -> Result<Vec<f32>> {
        let bytes = files::read(&self.path, MAX_ARRAY_BYTES)?;
        if let Some(text) = files::kind_of_text(&bytes) {
            return Err(
                invalid!("the file is not an array of floats, but {text}").at(self.path.display())
            );
        }
        let (whole, stray) = bytes.as_chunks();
        let mut values: Vec<f32> = whole.iter().copied().map(f32::from_le_bytes).collect();
        // Stray bytes at the end count as one more value, so that they show as a wrong size.
        if !stray.is_empty() {
            values.push(f32::NAN);
        }
        Ok(values)
    }

    /// The port's array of the same name, as it is now.
    pub(super) fn in_port(&self, player: &Player) -> Option<Sheet<f32>> {
        let node = player.node(self.node)?;
        let (_, read) = &player.file().nodes[self.node].description.arrays[self.array];
        read(node)
    }

    /// Returns the port's array, and how it differs from `original`, which holds this file's values.
    pub(super) fn compare(
        &self,
        original: &[f32],
        player: &Player,
        judge: &Judge,
    ) -> (Option<Sheet<f32>>, ArrayDifference) {
        let entry = &player.file().nodes[self.node];
        let (name, _) = entry.description.arrays[self.array];
        let port = self.in_port(player);
        let values = port.as_ref().map(Sheet::values);
        let names = [&*entry.name, name];
        let difference =
            ArrayDifference::between(judge.frame, names, original, values, judge.limits);
        (port, difference)
    }
}

/// What a capture holds of one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Moment {
    pub(crate) picture: Option<PathBuf>,
    pub(crate) arrays: Vec<ArrayFile>,
}

impl Moment {
    pub(crate) fn files(&self) -> impl Iterator<Item = &Path> {
        self.picture.as_deref().into_iter().chain(self.arrays.iter().map(|file| &*file.path))
    }
}

/// A scene, with the frames and state arrays to compare it with. Each file is read when it is compared.
#[derive(Clone, Debug)]
pub struct Capture {
    pub(crate) folder: PathBuf,
    pub(crate) scene: SceneFile,
    /// The files of each frame that has any, by frame number. It is never empty.
    pub(crate) moments: Arc<BTreeMap<u32, Moment>>,
    /// By how many frames the pictures have been moved. Only the search for a hint moves them.
    pub(super) pictures_shift: i32,
    /// Whether the pictures are flipped as they are read. Only the search for a hint sets this.
    pub(super) is_upside_down: bool,
}

impl Capture {
    /// Loads the scene in `folder` and lists the files beside it.
    ///
    /// # Errors
    /// Fails if [`SceneFile::load`] does, if the capture is empty, or if a file belongs to no frame or
    /// array of the scene.
    pub fn open(folder: impl AsRef<Path>, registry: &Registry) -> Result<Self> {
        let folder = folder.as_ref();
        // A recorder saves the scene first, and then a frame's files. Reading in the other order
        // ensures that the scene covers every file that is listed.
        let files = Files::of(folder);
        let scene = SceneFile::load(folder.join(SCENE), registry)?;
        Self::with_files(folder, scene, files?)
    }

    /// Lists the files for a scene that has been read already. `is_busy` says that a recorder may
    /// have added frames since then. The files of those frames are skipped.
    pub(super) fn listed(folder: &Path, scene: SceneFile, is_busy: bool) -> Result<Self> {
        let mut files = Files::of(folder)?;
        if is_busy {
            files.pictures.retain(|path| !is_past_the_end(path, &scene));
            files.arrays.retain(|path| !is_past_the_end(path, &scene));
        }
        Self::with_files(folder, scene, files)
    }

    fn with_files(folder: &Path, scene: SceneFile, files: Files) -> Result<Self> {
        let by_name = nodes_by_name(&scene);
        let mut capture = Self {
            folder: folder.to_owned(),
            scene,
            moments: Arc::default(),
            pictures_shift: 0,
            is_upside_down: false,
        };
        for path in files.pictures {
            capture.add_picture(&path).map_err(|error| error.at(path.display()))?;
        }
        for path in files.arrays {
            capture.add_array(&path, &by_name).map_err(|error| error.at(path.display()))?;
        }

        if capture.moments.is_empty() {
            let mut problem =
                "the capture is empty: it has no frames and no state arrays".to_owned();
            for (_, text) in capture.scene.left_out.iter() {
                problem += &format!("\n  left out: {}", one_line(text));
            }
            return Err(invalid!("{problem}").at(folder.display()));
        }
        Ok(capture)
    }

    /// Whether this capture is `shorter` with no change but frames added at the end.
    pub(super) fn starts_with(&self, shorter: &Self) -> bool {
        self.moments.iter().take(shorter.moments.len()).eq(shorter.moments.iter())
    }

    /// The scene that was captured.
    pub fn scene(&self) -> &SceneFile {
        &self.scene
    }

    /// A capture with the same frames and arrays, but another scene.
    pub(crate) fn with_scene(&self, scene: SceneFile) -> Self {
        Self { scene, ..self.clone() }
    }

    /// The frames that have a picture, in order.
    pub(crate) fn pictures(&self) -> impl Iterator<Item = (u32, &Path)> {
        self.moments.iter().filter_map(|(&frame, moment)| Some((frame, moment.picture.as_deref()?)))
    }

    pub(crate) fn open_picture(&self, path: &Path) -> Result<RgbImage> {
        let picture = decode::open(path)?;
        let upright = if self.is_upside_down { picture.flipv() } else { picture };
        Ok(upright.into_rgb8())
    }

    fn add_picture(&mut self, path: &Path) -> Result<()> {
        let (frame, _) = self.frame_of(&file_name(path), "0030.png")?;
        if let Some(other) = self.moment(frame).picture.replace(path.to_owned()) {
            return Err(invalid!("frame {frame} is also in {}", other.display()));
        }
        Ok(())
    }

    fn moment(&mut self, frame: u32) -> &mut Moment {
        Arc::make_mut(&mut self.moments).entry(frame).or_default()
    }

    fn add_array(&mut self, path: &Path, by_name: &HashMap<String, usize>) -> Result<()> {
        const EXAMPLE: &str = "0030.pool.heights.f32";
        let name = file_name(path);
        let (frame, rest) = self.frame_of(&name, EXAMPLE)?;
        // A node's name may have dots; an array's may not.
        let parts = rest.strip_suffix(".f32").and_then(|rest| rest.rsplit_once('.'));
        let (node, array) = parts.ok_or_else(|| misnamed(EXAMPLE))?;

        let known_nodes = self.scene.nodes.iter().map(|node| node.name.as_str());
        let node = *by_name.get(node).ok_or_else(|| unknown("node", node, known_nodes))?;

        let known_arrays = self.scene.nodes[node].description.arrays.iter().map(|(name, _)| *name);
        let place = known_arrays.clone().position(|known| known == array);
        let array = place.ok_or_else(|| unknown("array", array, known_arrays))?;
        self.moment(frame).arrays.push(ArrayFile { path: path.to_owned(), node, array });
        Ok(())
    }

    fn frame_of<'a>(&self, name: &'a str, example: &str) -> Result<(u32, &'a str)> {
        let (frame, rest) = names::split_frame(name).ok_or_else(|| misnamed(example))?;
        let frames = self.scene.frames();
        ensure!(
            frame < frames.into(),
            "frame {frame} is past the scene's end: it has {frames}, counted from 0"
        );
        Ok((frame as u32, rest))
    }
}

/// Maps each node's name to its index. A file name may spell the node's name plainly or escaped. Where one
/// node's name is the escaped name of another, the escaped one wins.
fn nodes_by_name(scene: &SceneFile) -> HashMap<String, usize> {
    let mut by_name = HashMap::new();
    for (index, node) in scene.nodes.iter().enumerate() {
        by_name.insert(node.name.clone(), index);
    }
    for (index, node) in scene.nodes.iter().enumerate() {
        by_name.insert(names::escape(&node.name), index);
    }
    by_name
}

fn is_past_the_end(path: &Path, scene: &SceneFile) -> bool {
    names::split_frame(&file_name(path)).is_some_and(|(frame, _)| frame >= scene.frames().into())
}

/// The paths in a capture's `frames` and `state`.
struct Files {
    pictures: Vec<PathBuf>,
    arrays: Vec<PathBuf>,
}

impl Files {
    fn of(capture: &Path) -> Result<Self> {
        Ok(Self { pictures: files_in(capture, "frames")?, arrays: files_in(capture, "state")? })
    }
}

fn files_in(capture: &Path, part: &str) -> Result<Vec<PathBuf>> {
    let real = capture.canonicalize().map_err(Error::io("read", capture))?;
    let mut files = Vec::new();
    for folder in entries(capture)?.into_iter().filter(|entry| is_named(entry, part)) {
        files.extend(entries(&folder)?);
    }

    // Refuse links that lead out of the capture, since a report would copy the files that they point to.
    for file in &files {
        if file.canonicalize().is_ok_and(|target| !target.starts_with(&real)) {
            let refusal = invalid!("a link leads out of the capture; put a copy in its place");
            return Err(refusal.at(file.display()));
        }
    }
    Ok(files)
}

fn misnamed(example: &str) -> Error {
    invalid!("a file in this folder must be named like {example}")
}
