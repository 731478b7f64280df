//! Running a scene file.

use super::file::{Event, MAX_EVENTS, NodeEntry};
use super::key::look_up;
use super::node_type::Description;
use super::spelling::unknown;
use super::value::Data;
use super::{Args, Call, SceneFile, Sheet};
use crate::{Error, Handle, Kernel, Node, Random, Result, Scene};
use std::collections::HashMap;

/// One of a node's state arrays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StateArray<'a> {
    /// The node's name.
    pub node: &'a str,
    /// The array's name, such as `heights`.
    pub name: &'static str,
    /// Its values.
    pub sheet: Sheet<f32>,
}

/// Builds a [`SceneFile`]'s nodes and runs its events. Each frame, [`update`](Self::update) and
/// then draw the [scene](Self::scene_mut). It can go on past the file's last frame.
pub struct Player {
    file: SceneFile,
    cast: Cast,
    next_frame: u32,
    next_event: usize,
    /// Every event so far, from the file or not, while recording.
    recording: Option<Vec<Event>>,
}

/// The scene, and which of its nodes plays which entry of the file.
struct Cast {
    scene: Scene,
    handles: Vec<Handle>,
    by_name: HashMap<String, usize>,
    /// Each node's keys as they were last set.
    settings: Vec<Args>,
}

impl Player {
    /// The scene before frame 0.
    pub fn new(file: &SceneFile, kernel: Kernel) -> Result<Self> {
        let mut scene = Scene::new(file.stage);
        scene.set_clear_color(Some(file.clear_color))?;
        scene.director_mut().set_kernel(kernel);
        *scene.director_mut().random() = Random::new(file.seed);

        let mut cast =
            Cast { scene, handles: Vec::new(), by_name: HashMap::new(), settings: Vec::new() };
        for entry in file.nodes.iter() {
            cast.add(entry, &file.nodes).map_err(|error| {
                let key_line = entry.key_lines.iter().find(|(key, _)| Some(*key) == error.name());
                blame(file, entry, key_line.map_or(entry.line, |&(_, line)| line), error)
            })?;
        }
        Ok(Self { file: file.clone(), cast, next_frame: 0, next_event: 0, recording: None })
    }

    /// The file being played.
    pub fn file(&self) -> &SceneFile {
        &self.file
    }

    /// The scene.
    pub fn scene(&self) -> &Scene {
        &self.cast.scene
    }

    /// The scene, to draw or change.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.cast.scene
    }

    /// The node of this name, if it is a `T`.
    pub fn find<T: Node>(&self, name: &str) -> Option<Handle<T>> {
        self.scene().downcast(self.handle(self.index_of(name).ok()?))
    }

    /// The number of the frame that the next update belongs to.
    pub fn next_frame(&self) -> u32 {
        self.next_frame
    }

    /// Applies the next frame's events, then updates the scene by that frame's `dt`.
    pub fn update(&mut self) -> Result<()> {
        while let Some(event) =
            self.file.events.get(self.next_event).filter(|event| event.frame == self.next_frame)
        {
            self.next_event += 1;
            let entry = &self.file.nodes[event.node];
            self.cast
                .apply(event, &self.file.nodes)
                .map_err(|error| blame(&self.file, entry, event.line, error))?;
            if let Some(recording) = &mut self.recording {
                recording.push(event.clone());
            }
        }
        let dt = self.file.dt(self.next_frame);
        self.next_frame = self.next_frame.saturating_add(1);
        self.cast.scene.update(dt)
    }

    /// Makes a call on the node of this name now, as an event of the next frame would.
    pub fn call(&mut self, node: &str, call: Call) -> Result<()> {
        self.call_at(self.index_of(node)?, call)
    }

    /// Every state array of every node, as it is now.
    pub fn state(&self) -> impl Iterator<Item = StateArray<'_>> {
        self.file.nodes.iter().enumerate().flat_map(move |(index, entry)| {
            entry.description.arrays.iter().filter_map(move |(name, read)| {
                Some(StateArray { node: &entry.name, name, sheet: read(self.node(index)?)? })
            })
        })
    }

    pub(crate) fn index_of(&self, name: &str) -> Result<usize> {
        let names = || self.file.nodes.iter().map(|node| node.name.as_str());
        self.cast.by_name.get(name).copied().ok_or_else(|| unknown("node", name, names()))
    }

    pub(crate) fn handle(&self, index: usize) -> Handle {
        self.cast.handles[index]
    }

    pub(crate) fn node(&self, index: usize) -> Option<&dyn Node> {
        self.scene().node(self.handle(index))
    }

    pub(crate) fn settings(&self, index: usize) -> &Args {
        &self.cast.settings[index]
    }

    pub(crate) fn call_at(&mut self, node: usize, Call { name, args }: Call) -> Result<()> {
        let calls = &self.file.nodes[node].description.calls;
        let call = look_up(
            "call",
            name,
            calls.iter().enumerate().map(|(index, call)| (call.name, index)),
        )?;
        let event = Event {
            frame: self.next_frame,
            node,
            call,
            args: args.checked(&calls[call].keys)?,
            line: 0,
        };
        self.cast.apply(&event, &self.file.nodes)?;
        self.recording.iter_mut().for_each(|recording| recording.push(event.clone()));
        Ok(())
    }

    /// Call before frame 0.
    pub(crate) fn start_recording(&mut self) {
        self.recording = Some(Vec::new());
    }

    /// How many events have been recorded.
    pub(crate) fn recorded_events(&self) -> usize {
        self.recording.as_ref().map_or(0, Vec::len)
    }

    /// Ends the recording, and returns a scene that repeats the frames played so far.
    pub(crate) fn take_recording(&mut self) -> Option<SceneFile> {
        let mut events = self.recording.take().filter(|_| self.next_frame > 0)?;
        events.retain(|event| event.frame < self.next_frame);
        events.truncate(MAX_EVENTS);
        Some(SceneFile { frames: self.next_frame, events: events.into(), ..self.file.clone() })
    }
}

impl Cast {
    fn add(&mut self, entry: &NodeEntry, entries: &[NodeEntry]) -> Result<()> {
        let NodeEntry { description, .. } = entry;
        let mut settings = entry.args.clone();
        settings.fill_defaults(&description.keys);
        let args = self.with_textures(settings.clone(), entries)?;

        let mut node = (description.create)(&args, self.scene.director())?;
        apply_settings(description, node.as_mut(), &args)?;
        let handle = self.scene.add_boxed(entry.parent.map(|parent| self.handles[parent]), node)?;
        self.by_name.insert(entry.name.clone(), self.handles.len());
        self.handles.push(handle);
        self.settings.push(settings);
        Ok(())
    }

    fn apply(&mut self, event: &Event, entries: &[NodeEntry]) -> Result<()> {
        let description = &entries[event.node].description;
        let call = &description.calls[event.call];
        let mut args = self.with_textures(event.args.clone(), entries)?;
        args.fill_defaults(&call.keys);

        let found = self.scene.node_and_director(self.handles[event.node]);
        let (node, director) = found.ok_or_else(|| Error::invalid("the node has been removed"))?;
        if let Some(run) = &call.run {
            return run(node, &args, director);
        }
        if let Err(error) = apply_settings(description, node, &args) {
            return self.restore(event, entries).and(Err(error));
        }
        for (name, value) in &event.args.values {
            self.settings[event.node].set(name, value.clone());
        }
        Ok(())
    }

    /// Takes back the part of a `set` that went through before another part was refused.
    fn restore(&mut self, event: &Event, entries: &[NodeEntry]) -> Result<()> {
        let mut before = self.settings[event.node].clone();
        before
            .values
            .retain(|(name, _)| event.args.values.len() > 1 && event.args.value(name).is_some());
        let before = self.with_textures(before, entries)?;
        let node = self.scene.node_and_director(self.handles[event.node]);
        node.map_or(Ok(()), |(node, _)| {
            apply_settings(&entries[event.node].description, node, &before)
        })
    }

    /// Swaps each `{ node = "name" }` for that node's texture.
    fn with_textures(&self, mut args: Args, entries: &[NodeEntry]) -> Result<Args> {
        for (_, value) in &mut args.values {
            if let Data::Output(name) = &value.0 {
                let texture = self.by_name.get(name).and_then(|&index| {
                    entries[index].description.output.as_ref()?(
                        self.scene.node(self.handles[index])?,
                    )
                });
                value.0 =
                    Data::Texture(texture.ok_or_else(|| {
                        Error::invalid(format!("`{name}` has no picture to give"))
                    })?);
            }
        }
        Ok(args)
    }
}

/// A value may only be valid together with a later one, so a refused one gets a second try.
fn apply_settings(description: &Description, node: &mut dyn Node, args: &Args) -> Result<()> {
    let given =
        description.settings.iter().filter_map(|(name, apply)| Some((apply, args.value(name)?)));
    let refused: Vec<_> = given.filter(|(apply, value)| apply(node, value).is_err()).collect();
    refused.into_iter().try_for_each(|(apply, value)| apply(node, value))
}

fn blame(file: &SceneFile, entry: &NodeEntry, line: usize, error: Error) -> Error {
    error.at(format_args!("node `{}`", entry.name.escape_debug())).at(file.place(line))
}
