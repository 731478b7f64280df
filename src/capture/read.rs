//! Finding captures, and listing what is in one. A file that makes no sense is an error, since
//! skipping it would let a capture pass unchecked.

use super::names::{self, SCENE};
use crate::error::{Error, Result, one_line};
use crate::files;
use crate::scene_file::{Registry, SceneFile};
use crate::spelling::unknown;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

const MAX_ARRAY_BYTES: u64 = 512 << 20;

#[derive(Clone, Debug)]
pub(crate) struct ArrayFile {
    pub(crate) path: PathBuf,
    /// Indices into the scene's nodes, and into that node's arrays.
    pub(crate) node: usize,
    pub(crate) array: usize,
}

impl ArrayFile {
    pub(crate) fn read(&self) -> Result<Vec<f32>> {
        let bytes = files::read(&self.path, MAX_ARRAY_BYTES)?;
        // Stray bytes at the end count as one more value, so that they show as a wrong size.
        Ok(bytes
            .chunks(4)
            .map(|value| value.try_into().map_or(f32::NAN, f32::from_le_bytes))
            .collect())
    }
}

/// What a capture holds of one frame.
#[derive(Clone, Debug, Default)]
pub(crate) struct Moment {
    pub(crate) picture: Option<PathBuf>,
    pub(crate) arrays: Vec<ArrayFile>,
}

/// A scene, and the frames and state arrays to hold it to. They are read as they are compared.
#[derive(Clone, Debug)]
pub struct Capture {
    pub(crate) folder: PathBuf,
    pub(crate) scene: SceneFile,
    /// Never empty.
    pub(crate) moments: BTreeMap<u32, Moment>,
}

impl Capture {
    /// Loads the scene in `folder` and lists the files beside it. An empty capture is an error, and
    /// so is a file that it cannot place.
    pub fn open(folder: impl AsRef<Path>, registry: &Registry) -> Result<Self> {
        let folder = folder.as_ref();
        let scene = SceneFile::load(folder.join(SCENE), registry)?;
        let mut capture = Self { folder: folder.to_owned(), scene, moments: BTreeMap::new() };
        for path in entries(&folder.join("frames"))? {
            capture.add_picture(&path).map_err(|error| error.at(path.display()))?;
        }
        let nodes = capture.scene.nodes.iter().enumerate();
        let by_name = nodes.clone().map(|(index, node)| (node.name.clone(), index));
        let by_name =
            by_name.chain(nodes.map(|(index, node)| (names::escape(&node.name), index))).collect();
        for path in entries(&folder.join("state"))? {
            capture.add_array(&path, &by_name).map_err(|error| error.at(path.display()))?;
        }
        if capture.moments.is_empty() {
            let reasons = capture.scene.left_out.iter().map(|(_, text)| one_line(text));
            let reasons = String::from_iter(reasons.map(|text| format!("\n  left out: {text}")));
            let problem = "the capture is empty: it has no frames and no state arrays";
            return Err(Error::invalid(format!("{problem}{reasons}")).at(folder.display()));
        }
        Ok(capture)
    }

    /// The folders of the captures that a path stands for: itself, or those inside it.
    pub fn find(path: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let path = path.as_ref();
        let is_capture = |folder: &Path| {
            [SCENE, "frames", "state"].iter().any(|part| folder.join(part).exists())
        };
        if path.ends_with(SCENE) && path.is_file() {
            return Ok(vec![path.with_file_name(".").components().collect()]);
        }
        if is_capture(path) {
            return Ok(vec![path.to_owned()]);
        }
        if path.is_file() {
            return Err(Error::invalid(format!(
                "{} is a file, but a capture is a folder with a {SCENE}; `render --out` makes one from a scene",
                path.display()
            )));
        }
        path.read_dir().map_err(Error::io("read the capture", path))?;
        let inside: Vec<PathBuf> =
            entries(path)?.into_iter().filter(|folder| is_capture(folder)).collect();
        if inside.is_empty() {
            return Err(Error::invalid(format!(
                "{} is not a capture and holds none: there is no {SCENE}",
                path.display()
            )));
        }
        Ok(inside)
    }

    /// The scene that was captured.
    pub fn scene(&self) -> &SceneFile {
        &self.scene
    }

    fn add_picture(&mut self, path: &Path) -> Result<()> {
        let (frame, _) = self.frame_of(&file_name(path), "0030.png")?;
        match self.moments.entry(frame).or_default().picture.replace(path.to_owned()) {
            Some(other) => {
                Err(Error::invalid(format!("frame {frame} is also in {}", other.display())))
            }
            None => Ok(()),
        }
    }

    fn add_array(&mut self, path: &Path, by_name: &HashMap<String, usize>) -> Result<()> {
        const EXAMPLE: &str = "0030.pool.heights.f32";
        let name = file_name(path);
        let (frame, rest) = self.frame_of(&name, EXAMPLE)?;
        let (node, array) = names::split_array(rest).ok_or_else(|| misnamed(EXAMPLE))?;
        let known_nodes = self.scene.nodes.iter().map(|node| node.name.as_str());
        let node = *by_name.get(node).ok_or_else(|| unknown("node", node, known_nodes))?;
        let known_arrays = self.scene.nodes[node].description.arrays.iter().map(|(name, _)| *name);
        let array = known_arrays
            .clone()
            .position(|known| known == array)
            .ok_or_else(|| unknown("array", array, known_arrays))?;
        self.moments.entry(frame).or_default().arrays.push(ArrayFile {
            path: path.to_owned(),
            node,
            array,
        });
        Ok(())
    }

    fn frame_of<'a>(&self, name: &'a str, example: &str) -> Result<(u32, &'a str)> {
        let (frame, rest) = names::split_frame(name).ok_or_else(|| misnamed(example))?;
        let frames = self.scene.frames();
        if frame >= frames.into() {
            return Err(Error::invalid(format!(
                "frame {frame} is past the scene's end: it has {frames}, counted from 0"
            )));
        }
        Ok((frame as u32, rest))
    }
}

/// In order, without clutter. A folder that is not there has none.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if folder.symlink_metadata().is_err() {
        return Ok(Vec::new());
    }
    let listed =
        folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(Error::io("read", folder))?;
    paths.retain(|path| !names::is_clutter(&file_name(path)));
    paths.sort();
    Ok(paths)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn misnamed(example: &str) -> Error {
    Error::invalid(format!("a file in this folder must be named like {example}"))
}
