//! Splashes that a recorder inferred from the heights of waves.
//!
//! Unless the app logs its splashes, the recorder takes whatever moves a column between two steps for
//! a splash of that amount. The port then only repeats it, so the class's own method is not checked.

use crate::scene_file::{Event, SceneFile};

/// A frame is crowded if it has several inferred splashes. Fewer crowded frames than this are taken for a
/// burst of real splashes, however short the recording is.
const FEWEST_CROWDED_FRAMES: usize = 4;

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

/// Says why a match of this node would prove nothing, if most frames since its first inferred splash are
/// crowded. The original class then moves the water in a way that the port does not.
pub(super) fn flood(scene: &SceneFile, node: usize, last_frame: u32) -> Option<String> {
    let frames = inferred(scene, node).map(|event| event.frame);
    let frames: Vec<u32> = frames.filter(|&frame| frame <= last_frame).collect();
    let crowded = frames.chunk_by(|a, b| a == b).filter(|splashes| splashes.len() > 1).count();
    let span = (last_frame - frames.first()?) as usize;
    if crowded < FEWEST_CROWDED_FRAMES || 2 * crowded <= span {
        return None;
    }
    Some(format!(
        "{} splashes were recorded, several in most frames, so the port would only be copying \
         the heights; put all the code that changes the heights inside the recorded step, such as \
         `CW_WAVES_STEP`",
        frames.len()
    ))
}
