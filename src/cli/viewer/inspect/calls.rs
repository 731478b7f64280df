//! The GL calls of the frame on show.

use crate::cli::trace::by_node;
use crate::render::TracedCall;
use crate::scene_file::Player;
use egui::{CollapsingHeader, Label, RichText, Ui};

/// A longer run of one function is folded.
const LONGEST_RUN: usize = 4;

pub(super) fn show(ui: &mut Ui, player: &Player, selected: usize) {
    let code = |text: &str| RichText::new(text).monospace().size(10.5);
    let list = |ui: &mut Ui, calls: &[TracedCall]| {
        for call in calls {
            ui.add(Label::new(code(&call.text)).wrap());
        }
    };
    ui.spacing_mut().indent = 12.0;
    for (turn, (node, calls)) in by_node(player).into_iter().enumerate() {
        let title = format!("{}: {} calls", player.file().nodes[node].name, calls.len());
        let header = CollapsingHeader::new(title).id_salt((turn, node, selected));
        header.default_open(node == selected).show(ui, |ui| {
            for (place, run) in calls.chunk_by(|a, b| function(a) == function(b)).enumerate() {
                let (shown, folded) =
                    run.split_at(if run.len() > LONGEST_RUN { 2 } else { run.len() });
                list(ui, shown);
                if let Some(next) = folded.first() {
                    let title = code(&format!("{} more of {}", folded.len(), function(next)));
                    CollapsingHeader::new(title).id_salt(place).show(ui, |ui| list(ui, folded));
                }
            }
        });
    }
}

fn function(call: &TracedCall) -> &str {
    call.text.split_once('(').map_or(&call.text, |(name, _)| name)
}
