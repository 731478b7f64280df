//! The GL calls of the displayed frame.

use crate::cli::trace::{Run, Turn, by_node, folded};
use crate::render::TracedCall;
use crate::scene_file::Player;
use egui::{CollapsingHeader, Label, RichText, Ui};

pub(super) fn show(ui: &mut Ui, player: &Player, selected: usize) {
    ui.spacing_mut().indent = 12.0;
    for (turn, Turn { node, calls }) in by_node(player).into_iter().enumerate() {
        let title = format!("{}: {} calls", player.file().nodes[node].name, calls.len());
        let header = CollapsingHeader::new(title).id_salt((turn, node, selected));
        header.default_open(node == selected).show(ui, |ui| {
            for (place, Run { shown, hidden, summary }) in folded(calls).enumerate() {
                list(ui, shown);
                if !hidden.is_empty() {
                    let fold = CollapsingHeader::new(code(&summary)).id_salt(place);
                    fold.show(ui, |ui| list(ui, hidden));
                }
            }
        });
    }
}

fn list(ui: &mut Ui, calls: &[TracedCall]) {
    for call in calls {
        ui.add(Label::new(code(&call.text)).wrap());
    }
}

fn code(text: &str) -> RichText {
    RichText::new(text).monospace().size(10.5)
}
