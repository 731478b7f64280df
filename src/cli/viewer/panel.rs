//! The panel beside the scene. Each of its buttons presses a key.

use super::inspect::{self, Inspector, Tool};
use super::session::Session;
use super::{PANEL_WIDTH, controls};
use crate::base::Vec2;
use crate::cli::args::DemoName;
use crate::scene::Kernel;
use crate::scene_file::{Call, Kind};
use clap::ValueEnum;
use egui::scroll_area::ScrollBarVisibility;
use egui::style::ScrollStyle;
use egui::{Color32, Key, Ui};

pub(super) const TOOLS: [(Key, &str, Tool); 5] = [
    (Key::W, "triangles", Tool::Triangles),
    (Key::G, "image warp", Tool::Warp),
    (Key::F, "heights", Tool::Heights),
    (Key::V, "pin", Tool::Pin),
    (Key::C, "GL calls", Tool::Calls),
];

/// Returns the key of the button that was clicked. `status` follows the frame's number.
pub(super) fn show(
    ui: &mut Ui,
    session: &mut Session,
    inspector: &Inspector,
    status: &str,
) -> Option<Key> {
    if inspector.is_open() {
        column(ui, "inspector", inspect::WIDTH, |ui| {
            // The latest tool is at the top.
            let (id, latest) = (ui.id(), inspector.tools[0]);
            if ui.data_mut(|data| data.get_temp_mut_or(id, None).replace(latest)) != Some(latest) {
                ui.scroll_to_cursor(Some(egui::Align::BOTTOM));
            }
            inspector.show(ui, session)
        });
    }
    let mut pressed = None;
    column(ui, "panel", PANEL_WIDTH, |ui| {
        if let Some(error) = &session.error {
            ui.colored_label(Color32::LIGHT_RED, error);
            ui.separator();
        }
        pressed = demo_choice(ui, session).or(buttons(ui, session, inspector));
        pace(ui, session, status);
        ui.separator();
        node(ui, session);
    });
    pressed
}

fn column(ui: &mut Ui, name: &'static str, width: f32, contents: impl FnOnce(&mut Ui)) {
    let side = egui::SidePanel::right(name).resizable(false).show_separator_line(false);
    side.exact_width(width).show_inside(ui, |ui| {
        // egui's own bar hides until the pointer is on it.
        ui.spacing_mut().scroll = ScrollStyle { foreground_color: true, ..ScrollStyle::solid() };
        ui.add_space(4.0);
        let area = egui::ScrollArea::vertical().id_salt(name).auto_shrink(false);
        area.scroll_bar_visibility(ScrollBarVisibility::AlwaysVisible).show(ui, contents);
    });
}

/// With the panel hidden, a broken edit still has to be seen.
pub(super) fn show_error_alone(ui: &mut Ui, session: &Session) {
    if let Some(error) = &session.error {
        egui::TopBottomPanel::bottom("error")
            .show_inside(ui, |ui| ui.colored_label(Color32::LIGHT_RED, error));
    }
}

/// Each demo with its digit.
pub(super) fn demos() -> impl Iterator<Item = (Key, DemoName)> {
    let digits = (1..=10).filter_map(|number| Key::from_name(&(number % 10).to_string()));
    digits.zip(DemoName::value_variants().iter().copied())
}

fn demo_choice(ui: &mut Ui, session: &Session) -> Option<Key> {
    let shown = session.source.demo()?;
    let button = |ui: &mut Ui, (key, name): (Key, DemoName)| {
        let help = name.to_possible_value()?.get_help()?.to_string();
        let button = ui.selectable_label(shown == name, format!("{} {name}", key.name()));
        button.on_hover_text(help).clicked().then_some(key)
    };
    let row = ui.horizontal_wrapped(|ui| demos().filter_map(|demo| button(ui, demo)).last());
    ui.separator();
    row.inner
}

fn buttons(ui: &mut Ui, session: &Session, inspector: &Inspector) -> Option<Key> {
    let choice = session.touches.choice_for(&session.live, session.selected);
    let buttons = [
        (Key::Space, "pause", session.paused),
        (Key::Period, "step", false),
        (Key::R, "reset", false),
        (Key::N, "rain", session.touches.rain.is_on),
        (Key::M, "slow", session.speed < 1.0),
        (Key::T, choice.unwrap_or("type"), false),
        (Key::A, "twin", session.live.twin.is_some() || session.follower.is_some()),
        (Key::S, "screenshot", false),
        (Key::H, "hide", false),
    ];
    let tools = TOOLS.map(|(key, label, tool)| (key, label, inspector.is_on(tool)));
    let button = |ui: &mut Ui, (key, label, is_on): (Key, &str, bool)| {
        let button = egui::Button::new(format!("{} {label}", key.symbol_or_name()));
        ui.add(button.selected(is_on)).clicked().then_some(key)
    };
    let all = buttons.into_iter().chain(tools);
    ui.horizontal_wrapped(|ui| all.filter_map(|entry| button(ui, entry)).last()).inner
}

fn pace(ui: &mut Ui, session: &mut Session, status: &str) {
    ui.add(egui::Slider::new(&mut session.speed, 0.02..=1.0).logarithmic(true).text("speed"));
    let (player, chosen) = (&session.live.player, session.live.kernel());
    let (frame, frames) = (player.next_frame().saturating_sub(1), player.file().frames());
    let needs_tuned = (player.file().nodes.get(session.selected))
        .and_then(|it| it.description.key_that_needs_tuned(&player.settings(&it.name)?));
    let running = needs_tuned.map_or(chosen, |_| Kernel::Tuned);
    ui.horizontal(|ui| {
        for (kernel, label) in [(Kernel::Literal, "literal"), (Kernel::Tuned, "tuned")] {
            if ui.radio(running == kernel, label).clicked() {
                session.live.player.scene_mut().director_mut().set_kernel(kernel);
            }
        }
        if session.source.demo().is_none() {
            ui.checkbox(&mut session.looping, format!("loop at {frames}"));
        }
    });
    if let Some(key) = needs_tuned {
        ui.colored_label(Color32::YELLOW, format!("`{key}` makes this node run tuned."));
    }
    let recording = if session.recorder.is_some() { ", recording" } else { "" };
    ui.label(format!("frame {frame}{recording}, {status}"));
    if let Some(twin) = &session.follower {
        ui.weak(format!("A is catching up: frame {}.", twin.player.next_frame()));
    } else if session.live.twin.is_some() {
        ui.weak("A keeps its settings. This panel changes B.");
    }
}

/// The settings of the selected node, each as the control that its key calls for.
fn node(ui: &mut Ui, session: &mut Session) {
    let nodes = session.live.player.file().nodes.clone();
    if nodes.is_empty() {
        return;
    }
    let title = |index: usize| format!("{} ({})", nodes[index].name, nodes[index].description.name);
    let menu = egui::ComboBox::from_id_salt("node").truncate().width(ui.available_width());
    menu.show_index(ui, &mut session.selected, nodes.len(), title);

    let (index, description) = (session.selected, &nodes[session.selected].description);
    let middle =
        session.live.player.node(index).map_or(Vec2::ZERO, |node| node.base().content_size() / 2.0);
    let Some(settings) = session.live.player.settings(&nodes[index].name) else {
        ui.weak("It is not in the scene now.");
        return;
    };
    let copy = ui.button("Copy as scene text");
    if copy.on_hover_text("The node with its settings as they are now").clicked() {
        ui.ctx().copy_text(session.live.player.file().node_to_toml(index, &settings));
    }
    let mut keys: Vec<_> = description.own_keys().iter().collect();
    let is_file = |kind| matches!(kind, Kind::Picture | Kind::Shader | Kind::VertexShader(_));
    keys.retain(|key| description.is_setting(key.name) && !is_file(key.kind));
    // A switch such as `fix_quirks` changes the most, so it must not be below the fold.
    keys.sort_by_key(|key| !matches!(key.kind, Kind::Flag));
    egui::Grid::new(("settings", index)).num_columns(2).show(ui, |ui| {
        ui.spacing_mut().slider_width = 76.0;
        for key in keys {
            if let Kind::Uniforms(shader) = key.kind {
                if let (Ok(uniforms), Ok(program)) = (settings.get(key.name), settings.get(shader))
                    && let Some(value) = controls::edit_uniforms(ui, uniforms, &program)
                {
                    session.call(Call::new("set").with(key.name, value));
                }
                continue;
            }
            let (label, current) = (ui.label(key.name), settings.value(key.name));
            let control = ui.horizontal_top(|ui| controls::edit(ui, key, current, middle));
            label.on_hover_text(format!("{}\n{}", key.help, key.expects()).trim());
            if let Some(value) = control.inner {
                session.call(Call::new("set").with(key.name, value));
            }
            ui.end_row();
        }
    });
    ui.weak("Click the water, or drop an image on it.");
}
