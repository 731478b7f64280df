//! The fast kernels. Each is entered from a translation, steps its heights or ripples with loops of
//! its own, and draws a mesh of its own. Meanwhile the meshes' listings have stale or empty vertex
//! arrays, which leaving the kernel brings up to date. It can be left at any time.

pub(crate) mod grid_mesh;
pub(crate) mod pge;
pub(crate) mod physics;
mod settling;
pub(crate) mod waves;
