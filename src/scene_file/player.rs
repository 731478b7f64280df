//! Running a scene file.

use super::file::{Event, NodeEntry, check_present};
use super::node_type::Description;
use super::value::Data;
use super::{Args, Call, SceneFile, Sheet};
use crate::base::{Error, Random, Result, Texture, unknown};
use crate::scene::{Director, Handle, Kernel, Node, Scene};
use std::collections::{BTreeSet, HashMap};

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
    /// One handle for each of the file's nodes, which is `None` until the node is added.
    handles: Vec<Option<Handle>>,
    by_name: HashMap<String, usize>,
    /// Each node's keys as they were last set.
    settings: Vec<Args>,
    next_frame: u32,
    next_event: usize,
    /// The additions and removals that are still to come.
    changes: BTreeSet<Change>,
    frozen: Frozen,
    /// With `Frozen::Node`, a hidden copy of that node, which gets the calls and updates instead. The
    /// copy uses up the node's random numbers, so the other nodes get the same numbers as in a normal
    /// run.
    understudy: Option<Handle>,
    /// How many times a node has been added, been removed or had a setting changed.
    arrangements: u64,
}

/// Which nodes are frozen, for the run that `compare` uses to detect movement. A frozen node gets no
/// updates, and no calls except `set` and other setters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Frozen {
    Nothing,
    AllWater,
    Node(usize),
}

impl Frozen {
    /// Whether the node with this index is frozen.
    pub(crate) fn holds(self, node: usize, file: &SceneFile) -> bool {
        match self {
            Self::Nothing => false,
            Self::AllWater => file.nodes[node].description.is_water,
            Self::Node(frozen) => frozen == node,
        }
    }
}

/// The addition or removal of a node. The order of the fields is the sort order: by frame, then
/// additions before removals, then in file order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Change {
    frame: u32,
    is_removal: bool,
    node: usize,
}

impl Player {
    /// Builds the scene as it is before frame 0.
    pub fn new(file: &SceneFile, kernel: Kernel) -> Result<Self> {
        Self::with_frozen(file, kernel, Frozen::Nothing)
    }

    pub(crate) fn with_frozen(file: &SceneFile, kernel: Kernel, frozen: Frozen) -> Result<Self> {
        let mut scene = Scene::new(file.stage);
        scene.set_clear_color(Some(file.clear_color))?;
        scene.director_mut().set_kernel(kernel);
        *scene.director_mut().random() = Random::new(file.seed);

        let mut player = Self {
            file: file.clone(),
            scene,
            handles: Vec::new(),
            by_name: HashMap::new(),
            settings: Vec::new(),
            next_frame: 0,
            next_event: 0,
            changes: BTreeSet::new(),
            frozen,
            understudy: None,
            arrangements: 0,
        };
        player.schedule_new_nodes();
        player.add_and_remove_nodes()?;
        Ok(player)
    }

    /// Copies in what a recorder has appended to the file since this player last saw it.
    pub(crate) fn catch_up_with(&mut self, longer: &SceneFile) {
        for (frame, node) in self.file.catch_up_with(longer) {
            self.changes.insert(Change { frame, is_removal: true, node });
        }
        self.schedule_new_nodes();
    }

    fn schedule_new_nodes(&mut self) {
        for (index, entry) in self.file.nodes.iter().enumerate().skip(self.handles.len()) {
            self.handles.push(None);
            self.settings.push(Args::default());
            self.by_name.insert(entry.name.clone(), index);
            self.changes.insert(Change { frame: entry.added, is_removal: false, node: index });
            if let Some(frame) = entry.removed {
                self.changes.insert(Change { frame, is_removal: true, node: index });
            }
        }
    }

    /// The file being played.
    pub fn file(&self) -> &SceneFile {
        &self.file
    }

    /// The scene.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The number of the frame that the next update belongs to.
    pub fn next_frame(&self) -> u32 {
        self.next_frame
    }

    /// The scene, to draw or change.
    pub fn scene_mut(&mut self) -> &mut Scene {
        &mut self.scene
    }

    /// The node of this name, while it is in the scene.
    pub fn handle(&self, name: &str) -> Option<Handle> {
        let index = *self.by_name.get(name)?;
        let handle = self.handles[index]?;
        self.scene.node(handle).is_some().then_some(handle)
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
        self.add_and_remove_nodes()?;
        self.apply_events()?;
        let dt = self.file.dt(self.next_frame);
        self.next_frame = self.next_frame.saturating_add(1);
        self.scene.update(dt)
    }

    /// A counter that increases whenever a node is added, is removed or has a setting changed.
    pub(crate) fn arrangements(&self) -> u64 {
        self.arrangements
    }

    fn apply_events(&mut self) -> Result<()> {
        while self.file.events.get(self.next_event).is_some_and(|it| it.frame == self.next_frame) {
            // `apply` needs `&mut self`, so borrow the event from a clone of the `Arc`.
            let events = self.file.events.clone();
            let event = &events[self.next_event];
            self.next_event += 1;
            if let Err(error) = self.apply(event) {
                return Err(self.blame(event.node, event.line, error));
            }
        }
        Ok(())
    }

    /// Adds to an error the line of the file, the node, and the frame that is about to be played.
    fn blame(&self, node: usize, line: usize, error: Error) -> Error {
        let name = &self.file.nodes[node].name;
        error.in_node(Some(name), self.next_frame.into()).at(self.file.place(line))
    }

    /// Makes a call on the node of this name now, as an event of the next frame would.
    pub fn call(&mut self, node: &str, call: Call) -> Result<()> {
        let names = self.file.nodes.iter().map(|node| node.name.as_str());
        let index = self.by_name.get(node).ok_or_else(|| unknown("node", node, names))?;
        self.call_at(*index, call)?;
        Ok(())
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
        let handle = (*self.handles.get(index)?)?;
        self.scene.node(handle)
    }

    /// Makes the call now, and returns an event that would replay it.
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
        while let Some(&Change { frame, is_removal, node: index }) = self.changes.first()
            && frame <= self.next_frame
        {
            self.changes.pop_first();
            self.arrangements += 1;
            if is_removal {
                leaving.extend(self.handles[index]);
                leaving.extend(self.understudy_of(index));
            } else if let Err(error) = self.add(index) {
                return Err(self.blame(index, self.file.nodes[index].line_of(&error), error));
            }
        }
        if !leaving.is_empty() {
            self.scene.remove_all(&leaving);
        }
        Ok(())
    }

    fn add(&mut self, index: usize) -> Result<()> {
        let NodeEntry { description, args, .. } = &self.file.nodes[index];
        let mut settings = args.clone();
        settings.fill_defaults(&description.keys, self.scene.director().stage().engine());
        super::shading::complete(&mut settings, &Args::default(), &description.keys)?;
        let args = self.with_textures(settings.clone())?;

        if self.frozen == Frozen::Node(index) {
            // Restore the generator afterwards, so that the node and its copy get the same random numbers.
            let random = self.scene.director_mut().random().clone();
            self.understudy = Some(self.create(index, &args)?);
            *self.scene.director_mut().random() = random;
            self.hide_understudy();
        }

        let handle = self.create(index, &args)?;
        if self.frozen.holds(index, &self.file) {
            self.scene.stop_updating_newest();
            if let Some(calm) = &self.file.nodes[index].description.clone().calm {
                let (node, _) = self.node_and_director(Some(handle))?;
                calm(node);
            }
        }
        self.handles[index] = Some(handle);
        self.settings[index] = settings;
        Ok(())
    }

    fn create(&mut self, index: usize, args: &Args) -> Result<Handle> {
        let NodeEntry { name, description, parent, .. } = &self.file.nodes[index];
        let mut node = (description.create)(args, self.scene.director_mut())?;
        apply_settings(description, node.as_mut(), args)?;
        let parent = parent.and_then(|parent| self.handles[parent]);
        self.scene.add_boxed(parent, node, Some(name.as_str().into()))
    }

    fn understudy_of(&self, index: usize) -> Option<Handle> {
        self.understudy.filter(|_| self.frozen == Frozen::Node(index))
    }

    fn hide_understudy(&mut self) {
        if let Some(base) = self.understudy.and_then(|handle| self.scene.base_mut(handle)) {
            base.set_visible(false);
        }
    }

    fn apply(&mut self, event: &Event) -> Result<()> {
        if let Some(understudy) = self.understudy_of(event.node) {
            self.apply_to(Some(understudy), event)?;
            self.hide_understudy();
        }
        if self.file.only_arranges(event) {
            self.arrangements += 1;
        } else if self.frozen.holds(event.node, &self.file) {
            return Ok(());
        }
        self.apply_to(self.handles[event.node], event)
    }

    fn apply_to(&mut self, handle: Option<Handle>, event: &Event) -> Result<()> {
        let description = &self.file.nodes[event.node].description.clone();
        let call = &description.calls[event.call];
        // Only `set` has nothing to run.
        let Some(run) = &call.run else {
            return self.set(handle, event);
        };
        let mut args = self.with_textures(event.args.clone())?;
        args.fill_defaults(&call.keys, self.scene.director().stage().engine());
        let (node, director) = self.node_and_director(handle)?;
        run(node, &args, director)
    }

    /// Applies all the keys of a `set`, or none of them.
    fn set(&mut self, handle: Option<Handle>, event: &Event) -> Result<()> {
        let description = &self.file.nodes[event.node].description.clone();
        let before = self.current_settings(event.node).unwrap_or_default();
        let mut after = before.clone();
        let changes = after.merge(&event.args, &description.keys)?;
        let changes = self.with_textures(changes)?;

        let (node, _) = self.node_and_director(handle)?;
        let base = node.base().clone();
        let Err(error) = apply_settings(description, node, &changes) else {
            self.settings[event.node] = after;
            return Ok(());
        };

        // A key was refused, so undo the keys that were applied. With only one key, there is nothing to undo.
        let mut undo = self.with_textures(before)?;
        if changes.values.len() > 1 {
            undo.values.retain(|(name, _)| changes.value(name).is_some());
        } else {
            undo.values.clear();
        }
        let (node, _) = self.node_and_director(handle)?;
        apply_settings(description, node, &undo)?;
        *node.base_mut() = base;
        Err(error)
    }

    fn current_settings(&self, index: usize) -> Option<Args> {
        let node = self.node(index)?;
        let mut settings = self.settings[index].clone();
        for (name, read) in &self.file.nodes[index].description.getters {
            match read(node) {
                Some(value) => settings.set(name, value),
                None => settings.values.retain(|(key, _)| key != name),
            }
        }
        Some(settings)
    }

    fn node_and_director(
        &mut self,
        handle: Option<Handle>,
    ) -> Result<(&mut dyn Node, &mut Director)> {
        let found = handle.and_then(|handle| self.scene.node_and_director(handle));
        found.ok_or_else(|| invalid!("the node has been removed"))
    }

    fn output(&self, name: &str) -> Option<Texture> {
        let index = *self.by_name.get(name)?;
        let read = self.file.nodes[index].description.output.as_ref()?;
        read(self.node(index)?)
    }

    /// Swaps each `{ node = "name" }` for that node's texture.
    fn with_textures(&self, mut args: Args) -> Result<Args> {
        for value in args.parts_mut() {
            if let Data::Output(name) = &value.0 {
                let texture =
                    self.output(name).ok_or_else(|| invalid!("`{name}` has no picture to give"))?;
                value.0 = Data::Texture(texture);
            }
        }
        Ok(args)
    }
}

/// Applies the settings in `args`, in the order declared. A refused value is tried again at the end,
/// since it may be valid only once a later setting has been applied.
fn apply_settings(description: &Description, node: &mut dyn Node, args: &Args) -> Result<()> {
    let mut refused = Vec::new();
    for (name, apply) in &description.settings {
        let Some(value) = args.value(name) else { continue };
        if apply(node, value).is_err() {
            refused.push((apply, value));
        }
    }
    for (apply, value) in refused {
        apply(node, value)?;
    }
    Ok(())
}
