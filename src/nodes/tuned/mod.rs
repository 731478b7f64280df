//! The fast kernels. Each is a cache over a translation, which stays the only state: it is entered
//! from the translation, works on its fields with loops and draw calls of its own, and can be left
//! at any time.

pub(crate) mod grid_mesh;
pub(crate) mod pge;
pub(crate) mod physics;
mod settling;
pub(crate) mod waves;
