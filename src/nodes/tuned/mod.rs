//! The tuned kernels: faster versions of the translations' update and draw loops. A kernel's `enter`
//! builds it from a translated struct, which the code calls `translation`. The kernel then draws a mesh of
//! its own, so the listing's vertex arrays may be stale or empty. The Pge and Physics kernels bring
//! those up to date in `leave`, which can be called at any time.

pub(crate) mod grid_mesh;
pub(crate) mod pge;
pub(crate) mod physics;
mod settling;
pub(crate) mod waves;
