//! The panel beside the scene.

use super::inspect::Inspector;
use super::session::Session;
use super::source::Source;
use super::{PANEL_WIDTH, controls};
use crate::cli::args::DemoName;
use crate::scene::Kernel;
use crate::scene_file::Call;
use crate::scene_file::key::Kind;
use clap::ValueEnum;
use egui::scroll_area::ScrollBarVisibility;
use egui::{Color32, Ui};
use glam::Vec2;

/// What a key or a button asks for.
#[derive(Clone, Copy)]
pub(super) enum Action {
    Demo(DemoName),
    Pause,
    Step,
    Reset,
    Rain,
    Variant,
    SlowMotion,
    Wireframe,
    Heights,
    Screenshot,
    Panel,
}

pub(super) fn show(
    ui: &mut Ui,
    session: &mut Session,
    inspector: &mut Inspector,
    actions: &mut Vec<Action>,
) {
    egui::SidePanel::right("panel")
        .resizable(false)
        .show_separator_line(false)
        .exact_width(PANEL_WIDTH)
        .show_inside(ui, |ui| {
            // egui's own bar hides until the pointer is on it.
            ui.spacing_mut().scroll = egui::style::ScrollStyle {
                foreground_color: true,
                ..egui::style::ScrollStyle::solid()
            };
            egui::ScrollArea::vertical()
                .scroll_bar_visibility(ScrollBarVisibility::AlwaysVisible)
                .auto_shrink(false)
                .show(ui, |ui| {
                    ui.add_space(4.0);
                    if let Some(error) = &session.error {
                        ui.colored_label(Color32::LIGHT_RED, error);
                        ui.separator();
                    }
                    demo_choice(ui, session, actions);
                    buttons(ui, session, inspector, actions);
                    pace(ui, session, inspector);
                    ui.separator();
                    inspector.show_heights(ui);
                    node(ui, session);
                });
        });
}

/// With the panel hidden, a broken edit still has to be seen.
pub(super) fn show_error_alone(ui: &mut Ui, session: &Session) {
    if let Some(error) = &session.error {
        egui::TopBottomPanel::bottom("error")
            .show_inside(ui, |ui| ui.colored_label(Color32::LIGHT_RED, error));
    }
}

fn demo_choice(ui: &mut Ui, session: &Session, actions: &mut Vec<Action>) {
    let Source::Demo(demo) = &session.source else { return };
    ui.horizontal_wrapped(|ui| {
        for (number, &name) in (1..).zip(DemoName::value_variants()) {
            let Some(value) = name.to_possible_value() else { continue };
            let button = ui.selectable_label(demo.name == name, format!("{} {name}", number % 10));
            if button
                .on_hover_text(value.get_help().map(ToString::to_string).unwrap_or_default())
                .clicked()
            {
                actions.push(Action::Demo(name));
            }
        }
    });
    ui.separator();
}

fn buttons(ui: &mut Ui, session: &Session, inspector: &Inspector, actions: &mut Vec<Action>) {
    let choice = session.touches.choice_for(&session.show, session.selected);
    let variant = format!("T {}", choice.unwrap_or("type"));
    let buttons = [
        (Action::Pause, "Space pause", session.paused),
        (Action::Step, ". step", false),
        (Action::Reset, "R reset", false),
        (Action::Rain, "N rain", session.touches.rain),
        (Action::SlowMotion, "M slow", session.speed < 1.0),
        (Action::Variant, &variant, false),
        (Action::Wireframe, "W mesh", inspector.wireframe),
        (Action::Heights, "F heights", inspector.heights),
        (Action::Screenshot, "S screenshot", false),
        (Action::Panel, "H hide", false),
    ];
    ui.horizontal_wrapped(|ui| {
        for (action, label, is_on) in buttons {
            if ui.add(egui::Button::new(label).selected(is_on)).clicked() {
                actions.push(action);
            }
        }
    });
}

fn pace(ui: &mut Ui, session: &mut Session, inspector: &Inspector) {
    ui.add(egui::Slider::new(&mut session.speed, 0.02..=1.0).logarithmic(true).text("speed"));
    ui.horizontal(|ui| {
        let director = session.show.player.scene_mut().director_mut();
        for (kernel, label) in [(Kernel::Literal, "literal"), (Kernel::Tuned, "tuned")] {
            if ui.radio(director.kernel() == kernel, label).clicked() {
                director.set_kernel(kernel);
            }
        }
        if let Source::File(_) = session.source {
            ui.checkbox(
                &mut session.looping,
                format!("loop at {}", session.show.player.file().frames()),
            );
        }
    });
    let recording = if session.is_recording() { ", recording" } else { "" };
    ui.label(format!(
        "frame {}, {}{recording}",
        session.show.player.next_frame().saturating_sub(1),
        inspector.timing()
    ));
    if let Some(notice) = &inspector.notice {
        ui.label(notice);
    }
}

/// The settings of the selected node, each as the control that its key calls for.
fn node(ui: &mut Ui, session: &mut Session) {
    let nodes = session.show.player.file().nodes.clone();
    if nodes.is_empty() {
        return;
    }
    let title = |index: usize| format!("{} ({})", nodes[index].name, nodes[index].description.name);
    egui::ComboBox::from_id_salt("node").truncate().width(ui.available_width()).show_index(
        ui,
        &mut session.selected,
        nodes.len(),
        title,
    );

    let (index, description) = (session.selected, &nodes[session.selected].description);
    let middle =
        session.show.player.node(index).map_or(Vec2::ZERO, |node| node.base().content_size() / 2.0);
    let Some(settings) = session.show.player.settings(&nodes[index].name) else {
        ui.weak("It is not in the scene now.");
        return;
    };
    if ui
        .button("Copy as scene text")
        .on_hover_text("The node with its settings as they are now")
        .clicked()
    {
        ui.ctx().copy_text(session.show.player.file().node_to_toml(index, &settings));
    }
    egui::Grid::new(("settings", index)).num_columns(2).show(ui, |ui| {
        ui.spacing_mut().slider_width = 76.0;
        for key in description
            .own_keys()
            .iter()
            .filter(|key| description.is_setting(key.name) && controls::exists_for(key))
        {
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
