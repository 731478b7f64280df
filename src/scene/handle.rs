//! How a program refers to a node that a scene owns.

use super::Node;
use super::node::Key;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

/// Names a node of type `T` in one scene. It goes stale when the node is removed.
pub struct Handle<T: ?Sized = dyn Node> {
    pub(super) scene: u64,
    pub(super) key: Key,
    /// The `fn` keeps a handle `Send` and `Sync` whatever `T` is.
    node: PhantomData<fn() -> Box<T>>,
}

impl<T: ?Sized> Handle<T> {
    pub(super) fn new(scene: u64, key: Key) -> Self {
        Self { scene, key, node: PhantomData }
    }

    /// The same node, with its type forgotten.
    pub fn erased(self) -> Handle {
        self.cast()
    }

    #[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only the commands use a trace"))]
    pub(crate) fn id(self) -> u64 {
        slotmap::Key::data(&self.key).as_ffi()
    }

    pub(super) fn cast<U: ?Sized>(self) -> Handle<U> {
        Handle::new(self.scene, self.key)
    }
}

impl<T: ?Sized> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Handle<T> {}

impl<T: ?Sized> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        (self.scene, self.key) == (other.scene, other.key)
    }
}

impl<T: ?Sized> Eq for Handle<T> {}

impl<T: ?Sized> std::fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Handle({:?} in scene {})", self.key, self.scene)
    }
}

impl<T: ?Sized> Hash for Handle<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.scene, self.key).hash(state);
    }
}
