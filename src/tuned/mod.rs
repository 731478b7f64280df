//! The fast kernels. Each does the work of one translation, and converts from it and back.

pub(crate) mod grid_mesh;
pub(crate) mod pge;
pub(crate) mod physics;
mod settling;
pub(crate) mod waves;
