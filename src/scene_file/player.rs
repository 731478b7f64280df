//! Running a scene file.

use super::file::{Event, NodeEntry, check_present};
use super::node_type::Description;
use super::value::Data;
use super::{Args, Call, SceneFile, Sheet};
use crate::base::{Random, Result, Texture, unknown};
use crate::scene::{Director, Handle, Kernel, Node, Scene};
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
#[derive(Debug)]
pub struct Player {
    file: SceneFile,
    scene: Scene,
    /// For each of the file's nodes. It is `None` until the node is added.
    handles: Vec<Option<Handle>>,
    by_name: HashMap<String, usize>,
    /// Each node's keys as they were last set.
    settings: Vec<Args>,
    next_frame: u32,
    next_event: usize,
    /// The additions and removals that are still to come, with the next one last.
    changes: Vec<(u32, Change, usize)>,
}

/// Within a frame, they happen in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Add,
    Remove,
}

impl Player {
    /// The scene before frame 0.
    pub fn new(file: &SceneFile, kernel: Kernel) -> Result<Self> {
        let mut scene = Scene::new(file.stage);
        scene.set_clear_color(Some(file.clear_color))?;
        scene.director_mut().set_kernel(kernel);
        *scene.director_mut().random() = Random::new(file.seed);

        let nodes = || file.nodes.iter().enumerate();
        let additions = nodes().map(|(index, entry)| (entry.added, Change::Add, index));
        let removals =
            nodes().filter_map(|(index, entry)| Some((entry.removed?, Change::Remove, index)));
        let mut changes: Vec<_> = additions.chain(removals).collect();
        changes.sort_unstable_by(|a, b| b.cmp(a));

        let mut player = Self {
            file: file.clone(),
            scene,
            handles: vec![None; file.nodes.len()],
            by_name: nodes().map(|(index, entry)| (entry.name.clone(), index)).collect(),
            settings: vec![Args::default(); file.nodes.len()],
            next_frame: 0,
            next_event: 0,
            changes,
        };
        player.add_and_remove_nodes()?;
        Ok(player)
    }

    crate::accessors! {
        /// The file being played.
        file: &SceneFile = file;
        /// The scene.
        scene: &Scene = scene;
        /// The number of the frame that the next update belongs to.
        next_frame: u32 = next_frame;
    }

    /// The scene, to draw or change.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// The node of this name, while it is in the scene.
    pub fn handle(&self, name: &str) -> Option<Handle> {
        self.handles[*self.by_name.get(name)?].filter(|&handle| self.scene().node(handle).is_some())
    }

    /// The node of this name, if it is a `T`.
    pub fn find<T: Node>(&self, name: &str) -> Option<Handle<T>> {
        self.scene().downcast(self.handle(name)?)
    }

    /// The keys of the node of this name, with their defaults, as they now stand.
    pub fn settings(&self, name: &str) -> Option<Args> {
        self.current_settings(*self.by_name.get(name)?)
    }

    /// Adds and removes the next frame's nodes, applies its events, and updates the scene by its `dt`.
    pub fn update(&mut self) -> Result<()> {
        self.apply_events(|_, _| true)?;
        let dt = self.file.dt(self.next_frame);
        self.next_frame = self.next_frame.saturating_add(1);
        self.scene.update(dt)
    }

    /// Goes on to the end of `frame` with no updates, and no calls but `set`. Returns whether a node
    /// came, went or was set.
    pub(crate) fn arrange_up_to(&mut self, frame: u32) -> Result<bool> {
        let (changes, mut was_set) = (self.changes.len(), false);
        while self.next_frame <= frame {
            self.apply_events(|file, event| {
                was_set |= file.only_arranges(event);
                file.only_arranges(event)
            })?;
            self.next_frame += 1;
        }
        Ok(was_set || self.changes.len() != changes)
    }

    fn apply_events(
        &mut self,
        mut is_wanted: impl FnMut(&SceneFile, &Event) -> bool,
    ) -> Result<()> {
        self.add_and_remove_nodes()?;
        while self.file.events.get(self.next_event).is_some_and(|it| it.frame == self.next_frame) {
            let event = &self.file.events.clone()[self.next_event];
            self.next_event += 1;
            if is_wanted(&self.file, event) {
                let applied = self.apply(event);
                let entry = &self.file.nodes[event.node];
                applied.map_err(|error| self.file.blame(entry, event.line, error))?;
            }
        }
        Ok(())
    }

    /// Makes a call on the node of this name now, as an event of the next frame would.
    pub fn call(&mut self, node: &str, call: Call) -> Result<()> {
        let names = || self.file.nodes.iter().map(|node| node.name.as_str());
        let index = self.by_name.get(node).ok_or_else(|| unknown("node", node, names()))?;
        self.call_at(*index, call).map(drop)
    }

    /// Every state array of every node, as it is now.
    pub fn state(&self) -> impl Iterator<Item = StateArray<'_>> {
        self.file.nodes.iter().enumerate().flat_map(move |(index, entry)| {
            entry.description.arrays.iter().filter_map(move |(name, read)| {
                Some(StateArray { node: &entry.name, name, sheet: read(self.node(index)?)? })
            })
        })
    }

    pub(crate) fn node(&self, index: usize) -> Option<&dyn Node> {
        self.scene().node(self.handles[index]?)
    }

    /// Makes the call, and returns the event that would make it again.
    pub(crate) fn call_at(&mut self, node: usize, Call { name, args }: Call) -> Result<Event> {
        check_present(&self.file.nodes, node, self.next_frame)?;
        self.add_and_remove_nodes()?;
        let description = &self.file.nodes[node].description;
        let call = description.find_call(name)?;
        let args = args.checked(&description.calls[call].keys)?;
        let event = Event { frame: self.next_frame, node, call, args, line: 0 };
        self.apply(&event)?;
        Ok(event)
    }

    fn add_and_remove_nodes(&mut self) -> Result<()> {
        let mut leaving = Vec::new();
        while let Some((_, change, index)) = self.changes.pop_if(|it| it.0 <= self.next_frame) {
            if change == Change::Remove {
                leaving.extend(self.handles[index]);
            } else if let Err(error) = self.add(index) {
                return Err(self.file.blame_node(&self.file.nodes[index], error));
            }
        }
        if !leaving.is_empty() {
            self.scene.remove_all(&leaving);
        }
        Ok(())
    }

    fn add(&mut self, index: usize) -> Result<()> {
        let NodeEntry { description, parent, args, .. } = &self.file.nodes[index];
        let mut settings = args.clone();
        settings.fill_defaults(&description.keys, self.scene.director().stage().engine());
        super::shading::complete(&mut settings, &Args::default(), &description.keys)?;
        let args = self.with_textures(settings.clone())?;

        let mut node = (description.create)(&args, self.scene.director_mut())?;
        apply_settings(description, node.as_mut(), &args)?;
        let parent = parent.and_then(|parent| self.handles[parent]);
        self.handles[index] = Some(self.scene.add_boxed(parent, node)?);
        self.scene.update_order.pop_if(|_| self.file.frozen == Some(index));
        self.settings[index] = settings;
        Ok(())
    }

    fn apply(&mut self, event: &Event) -> Result<()> {
        let description = &self.file.nodes[event.node].description.clone();
        let call = &description.calls[event.call];
        if let Some(run) = &call.run {
            let mut args = self.with_textures(event.args.clone())?;
            args.fill_defaults(&call.keys, self.scene.director().stage().engine());
            let (node, director) = self.node_and_director(event.node)?;
            return run(node, &args, director);
        }

        let base = self.node_and_director(event.node)?.0.base().clone();
        let before = self.current_settings(event.node).unwrap_or_default();
        let mut after = before.clone();
        let changes = self.with_textures(after.merge(&event.args, &description.keys)?)?;
        let (node, _) = self.node_and_director(event.node)?;
        let Err(error) = apply_settings(description, node, &changes) else {
            self.settings[event.node] = after;
            return Ok(());
        };
        // What went through before another part was refused is taken back.
        let mut undo = self.with_textures(before)?;
        undo.values.retain(|(name, _)| changes.values.len() > 1 && changes.value(name).is_some());
        let (node, _) = self.node_and_director(event.node)?;
        apply_settings(description, node, &undo)?;
        *node.base_mut() = base;
        Err(error)
    }

    fn current_settings(&self, index: usize) -> Option<Args> {
        let (node, mut settings) = (self.node(index)?, self.settings[index].clone());
        for (name, read) in &self.file.nodes[index].description.getters {
            match read(node) {
                Some(value) => settings.set(name, value),
                None => settings.values.retain(|(key, _)| key != name),
            }
        }
        Some(settings)
    }

    fn node_and_director(&mut self, index: usize) -> Result<(&mut dyn Node, &mut Director)> {
        let found = self.handles[index].and_then(|handle| self.scene.node_and_director(handle));
        found.ok_or_else(|| invalid!("the node has been removed"))
    }

    fn output(&self, name: &str) -> Option<Texture> {
        let index = *self.by_name.get(name)?;
        self.file.nodes[index].description.output.as_ref()?(self.node(index)?)
    }

    /// Swaps each `{ node = "name" }` for that node's texture.
    fn with_textures(&self, mut args: Args) -> Result<Args> {
        for value in args.values.iter_mut().flat_map(|(_, value)| value.parts_mut()) {
            if let Data::Output(name) = &value.0 {
                let missing = || invalid!("`{name}` has no picture to give");
                value.0 = Data::Texture(self.output(name).ok_or_else(missing)?);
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
    for (apply, value) in refused {
        apply(node, value)?;
    }
    Ok(())
}
