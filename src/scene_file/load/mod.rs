//! Reading a scene file. Everything that can be checked without running it is checked here, so a
//! typo fails before frame 0.

mod budget;
mod growing;
mod header;
mod pictures;
mod table;
mod text;

pub(crate) use growing::{GrowingScene, Growth};

use super::file::{Event, NodeEntry, check_present, lineage};
use super::key::Kind;
use super::picture::FileKind;
use super::registry::{EVENT_HEADER, LIFETIME, NODE_HEADER};
use super::value::Data;
use super::{Args, Key, Registry, SceneFile, Value};
use crate::base::{Error, Result, files, unknown};
use crate::scene::NESTING;
use header::{Frames, Removal};
use pictures::Pictures;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;
use table::{Document, Item, Table, uniform_numbers};
use toml::de::{DeTable, DeValue};

const MAX_FILE_BYTES: u64 = 256 << 20;
/// The limit on a node's name, which becomes part of the file names in a capture.
const MAX_NAME_BYTES: usize = 200;

impl SceneFile {
    /// Reads a scene and its images.
    ///
    /// # Errors
    /// A file cannot be read, a key is unknown, missing or out of range, or the scene is past one of
    /// the limits in `docs/formats.md`. The message names the file, and the line of a bad key.
    pub fn load(path: impl AsRef<Path>, registry: &Registry) -> Result<Self> {
        let path = path.as_ref();
        let bytes = files::read(path, MAX_FILE_BYTES)?;
        let text = text::decode(&bytes).map_err(|error| error.at(path.display()))?;
        Self::parse(&text, path, registry)
    }

    /// Reads a scene from `text` as if it were the file at `path`. Image paths are relative to that file.
    pub fn parse(text: &str, path: impl AsRef<Path>, registry: &Registry) -> Result<Self> {
        Self::parse_with(text, path.as_ref(), registry, &[])
    }

    /// Checks keys that were changed after the scene was read, as reading it would have.
    pub(crate) fn check_keys(&self) -> Result<()> {
        for node in self.nodes.iter() {
            node.args.clone().checked(&node.description.keys)?;
        }
        budget::check(self, 0)
    }

    /// Like [`parse`](Self::parse), but `given` supplies some image files by name, so that they need
    /// not be on disk.
    pub(crate) fn parse_with(
        text: &str,
        path: &Path,
        registry: &Registry,
        given: &[(&str, Vec<u8>)],
    ) -> Result<Self> {
        let document = &Document::new(path, text)?;
        document.parse_top(|top| {
            let header = header::read(top)?;
            // The first pass reads only the images' sizes, so an oversized scene is refused before decoding.
            let mut pictures = Pictures::new(given, header.stage);
            let mut file = read_body(document, top, header.clone(), registry, &mut pictures)?;

            budget::check(&file, pictures.bytes)?;
            if let Some(mut pictures) = pictures.for_decoding() {
                drop(file);
                file = read_body(document, top, header, registry, &mut pictures)?;
            }
            Ok(file)
        })
    }
}

/// Reads the `[[frame]]`, `[[node]]` and `[[event]]` tables into `file`, which has only its header so far.
fn read_body(
    document: &Document<'_>,
    top: &Table<'_>,
    mut file: SceneFile,
    registry: &Registry,
    pictures: &mut Pictures<'_>,
) -> Result<SceneFile> {
    let mut frames = Frames::default();
    document.each(top, text::FRAMES, |table| frames.add(&table))?;

    let mut nodes = Vec::new();
    let mut loader = Loader {
        registry,
        pictures,
        removals: &frames.removals,
        nodes: &mut nodes,
        by_name: &mut HashMap::new(),
    };
    document.each(top, text::NODES, |table| loader.add_node(table))?;
    for (name, removal) in &frames.removals {
        // Skip removals past the last frame: the recorder may have stopped before it wrote the node.
        if removal.frame < file.frames {
            loader
                .find("node", name)
                .map_err(|error| error.at("`removed`").at(file.place(removal.line)))?;
        }
    }

    let mut events = Vec::new();
    document.each(top, text::EVENTS, |table| {
        events.push(loader.read_event(table)?);
        Ok(())
    })?;
    events.sort_by_key(|event| event.frame);

    file.warnings.extend(late_events(&file, &events));
    Ok(SceneFile {
        nodes: nodes.into(),
        events: events.into(),
        frame_entries: Arc::new(frames.entries),
        left_out: frames.left_out.into(),
        picture_paths: pictures.paths.iter().cloned().collect(),
        ..file
    })
}

/// The warning about events after the last frame, if there are any. `events` is sorted by frame.
fn late_events(file: &SceneFile, events: &[Event]) -> Option<String> {
    let late = &events[events.partition_point(|event| event.frame < file.frames)..];
    let (first, others) = late.split_first()?;
    let place = file.place(first.line);
    let frame = first.frame;
    let last_frame = file.frames - 1;
    let others = match others.len() {
        0 => String::new(),
        1 => " (nor is one more)".to_owned(),
        count => format!(" (nor are {count} more)"),
    };
    Some(format!(
        "{place}: the event at frame {frame} is after the last frame, {last_frame}, and is not rendered{others}"
    ))
}

/// Reads the tables of nodes and events, each against the nodes that came before it.
struct Loader<'a, 'p> {
    registry: &'p Registry,
    pictures: &'p mut Pictures<'a>,
    removals: &'p BTreeMap<String, Removal>,
    nodes: &'p mut Vec<NodeEntry>,
    by_name: &'p mut HashMap<String, usize>,
}

/// The frames in which a node is added and removed.
struct Lifetime {
    added: u32,
    removed: Option<u32>,
}

impl Loader<'_, '_> {
    fn add_node(&mut self, mut table: Table<'_>) -> Result<()> {
        let name = table.text("name")?;
        self.check_name(name).map_err(table.at("name"))?;
        table.node = Some(name);
        let description =
            self.registry.find(table.text("type")?).map_err(table.at("type"))?.clone();
        let parent = self.read_parent(&table)?;

        // A type's own key takes the place of `added` or `removed`.
        let mut header = NODE_HEADER.to_vec();
        for name in LIFETIME {
            if description.keys.iter().all(|key| key.name != name) {
                header.push(name);
            }
        }
        let Lifetime { added, removed } = self.read_lifetime(&table, name, &header, parent)?;
        let args = self.read_args(&table, &header, &description.keys, parent, added)?;

        // The table is about to be dropped, and later errors still name its lines.
        let line = table.source.line(table.offset);
        let mut key_lines = Vec::new();
        for &(key, _) in &args.values {
            if let Some(item) = table.item(key) {
                key_lines.push((key, table.source.line(item.span().start)));
            }
        }

        let name = name.to_owned();
        self.by_name.insert(name.clone(), self.nodes.len());
        let entry = NodeEntry { name, description, parent, added, removed, args, line, key_lines };
        self.nodes.push(entry);
        Ok(())
    }

    fn read_parent(&self, table: &Table<'_>) -> Result<Option<usize>> {
        if table.item("parent").is_none() {
            return Ok(None);
        }
        let parent =
            self.find("earlier node", table.text("parent")?).map_err(table.at("parent"))?;
        let depth = 1 + lineage(self.nodes, Some(parent)).count();
        NESTING.check_count(depth).map_err(table.at("parent"))?;
        Ok(Some(parent))
    }

    /// Works out when the node is added and removed. The keys `added` and `removed` count only if
    /// `header` lists them. Otherwise they are the type's own keys.
    fn read_lifetime(
        &self,
        table: &Table<'_>,
        name: &str,
        header: &[&str],
        parent: Option<usize>,
    ) -> Result<Lifetime> {
        // By default, a child is added in the same frame as its parent.
        let mut added = parent.map_or(0, |parent| self.nodes[parent].added);
        if header.contains(&"added") && table.item("added").is_some() {
            added = table.frame("added")?;
        }

        // A `[[frame]]` table can remove it too, and the earlier of the two counts.
        let mut removed = self.removals.get(name).map(|removal| removal.frame);
        if header.contains(&"removed") && table.item("removed").is_some() {
            let own = table.frame("removed")?;
            removed = Some(removed.map_or(own, |other| other.min(own)));
        }

        if let Some(removed) = removed
            && removed <= added
        {
            let error =
                Error::out_of_range("removed", removed, format!("after `added`, which is {added}"));
            return Err(table.blame("removed", error));
        }
        if let Some(parent) = parent {
            check_present(self.nodes, parent, added).map_err(table.at("added"))?;
        }
        Ok(Lifetime { added, removed })
    }

    fn check_name(&self, name: &str) -> Result<()> {
        let bytes = name.len();
        ensure!(
            (1..=MAX_NAME_BYTES).contains(&bytes),
            "`name` has {bytes} bytes, but must have 1 to {MAX_NAME_BYTES}"
        );
        let Some(&other) = self.by_name.get(name) else { return Ok(()) };
        let shown = name.escape_debug();
        Err(invalid!("`name` `{shown}` is taken by the node on line {}", self.nodes[other].line))
    }

    fn read_event(&mut self, mut table: Table<'_>) -> Result<Event> {
        let frame = table.frame("frame")?;
        let name = table.text("node")?;
        let node = self.find("node", name).map_err(table.at("node"))?;
        check_present(self.nodes, node, frame).map_err(table.at("frame"))?;
        table.node = Some(name);

        let description = self.nodes[node].description.clone();
        let call = description.find_call(table.text("call")?).map_err(table.at("call"))?;
        let keys = &description.calls[call].keys;
        let args = self.read_args(&table, &EVENT_HEADER, keys, Some(node), frame)?;
        Ok(Event { frame, node, call, args, line: table.source.line(table.offset) })
    }

    /// Reads the keys of a node or an event, and loads the images and shaders that they name. `within`
    /// is the innermost node that the images will be drawn inside.
    fn read_args(
        &mut self,
        table: &Table<'_>,
        header: &[&'static str],
        keys: &[Key],
        within: Option<usize>,
        frame: u32,
    ) -> Result<Args> {
        table.args(header, keys, |key, item: &Item<'_>| match (key.kind, item.get_ref()) {
            (Kind::Shader, DeValue::String(_)) => {
                self.shader(table, key.name, item, FileKind::FragmentShader)
            }
            (Kind::VertexShader(_), DeValue::String(_)) => {
                self.shader(table, key.name, item, FileKind::VertexShader)
            }
            (Kind::Picture, DeValue::String(_) | DeValue::Table(_)) => {
                self.picture(table, key.name, item, within, frame)
            }
            (Kind::Uniforms(_), DeValue::Table(entries)) => {
                self.uniforms(table, key, entries, within, frame)
            }
            _ => Err(key.wrong_kind()),
        })
    }

    fn shader(
        &mut self,
        table: &Table<'_>,
        key: &str,
        item: &Item<'_>,
        kind: FileKind,
    ) -> Result<Data> {
        let shader = self.pictures.load_shader(table.source, item, kind);
        shader.map_err(|error| error.at(format_args!("`{key}`")))
    }

    fn uniforms(
        &mut self,
        table: &Table<'_>,
        key: &Key,
        entries: &DeTable<'_>,
        within: Option<usize>,
        frame: u32,
    ) -> Result<Data> {
        let mut numbers = BTreeMap::new();
        let mut images = BTreeMap::new();
        for (name, item) in entries {
            let name = name.get_ref().to_string();
            if let DeValue::String(_) | DeValue::Table(_) = item.get_ref() {
                let image = self.picture(table, &name, item, within, frame)?;
                images.insert(name, Value(image));
            } else {
                numbers.insert(name, uniform_numbers(item).ok_or_else(|| key.wrong_kind())?);
            }
        }
        Ok(Data::Uniforms(numbers, images))
    }

    fn picture(
        &mut self,
        table: &Table<'_>,
        key: &str,
        item: &Item<'_>,
        within: Option<usize>,
        frame: u32,
    ) -> Result<Data> {
        let at_key = |error: Error| error.at(format_args!("`{key}`"));
        if let Some(entries) = item.get_ref().as_table()
            && entries.len() == 1
            && let Some(node) = entries.get("node")
        {
            let Some(name) = node.get_ref().as_str() else {
                return Err(at_key(invalid!("`node` must be text in quotes")));
            };
            return self.output(name, within, frame);
        }
        self.pictures.load(table.source, item).map(Data::Picture).map_err(at_key)
    }

    /// The live texture that `{ node = "name" }` stands for.
    fn output(&self, name: &str, within: Option<usize>, frame: u32) -> Result<Data> {
        let source = self.find("earlier node", name)?;
        check_present(self.nodes, source, frame)?;
        let NodeEntry { description, name, .. } = &self.nodes[source];
        let kind = description.name;
        ensure!(description.output.is_some(), "`{name}` is a {kind}, which has no picture to give");
        let mut around = lineage(self.nodes, within);
        ensure!(
            around.all(|it| it != source),
            "it is inside `{name}`, so it would draw into its own texture"
        );
        Ok(Data::Output(name.clone()))
    }

    fn find(&self, what: &str, name: &str) -> Result<usize> {
        let names = self.nodes.iter().map(|node| node.name.as_str());
        self.by_name.get(name).copied().ok_or_else(|| unknown(what, name, names))
    }
}
