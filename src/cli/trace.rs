//! `cocos-water trace`.

use super::args::TraceOptions;
use super::demos::{Demo, demo_called};
use super::{console, load_scene};
use crate::base::error::one_line;
use crate::base::{Error, Result};
use crate::capture::screen::{NoScreen, Screen};
use crate::render::TracedCall;
use crate::scene_file::{Player, Registry};

pub(super) fn run(options: &TraceOptions, registry: &Registry) -> Result<()> {
    let file = match demo_called(&options.scene)? {
        Some(name) => Demo::new(name, None, Default::default())?.scene(1.0)?,
        None => load_scene(&options.scene, registry)?,
    };
    if options.frame >= file.frames() {
        let allowed = format!("below the scene's {} frames", file.frames());
        return Err(Error::out_of_range("--frame", options.frame, allowed));
    }
    let (mut player, mut screen) = (Player::new(&file, options.kernel)?, NoScreen::because(""));
    if let Some(before) = options.frame.checked_sub(1) {
        screen.play_to(&mut player, before, false, &mut || ())?;
    }
    player.scene_mut().set_tracing(true);
    screen.play_to(&mut player, options.frame, false, &mut || ())?;

    for (node, calls) in by_node(&player) {
        let node = &file.nodes[node];
        console::print(format_args!("{} ({})", one_line(&node.name), node.description.name))?;
        for call in calls {
            console::print(format_args!("  {}", one_line(&call.text)))?;
        }
    }
    Ok(())
}

/// The calls of the latest traced frame in runs, each with its node's index in the file. A node that
/// draws both before and after its children has two.
pub(super) fn by_node(player: &Player) -> Vec<(usize, &[TracedCall])> {
    let nodes = player.file().nodes.iter().enumerate();
    let indices: std::collections::HashMap<u64, usize> =
        nodes.filter_map(|(index, node)| Some((player.handle(&node.name)?.id(), index))).collect();
    let runs = player.scene().traced_calls().chunk_by(|a, b| a.node == b.node);
    runs.filter_map(|calls| Some((*indices.get(&calls[0].node)?, calls))).collect()
}
