//! The panel beside the scene.

use super::inspect::{self, Inspector, Tool};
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
    Inspect(Tool),
    Twin,
    Screenshot,
    Panel,
}

pub(super) fn show(
    ui: &mut Ui,
    session: &mut Session,
    inspector: &mut Inspector,
    actions: &mut Vec<Action>,
) {
    if inspector.is_open() {
        column(ui, "inspector", inspect::WIDTH, |ui| inspector.show(ui, session));
    }
    column(ui, "panel", PANEL_WIDTH, |ui| {
        if let Some(error) = &session.error {
            ui.colored_label(Color32::LIGHT_RED, error);
            ui.separator();
        }
        demo_choice(ui, session, actions);
        buttons(ui, session, inspector, actions);
        pace(ui, session, inspector);
        ui.separator();
        node(ui, session);
    });
}

fn column(ui: &mut Ui, name: &'static str, width: f32, contents: impl FnOnce(&mut Ui)) {
    let side = egui::SidePanel::right(name).resizable(false).show_separator_line(false);
    side.exact_width(width).show_inside(ui, |ui| {
        // egui's own bar hides until the pointer is on it.
        ui.spacing_mut().scroll = egui::style::ScrollStyle {
            foreground_color: true,
            ..egui::style::ScrollStyle::solid()
        };
        egui::ScrollArea::vertical()
            .id_salt(name)
            .scroll_bar_visibility(ScrollBarVisibility::AlwaysVisible)
            .auto_shrink(false)
            .show(ui, |ui| {
                ui.add_space(4.0);
                contents(ui);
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
    let choice = session.touches.choice_for(&session.live, session.selected);
    let variant = format!("T {}", choice.unwrap_or("type"));
    let tool = |tool, label| (Action::Inspect(tool), label, inspector.is_on(tool));
    let buttons = [
        (Action::Pause, "Space pause", session.paused),
        (Action::Step, ". step", false),
        (Action::Reset, "R reset", false),
        (Action::Rain, "N rain", session.touches.rain.is_on),
        (Action::SlowMotion, "M slow", session.speed < 1.0),
        (Action::Variant, &variant, false),
        tool(Tool::Triangles, "W triangles"),
        tool(Tool::Warp, "G image warp"),
        tool(Tool::Heights, "F heights"),
        tool(Tool::Calls, "C GL calls"),
        (Action::Twin, "A twin", session.live.twin.is_some()),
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
        let director = session.live.player.scene_mut().director_mut();
        for (kernel, label) in [(Kernel::Literal, "literal"), (Kernel::Tuned, "tuned")] {
            if ui.radio(director.kernel() == kernel, label).clicked() {
                director.set_kernel(kernel);
            }
        }
        if let Source::File(_) = session.source {
            ui.checkbox(
                &mut session.looping,
                format!("loop at {}", session.live.player.file().frames()),
            );
        }
    });
    let recording = if session.is_recording() { ", recording" } else { "" };
    ui.label(format!(
        "frame {}, {}{recording}",
        session.live.player.next_frame().saturating_sub(1),
        inspector.timing()
    ));
    if session.live.twin.is_some() {
        ui.weak("A keeps its settings. This panel changes B.");
    }
    if let Some(notice) = &inspector.notice {
        ui.label(notice);
    }
}

/// The settings of the selected node, each as the control that its key calls for.
fn node(ui: &mut Ui, session: &mut Session) {
    let nodes = session.live.player.file().nodes.clone();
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
        session.live.player.node(index).map_or(Vec2::ZERO, |node| node.base().content_size() / 2.0);
    let Some(settings) = session.live.player.settings(&nodes[index].name) else {
        ui.weak("It is not in the scene now.");
        return;
    };
    if ui
        .button("Copy as scene text")
        .on_hover_text("The node with its settings as they are now")
        .clicked()
    {
        ui.ctx().copy_text(session.live.player.file().node_to_toml(index, &settings));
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::demos::Demo;
    use egui::{Context, Event, PointerButton, RawInput, Rect, Shape};

    /// Lays the panel out with no window, and returns the place of each text.
    fn lay_out(context: &Context, session: &mut Session, events: &[Event]) -> Vec<(String, Rect)> {
        let input = RawInput { events: events.to_vec(), ..Default::default() };
        let output = context.run(input, |context| {
            egui::CentralPanel::default()
                .show(context, |ui| show(ui, session, &mut Inspector::default(), &mut Vec::new()));
        });
        let texts = output.shapes.into_iter().filter_map(|clipped| match clipped.shape {
            Shape::Text(text) => Some((text.galley.text().to_owned(), text.visual_bounding_rect())),
            _ => None,
        });
        texts.collect()
    }

    fn click_the_control_of(name: &str, session: &mut Session) {
        let context = Context::default();
        // A grid needs a first pass to measure its columns.
        let [_, texts] = [(); 2].map(|()| lay_out(&context, session, &[]));
        let label = texts.iter().find(|(text, _)| text == name).unwrap().1;
        let pos = context.viewport(|viewport| {
            let widgets = viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets);
            let beside = widgets
                .filter(|widget| widget.sense.interactive())
                .map(|widget| widget.rect)
                .filter(|rect| rect.left() > label.right())
                .filter(|rect| rect.y_range().contains(label.center().y));
            beside.min_by(|a, b| a.left().total_cmp(&b.left())).unwrap().center()
        });
        lay_out(&context, session, &[Event::PointerMoved(pos)]);
        for pressed in [true, false] {
            let (button, modifiers) = (PointerButton::Primary, Default::default());
            lay_out(&context, session, &[Event::PointerButton { pos, button, pressed, modifiers }]);
        }
    }

    #[test]
    fn a_slider_and_a_box_change_their_settings() {
        let demo = Demo::new(DemoName::Physics, None, Default::default()).unwrap();
        let mut session = Session::new(Source::Demo(demo), 1.0, Kernel::Literal, None).unwrap();
        for name in ["depth", "fix_quirks"] {
            let value = |session: &mut Session| {
                session.live.player.update().unwrap();
                let settings = session.live.player.settings("water").unwrap();
                settings.value(name).unwrap().to_toml(true, None)
            };
            let before = value(&mut session);
            click_the_control_of(name, &mut session);
            assert_ne!(value(&mut session), before, "{name}");
        }
    }
}
