//! The scene: who owns the nodes, and the order in which they update and draw.

use super::base::next_arrival;
use super::node::{Arena, Key, Slot, lend};
use super::{Camera, Children, Director, Handle, Node, NodeBase};
use crate::base::{DT, Error, Limit, Mat4, Result, Stage, Texture, Vec2, multiply};
use crate::render::{BlendFunc, Clock, FrameSetup, Renderer, Trace};
use std::any::Any;
use std::collections::BTreeSet;
use std::ops::{Index, IndexMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

pub(crate) const MAX_NODES: usize = 100_000;
/// The depth of a node in the tree. It is limited because drawing recurses, and could overflow the stack.
pub(crate) const NESTING: Limit = Limit::new("nesting", 1.0, 256.0);

pub(crate) const CLEAR_COLOR: Limit = Limit::new("clear_color", 0.0, 1.0);

/// A tree of nodes. Each frame, call [`update`](Self::update) and then [`draw`](Self::draw).
///
/// `scene[handle]` gives a node, and **panics if the handle is stale** or from another scene;
/// [`get`](Self::get) and [`get_mut`](Self::get_mut) give `None` instead.
#[derive(Debug)]
pub struct Scene {
    id: u64,
    director: Director,
    clear_color: Option<[f32; 4]>,
    camera: Option<Camera>,
    /// The blend function that the last frame left in force. In cocos2d that is GL state. We keep it
    /// here so that it also survives a lost context.
    blend_func: BlendFunc,
    arena: Arena,
    top_level: Vec<Key>,
    update_order: Vec<Key>,
    /// How many nodes have ever been added. It numbers their default names.
    nodes_added: u64,
    clock: Clock,
    /// Set while a `Window` draws the scene; see [`Painter::window_scale`](crate::Painter::window_scale).
    pub(crate) window_scale: Option<Vec2>,
    /// The GL calls of the latest frame. It is `None` unless tracing is on.
    pub(crate) trace: Option<Box<Trace>>,
}

impl Scene {
    /// An empty scene on `stage`.
    pub fn new(stage: Stage) -> Self {
        static SCENES: AtomicU64 = AtomicU64::new(0);
        Self {
            id: SCENES.fetch_add(1, Ordering::Relaxed),
            director: Director::new(stage),
            clear_color: None,
            camera: None,
            blend_func: BlendFunc::ALPHA_PREMULTIPLIED,
            arena: Arena::default(),
            top_level: Vec::new(),
            update_order: Vec::new(),
            nodes_added: 0,
            clock: Clock::default(),
            window_scale: None,
            trace: None,
        }
    }

    /// The stage, the random sequence and the kernel.
    pub fn director(&self) -> &Director {
        &self.director
    }

    /// The camera, which pans and zooms the whole scene. Clicks and culling follow it. The children of a
    /// [`RenderTexture`](crate::RenderTexture) are on a stage of their own, which has no camera.
    pub fn camera(&self) -> Option<Camera> {
        self.camera
    }

    /// Pans and zooms the whole scene. With `None`, the default, scene points are stage points.
    pub fn set_camera(&mut self, camera: Option<Camera>) {
        self.camera = camera;
    }

    /// The RGBA colour that a frame starts from, if it has one.
    pub fn clear_color(&self) -> Option<[f32; 4]> {
        self.clear_color
    }

    /// Mutable access to the director.
    pub fn director_mut(&mut self) -> &mut Director {
        &mut self.director
    }

    /// The scene point that is shown at `fraction` of the frame, from its top-left corner. It
    /// allows for the projection, the viewport and the camera.
    pub fn point_at(&self, fraction: Vec2) -> Vec2 {
        let stage = self.director.stage();
        let on_stage = stage.point_at(fraction);
        self.camera.map_or(on_stage, |camera| camera.stage_to_scene(stage, on_stage))
    }

    /// Sets the RGBA colour that a frame starts from. With `None`, the default, the scene draws over
    /// whatever the host has drawn, or over black in a window of ours.
    ///
    /// # Errors
    /// Each channel must be from 0 to 1.
    pub fn set_clear_color(&mut self, color: Option<[f32; 4]>) -> Result<()> {
        self.clear_color = color.map(|color| CLEAR_COLOR.check_all(color)).transpose()?;
        Ok(())
    }

    /// Adds a node at the top level.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] if the scene already has 100,000 nodes.
    pub fn add<T: Node>(&mut self, node: T) -> Result<Handle<T>> {
        let name = self.next_name::<T>();
        Ok(self.add_boxed(None, Box::new(node), Some(name))?.cast())
    }

    /// Adds a node under `parent`.
    ///
    /// # Errors
    /// `parent` is stale or already 256 deep, or the scene already has 100,000 nodes.
    pub fn add_child<T: Node>(
        &mut self,
        parent: Handle<impl ?Sized>,
        node: T,
    ) -> Result<Handle<T>> {
        let name = self.next_name::<T>();
        Ok(self.add_boxed(Some(parent.erased()), Box::new(node), Some(name))?.cast())
    }

    /// The default name of the next node, such as `Sprite #3`: its type, and its number among all nodes added.
    fn next_name<T>(&self) -> Arc<str> {
        let whole = std::any::type_name::<T>();
        let path = whole.split('<').next().unwrap_or(whole);
        let short = path.rsplit("::").next().unwrap_or(path);
        format!("{short} #{}", self.nodes_added + 1).into()
    }

    /// Sets what errors and warnings call a node. Until then, the third node to be added is called
    /// `Sprite #3` if it is a `Sprite`. A [`Player`](crate::scene_file::Player) gives each node the
    /// name that it has in the scene file.
    ///
    /// # Errors
    /// The handle is stale.
    pub fn set_name(&mut self, handle: Handle<impl ?Sized>, name: &str) -> Result<()> {
        if self.slot(handle).is_none() {
            return Err(Error::invalid(STALE));
        }
        self.arena[handle.key].name = Some(name.into());
        Ok(())
    }

    pub(crate) fn add_boxed(
        &mut self,
        parent: Option<Handle>,
        mut node: Box<dyn Node>,
        name: Option<Arc<str>>,
    ) -> Result<Handle> {
        let depth = match parent {
            Some(parent) => self.slot(parent).ok_or_else(|| Error::invalid(STALE))?.depth + 1,
            None => 1,
        };
        NESTING.check_count(depth)?;
        Limit::new("nodes", 1.0, MAX_NODES as f32).check_count(self.arena.len() + 1)?;

        node.on_enter(&self.director);
        self.nodes_added += 1;
        let parent = parent.map(|parent| parent.key);
        let slot = Slot {
            node: Some(node),
            name,
            parent,
            children: Vec::new(),
            arrival: next_arrival(),
            depth,
        };
        let key = self.arena.insert(slot);
        self.children_of(parent).push(key);
        self.update_order.push(key);
        Ok(Handle::new(self.id, key))
    }

    /// Stops updating the node that was added last. `compare` freezes a node in this way.
    pub(crate) fn stop_updating_newest(&mut self) {
        self.update_order.pop();
    }

    /// Removes a node and everything under it. Returns whether it was there.
    pub fn remove(&mut self, handle: Handle<impl ?Sized>) -> bool {
        let was_there = self.slot(handle).is_some();
        self.remove_all(&[handle.erased()]);
        was_there
    }

    /// Removes these nodes and their descendants. It filters each list of children only once,
    /// however many nodes leave that list.
    pub(crate) fn remove_all(&mut self, handles: &[Handle]) {
        let mut doomed = Vec::new();
        let mut parents = BTreeSet::new();
        for &handle in handles {
            if let Some(slot) = self.slot(handle) {
                doomed.push(handle.key);
                parents.insert(slot.parent);
            }
        }

        // A node takes its descendants with it.
        while let Some(key) = doomed.pop() {
            if let Some(slot) = self.arena.remove(key) {
                doomed.extend(slot.children);
            }
        }

        // The lists that are left must not name a node that has gone.
        for parent in parents {
            if parent.is_none_or(|parent| self.arena.contains_key(parent)) {
                let mut children = std::mem::take(self.children_of(parent));
                children.retain(|&key| self.arena.contains_key(key));
                *self.children_of(parent) = children;
            }
        }
        self.update_order.retain(|&key| self.arena.contains_key(key));
    }

    /// The node, unless the handle is stale.
    pub fn get<T: Node>(&self, handle: Handle<T>) -> Option<&T> {
        (self.node(handle.erased())? as &dyn Any).downcast_ref()
    }

    /// Mutable access to the node, unless the handle is stale.
    pub fn get_mut<T: Node>(&mut self, handle: Handle<T>) -> Option<&mut T> {
        let (node, _) = self.get_with_director(handle)?;
        Some(node)
    }

    /// The node and the director at once, for methods that need both.
    ///
    /// ```
    /// # use cocos_water::{Rect, Scene, Stage, Waves1DNode};
    /// # let mut scene = Scene::new(Stage::new([480.0, 320.0], 1.0)?);
    /// let sea = scene.add(Waves1DNode::init_with_bounds(Rect::new(0.0, 0.0, 480.0, 160.0), 48, 0.99, 0.8)?)?;
    /// if let Some((sea, director)) = scene.get_with_director(sea) {
    ///     sea.make_splash_at(240.0, director.random())?;
    /// }
    /// assert!(!scene[sea].is_at_rest());
    /// # Ok::<(), cocos_water::Error>(())
    /// ```
    pub fn get_with_director<T: Node>(
        &mut self,
        handle: Handle<T>,
    ) -> Option<(&mut T, &mut Director)> {
        let (node, director) = self.node_and_director(handle.erased())?;
        Some(((node as &mut dyn Any).downcast_mut()?, director))
    }

    /// The position, scale and so on of a node of any type, unless the handle is stale.
    pub fn base(&self, handle: Handle<impl ?Sized>) -> Option<&NodeBase> {
        Some(self.node(handle.erased())?.base())
    }

    /// The mutable form of [`base`](Self::base).
    pub fn base_mut(&mut self, handle: Handle<impl ?Sized>) -> Option<&mut NodeBase> {
        let (node, _) = self.node_and_director(handle.erased())?;
        Some(node.base_mut())
    }

    /// The node's parent. It is `None` at the top level, and for a stale handle.
    pub fn parent(&self, handle: Handle<impl ?Sized>) -> Option<Handle> {
        Some(Handle::new(self.id, self.slot(handle)?.parent?))
    }

    /// The node's children, in the order that they were added. A stale handle has none.
    pub fn children(&self, handle: Handle<impl ?Sized>) -> Vec<Handle> {
        self.handles_of(self.slot(handle).map_or(&[], |slot| &slot.children))
    }

    /// The nodes that have no parent, in the order that they were added.
    pub fn top_level(&self) -> Vec<Handle> {
        self.handles_of(&self.top_level)
    }

    fn handles_of(&self, keys: &[Key]) -> Vec<Handle> {
        let mut handles: Vec<Handle> = keys.iter().map(|&key| Handle::new(self.id, key)).collect();
        // Drawing sorts the lists by z-order, so the order of adding must be restored.
        handles.sort_by_key(|handle| self.arena[handle.key].arrival);
        handles
    }

    /// A typed handle to the same node, if it is a `T`.
    pub fn downcast<T: Node>(&self, handle: Handle) -> Option<Handle<T>> {
        self.get(handle.cast::<T>()).map(|_| handle.cast())
    }

    /// From a node's space to the scene's, unless the handle is stale.
    pub fn node_to_world_transform(&self, handle: Handle<impl ?Sized>) -> Option<Mat4> {
        let slot = self.slot(handle)?;
        let parent = match slot.parent {
            Some(key) => self.node_to_world_transform(Handle::<dyn Node>::new(self.id, key))?,
            None => Mat4::IDENTITY,
        };
        Some(multiply(&parent, slot.node.as_ref()?.base().node_to_parent_transform()))
    }

    /// A scene point, such as a touch, in a node's own space. `None` if the handle is stale, the
    /// node is scaled to nothing, or the point is not finite.
    pub fn convert_to_node_space(
        &self,
        handle: Handle<impl ?Sized>,
        point: impl Into<Vec2>,
    ) -> Option<Vec2> {
        let to_node = self.node_to_world_transform(handle)?.inverse();
        let in_node = to_node.transform_point3(point.into().extend(0.0)).truncate();
        in_node.is_finite().then_some(in_node)
    }

    /// Lets `dt` seconds pass for every node. Like cocos2d-x, it skips a `dt` below `f32::EPSILON`.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] if `dt` is negative or not finite. If a node fails, its error is returned
    /// inside an [`Error::Node`], and the nodes after it are not updated.
    pub fn update(&mut self, dt: f32) -> Result<()> {
        self.clock.advance(DT.check(dt)?);
        if dt < f32::EPSILON {
            return Ok(());
        }
        for &key in &self.update_order {
            if let Err(error) = update_node(&mut self.arena, key, dt, &mut self.director) {
                return Err(error.in_node(self.arena[key].name.as_deref(), self.clock.frame()));
            }
        }
        Ok(())
    }

    /// Draws the visible nodes into the framebuffer and viewport that are bound.
    ///
    /// A [`Waves1DNode`](crate::Waves1DNode) steps its simulation as it draws, so two draws make two steps.
    ///
    /// # Errors
    /// The first error of a node, such as [`Error::Shader`] or a texture that is too large for the
    /// driver, inside an [`Error::Node`]. It also fails while another frame is being drawn on this thread.
    pub fn draw(&mut self, renderer: &mut Renderer) -> Result<()> {
        self.draw_on(renderer, None, false)
    }

    /// Like [`draw`](Self::draw), but into `canvas` if one is given. If `unseen` is true, nothing is drawn
    /// to the frame, though nodes still draw into their textures. See [`FrameSetup`].
    pub(crate) fn draw_on(
        &mut self,
        renderer: &mut Renderer,
        canvas: Option<&Texture>,
        unseen: bool,
    ) -> Result<()> {
        if let Some(trace) = &mut self.trace {
            trace.calls.clear();
        }
        let setup = FrameSetup {
            stage: self.director.stage(),
            clock: &self.clock,
            window_scale: self.window_scale,
            clear_color: self.clear_color,
            blend_func: &mut self.blend_func,
            canvas,
            unseen,
            trace: self.trace.as_deref_mut(),
        };
        renderer.frame(setup, |painter| {
            if let Some(camera) = self.camera {
                painter.transform = camera.scene_to_stage(painter.stage());
            }
            let engine = painter.stage().engine();
            Children::sorted(&mut self.arena, &mut self.top_level, engine).draw_rest(painter)
        })
    }

    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the commands use a trace"))]
    pub(crate) fn set_tracing(&mut self, is_on: bool) {
        if !is_on {
            self.trace = None;
        } else if self.trace.is_none() {
            self.trace = Some(Box::default());
        }
    }

    /// The GL calls of the latest frame. Each has the [`Handle::id`] of the node that made it.
    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the commands use a trace"))]
    pub(crate) fn traced_calls(&self) -> &[crate::render::TracedCall] {
        self.trace.as_ref().map_or(&[], |trace| &trace.calls)
    }

    pub(crate) fn node(&self, handle: Handle) -> Option<&dyn Node> {
        self.slot(handle)?.node.as_deref()
    }

    pub(crate) fn node_and_director(
        &mut self,
        handle: Handle,
    ) -> Option<(&mut dyn Node, &mut Director)> {
        if handle.scene != self.id {
            return None;
        }
        let slot = self.arena.get_mut(handle.key)?;
        Some((slot.node.as_deref_mut()?, &mut self.director))
    }

    fn slot(&self, handle: Handle<impl ?Sized>) -> Option<&Slot> {
        if handle.scene != self.id {
            return None;
        }
        self.arena.get(handle.key)
    }

    fn children_of(&mut self, parent: Option<Key>) -> &mut Vec<Key> {
        match parent {
            Some(parent) => &mut self.arena[parent].children,
            None => &mut self.top_level,
        }
    }
}

fn update_node(arena: &mut Arena, key: Key, dt: f32, director: &mut Director) -> Result<()> {
    if let Some(node) = &mut arena[key].node {
        node.update(dt, director)?;
    }
    if arena[key].children.is_empty() {
        return Ok(());
    }
    lend(arena, key, |node, arena, waiting| {
        node.update_descendants(dt, &mut Children { arena, waiting, asked_back: None })
    })
}

const STALE: &str = "the handle's node has been removed, or is in another scene";

impl<T: Node> Index<Handle<T>> for Scene {
    type Output = T;

    fn index(&self, handle: Handle<T>) -> &T {
        self.get(handle).expect(STALE)
    }
}

impl<T: Node> IndexMut<Handle<T>> for Scene {
    fn index_mut(&mut self, handle: Handle<T>) -> &mut T {
        self.get_mut(handle).expect(STALE)
    }
}
