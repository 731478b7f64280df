//! `cocos-water trace`.

use super::args::TraceOptions;
use super::demos::{Demo, demo_called};
use super::{console, load_scene, restaged};
use crate::base::{Error, Result, one_line};
use crate::capture::Screen;
use crate::render::TracedCall;
use crate::scene_file::{Player, Registry};

pub(super) fn run(options: &TraceOptions, registry: &Registry) -> Result<()> {
    let file = match demo_called(&options.scene)? {
        Some(name) => Demo::new(name, options.content_scale, options.engine.unwrap_or_default())?
            .scene(1.0)?,
        None => {
            restaged(&load_scene(&options.scene, registry)?, options.content_scale, options.engine)?
        }
    };
    if options.frame >= file.frames() {
        let allowed = format!("below the scene's {} frames", file.frames());
        return Err(Error::out_of_range("--frame", options.frame, allowed));
    }
    let (mut player, mut screen) =
        (Player::new(&file, options.kernel)?, Screen::Missing("".into()));
    if let Some(before) = options.frame.checked_sub(1) {
        screen.play_to(&mut player, before, false, &mut || ())?;
    }
    player.scene_mut().trace.get_or_insert_default().has_whole_arrays = options.whole;
    screen.play_to(&mut player, options.frame, false, &mut || ())?;

    for (node, calls) in by_node(&player) {
        let node = &file.nodes[node];
        let settings = player.settings(&node.name).unwrap_or_default();
        let key = node.description.key_that_needs_tuned(&settings);
        let tuned = key.map(|key| format!(", on the tuned kernel for `{key}`")).unwrap_or_default();
        console::print(format_args!(
            "{} ({}{tuned})",
            one_line(&node.name),
            node.description.name
        ))?;
        for (shown, others, words) in folded(calls) {
            for call in shown.iter().chain(if options.whole { others } else { &[] }) {
                console::print(format_args!("  {}", one_line(&call.text)))?;
            }
            if !options.whole && !others.is_empty() {
                console::print(format_args!("  ... {words}"))?;
            }
        }
    }
    Ok(())
}

/// Each run of one function: the calls to show, those to fold away, and the words for them.
pub(super) fn folded(
    calls: &[TracedCall],
) -> impl Iterator<Item = (&[TracedCall], &[TracedCall], String)> {
    const LONGEST_RUN: usize = 4;
    fn function(call: &TracedCall) -> &str {
        call.text.split_once('(').map_or(&call.text, |(name, _)| name)
    }
    calls.chunk_by(|a, b| function(a) == function(b)).map(|run| {
        let (shown, folded) = run.split_at(if run.len() > LONGEST_RUN { 2 } else { run.len() });
        (shown, folded, format!("{} more of {}", folded.len(), function(&run[0])))
    })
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
