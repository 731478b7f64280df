//! What stands in for deriving from one of cocos2d's classes.

use super::{Children, Director, Node, NodeBase};
use crate::base::Result;
use crate::render::Painter;
use std::any::{Any, TypeId};

/// Generates methods that delegate to one of a node's fields, as a C++ class would inherit them.
///
/// | Inside | Write | It gives |
/// | --- | --- | --- |
/// | `impl Node` | `inherit!(Node from field)` | `base` and `base_mut`, from a [`NodeBase`] or any other node |
/// | `impl Textured` | `inherit!(Textured from field)` | `texture`, `set_texture` and `set_blend_func` |
/// | The node's own `impl` | `inherit!(Sprite from field)` | `sprite`, `sprite_mut` and `blend_func` |
///
/// [`Node`] has an example.
#[macro_export]
macro_rules! inherit {
    (Node from $($field:tt).+) => {
        fn base(&self) -> &$crate::NodeBase {
            $crate::Node::base(&self.$($field).+)
        }

        fn base_mut(&mut self) -> &mut $crate::NodeBase {
            $crate::Node::base_mut(&mut self.$($field).+)
        }
    };
    (Textured from $($field:tt).+) => {
        fn texture(&self) -> &$crate::Texture {
            $crate::Textured::texture(&self.$($field).+)
        }

        fn set_texture(&mut self, texture: $crate::Texture) {
            $crate::Textured::set_texture(&mut self.$($field).+, texture);
        }

        fn set_blend_func(&mut self, blend_func: Option<$crate::BlendFunc>) {
            $crate::Textured::set_blend_func(&mut self.$($field).+, blend_func);
        }
    };
    (Sprite from $($field:tt).+) => {
        /// The sprite underneath.
        pub fn sprite(&self) -> &$crate::Sprite {
            &self.$($field).+
        }

        /// Mutable access to the sprite underneath.
        pub fn sprite_mut(&mut self) -> &mut $crate::Sprite {
            &mut self.$($field).+
        }

        /// The blend function that has been set, if any.
        pub fn blend_func(&self) -> Option<$crate::BlendFunc> {
            self.sprite().blend_func()
        }
    };
}

/// A struct that wraps a node. It is itself a [`Node`], and behaves like the wrapped node except for the
/// methods that it overrides.
///
/// [`NodeType::subclass`](crate::scene_file::NodeType::subclass) gives it the wrapped node's keys,
/// calls and arrays too. `examples/rain.rs` is a complete example.
pub trait Subclass: Any + Send {
    /// The node inside.
    type Superclass: Node;

    /// The node inside.
    fn superclass(&self) -> &Self::Superclass;

    /// Mutable access to the node inside.
    fn superclass_mut(&mut self) -> &mut Self::Superclass;

    /// Takes the place of [`Node::update`].
    fn update(&mut self, dt: f32, director: &mut Director) -> Result<()> {
        self.superclass_mut().update(dt, director)
    }

    /// Takes the place of [`Node::draw`]. It is not called if the superclass overrides `visit`, as
    /// `WaterSurface` does. In that case, override [`visit`](Self::visit) instead.
    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        self.superclass_mut().draw(painter)
    }

    /// Takes the place of [`Node::visit`]. Override it to draw the children elsewhere, such as into a texture.
    fn visit(&mut self, painter: &mut Painter<'_>, children: &mut Children<'_>) -> Result<()> {
        // The superclass's default `visit` would call the superclass's `draw`, not ours. So we put the
        // superclass's type into `asked_back`. `Children::visit_as`, which that default calls, sees its own
        // type there, empties the field and returns without drawing. We then do the visit ourselves.
        // A superclass with its own `visit` ignores the field and draws, so nothing is left for us to do.
        let asked_before = children.asked_back.replace(TypeId::of::<Self::Superclass>());
        let visited = self.superclass_mut().visit(painter, children);
        let was_handed_back = children.asked_back.is_none();
        children.asked_back = asked_before;
        if !was_handed_back {
            return visited;
        }
        children.visit_as(TypeId::of::<Self>(), painter, |painter| Subclass::draw(self, painter))
    }
}

impl<T: Subclass> Node for T {
    fn base(&self) -> &NodeBase {
        self.superclass().base()
    }

    fn base_mut(&mut self) -> &mut NodeBase {
        self.superclass_mut().base_mut()
    }

    fn on_enter(&mut self, director: &Director) {
        self.superclass_mut().on_enter(director);
    }

    fn update(&mut self, dt: f32, director: &mut Director) -> Result<()> {
        Subclass::update(self, dt, director)
    }

    fn update_descendants(&mut self, dt: f32, children: &mut Children<'_>) -> Result<()> {
        self.superclass_mut().update_descendants(dt, children)
    }

    fn draw(&mut self, painter: &mut Painter<'_>) -> Result<()> {
        Subclass::draw(self, painter)
    }

    fn visit(&mut self, painter: &mut Painter<'_>, children: &mut Children<'_>) -> Result<()> {
        Subclass::visit(self, painter, children)
    }

    fn wrapped_node(&self) -> Option<&dyn Node> {
        Some(self.superclass())
    }

    fn wrapped_node_mut(&mut self) -> Option<&mut dyn Node> {
        Some(self.superclass_mut())
    }
}
