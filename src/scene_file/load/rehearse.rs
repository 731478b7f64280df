//! Following each node's keys through the scene's `set` events, without making any node.

use crate::error::Result;
use crate::scene_file::{Args, SceneFile};

pub(super) fn check(file: &SceneFile) -> Result<()> {
    let mut settings = vec![Args::default(); file.nodes.len()];
    for (entry, settings) in file.nodes.iter().zip(&mut settings) {
        settings
            .merge(&entry.args, &entry.description.keys)
            .map_err(|error| file.blame_node(entry, error))?;
    }
    for event in file.events.iter().filter(|event| event.call == 0) {
        let entry = &file.nodes[event.node];
        settings[event.node]
            .merge(&event.args, &entry.description.keys)
            .map_err(|error| file.blame(entry, event.line, error))?;
    }
    Ok(())
}
