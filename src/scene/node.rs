//! The trait that every node implements, and the walk that draws a tree of them.

use super::{Director, NodeBase};
use crate::base::{Engine, Mat4, Result, Texture, multiply};
use crate::render::{BlendFunc, Painter};
use slotmap::Key as _;
use std::any::{Any, TypeId};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

/// Something in a [`Scene`](crate::Scene). It needs only `base` and `base_mut`, which
/// [`inherit!`](crate::inherit) can write.
///
/// This node draws nothing, and carries its children to the right at 30 points a second:
///
/// ```
/// use cocos_water::{Director, Node, NodeBase, Result, Scene, Stage, Vec2, inherit};
///
/// struct Current(NodeBase);
///
/// impl Node for Current {
///     inherit!(Node from 0);
///
///     fn update(&mut self, dt: f32, _: &mut Director) -> Result<()> {
///         self.0.set_position(self.0.position() + Vec2::new(30.0 * dt, 0.0))
///     }
/// }
///
/// let mut scene = Scene::new(Stage::new([480.0, 320.0], 1.0)?);
/// let current = scene.add(Current(NodeBase::default()))?;
/// scene.update(0.5)?;
/// assert_eq!(scene[current].base().position(), Vec2::new(15.0, 0.0));
/// # Ok::<(), cocos_water::Error>(())
/// ```
///
/// `docs/first-node.md` shows a node that draws.
pub trait Node: Any + Send {
    /// The position, anchor and so on.
    fn base(&self) -> &NodeBase;

    /// The mutable form of [`base`](Self::base).
    fn base_mut(&mut self) -> &mut NodeBase;

    /// Called once, when the node is added to a scene.
    fn on_enter(&mut self, _director: &Director) {}

    /// Lets `dt` seconds pass. Called once a frame, in the order nodes were added, hidden or not.
    fn update(&mut self, _dt: f32, _director: &mut Director) -> Result<()> {
        Ok(())
    }

    /// Called on a node that has children, after its own [`update`](Self::update) and before the children
    /// update. Override it to act on them with [`Children::for_each_descendant`].
    fn update_descendants(&mut self, _dt: f32, _children: &mut Children<'_>) -> Result<()> {
        Ok(())
    }

    /// Draws the node alone, under [`Painter::transform`].
    fn draw(&mut self, _painter: &mut Painter<'_>) -> Result<()> {
        Ok(())
    }

    /// Draws the node and its children. Override it to draw the children elsewhere, such as into a texture.
    fn visit(&mut self, painter: &mut Painter<'_>, children: &mut Children<'_>) -> Result<()> {
        children.visit_as(TypeId::of::<Self>(), painter, |painter| self.draw(painter))
    }

    /// cocos2d's `visit` on a node that is in no scene, such as a sprite that another node owns.
    /// Unlike `draw`, it applies the node's own position, scale and rotation, and skips a hidden node.
    fn visit_alone(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        visit(self, &mut Arena::default(), &mut [], painter)
    }

    /// The node that a [`Subclass`](crate::Subclass) wraps. It is `None` for any other node.
    #[doc(hidden)]
    fn wrapped_node(&self) -> Option<&dyn Node> {
        None
    }

    #[doc(hidden)]
    fn wrapped_node_mut(&mut self) -> Option<&mut dyn Node> {
        None
    }
}

impl Node for NodeBase {
    fn base(&self) -> &NodeBase {
        self
    }

    fn base_mut(&mut self) -> &mut NodeBase {
        self
    }
}

slotmap::new_key_type! {
    pub(crate) struct Key;
}

/// A node and its links.
#[derive(Debug)]
pub(super) struct Slot {
    /// `None` only while [`lend`] has taken the node out.
    pub(super) node: Option<Box<dyn Node>>,
    /// The node's name in errors. An internal helper node has no name, so its errors get no prefix.
    pub(super) name: Option<Arc<str>>,
    pub(super) parent: Option<Key>,
    pub(super) children: Vec<Key>,
    /// The arrival counter when the node was added. It breaks ties in z-order until the node is reordered.
    pub(super) arrival: u64,
    pub(super) depth: usize,
}

pub(super) type Arena = slotmap::SlotMap<Key, Slot>;

/// The children of the node being visited that have yet to be drawn, in z-order.
#[derive(Debug)]
pub struct Children<'a> {
    pub(super) arena: &'a mut Arena,
    pub(super) waiting: &'a [Key],
    /// While a subclass calls its superclass's `visit`, the superclass's type; see `Subclass::visit`.
    pub(super) asked_back: Option<TypeId>,
}

impl<'a> Children<'a> {
    pub(super) fn sorted(arena: &'a mut Arena, keys: &'a mut [Key], engine: Engine) -> Self {
        keys.sort_unstable_by_key(|&key| (z_order(arena, key), arrival(arena, key, engine)));
        Self { arena, waiting: keys, asked_back: None }
    }

    /// The default visit: draws the children with a negative z-order, then calls `draw`, then draws the
    /// other children. `node` is the type of the node being visited.
    pub(super) fn visit_as(
        &mut self,
        node: TypeId,
        painter: &mut Painter<'_>,
        draw: impl FnOnce(&mut Painter<'_>) -> Result<()>,
    ) -> Result<()> {
        // Draw nothing: the subclass that wraps this node will repeat the visit with its own `draw`.
        if self.asked_back == Some(node) {
            self.asked_back = None;
            return Ok(());
        }
        self.draw_behind(painter)?;
        draw(painter)?;
        self.draw_rest(painter)
    }

    /// Draws the children that have a negative z-order.
    pub fn draw_behind(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        let behind = self.waiting.partition_point(|&key| z_order(self.arena, key) < 0);
        self.draw_first(behind, painter)
    }

    /// Draws all the children that have not been drawn yet.
    pub fn draw_rest(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        self.draw_first(self.waiting.len(), painter)
    }

    /// Calls `act` for each `T` among the children and their descendants, hidden or not. `act` also gets
    /// the transform from the space of that `T`'s parent to the space of the node being visited.
    pub fn for_each_descendant<T: Node>(
        &mut self,
        mut act: impl FnMut(&mut T, Mat4) -> Result<()>,
    ) -> Result<()> {
        let mut left: Vec<_> = self.waiting.iter().map(|&key| (key, Mat4::IDENTITY)).collect();
        while let Some((key, parent)) = left.pop() {
            let Slot { node: Some(node), children, .. } = &mut self.arena[key] else { continue };
            if let Some(node) = upcast_mut(node.as_mut()) {
                act(node, parent)?;
            }
            let own = parent * *node.base().node_to_parent_transform();
            left.extend(children.iter().map(|&child| (child, own)));
        }
        Ok(())
    }

    fn draw_first(&mut self, count: usize, painter: &mut Painter<'_>) -> Result<()> {
        let (now, later) = self.waiting.split_at(count);
        self.waiting = later;
        for &key in now {
            self.draw_child(key, painter)?;
        }
        Ok(())
    }

    fn draw_child(&mut self, key: Key, painter: &mut Painter<'_>) -> Result<()> {
        // While the child draws, traced calls and warnings are attributed to it.
        let mut parent_id = None;
        if let Some(trace) = &mut painter.trace {
            parent_id = Some(trace.node);
            trace.node = key.data().as_ffi();
        }
        let parent_name = painter.node.take();
        painter.name_node(&self.arena[key].name);

        let drawn =
            lend(self.arena, key, |node, arena, children| visit(node, arena, children, painter));

        painter.node = parent_name;
        if let Err(error) = drawn {
            return Err(error.in_node(self.arena[key].name.as_deref(), painter.clock.frame()));
        }
        if let Some(trace) = &mut painter.trace
            && let Some(parent_id) = parent_id
        {
            trace.node = parent_id;
        }
        Ok(())
    }
}

fn z_order(arena: &Arena, key: Key) -> i32 {
    arena[key].node.as_ref().map_or(0, |node| node.base().z_order())
}

/// What breaks a tie in z-order: when the node was added, or last reordered.
fn arrival(arena: &Arena, key: Key, engine: Engine) -> u64 {
    let slot = &arena[key];
    let reordered = slot.node.as_ref().map_or(0, |node| node.base().reordered(engine));
    slot.arrival.max(reordered)
}

/// Takes a node out of its slot, so that it and its children can be borrowed at once. It goes back
/// even after a panic, which a host may catch.
pub(super) fn lend(
    arena: &mut Arena,
    key: Key,
    work: impl FnOnce(&mut dyn Node, &mut Arena, &mut [Key]) -> Result<()>,
) -> Result<()> {
    let Some(mut node) = arena[key].node.take() else { return Ok(()) };
    let mut keys = std::mem::take(&mut arena[key].children);
    let worked = catch_unwind(AssertUnwindSafe(|| work(node.as_mut(), arena, &mut keys)));
    arena[key].node = Some(node);
    arena[key].children = keys;
    worked.unwrap_or_else(|panic| resume_unwind(panic))
}

/// Visits a node under its own transform, unless it is hidden.
fn visit(
    node: &mut (impl Node + ?Sized),
    arena: &mut Arena,
    children: &mut [Key],
    painter: &mut Painter<'_>,
) -> Result<()> {
    if !node.base().is_visible() {
        return Ok(());
    }
    let parent = painter.transform();
    painter.transform = multiply(&parent, node.base().node_to_parent_transform());
    let engine = painter.stage().engine();
    let drawn = node.visit(painter, &mut Children::sorted(arena, children, engine));
    painter.transform = parent;
    drawn
}

impl std::fmt::Debug for dyn Node {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.base().fmt(f)
    }
}

/// A node that shows an image.
pub trait Textured: Node {
    /// The image.
    #[doc(alias = "getTexture")]
    fn texture(&self) -> &Texture;

    /// Replaces the image. The node takes the new image's size, and its simulation keeps running.
    #[doc(alias = "setTexture")]
    fn set_texture(&mut self, texture: Texture);

    /// Overrides the blend function. `None` goes back to what the node does in cocos2d.
    fn set_blend_func(&mut self, blend_func: Option<BlendFunc>);

    /// Whether the image will stay as it is until something disturbs it.
    fn is_at_rest(&self) -> bool;
}

/// The node as a `T`, if it is one or wraps one through [`Subclass`](crate::Subclass).
pub(crate) fn upcast<T: Node>(node: &dyn Node) -> Option<&T> {
    (node as &dyn Any).downcast_ref().or_else(|| upcast(node.wrapped_node()?))
}

pub(crate) fn upcast_mut<T: Node>(node: &mut dyn Node) -> Option<&mut T> {
    if (node as &dyn Any).is::<T>() {
        (node as &mut dyn Any).downcast_mut()
    } else {
        upcast_mut(node.wrapped_node_mut()?)
    }
}
