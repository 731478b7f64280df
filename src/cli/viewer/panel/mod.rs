//! The panel beside the stage, and the bar under it. Most buttons act by pressing a keyboard shortcut.
//!
//! Every group has a fixed size and place, so nothing moves under the pointer. Only the list of a
//! node's settings varies, and it has the room that is left.

mod bar;
mod controls;
mod node;

use super::inspect::{Inspector, Tool};
use super::keys::digit_of;
use super::layout::{INSPECTOR_WIDTH, PANEL_WIDTH};
use super::session::Session;
use crate::cli::args::DemoName;
use crate::scene::Kernel;
use clap::ValueEnum;
use egui::style::ScrollStyle;
use egui::{Align2, Button, Color32, Key, RichText, TextWrapMode, Ui, vec2};
use std::path::{Path, PathBuf};
use std::time::Duration;

const TOOLS: [(Key, &str, Tool); 5] = [
    (Key::W, "triangles", Tool::Triangles),
    (Key::G, "warp", Tool::Warp),
    (Key::F, "inspector", Tool::Heights),
    (Key::V, "pin", Tool::Pin),
    (Key::C, "GL calls", Tool::Calls),
];
const CLASSES: [(DemoName, &str); 4] = [
    (DemoName::Waves, "Waves1DNode"),
    (DemoName::Effect, "RippleEffect"),
    (DemoName::Pge, "pgeRipple"),
    (DemoName::Physics, "PhysicsRipple"),
];
const ROW_HEIGHT: f32 = 20.0;
/// With more captures than this, a menu replaces the buttons.
const MOST_CAPTURE_BUTTONS: usize = 6;
const NOTICE_LASTS: Duration = Duration::from_secs(3);

pub(super) fn tool_of(key: Key) -> Option<Tool> {
    TOOLS.iter().find(|(known, ..)| *known == key).map(|&(.., tool)| tool)
}

/// Collects the key of whichever button is clicked.
#[derive(Default)]
struct Buttons {
    pressed: Option<Key>,
}

impl Buttons {
    /// Adds a button that presses `key`. Its text starts with the key's name, and `is_on` highlights it.
    fn add(
        &mut self,
        ui: &mut Ui,
        width: f32,
        key: Key,
        label: &str,
        is_on: bool,
    ) -> egui::Response {
        let text = format!("{}  {label}", key.symbol_or_name());
        let button = Button::new(text).selected(is_on).wrap_mode(TextWrapMode::Truncate);
        let response = ui.add_sized([width, ROW_HEIGHT], button);
        if response.clicked() {
            self.pressed = Some(key);
        }
        response
    }
}

/// The width of each of `count` buttons that fill a row.
fn share_of_row(ui: &Ui, count: usize) -> f32 {
    let gaps = ui.spacing().item_spacing.x * (count - 1) as f32;
    ((ui.available_width() - gaps) / count as f32).floor()
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(5.0);
    ui.label(RichText::new(text).size(11.0).color(Color32::from_rgb(130, 180, 215)));
}

/// Shows the bar and the side panels, and returns the key of any button that was clicked. `speed` is the
/// frame time and rate, as text for the bar.
pub(super) fn show(
    ui: &mut Ui,
    session: &mut Session,
    inspector: &Inspector,
    timings: &str,
) -> Option<Key> {
    let mut buttons = Buttons::default();
    ui.spacing_mut().item_spacing = vec2(4.0, 3.0);
    ui.spacing_mut().button_padding.x = 2.0;
    // Use solid scroll bars. egui's default ones hide until the pointer is on them.
    ui.spacing_mut().scroll = ScrollStyle { foreground_color: true, ..ScrollStyle::solid() };

    bar::show(ui, session, &mut buttons, timings);
    if inspector.is_open() {
        side("inspector", INSPECTOR_WIDTH).show_inside(ui, |ui| inspector.show(ui, session));
    }
    side("panel", PANEL_WIDTH).show_inside(ui, |ui| {
        if let Some(shown) = session.source.demo() {
            demos(ui, shown, &mut buttons);
        }
        captures(ui, session);
        tools(ui, session, inspector, &mut buttons);
        let foot = egui::TopBottomPanel::bottom("foot").frame(egui::Frame::NONE).exact_height(54.0);
        foot.show_inside(ui, |ui| foot_of_panel(ui, session, &mut buttons));
        node::show(ui, session);
    });
    buttons.pressed
}

fn side(name: &'static str, width: f32) -> egui::SidePanel {
    egui::SidePanel::right(name).resizable(false).exact_width(width)
}

/// Shows any error or notice. It floats over the stage, so it moves no control and needs no panel.
pub(super) fn show_message(ui: &mut Ui, session: &Session) {
    let notice = session.notice.as_ref().filter(|(_, since)| since.elapsed() < NOTICE_LASTS);
    let text = match (&session.error, notice) {
        (Some(error), _) => RichText::new(error).color(Color32::LIGHT_RED),
        (None, Some((notice, _))) => RichText::new(notice),
        (None, None) => return,
    };
    let stage = ui.available_rect_before_wrap().shrink(6.0);
    let area = egui::Area::new("message".into()).pivot(Align2::LEFT_BOTTOM).interactable(false);
    area.fixed_pos(stage.left_bottom()).show(ui.ctx(), |ui| {
        ui.set_max_width(stage.width().max(200.0) - 16.0);
        egui::Frame::popup(ui.style()).show(ui, |ui| ui.label(text));
    });
}

fn demos(ui: &mut Ui, shown: DemoName, buttons: &mut Buttons) {
    heading(ui, "THE FOUR CLASSES");
    let classes = CLASSES.map(|(name, class)| (name, class.to_owned()));
    demo_rows(ui, &classes, 2, shown, buttons);
    demo_rows(ui, &[(DemoName::Four, "all four at once".to_owned())], 1, shown, buttons);

    heading(ui, "EXTRAS");
    let mut extras = Vec::new();
    for &name in DemoName::value_variants() {
        let is_class = CLASSES.iter().any(|&(class, _)| class == name);
        if !is_class && name != DemoName::Four {
            extras.push((name, name.to_string()));
        }
    }
    demo_rows(ui, &extras, 3, shown, buttons);
}

/// A button for each demo, with its label.
fn demo_rows(
    ui: &mut Ui,
    demos: &[(DemoName, String)],
    in_a_row: usize,
    shown: DemoName,
    buttons: &mut Buttons,
) {
    let width = share_of_row(ui, in_a_row);
    for row in demos.chunks(in_a_row) {
        ui.horizontal(|ui| {
            for (name, label) in row {
                let help = name.to_possible_value().and_then(|value| value.get_help().cloned());
                let button = buttons.add(ui, width, digit_of(*name), label, *name == shown);
                button.on_hover_text(help.unwrap_or_default().to_string());
            }
        });
    }
}

fn captures(ui: &mut Ui, session: &mut Session) {
    let Some(playlist) = session.original().map(|original| &original.playlist) else { return };
    let count = playlist.folders.len();
    let mut index = playlist.index;
    heading(ui, if count == 1 { "THE CAPTURE" } else { "CAPTURES   (Up and Down)" });
    if count <= MOST_CAPTURE_BUTTONS {
        index = capture_buttons(ui, &playlist.folders, index);
    } else {
        let menu = egui::ComboBox::from_id_salt("capture")
            .truncate()
            .width(ui.available_width())
            .height(400.0);
        menu.show_index(ui, &mut index, count, |place| name_of(&playlist.folders[place]));
    }
    if index != playlist.index {
        let outcome = session.choose_capture(index);
        session.report(outcome);
    }
}

/// Shows a button for each capture, two to a row. Returns the index of the clicked one, or else `shown`.
fn capture_buttons(ui: &mut Ui, folders: &[PathBuf], shown: usize) -> usize {
    let mut chosen = shown;
    let width = share_of_row(ui, folders.len().min(2));
    for first in (0..folders.len()).step_by(2) {
        ui.horizontal(|ui| {
            for (place, folder) in folders.iter().enumerate().skip(first).take(2) {
                let button = Button::new(name_of(folder)).selected(place == shown).truncate();
                let response = ui.add_sized([width, ROW_HEIGHT], button);
                if response.on_hover_text(folder.display().to_string()).clicked() {
                    chosen = place;
                }
            }
        });
    }
    chosen
}

fn name_of(folder: &Path) -> String {
    folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().into_owned()
}

fn tools(ui: &mut Ui, session: &Session, inspector: &Inspector, buttons: &mut Buttons) {
    let description =
        session.live.player.file().nodes.get(session.selected).map(|node| &*node.description);
    let mut shown = Vec::new();
    for (key, label, tool) in TOOLS {
        if inspector.is_on(tool)
            || description.is_some_and(|description| tool.applies_to(description))
        {
            shown.push((key, label, inspector.is_on(tool)));
        }
    }
    // Beside an original, the original is the twin.
    if session.original().is_none() {
        shown.push((Key::A, "twin", session.live.twin.is_some() || session.pending_twin.is_some()));
    }

    heading(ui, "LOOK INSIDE");
    let width = share_of_row(ui, 3);
    // There are always two rows, so that the settings below stay where they are.
    for row in 0..2 {
        ui.horizontal(|ui| {
            ui.set_min_height(ROW_HEIGHT);
            for &(key, label, is_on) in shown.iter().skip(3 * row).take(3) {
                buttons.add(ui, width, key, label, is_on);
            }
        });
    }
}

fn foot_of_panel(ui: &mut Ui, session: &mut Session, buttons: &mut Buttons) {
    ui.add_space(5.0);
    ui.horizontal(|ui| {
        ui.set_min_height(ROW_HEIGHT);
        kernel(ui, session);
    });
    ui.horizontal(|ui| {
        let width = share_of_row(ui, 4);
        let copy = ui.add_sized([2.0 * width + 4.0, ROW_HEIGHT], Button::new("Copy as scene text"));
        if copy.on_hover_text("The node with its settings as they are now").clicked()
            && let Some(settings) = session.settings()
        {
            ui.ctx()
                .copy_text(session.live.player.file().node_to_toml(session.selected, &settings));
        }
        buttons
            .add(ui, width, Key::S, "save", false)
            .on_hover_text("Saves the port's picture as cocos-water.png");
        buttons.add(ui, width, Key::H, "hide", false);
    });
}

/// The choice of kernel, for a node that has two.
fn kernel(ui: &mut Ui, session: &mut Session) {
    let Some(node) = session.live.player.file().nodes.get(session.selected) else { return };
    if !node.description.keys.iter().any(|key| key.needs_tuned) {
        return;
    }
    let needs_tuned =
        session.settings().and_then(|settings| node.description.key_that_needs_tuned(&settings));
    if let Some(key) = needs_tuned {
        ui.colored_label(Color32::YELLOW, format!("`{key}` makes this node run tuned."));
    } else if session.original().is_none() {
        ui.label("kernel");
        let choices = [
            (Kernel::Literal, "literal", "The translation itself"),
            (Kernel::Tuned, "tuned", "The same arithmetic, rearranged for speed"),
        ];
        for (kernel, label, help) in choices {
            if ui.radio(session.live.kernel() == kernel, label).on_hover_text(help).clicked() {
                session.live.player.scene_mut().director_mut().set_kernel(kernel);
            }
        }
    }
}
