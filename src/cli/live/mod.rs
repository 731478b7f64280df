//! A scene that takes clicks and rain as it plays, for the viewer and for `render --rain`.

mod rain;
mod scene;
mod touches;

pub(super) use rain::Rain;
pub(super) use scene::LiveScene;
pub(super) use touches::Touches;
