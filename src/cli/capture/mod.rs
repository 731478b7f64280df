//! Captures: a scene with some of the frames and state arrays that a run of it produced.

mod names;
mod read;
mod write;

pub(super) use read::{Capture, find_captures};
pub(super) use write::CaptureWriter;

const SCENE: &str = "scene.toml";
