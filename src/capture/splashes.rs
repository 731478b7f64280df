//! Splashes that a recorder inferred from the heights of waves.
//!
//! Unless the app logs its splashes, the recorder takes whatever moves a column between two steps for
//! a splash of that amount. The port then only repeats it, so the class's own method is not checked.

use crate::scene_file::{Event, SceneFile};

/// A frame is crowded if it has several inferred splashes. A few crowded frames may be a real burst of
/// splashes, so it takes this many to raise a doubt.
const FEWEST_CROWDED_FRAMES: usize = 4;

/// The recorder writes an inferred splash as a `make_splash_at` with an `amount` and no `width`.
fn inferred(scene: &SceneFile, node: usize) -> impl Iterator<Item = &Event> {
    scene.events.iter().filter(move |event| {
        event.node == node
            && scene.call_name(event) == "make_splash_at"
            && event.args.value("amount").is_some()
            && event.args.value("width").is_none()
    })
}

/// Says what a match of this node leaves unchecked. It is `None` if the node has no inferred splashes.
pub(super) fn unchecked_method(scene: &SceneFile, node: usize) -> Option<String> {
    inferred(scene, node).next()?;
    Some(format!(
        "where and how hard `{}` splashes, since its splashes were taken from its heights",
        scene.nodes[node].name.escape_debug()
    ))
}

/// Returns an error message if most frames are crowded, counting from the first inferred splash. The
/// "splashes" are then some other movement of the original, which the port would only be copying.
pub(super) fn too_many_inferred(scene: &SceneFile, node: usize, last_frame: u32) -> Option<String> {
    let frames = inferred(scene, node).map(|event| event.frame);
    let frames: Vec<u32> = frames.filter(|&frame| frame <= last_frame).collect();
    let crowded = frames.chunk_by(|a, b| a == b).filter(|splashes| splashes.len() > 1).count();
    let span = (last_frame - frames.first()?) as usize;
    let is_flooded = crowded >= FEWEST_CROWDED_FRAMES && 2 * crowded > span;
    if !is_flooded {
        return None;
    }
    Some(format!(
        "{} splashes were recorded, several in most frames, so the port would only be copying \
         the heights; put all the code that changes the heights inside the recorded step, such as \
         `CW_WAVES_STEP`",
        frames.len()
    ))
}
