//! Reading a scene file while a recorder appends to it. While the recorder is writing, each poll reads
//! only the new tables.
//!
//! A recorder appends a frame's tables, and then overwrites `frames` at the top of the file. So while
//! it is writing, the last table and the last frame may be unfinished, and are left for the next poll.

use super::header::{self, Frames, Removal};
use super::pictures::Pictures;
use super::table::{Document, Table};
use super::{Loader, MAX_FILE_BYTES, text};
use crate::base::{Error, Result, files};
use crate::scene_file::{Registry, SceneFile};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

/// How a scene or a capture has changed since the last poll.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Growth {
    Unchanged,
    /// Frames were appended, and nothing else changed.
    Longer,
    /// It has changed in another way, so whatever plays it must start again.
    Replaced,
}

/// The state needed to resume reading a scene file where the last poll stopped.
pub(crate) struct GrowingScene {
    /// The top of the file, without the keys that a recorder overwrites.
    fixed_top: Vec<u8>,
    /// The tables that have been read.
    tables: Vec<u8>,
    by_name: HashMap<String, usize>,
    pictures: Pictures<'static>,
}

impl GrowingScene {
    /// Reads the whole file. `is_busy` means that a recorder may still be writing it.
    pub(crate) fn open(
        path: &Path,
        registry: &Registry,
        is_busy: bool,
    ) -> Result<(Self, SceneFile)> {
        let bytes = files::read(path, MAX_FILE_BYTES)?;
        let bytes = if is_busy { without_last_table(&bytes) } else { &bytes };
        let text = text::decode(bytes).map_err(|error| error.at(path.display()))?;
        let mut scene = SceneFile::parse(&text, path, registry)?;
        scene.frames = finished_frames(scene.frames, is_busy);

        let (top, tables) = bytes.split_at(first_table(bytes).unwrap_or(bytes.len()));
        let names = scene.nodes.iter().map(|node| node.name.clone());
        let growing = Self {
            fixed_top: fixed_part(top),
            tables: tables.to_vec(),
            by_name: names.zip(0..).collect(),
            pictures: Pictures::decoding(scene.stage),
        };
        Ok((growing, scene))
    }

    /// Adds what is new in the file to `scene`, which came from [`open`](Self::open).
    ///
    /// After an error or [`Growth::Replaced`], discard this reader and its scene, and open the file again.
    pub(crate) fn read_more(
        &mut self,
        scene: &mut SceneFile,
        registry: &Registry,
        is_busy: bool,
    ) -> Result<Growth> {
        // Once the writer is idle, read the old tables again too, to detect an edit in them.
        let skipped = if is_busy { self.tables.len() } else { 0 };
        let (top_bytes, rest) =
            read_parts(&scene.path, skipped).map_err(Error::io("read", &scene.path))?;
        let Some(new) = rest.strip_prefix(&self.tables[skipped..]) else {
            return Ok(Growth::Replaced);
        };
        let new = if is_busy { without_last_table(new) } else { new };
        if fixed_part(&top_bytes) != self.fixed_top || !starts_at_a_table(new) {
            return Ok(Growth::Replaced);
        }

        // The top and the new tables make a small scene file of their own.
        let bytes = [&top_bytes, new].concat();
        let text = text::decode(&bytes)?;
        let path = scene.path.clone();
        let document = Document::new(&path, &text)?;
        document.parse_top(|top| {
            let header = header::read(top)?;
            let frames = finished_frames(header.frames, is_busy);
            // With no new frame, any other change is an edit. A busy writer may just be in mid-frame.
            if frames <= scene.frames {
                let is_same = frames == scene.frames && header.ignore == scene.ignore;
                let is_unchanged = is_busy || (is_same && new.trim_ascii().is_empty());
                return Ok(if is_unchanged { Growth::Unchanged } else { Growth::Replaced });
            }
            self.append(&document, top, scene, registry)?;
            self.tables.extend_from_slice(new);
            scene.frames = frames;
            scene.ignore = header.ignore;
            Ok(Growth::Longer)
        })
    }

    /// Adds the new tables to `scene`. Refuses a table about a frame that the scene already had, since
    /// that frame may have been played.
    fn append(
        &mut self,
        document: &Document<'_>,
        top: &Table<'_>,
        scene: &mut SceneFile,
        registry: &Registry,
    ) -> Result<()> {
        let first_new_frame = scene.frames;
        let mut frames = Frames::default();
        document.each(top, text::FRAMES, |table| frames.add(&table))?;

        let known_nodes = scene.nodes.len();
        let mut loader = Loader {
            registry,
            pictures: &mut self.pictures,
            removals: &frames.removals,
            nodes: Arc::make_mut(&mut scene.nodes),
            by_name: &mut self.by_name,
        };
        document.each(top, text::NODES, |table| loader.add_node(table))?;
        for node in &loader.nodes[known_nodes..] {
            ensure!(node.added >= first_new_frame, "a node was added to a past frame");
        }

        document.each(top, text::EVENTS, |table| {
            let event = loader.read_event(table)?;
            let latest = scene.events.last().map_or(0, |latest| latest.frame);
            ensure!(event.frame >= latest.max(first_new_frame), "an event came out of turn");
            Arc::make_mut(&mut scene.events).push(event);
            Ok(())
        })?;

        // What the `[[frame]]` tables say comes last, since it may name the new nodes.
        let entries = Arc::make_mut(&mut scene.frame_entries);
        for (frame, new) in frames.entries {
            ensure!(frame >= first_new_frame, "a past frame was described again");
            let entry = entries.entry(frame).or_default();
            entry.dt = new.dt.or(entry.dt);
            entry.ignore.extend(new.ignore);
        }
        for (name, &Removal { frame, .. }) in &frames.removals {
            let node = loader.find("node", name)?;
            let removed = &mut loader.nodes[node].removed;
            *removed = Some(removed.map_or(frame, |earlier| earlier.min(frame)));
            entries.entry(frame).or_default().removed_late.push(node);
        }
        for (frame, text) in frames.left_out {
            if scene.left_out.iter().all(|(_, known)| *known != text) {
                Arc::make_mut(&mut scene.left_out).push((frame, text));
            }
        }
        Ok(())
    }
}

/// The number of complete frames. While the writer is busy, the last frame may be unfinished.
fn finished_frames(frames: u32, is_busy: bool) -> u32 {
    if is_busy { frames - 1 } else { frames }
}

/// Returns the top of the file, and its tables without their first `skipped` bytes.
fn read_parts(path: &Path, skipped: usize) -> io::Result<(Vec<u8>, Vec<u8>)> {
    let mut file = BufReader::new(File::open(path)?);
    let mut top = Vec::new();
    let mut line = Vec::new();
    loop {
        let length = (&mut file).take(MAX_FILE_BYTES).read_until(b'\n', &mut line)?;
        if length == 0 || line.starts_with(b"[[") {
            break;
        }
        top.append(&mut line);
    }

    // The recorder may have made the top longer, so the tables are counted from its end.
    file.seek(SeekFrom::Start((top.len() + skipped) as u64))?;
    let mut rest = Vec::new();
    file.take(MAX_FILE_BYTES).read_to_end(&mut rest)?;
    Ok((top, rest))
}

/// The top of the file, without the keys that a recorder overwrites.
fn fixed_part(top: &[u8]) -> Vec<u8> {
    let lines = top.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii);
    let fixed = lines.filter(|line| !line.starts_with(b"frames") && !line.starts_with(b"ignore"));
    fixed.flatten().copied().collect()
}

/// How a table starts, with the end of the line before it.
const HEADER: &[u8] = b"\n[[";

fn first_table(text: &[u8]) -> Option<usize> {
    text.windows(HEADER.len()).position(|bytes| bytes == HEADER).map(|line_end| line_end + 1)
}

fn without_last_table(text: &[u8]) -> &[u8] {
    match text.windows(HEADER.len()).rposition(|bytes| bytes == HEADER) {
        Some(line_end) => &text[..line_end + 1],
        None if starts_at_a_table(text) => &[],
        None => text,
    }
}

/// Whether new text is blank or begins with a table's header. Any other text continues a table that has
/// already been read as if it were complete.
fn starts_at_a_table(text: &[u8]) -> bool {
    text.trim_ascii_start().first().is_none_or(|&byte| byte == b'[')
}
