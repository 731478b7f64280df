//! `cocos-water trace`.

use super::args::TraceOptions;
use super::demos::{Demo, demo_called};
use super::{console, load_scene, restaged};
use crate::base::{Error, Result, one_line};
use crate::capture::Screen;
use crate::render::TracedCall;
use crate::scene_file::{Player, Registry, SceneFile};
use std::collections::HashMap;

/// With more consecutive calls to one function than this, only the first few are printed.
const LONGEST_RUN: usize = 4;
const SHOWN_OF_A_LONG_RUN: usize = 2;

pub(super) fn run(options: &TraceOptions, registry: &Registry) -> Result<()> {
    let file = scene(options, registry)?;
    if options.frame >= file.frames() {
        let allowed = format!("below the scene's {} frames", file.frames());
        return Err(Error::out_of_range("--frame", options.frame, allowed));
    }

    // The earlier frames are played with the trace off. `false` asks for no pixels, so no driver is needed.
    let mut player = Player::new(&file, options.kernel)?;
    let mut screen = Screen::Missing(String::new());
    if options.frame > 0 {
        screen.play_to(&mut player, options.frame - 1, false, &mut || ())?;
    }
    let trace = player.scene_mut().trace.get_or_insert_default();
    trace.has_whole_arrays = options.whole;
    screen.play_to(&mut player, options.frame, false, &mut || ())?;

    for Turn { node, calls } in by_node(&player) {
        console::print(heading(&player, node))?;
        if options.whole {
            print_calls(calls)?;
            continue;
        }
        for Run { shown, hidden, summary } in folded(calls) {
            print_calls(shown)?;
            if !hidden.is_empty() {
                console::print(format_args!("  ... {summary}"))?;
            }
        }
    }
    Ok(())
}

fn scene(options: &TraceOptions, registry: &Registry) -> Result<SceneFile> {
    if let Some(name) = demo_called(&options.scene)? {
        let demo = Demo::new(name, options.content_scale, options.engine.unwrap_or_default())?;
        return demo.scene(1.0);
    }
    let file = load_scene(&options.scene, registry)?;
    restaged(&file, options.content_scale, options.engine)
}

/// The node's name and type, and any setting that forces it onto the tuned kernel.
fn heading(player: &Player, node: usize) -> String {
    let node = &player.file().nodes[node];
    let settings = player.settings(&node.name).unwrap_or_default();
    let tuned = match node.description.key_that_needs_tuned(&settings) {
        Some(key) => format!(", on the tuned kernel for `{key}`"),
        None => String::new(),
    };
    format!("{} ({}{tuned})", one_line(&node.name), node.description.name)
}

fn print_calls(calls: &[TracedCall]) -> Result<()> {
    for call in calls {
        console::print(format_args!("  {}", one_line(&call.text)))?;
    }
    Ok(())
}

/// Consecutive calls to one function.
pub(super) struct Run<'a> {
    pub(super) shown: &'a [TracedCall],
    /// The end of a long run, which is folded away.
    pub(super) hidden: &'a [TracedCall],
    /// The text that is shown in place of the hidden calls.
    pub(super) summary: String,
}

/// Groups the calls into runs, and hides the end of each long run.
pub(super) fn folded(calls: &[TracedCall]) -> impl Iterator<Item = Run<'_>> {
    calls.chunk_by(|a, b| function(a) == function(b)).map(|run| {
        let count = if run.len() > LONGEST_RUN { SHOWN_OF_A_LONG_RUN } else { run.len() };
        let (shown, hidden) = run.split_at(count);
        Run { shown, hidden, summary: format!("{} more of {}", hidden.len(), function(&run[0])) }
    })
}

fn function(call: &TracedCall) -> &str {
    call.text.split_once('(').map_or(&call.text, |(name, _)| name)
}

/// Calls that one node made without a break. A node that draws both before and after its children
/// has two turns.
pub(super) struct Turn<'a> {
    /// The node's index in the scene file.
    pub(super) node: usize,
    pub(super) calls: &'a [TracedCall],
}

/// The calls of the latest traced frame, grouped by the node that made them.
pub(super) fn by_node(player: &Player) -> Vec<Turn<'_>> {
    // A call knows its node by the id of its handle.
    let mut indices = HashMap::new();
    for (index, node) in player.file().nodes.iter().enumerate() {
        if let Some(handle) = player.handle(&node.name) {
            indices.insert(handle.id(), index);
        }
    }

    let mut turns = Vec::new();
    for calls in player.scene().traced_calls().chunk_by(|a, b| a.node == b.node) {
        if let Some(&node) = indices.get(&calls[0].node) {
            turns.push(Turn { node, calls });
        }
    }
    turns
}
